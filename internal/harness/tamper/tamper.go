// Package tamper is the audit's saboteur. It names each write of a run by its step
// and its order, alike in every run, so that a later run can spoil the same one.
package tamper

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// Hooks say how to watch or change one run, which writes no baseline. They are not told of teardown,
// of auth sequences, or of what routes answer and auditIgnore lists. Any function may be nil.
type Hooks struct {
	// Guarded keeps the guards and click validation on. Otherwise only the sequence's own checks count.
	Guarded bool
	// Evidence has a failure leave some.
	Evidence bool

	// Begin is called before anything opens.
	Begin func(harness.Run)
	// Page is given each page while it is still blank.
	Page func(context.Context, *browser.Page) error
	// Step says whether to leave a step out, and Request what becomes of a request; nil sends it.
	// They are called one at a time, and never once End has been.
	Step    func(*Step) (skip bool)
	Request func(*Request) *network.Ruling
	// End is given the pages when the steps have passed or failed.
	End func(context.Context, []*browser.Page)
}

// A Step is one pass through a step, or the opening of the sequence.
type Step struct {
	*step.Resolved
	File  string
	Began time.Time
	Depth int // greater for a step that another one runs

	key    string
	writes map[string]int // how many it has made, by their shape
}

// IsInput reports whether the step acts as a person does.
func (s *Step) IsInput() bool { return s.Is(step.Input) }

// A Write is a request, of the page or of a step, that is not GET, HEAD or OPTIONS.
type Write struct {
	// Key names its step and its place among the step's writes, alike in every run.
	Key               string
	File              string
	Line              int
	Method, URL, Body string
	// Unique and Timestamp are the values of those tokens in its run.
	Unique, Timestamp string
	// Mask hides the secrets that its run has come to know.
	Mask func(string) string
}

// A Request is a write or a read. A read has no Key.
type Request struct {
	Write
	Header   http.Header
	FromPage bool
	Kind     string // of a page's request, such as Document or Fetch
	By       *Step  // that sent it, or that last acted before the page did

	from *saboteur
}

// IsWrite reports whether it may change something on the server.
func (r *Request) IsWrite() bool { return network.IsWrite(r.Method) }

// Ignored is for after the run. It reports whether a file that Go code came to later lists the request.
func (r *Request) Ignored() bool { return r.from.ignores(r.URL) }

// New returns the saboteur of one run.
func New(h Hooks) harness.Saboteur { return &saboteur{hooks: h} }

type saboteur struct {
	hooks Hooks
	run   harness.Run

	mu          sync.Mutex
	ignored     []urlglob.Glob
	pages       []*browser.Page
	visits      map[string]int
	tearingDown bool
	ended       bool
	current     *Step // the step under way
	lastAction  *Step // the latest that could make a page write
}

func (s *saboteur) Begin(run harness.Run) error {
	run.Settings.Click.Enabled = run.Settings.Click.Enabled && s.hooks.Guarded
	run.Settings.UpdateSnapshots = false
	s.run = run
	s.visits = map[string]int{}
	opening := &step.Resolved{Step: suite.Step{Line: run.Program.Sequence.Document.Get("startUrl").Line()}}
	s.lastAction = &Step{Resolved: opening, File: run.File, Began: time.Now(), key: "start", writes: map[string]int{}}
	s.current = s.lastAction
	if s.hooks.Begin != nil {
		s.hooks.Begin(run)
	}
	return s.Enter(run.Program)
}

func (s *saboteur) Enter(program *plan.Program) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, seq := range program.AllSequences {
		for _, text := range seq.AuditIgnore {
			glob, err := urlglob.Compile(s.run.URLs.Text(text))
			if err != nil {
				return fmt.Errorf("auditIgnore: %w", err)
			}
			s.ignored = append(s.ignored, glob)
		}
	}
	return nil
}

func (s *saboteur) ignores(url string) bool {
	return slices.ContainsFunc(s.ignored, func(g urlglob.Glob) bool { return g.Match(url) })
}

func (s *saboteur) Guarded() bool { return s.hooks.Guarded }

func (s *saboteur) WantsEvidence() bool { return s.hooks.Evidence }

func (s *saboteur) Page(ctx context.Context, page *browser.Page) error {
	s.mu.Lock()
	s.pages = append(s.pages, page)
	s.mu.Unlock()
	_, err := network.Intercept(ctx, page, func(req network.HeldRequest) *network.Ruling { return s.rule(req, true) }) // it ends with the page
	if err != nil || s.hooks.Page == nil {
		return err
	}
	return s.hooks.Page(ctx, page)
}

func (s *saboteur) End(ctx context.Context) {
	s.mu.Lock()
	s.ended = true
	pages := s.pages
	s.mu.Unlock()
	if s.hooks.End != nil {
		s.hooks.End(ctx, pages)
	}
}

func (s *saboteur) Step(next harness.Step) (skip bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tearingDown = next.Teardown
	if next.Teardown || s.ended {
		return false
	}
	place := fmt.Sprintf("%s:%d", next.File, next.Line)
	if !strings.HasSuffix(next.File, ".go") { // in Go, a loop that waits shifts the numbers of the steps after it
		place += ":" + strconv.Itoa(next.Number)
	}
	s.visits[place]++
	s.current = &Step{Resolved: next.Resolved, File: next.File, Depth: next.Depth, Began: time.Now(), key: place + "#" + strconv.Itoa(s.visits[place]), writes: map[string]int{}}
	// A late write belongs to the action that caused it, whichever check is under way by then.
	if next.UsesBrowser() && !next.Is(step.Observes) || next.Is(step.Replays) {
		s.lastAction = s.current
	}
	return s.hooks.Step != nil && s.hooks.Step(s.current)
}

func (s *saboteur) rule(held network.HeldRequest, fromPage bool) *network.Ruling {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tearingDown || s.ended || held.Preflight || s.hooks.Request == nil || s.ignores(held.URL) {
		return nil
	}
	by := s.current
	if fromPage {
		by = s.lastAction
	}
	req := &Request{Header: held.Header, FromPage: fromPage, Kind: held.Kind, By: by, from: s}
	req.Write = Write{
		File: by.File, Line: by.Line, Method: held.Method, URL: held.URL, Body: held.Body,
		Unique: s.run.Unique, Timestamp: strconv.FormatInt(s.run.Timestamp, 10), Mask: s.run.Secrets.Mask,
	}
	if req.IsWrite() {
		// Writes of another shape are counted apart, since one in the background may come first or second.
		address, _, _ := strings.Cut(held.URL, "?")
		shape := fmt.Sprint(held.Method, strings.Count(address, "/"))
		by.writes[shape]++
		req.Key = by.key + "/" + strconv.Itoa(by.writes[shape])
	}
	return s.hooks.Request(req)
}
