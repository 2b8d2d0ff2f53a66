// Package journal records what the app and the pages do during one run: requests,
// log records, console lines and exceptions, each with the step that was under way.
//
// It only listens, so it costs no round trip and leaves a context fit for reuse. Its
// size is bounded, and what matters least is dropped first. It holds text unmasked,
// since a secret may be known to be one only later, and masks whatever it gives out.
package journal

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

const (
	maxEntries = 2000
	maxText    = 8 << 10 // of one entry
)

// A Journal is safe for concurrent use, even once it is closed.
type Journal struct {
	mu       sync.Mutex
	entries  []*entry // oldest first
	dropped  int
	spans    []*Span // in the order in which they began
	opening  *Span
	current  *Span
	borrower *Journal // takes what the app does, for now
	included []*Journal
	closed   bool

	origin  string // the app's, which URLs are shown without
	prefix  string // of the labels of its spans
	headers map[header]bool
	pages   pages
}

// New returns a journal whose entries belong to the opening, until a step begins.
func New() *Journal {
	opening := &Span{label: "before step 1"}
	return &Journal{opening: opening, current: opening, headers: map[header]bool{}}
}

// A Span is one pass through one step.
type Span struct {
	parent   *Span
	step     stepKey
	label    string
	teardown bool
}

// A stepKey finds a span's step among those of a result.
type stepKey struct {
	file         string
	line, number int
	start        result.Millis
}

func keyOf(s *result.Step) stepKey { return stepKey{s.File, s.Line, s.Number, s.StartMs} }

// Begin gives the entries that follow to a step, which is within parent unless that is nil.
func (j *Journal) Begin(parent *Span, step *result.Step, teardown bool) *Span {
	span := &Span{parent: parent, step: keyOf(step), label: fmt.Sprint("step ", step.Number), teardown: teardown}
	if teardown && (parent == nil || !parent.teardown) {
		span.label = "teardown " + span.label
	}
	if parent != nil {
		span.label = parent.label + " > " + span.label
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.closed {
		j.spans = append(j.spans, span)
		j.current = span
	}
	return span
}

// End goes back to the step around span. What follows a top-level step is still its own, until the next begins.
func (j *Journal) End(span *Span) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.current = cmp.Or(span.parent, span)
}

// EndSteps says that what follows comes too late to be the cause of a step's failure.
func (j *Journal) EndSteps() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.current = &Span{parent: j.current, label: "after the last step", teardown: true}
}

// Lend returns a journal for a run within this one's, such as a sign-in. It gets what
// the app does until giveBack is called, and its steps are named after prefix.
func (j *Journal) Lend(prefix string) (borrower *Journal, giveBack func()) {
	borrower = New()
	borrower.prefix = prefix
	j.mu.Lock()
	defer j.mu.Unlock()
	borrower.origin = j.origin
	j.borrower = borrower
	return borrower, func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.borrower = nil
	}
}

// Include counts another journal's entries among the causes of a failure, ahead of this one's.
func (j *Journal) Include(other *Journal) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.included = append(j.included, other)
}

// active returns the journal that gets what the app does now.
func (j *Journal) active() *Journal {
	j.mu.Lock()
	borrower := j.borrower
	j.mu.Unlock()
	if borrower == nil {
		return j
	}
	return borrower.active()
}

// SetOrigin names the app's origin, unless that is known already.
func (j *Journal) SetOrigin(origin string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.origin = cmp.Or(j.origin, origin)
}

// Close forgets the entries and takes no more, since the app may keep its logger for long.
func (j *Journal) Close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	j.entries = nil
	j.spans = nil
	j.included = nil
	clear(j.headers)
}

// An entry has one of request, record and line.
type entry struct {
	at   time.Time
	span *Span

	request *request
	record  *record
	line    *consoleLine
}

// A weight says how much an entry may explain.
type weight uint8

const (
	trivial weight = iota // a debug line, or a script or image that loaded
	routine
	notable // a warning in the console, or a request that was given up
	suspect // from here on, a failure shows it
	grave
)

func (e *entry) weight() weight {
	switch {
	case e.request != nil:
		return e.request.weight()
	case e.record != nil:
		return e.record.weight()
	}
	return e.line.weight()
}

// add needs the lock.
func (j *Journal) add(e *entry) {
	if j.closed {
		return
	}
	e.at = time.Now()
	e.span = j.current
	j.entries = append(j.entries, e)
	if len(j.entries) > maxEntries {
		const kept = maxEntries * 3 / 4
		j.dropped += len(j.entries) - kept
		j.entries = weightiest(j.entries, kept, (*entry).weight)
	}
}

// weightiest returns n of the items, in their order. Among equals, the later ones are kept.
func weightiest[T any](items []T, n int, weigh func(T) weight) []T {
	excess := len(items) - n
	items = slices.Clone(items)
	for w := trivial; excess > 0; w++ {
		items = slices.DeleteFunc(items, func(item T) bool {
			if excess == 0 || weigh(item) != w {
				return false
			}
			excess--
			return true
		})
	}
	return items
}

// Secrets returns the given ones, and the credentials that the server has seen so far.
func (j *Journal) Secrets(given *secret.Masker) *secret.Masker {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.masker(given)
}

// masker adds to secrets the credentials that the server has seen, which an app may well log. It needs the lock.
func (j *Journal) masker(secrets *secret.Masker) *secret.Masker {
	secrets = secrets.Child()
	for h := range j.headers {
		secrets.AddHeader(h.name, h.value)
	}
	return secrets
}
