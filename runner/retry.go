package runner

import (
	"context"
	"errors"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/tries"
)

// patience is how long a step waits unless it says.
func (f *frame) patience() time.Duration {
	if r := f.retrying(); r != nil {
		return r.Patience()
	}
	return f.run.settings.ExpectTimeout
}

// hurried reports whether a retry has cut short the step's wait.
func (h *host) hurried() bool {
	return h.frame.patience() < h.run.settings.ExpectTimeout && h.step.TakesPatience()
}

// mayYetResolve reports whether a step could not be bound for want of a value, which a later try may read.
func mayYetResolve(err error) bool {
	token, ok := errors.AsType[*interp.TokenError](err)
	return ok && token.Variable != ""
}

func (h *host) checkRepeatable() error {
	if h.frame.retrying() != nil && h.step.SendsOnce() {
		return fault.New("it %s", step.NotRepeatable).With("hint", "do it once, before the retry")
	}
	return nil
}

// retrying returns the innermost retry that the frame is part of, or nil.
func (f *frame) retrying() *tries.Series {
	for ; f != nil; f = f.parent {
		if f.retry != nil {
			return f.retry
		}
	}
	return nil
}

// stopRetrying makes the failure at hand final, except beyond a teardown, which has no say there.
func (f *frame) stopRetrying() {
	for ; f != nil && !f.tearingDown; f = f.parent {
		f.retry.Stop()
	}
}

func (h *host) StopRetrying() { h.frame.stopRetrying() }

// Retry implements [step.Host].
func (h *host) Retry(ctx context.Context, limit time.Duration, body step.Body) error {
	return h.tryUntilPassing(ctx, limit, func(shared *tries.Series) error {
		f := h.frame.newDriven(h)
		f.retry = shared
		return h.driveIn(ctx, f, body)
	})
}

// Repeat implements [step.Host]. A try starts without what the one before saved, counted or left to be checked.
func (h *host) Repeat(ctx context.Context, limit time.Duration, n step.Nested) error {
	r := h.run
	vars, checks, teardown, rewindCounts := h.Vars().Snapshot(), r.checks, r.teardown, r.state.Scenario.Mark()
	return h.tryUntilPassing(ctx, limit, func(shared *tries.Series) error {
		h.outcome.Steps = nil
		h.Vars().Replace(vars)
		r.checks, r.teardown = checks, teardown
		rewindCounts()
		gotServerError := r.guards.Mark()
		err := h.runNested(ctx, n, shared)
		if answer := gotServerError(); err != nil && answer != "" && !shared.Stopped() {
			h.frame.stopRetrying()
			shared.Stop()
			return withDetail(err, "final", answer+` is not tried again; if it is expected, list it in "expectStatus"`)
		}
		return err
	})
}

// tryUntilPassing leaves the step with the steps of its last try.
func (h *host) tryUntilPassing(ctx context.Context, limit time.Duration, try func(*tries.Series) error) error {
	shared := tries.Start(limit, h.run.settings.ExpectTimeout)
	for {
		err := try(shared)
		switch {
		case err == nil:
			h.Note("it passed at try %d", shared.Count())
			return nil
		case shared.Stopped() || fault.KindOf(err) == fault.Infrastructure || h.run.watch() != nil:
			return err
		case !shared.Next(ctx):
			return withDetail(err, "tries", shared.String())
		}
	}
}
