package runner

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/incident"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/guard"
	"github.com/seqtest/seqtest/suite"
)

// guards is what a run keeps for its guard.
type guards struct {
	guard.Guard
	watcher     incident.Watcher
	older       []*browser.Page // tabs that were open before the run came to their instance
	firstOrigin atomic.Value    // of the first page or request
}

// guarded is false for live calls, which have no verdict, and under sabotage, where only the sequence's own checks count.
func (r *run) guarded() bool {
	return r.top.seq != nil && (r.options.saboteur == nil || r.options.saboteur.Guarded())
}

// guardPage starts to follow a page, and the tabs that it goes on to open.
func (r *run) guardPage(page *browser.Page) {
	if r.guarded() && r.guards.watcher.Watch(page.Instance()) {
		r.guards.older = append(r.guards.older, page.Instance().Pages()...)
	}
	r.noteOrigin(page.URL())
	if r.contract != nil {
		r.contract.Follow(page, r.settings.StepTimeout)
	}
}

func (r *run) noteOrigin(url string) {
	if origin := browser.WebOrigin(url); origin != "" {
		r.guards.firstOrigin.CompareAndSwap(nil, origin)
		r.journal.SetOrigin(origin)
	}
}

// takeIncidents leaves out those of tabs that only share an instance with the run's.
func (r *run) takeIncidents() []*incident.Incident {
	return slices.DeleteFunc(r.guards.watcher.Take(), func(i *incident.Incident) bool {
		used := slices.ContainsFunc(r.uses, func(u *use) bool { return u.Page == i.Page })
		return !used && (slices.Contains(r.guards.older, i.Page) || r.session.tabs.NameOfPage(i.Page) != "")
	})
}

func (h *host) Answered(a step.Answer) {
	r := h.run
	// An agent's code is not in the file, so it is trusted to look at what it gets.
	if a.Checked || h.caller != nil && h.caller.step.Is(step.Agent) && (h.step.Is(step.Requests) || a.SavedAs != "") {
		a.Check()
	}
	if r.top.seq == nil || a.Status < http.StatusBadRequest {
		return
	}
	if a.Page != nil && a.Body != "" {
		r.journal.Fetched(a.Page, a.Method, a.URL, a.Status, a.Body)
	}
	h.gotServerError = a.Status >= http.StatusInternalServerError
	a.Body = "" // the guard keeps the answer
	if h.caller != nil && h.step.Is(step.Requests) {
		h.caller.callAnswer = &a
	}
	mayBeRead := a.SavedAs != "" && (h.frame.unplanned() || slices.ContainsFunc(r.top.program.Reached, func(s *plan.Step) bool {
		return s.HidesCallee || s.Is(step.Scripted) || s.JudgesStatus(a.SavedAs)
	}))
	h.incidents = append(h.incidents, r.guards.Answered(&a, mayBeRead)...)
}

func (h *host) TakeCallAnswer() (answer *step.Answer) {
	answer, h.callAnswer = h.callAnswer, nil
	return answer
}

func (h *host) StatusRead(variable string) {
	if !h.frame.inTeardown() {
		h.run.guards.StatusRead(variable)
	}
}

func (h *host) Excuse(exceptions []jsregex.Pattern) { h.excuses = exceptions }

func (h *host) FailUnless(withdrawn func() bool, problem error) error {
	if !h.run.guarded() || h.frame.inTeardown() || h.caller != nil {
		return problem
	}
	h.run.guards.Postpone(h.guardedStep(), problem, withdrawn)
	return nil
}

func (h *host) AppFailed() bool {
	if !h.run.guarded() || h.frame.inTeardown() {
		return false
	}
	return h.run.guards.AppFailed() || fault.ClassOf(h.run.watch()) == fault.Defect
}

// beginGuarded tells the guard that the step is about to run.
func (h *host) beginGuarded() {
	if h.run.top.seq != nil && !h.frame.inTeardown() {
		h.run.guards.Begin(h.step)
	}
	if h.run.contract != nil && h.caller == nil { // a script answers for its calls
		h.run.contract.Begin(h.contractStep())
	}
}

