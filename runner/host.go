package runner

import (
	"context"
	"fmt"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/incident"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A host carries out one step, and is that step's [step.Host].
type host struct {
	run    *run
	frame  *frame
	file   string
	number int
	step   *step.Resolved
	caller *host                                      // the step whose script made this call
	watch  func(context.Context, *browser.Page) error // of the pages that its own calls use

	goCallers []string // the Go calls that led to it

	def            *step.Def
	span           *journal.Span
	connection     string        // as the step names it, or ""
	page           *browser.Page // the one that it used
	waits          bool          // it used the browser or the network
	label          string        // of the nested pass under way
	gotServerError bool
	passwords      []string
	excuses        []jsregex.Pattern    // of its exceptions
	incidents      []*incident.Incident // of its own requests
	callAnswer     *step.Answer         // what its script's latest call returned
	restorePauses  func()               // set while its page may not stop
	output         jsonv.Value
	payload        step.Payload
	outcome        result.Step
}

func (f *frame) newHost(number int, s *step.Resolved) *host {
	return &host{run: f.run, frame: f, file: f.file, number: number, step: s, outcome: result.Step{
		Number: number, File: f.file, Line: s.Line, Tool: s.Tool, Action: s.Params.Get("action").Str(), Summary: s.Tool,
	}}
}

func (h *host) Settings() *config.Config  { return h.run.settings }
func (h *host) State() *step.State        { return &h.run.state }
func (h *host) Sequence() *suite.Sequence { return h.frame.seq }
func (h *host) Secrets() *secret.Masker   { return h.run.secrets }
func (h *host) Vars() *interp.Store       { return h.frame.vars }
func (h *host) Args() jsonv.Value         { return h.frame.args }
func (h *host) Deliver(p step.Payload)    { h.payload = p }

func (h *host) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	return h.frame.bound(ctx)
}

func (h *host) Password(text string) {
	if !secret.Telling(text) {
		return
	}
	h.passwords = append(h.passwords, text)
	h.run.session.secrets.Add(text)
}

func (h *host) Note(format string, args ...any) {
	h.outcome.Notes = append(h.outcome.Notes, fmt.Sprintf(format, args...))
}

func (h *host) Caveat(format string, args ...any) {
	h.Note(format, args...)
	if h.frame.seq == nil {
		return
	}
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.caveats = append(h.run.caveats, fmt.Sprintf("%s:%d: %s", h.file, h.step.Line, fmt.Sprintf(format, args...)))
}

func (h *host) Next() (step.Call, []int) {
	f := h.frame
	if f.seq == nil || f.driven || f.tearingDown || h.caller != nil || h.number >= f.length() {
		return step.Call{}, nil
	}
	next := f.newHost(h.number+1, f.step(h.number+1))
	if !next.step.Is(step.Observes) || next.step.Connection() != h.step.Connection() {
		return step.Call{}, nil
	}
	call, err := next.bind()
	if err != nil {
		return step.Call{}, nil
	}
	return call, next.Place().Path
}

func (h *host) Warn(format string, args ...any) {
	if h.frame.seq == nil {
		h.Note(format, args...)
		return
	}
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.outcome.Warnings = append(h.run.outcome.Warnings, fmt.Sprintf("%s:%d: %s", h.file, h.step.Line, fmt.Sprintf(format, args...)))
}

func (h *host) Save(name string, value jsonv.Value, origin string) error {
	if name == "" {
		return nil
	}
	if err := interp.ValidName(name); err != nil {
		return err
	}
	h.frame.vars.Set(name, value)
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	if h.run.origins[name] = origin; h.frame.seq != nil {
		h.run.origins[name] = fmt.Sprintf("%s:%d: %s", h.file, h.step.Line, origin)
	}
	return nil
}

func (h *host) Written(name string) jsonv.Value { return h.step.Params.Get(name) }

func (h *host) Origin(name string) string {
	for _, token := range interp.Tokens(h.step.Params.Get(name).Str()) {
		if token.Kind == interp.Var {
			return h.run.origin(token.Name)
		}
	}
	return ""
}

func (r *run) origin(variable string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.origins[variable]
}

func (h *host) AtEnd(check func(context.Context) error) {
	if h.frame.inTeardown() { // which has no say in the verdict
		return
	}
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.checks = append(h.run.checks, func(ctx context.Context) error {
		if err := check(ctx); err != nil {
			return h.placeAt(nil, err)
		}
		return nil
	})
}

func (h *host) Cleanup(undo func()) {
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.cleanups = append(h.run.cleanups, undo)
}
