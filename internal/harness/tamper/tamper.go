// Package tamper is the audit's saboteur. It names each write of a run by its step
// and its order, alike in every run, so that a later run can spoil the same one.
package tamper

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
	"github.com/seqtest/seqtest/internal/step"
)

// A Tamper says how to watch or sabotage one run. It is not told of
// teardown, of auth sequences, or of what routes answer and auditIgnore lists.
// In such a run click validation is off, and no baseline is written.
// Its functions are called one at a time.
type Tamper struct {
	// Input is told of each input step, and says whether to leave it out.
	Input func(file string, line int) (skip bool)
	// Write says what becomes of a write: it may be answered or observed. Nil sends it.
	Write func(Write) *network.Ruling
	// MeantToFail keeps the run from leaving evidence.
	MeantToFail bool
}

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

// A writer is one pass through a step.
type writer struct {
	key, file string
	line      int
	writes    int
}

// New returns the saboteur of one run.
func New(t *Tamper) harness.Saboteur { return &saboteur{Tamper: t} }

type saboteur struct {
	*Tamper
	run     harness.Run
	ignored []urlglob.Glob

	mu          sync.Mutex
	visits      map[string]int
	tearingDown bool
	current     *writer // the step under way
	lastAction  *writer // the latest that could make a page write
}

func (s *saboteur) Begin(run harness.Run) error {
	run.Settings.Click.Enabled = false // only the sequence's own checks count
	run.Settings.UpdateSnapshots = false
	s.run = run
	s.visits = map[string]int{}
	s.lastAction = &writer{key: "start", file: run.File, line: run.Program.Sequence.Document.Get("startUrl").Line()}
	s.current = s.lastAction
	for _, seq := range run.Program.AllSequences {
		for _, text := range seq.AuditIgnore {
			glob, err := urlglob.Compile(run.URLs.Text(text))
			if err != nil {
				return fmt.Errorf("auditIgnore: %w", err)
			}
			s.ignored = append(s.ignored, glob)
		}
	}
	return nil
}

func (s *saboteur) WantsEvidence() bool { return !s.MeantToFail }

func (s *saboteur) Page(ctx context.Context, page *browser.Page) error {
	_, err := network.Intercept(ctx, page, func(req network.HeldRequest) *network.Ruling { return s.rule(req, true) }) // it ends with the page
	return err
}

func (s *saboteur) Step(next harness.Step) (skip bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tearingDown = next.Teardown
	if next.Teardown {
		return false
	}
	place := fmt.Sprintf("%s:%d:%d", next.File, next.Line, next.Number)
	s.visits[place]++
	s.current = &writer{key: place + "#" + strconv.Itoa(s.visits[place]), file: next.File, line: next.Line}
	// A late write belongs to the action that caused it, whichever check is under way by then.
	if next.UsesBrowser() && !next.Is(step.Observes) || next.Is(step.Replays) {
		s.lastAction = s.current
	}
	return next.Is(step.Input) && s.Input(next.File, next.Line)
}

func (s *saboteur) rule(req network.HeldRequest, fromPage bool) *network.Ruling {
	s.mu.Lock()
	defer s.mu.Unlock()
	ignored := func(g urlglob.Glob) bool { return g.Match(req.URL) }
	if s.tearingDown || req.Preflight || !network.IsWrite(req.Method) || slices.ContainsFunc(s.ignored, ignored) {
		return nil
	}
	by := s.current
	if fromPage {
		by = s.lastAction
	}
	by.writes++
	return s.Write(Write{
		Key: by.key + "/" + strconv.Itoa(by.writes), File: by.file, Line: by.line, Method: req.Method, URL: req.URL, Body: req.Body,
		Unique: s.run.Unique, Timestamp: strconv.FormatInt(s.run.Timestamp, 10), Mask: s.run.Secrets.Mask,
	})
}