// endGuarded charges the step with what went wrong during it, and returns the error with which it ends.
func (h *host) endGuarded(ctx context.Context, err error) error {
	r := h.run
	if !r.guarded() {
		return err
	}
	last := h.frame == r.top && h.caller == nil && !h.frame.tearingDown && h.number == len(h.frame.seq.Steps)
	if last && err == nil && !h.frame.driven {
		h.catchUp(ctx)
	}
	r.guards.watcher.AwaitScripts(ctx)
	incidents := append(r.takeIncidents(), h.incidents...)
	if _, nested := errors.AsType[*placedError](err); nested || h.frame.inTeardown() {
		return err
	}
	if len(incidents) > 0 {
		r.guards.Charge(h.guardedStep(), incidents)
	}
	if h.caller != nil { // its script could catch the failure
		return err
	}
	r.session.learnCredentials()
	charged, err := r.guards.EndStep(ctx, err)
	if r.contract != nil {
		var mismatched bool
		mismatched, err = r.contract.EndStep(err)
		charged = charged || mismatched
	}
	if charged {
		h.frame.stopRetrying()
	}
	return err
}

// catchUp waits for what the pages have yet to report, since no later step will.
func (h *host) catchUp(ctx context.Context) {
	r := h.run
	if !h.Rules().FailOnExceptions && !r.guards.Waiting() {
		return
	}
	r.guards.watcher.AwaitPopups(ctx, r.settings.SettleTimeout)
	for _, u := range r.uses {
		u.Page.CatchUp(ctx, browser.Mark{})
	}
	r.guards.watcher.AwaitFrames(ctx, r.settings.SettleTimeout, h.appOrigins())
}

// openingHost stands for what comes before step 1, as a step with no number.
func (f *frame) openingHost() *host {
	return f.newHost(0, &step.Resolved{Step: suite.Step{Line: max(1, f.seq.Document.Get("startUrl").Line())}})
}

// guardOpening judges the pages that were loaded then.
func (f *frame) guardOpening(ctx context.Context) error {
	h := f.openingHost()
	if err := h.endGuarded(ctx, nil); err != nil {
		return h.place(err)
	}
	return nil
}

// endGuards returns the run's error, given that of its steps and checks.
func (r *run) endGuards(ctx context.Context, err error) error {
	if !r.guarded() || ctx.Err() != nil || fault.KindOf(err) == fault.Infrastructure {
		return err
	}
	later := ""
	if err != nil {
		later = r.top.failure(err).String()
	}
	return cmp.Or(r.guards.EndRun(ctx, later), err)
}

// guardedStep describes the step to the guard. A script answers for its calls.
func (h *host) guardedStep() *guard.Step {
	s := &guard.Step{Rules: h.Rules(), Origins: h.appOrigins(), Exceptions: slices.Clone(h.excuses), File: "the file"}
	s.InGoTest = h.run.top.driven
	if h.run.auth.user != nil { // it runs once for all its users, so their files have no say
		s.File = h.run.top.file
	}
	allow := func(a format.Allow) {
		s.Exceptions = append(s.Exceptions, a.Exceptions...)
		for _, written := range a.ServerErrors {
			if glob, err := urlglob.Compile(h.frame.urls.Text(written.String())); err == nil { // it compiled as it was written
				s.ServerErrors = append(s.ServerErrors, glob)
			}
		}
	}
	allow(h.run.settings.Allow)
	for f := h.frame; f != nil; f = f.parent {
		allow(f.seq.Allow)
	}
	blamed := cmp.Or(h.caller, h)
	s.Warn = func(problem error) { _ = blamed.Enforce(false, problem) } // which only warns
	s.Place = blamed.placeLater()
	return s
}

func (h *host) appOrigins() []string {
	top := h.run.top
	first, _ := h.run.guards.firstOrigin.Load().(string)
	origins := []string{cmp.Or(browser.WebOrigin(top.urls.Base()), browser.WebOrigin(top.startURL), first)}
	if base := h.frame.urls.Base(); base != "" {
		origins = append(origins, browser.WebOrigin(base))
	}
	return origins
}

// placeLater returns a function that places an error at the step after it has ended, as its callers would have.
func (h *host) placeLater() func(error) error {
	var callers []host // as they are now, since a loop's label changes
	for f := h.frame; f.caller != nil; f = f.parent {
		callers = append(callers, *f.caller)
	}
	return func(err error) error {
		err = h.place(h.classify(context.Background(), err))
		for _, caller := range callers {
			err = caller.place(err)
		}
		return err
	}
}
