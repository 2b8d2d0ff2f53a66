package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/redact"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/tries"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A frame is one pass through one sequence within a run.
type frame struct {
	run     *run
	parent  *frame
	caller  *host           // the step of parent that runs it
	seq     *suite.Sequence // nil for live calls
	program *plan.Program   // of seq
	file    string
	path    []int            // of the step that runs it
	spliced bool             // its steps count as top-level ones
	driven  bool             // Go code makes its steps, so it has no program unless it is the top
	inline  []*step.Resolved // its steps, if they are a list in a step of seq; it then has no program
	retry   *tries.Series

	vars     *interp.Store
	args     jsonv.Value
	texts    map[string]string // replacements of recorded text, by key
	urls     *retarget.Map
	startURL string
	mapping  map[string]string // recorded references to those of the parent

	stepTimeout     time.Duration
	teardownTimeout time.Duration

	connection    string // the one that bare steps use
	usedBrowser   bool   // a browser step has run, so a launch no longer leads
	startOnLaunch bool   // the leading launch is to open startURL
	done          int    // steps ended
	tearingDown   bool
}

func (f *frame) rebind(name string) string {
	for ; f != nil; f = f.parent {
		name = cmp.Or(f.mapping[name], name)
	}
	return name
}

// retargetTo has the frame move its URLs by urls, which learns the origins that were recorded.
func (f *frame) retargetTo(urls *retarget.Map) {
	f.urls = urls
	if urls.Base() == "" {
		return
	}
	for _, url := range f.program.URLs() {
		urls.Learn(url)
	}
}

// applyVariables presets the frame's variables, and keeps the replacements of recorded text.
func (f *frame) applyVariables(variables map[string]string) {
	f.texts = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(variables)) {
		if textKey, isText := plan.AsTextKey(key); isText {
			f.texts[textKey] = variables[key]
		} else {
			f.vars.Set(key, jsonv.NewString(variables[key]))
		}
	}
}

func (f *frame) loadError(problems []suite.Problem) error {
	first := problems[0]
	err := fault.New("%s", first.Message)
	for _, p := range problems[1:min(len(problems), 10)] {
		err = err.With("also", fmt.Sprintf("line %d: %s", p.Line, p.Message))
	}
	return &placedError{file: f.file, line: first.Line, err: err}
}

func (f *frame) length() int { return cmp.Or(len(f.inline), len(f.seq.Steps)) }

func (f *frame) step(number int) *step.Resolved {
	if f.inline != nil {
		return f.inline[number-1]
	}
	return &f.program.Steps[number-1].Resolved
}

// runSteps runs the sequence's steps from a number on, until one fails.
func (f *frame) runSteps(ctx context.Context, from int) (outcomes []result.Step, err error) {
	r := f.run
	for number := from; number <= f.length(); number++ {
		f.done = number - 1
		h := f.newHost(number, f.step(number))
		if err := f.beforeStep(ctx, h); err != nil {
			return outcomes, h.place(err)
		}
		f.progress(number, nil)
		err := h.execute(ctx)
		outcomes = append(outcomes, h.outcome)
		f.done = number
		if f == r.top && r.options.Progress != nil {
			f.progress(number, &redact.Steps(r.secrets, outcomes[len(outcomes)-1:])[0])
		}
		if err = f.afterStep(ctx, h, err); err != nil {
			return outcomes, h.place(err)
		}
	}
	return outcomes, nil
}

func (f *frame) progress(number int, outcome *result.Step) {
	if tell := f.run.options.Progress; tell != nil && f == f.run.top {
		tell(number, outcome)
	}
}

func (f *frame) beforeStep(ctx context.Context, h *host) error {
	r := f.run
	if r.options.StepByStep && (f == r.top || f.spliced) && !h.step.Is(step.Splices) {
		if _, err := h.Pause(ctx, step.Pause{Reason: step.PauseStepByStep, Message: fmt.Sprintf("before step %d", h.number)}); err != nil {
			return err
		}
	}
	delay := r.engine.options.SlowMo
	if r.settings.Pace == "recorded" {
		delay += h.step.Delay
	}
	if delay > 0 {
		return browser.Sleep(ctx, delay)
	}
	return context.Cause(ctx)
}

