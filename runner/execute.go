package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/redact"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/timelimit"
	"github.com/seqtest/seqtest/result"
)

// execute runs the step and fills in its outcome.
func (h *host) execute(ctx context.Context) error {
	began := time.Now()
	h.outcome.StartMs = result.MillisOf(began.Sub(h.run.began))
	defer h.beginSpan()()
	h.beginGuarded()
	err := h.attempt(ctx)
	if h.restorePauses != nil {
		h.restorePauses()
	}
	if !h.frame.inTeardown() && h.caller == nil {
		err = cmp.Or(h.run.watch(), err)
	}
	err = h.endGuarded(ctx, err)
	out := &h.outcome
	out.DurationMs = result.MillisOf(time.Since(began))
	if len(out.Steps) == 0 && (h.waits || h.step.Is(step.Sleeps)) {
		h.run.waited(began)
	}
	h.run.session.learnCredentials()
	h.learnShownCookies(ctx)
	if !h.output.IsZero() {
		out.Output = redact.EarlyOutput(h.run.secrets, h.output.Abridged().String())
	}
	if h.page != nil {
		out.Notes = append(out.Notes, h.page.TakeRemarks()...)
		out.Connection = h.run.session.tabs.NameOfPage(h.page)
		h.trace(ctx)
	}
	switch {
	case err != nil:
		out.Status = result.StepFailed
		if h.gotServerError {
			h.frame.stopRetrying()
		}
		if (h.page != nil || h.step.Is(step.Repeats)) && h.hurried() {
			h.frame.retrying().Hurried()
		}
		return h.classify(ctx, h.explain(ctx, err))
	case h.def.Class == step.NoOp:
		out.Status = result.StepIgnored
	default:
		out.Status = result.StepOK
	}
	return nil
}

func (h *host) attempt(ctx context.Context) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fault.New("the step panicked: %v", p).With("stack", string(debug.Stack()))
		}
	}()
	call, err := h.bind()
	if err == nil {
		err = cmp.Or(h.checkRepeatable(), h.checkUnplanned())
	}
	if err != nil {
		if !mayYetResolve(err) {
			h.frame.stopRetrying()
		}
		return err
	}
	h.def, h.connection = call.Def, cmp.Or(call.Connection, h.connection)
	if !call.Def.Unbounded {
		var cancel context.CancelFunc
		ctx, cancel = h.Bound(ctx)
		defer cancel()
	}
	if ctx.Err() == nil && !h.sabotaged() {
		h.output, err = call.Run(ctx, h)
	}
	cause := context.Cause(ctx)
	switch _, nested := errors.AsType[*placedError](err); {
	case cause == nil || nested:
		return err
	case err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return cause
	case !errors.Is(err, cause) && !slices.ContainsFunc(fault.From(err).Details, func(d result.Detail) bool { return strings.Contains(d.Text, cause.Error()) }):
		return fault.From(err).With("limit", cause.Error())
	}
	return err
}

// sabotaged reports whether an audit leaves the step out.
func (h *host) sabotaged() bool {
	saboteur := h.run.options.saboteur
	if saboteur == nil {
		return false
	}
	next := *h.step
	if next.Def == nil { // a token hid the action until now
		next.Params = next.Params.With("action", jsonv.NewString(h.def.Action))
		next = h.run.engine.table.Resolve(next.Step)
	}
	return saboteur.Step(harness.Step{Resolved: &next, File: h.file, Number: h.number, Depth: len(h.Place().Path), Teardown: h.frame.inTeardown() || h.run.cleaningUp})
}

// maxCaveats is how many of the latest a failure repeats.
const maxCaveats = 5

// explain adds what earlier steps noted, and what the step's page can say, about a failure.
func (h *host) explain(ctx context.Context, err error) error {
	if _, nested := errors.AsType[*placedError](err); nested {
		return err
	}
	if slices.ContainsFunc(fault.From(err).Details, func(d result.Detail) bool { return d.Label == "page" || d.Label == "earlier" }) {
		return err // a script's call has explained it
	}
	h.run.mu.Lock()
	caveats := h.run.caveats[max(0, len(h.run.caveats)-maxCaveats):]
	h.run.mu.Unlock()
	if len(caveats) > 0 {
		err = fault.From(err).With("earlier", strings.Join(caveats, "\n"))
	}
	if h.page == nil {
		return err
	}
	if _, ranOut := errors.AsType[*timelimit.Error](err); ranOut {
		err = fault.From(err).With("why", h.page.BusyWith(context.WithoutCancel(ctx)))
	}
	return fault.From(h.addNearMisses(ctx, err)).With("paused", h.pausedAt()).With("page", h.page.URL()).With("pending", strings.Join(h.page.Unsettled(), "\n"))
}

// place gives err the step's position or, if a nested step failed, adds this one to its path.
func (h *host) place(err error) error {
	inner, nested := errors.AsType[*placedError](err)
	if h.number == 0 { // the opening of a sequence
		return &placedError{file: h.file, line: h.step.Line, err: err}
	}
	if !nested {
		return h.placeAt([]int{h.number}, err)
	}
	outer := *inner
	outer.path = append([]int{h.number}, inner.path...)
	caller := fmt.Sprintf("%s:%d: %s", h.file, h.step.Line, h.outcome.Summary)
	if h.label != "" {
		caller += ", " + h.label
	}
	if len(inner.callers) == 0 || inner.callers[len(inner.callers)-1] != caller {
		outer.callers = append(slices.Clone(inner.callers), caller)
	}
	return &outer
}

func (h *host) placeAt(path []int, err error) error {
	if h.frame.driven {
		err = fault.ForGo(err)
	}
	return &placedError{file: h.file, line: h.step.Line, path: path, summary: h.outcome.Summary, callers: h.goCallers, err: err}
}
