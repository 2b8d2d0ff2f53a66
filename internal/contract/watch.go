package contract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

// A Watch checks the exchanges of one run. It is safe for concurrent use.
type Watch struct {
	document  Document
	secrets   *secret.Masker
	inspector network.Inspector
	open      sync.Map // an owed for each *Request

	mu      sync.Mutex
	step    *Step // the latest to begin
	pages   []*browser.Page
	charges []*charge
	covered map[string]bool
	noted   map[note]bool
	ended   bool
}

// A Step is what a watch needs to know of a step.
type Step struct {
	// Origins returns the app's. Any goroutine may call it.
	Origins func() []string
	Allow   []format.KnownMismatch
	// File is what a hint calls the file whose "allow" would count, or "" for a Sequence in Go.
	File string
	// Place gives an error the step's position in the run, and Warn gives the run a warning at that position.
	Place func(error) error
	Warn  func(format string, args ...any)
}

func (s *Step) allows(name string) bool {
	return slices.ContainsFunc(s.Allow, func(known format.KnownMismatch) bool { return known.Match(name) })
}

// A charge is a finding that nothing allows, and the step that sent its request.
type charge struct {
	Finding
	exchange string // such as: GET /api/notes/7 -> 200
	step     *Step
	told     bool
}

func (c *charge) fails() bool { return c.Kind == Mismatch || c.Kind == Unjudged }

// A note is what a finding leaves in the result.
type note struct {
	name    string
	kind    Kind
	allowed bool
}

// NewWatch returns one that blames the opening until a step begins. It must be ended.
func NewWatch(document Document, secrets *secret.Masker, opening *Step) *Watch {
	w := &Watch{document: document, secrets: secrets, step: opening, covered: map[string]bool{}, noted: map[note]bool{}}
	w.inspector.Sent = w.pageSent
	w.inspector.Awaited = w.awaited
	return w
}

// Begin says that the requests from now on are this step's.
func (w *Watch) Begin(s *Step) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.step = s
}

// sent returns the step that a request belongs to, or nil if its answer is of no interest.
func (w *Watch) sent(req *Request) (s *Step, operation string) {
	w.mu.Lock()
	s = w.step
	w.mu.Unlock()
	req.ToApp = slices.Contains(s.Origins(), browser.WebOrigin(req.URL.String()))
	operation, check := w.document.Find(req)
	if !check {
		return nil, ""
	}
	return s, operation
}

// answered checks one exchange.
func (w *Watch) answered(s *Step, operation string, req *Request, resp *Response) {
	read := resp.Read
	resp.Read = func() ([]byte, error) {
		if s.allows(uncheckedName(operation, resp.Status)) { // which is how a stream gets through
			return nil, &Unreadable{"it is allowed to go unchecked"}
		}
		body, err := read()
		if len(body) > MaxBody {
			return nil, errTooLarge
		}
		return body, err
	}
	// The query is left out, since it may hold a key that nobody has called a secret.
	w.take(s, fmt.Sprintf("%s %s -> %d", req.Method, req.URL.EscapedPath(), resp.Status), w.document.Check(req, resp))
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxBody>>20)

func (w *Watch) take(s *Step, exchange string, report Report) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return
	}
	covers := report.Covers != ""
	for _, f := range report.Findings {
		n := note{f.Name, f.Kind, s.allows(f.Name)}
		covers = covers && n.allowed && f.Kind == Mismatch
		if !n.allowed && !w.noted[n] {
			w.charges = append(w.charges, &charge{Finding: f, exchange: exchange, step: s})
		}
		w.noted[n] = true
	}
	if covers {
		w.covered[report.Covers] = true
	}
}

// untold returns the charges that fail a run, of those that keep accepts and that nobody has been told of.
func (w *Watch) untold(keep func(*charge) bool) (charges []*charge) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range w.charges {
		if c.fails() && !c.told && keep(c) {
			c.told = true
			charges = append(charges, c)
		}
	}
	return charges
}

// EndStep returns the error with which the latest step ends, given its own, and whether a finding is part of that.
// What has come too late for an earlier step waits for [Watch.Failure].
func (w *Watch) EndStep(own error) (charged bool, err error) {
	if own != nil {
		own = w.withHeld(own)
	}
	charges := w.untold(func(c *charge) bool { return c.step == w.step }) // under the lock
	if len(charges) == 0 {
		return false, own
	}
	return true, w.explain(own, charges)
}

// Failure returns the failure of the first step whose findings have not ended it, or nil. If the run
// would pass, even those that did count: whatever went on regardless must not make it green.
func (w *Watch) Failure(passing bool) error {
	w.mu.Lock()
	for _, c := range w.charges {
		c.told = c.told && !passing
	}
	w.mu.Unlock()
	charges := w.untold(func(*charge) bool { return true })
	if len(charges) == 0 {
		return nil
	}
	return charges[0].step.Place(w.explain(nil, charges))
}

// End lets go of the pages, gives the steps their warnings, and returns what the run has found. Secrets are not masked.
func (w *Watch) End() *result.Exchanges {
	w.mu.Lock()
	w.ended = true
	w.noteOwed()
	w.mu.Unlock()
	w.inspector.Stop()
	for _, c := range w.charges {
		if !c.fails() {
			c.step.Warn("%s", c.headline())
		}
	}
	e := &result.Exchanges{Document: w.document.Outline(), Covered: slices.Collect(maps.Keys(w.covered))}
	lists := map[Kind]*[]string{Mismatch: &e.Mismatches, Undocumented: &e.Undocumented}
	for n := range w.noted {
		list := cmp.Or(lists[n.kind], &e.Unchecked)
		if n.allowed {
			list = &e.Allowed
		}
		*list = append(*list, n.name)
	}
	return coverage.Join(e)
}