// afterStep pauses the run if the step calls for it, and returns what is left of the step's error.
func (f *frame) afterStep(ctx context.Context, h *host, err error) error {
	r := f.run
	_, nested := errors.AsType[*placedError](err)
	canPause := f == r.top && r.options.Pause != nil
	switch {
	case fault.KindOf(err) == fault.Validation && canPause && !nested && h.def.Class != step.Flow:
		message := redact.Failure(r.secrets, f.failure(h.place(err))).String()
		if _, ended := h.Pause(ctx, step.Pause{Reason: step.PauseValidation, Message: message}); ended != nil {
			return err
		}
		h.Warn("resumed after a failed click validation: %v", err)
	case err != nil:
		return err
	case f == r.top && h.number == r.options.StepTo && h.number < len(f.seq.Steps):
		_, err = h.Pause(ctx, step.Pause{Reason: step.PauseStepTo, Message: fmt.Sprintf("after step %d", h.number)})
		return err
	}
	return h.pauseOnBreakpoint(ctx)
}

// Pause implements [step.Host].
func (h *host) Pause(ctx context.Context, pause step.Pause) (step.Resume, error) {
	r := h.run
	for f := h.frame; f != nil; f = f.parent {
		if r.options.Pause == nil || f.tearingDown {
			return step.Resume{}, fmt.Errorf("the run paused (%s: %s), and %w", pause.Reason, pause.Message, step.ErrUnattended)
		}
	}
	pause.Done = r.top.done
	pause.Message = r.secrets.Mask(pause.Message)
	pause.Connection = r.session.tabs.SessionName(h.frame.connection)
	pause.Aliases = r.aliases()
	pause.Path, pause.Vars, pause.Root = h.Place().Path, r.secrets.Value(h.frame.vars.Snapshot()), h.frame.vars.Root()
	defer r.clock.Stop()()
	resume, err := r.options.Pause(ctx, pause)
	r.options.StepTo = resume.StepTo
	return resume, cmp.Or(err, context.Cause(ctx))
}

// aliases maps the names that the files give their connections to the session's, where those differ.
func (r *run) aliases() map[string]string {
	aliases := map[string]string{}
	for _, name := range r.top.program.Connections {
		if live := r.session.tabs.SessionName(r.top.rebind(name)); live != name {
			aliases[name] = live
		}
	}
	return aliases
}

func (f *frame) hasTeardown() bool { return f.inline == nil && len(f.seq.Teardown) > 0 }

// runTeardown runs every teardown step, whatever has become of ctx or of those before it.
func (f *frame) runTeardown(ctx context.Context) (outcomes []result.Step) {
	r := f.run
	if !f.hasTeardown() && f != r.top {
		return nil
	}
	ctx, cancel := r.clock.Limit(context.WithoutCancel(ctx), "teardown timeout", f.teardownTimeout)
	defer cancel()
	if by := r.options.TeardownBy; !by.IsZero() {
		ctx, cancel = context.WithDeadlineCause(ctx, by, errors.New("no time is left for teardown"))
		defer cancel()
	}
	f.tearingDown = true
	for i, s := range f.program.Teardown {
		h := f.newHost(i+1, &s.Resolved)
		err := h.execute(ctx)
		outcomes = append(outcomes, h.outcome)
		if err != nil {
			f.noteTeardownError(h.place(err))
		}
	}
	if f == r.top {
		return r.runDeferred(ctx, outcomes)
	}
	return outcomes
}

func (f *frame) noteTeardownError(err error) {
	failure := f.failure(err)
	if len(failure.Path) > 0 {
		failure.Step = fmt.Sprintf("teardown step %d: %s", failure.Path[0], failure.Step)
		failure.Path = nil
	}
	f.run.teardown = append(f.run.teardown, failure)
}
