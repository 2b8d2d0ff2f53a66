package runner

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
)

// The pause between tries starts short, and doubles up to a limit.
const (
	firstRetryPause   = 10 * time.Millisecond
	longestRetryPause = 250 * time.Millisecond
)

// A retry is what the tries of one step share.
type retry struct {
	patience time.Duration // that of the try under way
	hurried  atomic.Bool   // the try might have passed with all of the run's patience
	final    atomic.Bool   // a failure has come that a later try must not hide
}

func (r *retry) stop() {
	if r != nil {
		r.final.Store(true)
	}
}

// leastPatience is how long a check waits by itself in the first try.
const leastPatience = 250 * time.Millisecond

// patience is how long a step waits unless it says.
func (f *frame) patience() time.Duration {
	if r := f.retrying(); r != nil {
		return r.patience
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
func (f *frame) retrying() *retry {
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
		f.retry.stop()
	}
}

func (h *host) StopRetrying() { h.frame.stopRetrying() }

// Retry implements [step.Host].
func (h *host) Retry(ctx context.Context, limit time.Duration, body step.Body) error {
	return h.tryUntilPassing(ctx, limit, func(shared *retry) error {
		f := h.frame.newDriven(h)
		f.retry = shared
		return h.driveIn(ctx, f, body)
	})
}

// Repeat implements [step.Host]. A try starts without what the one before saved, counted or left to be checked.
func (h *host) Repeat(ctx context.Context, limit time.Duration, n step.Nested) error {
	r := h.run
	vars, checks, teardown, rewindCounts := h.Vars().Snapshot(), r.checks, r.teardown, r.state.Scenario.Mark()
	return h.tryUntilPassing(ctx, limit, func(shared *retry) error {
		h.outcome.Steps = nil
		h.Vars().Replace(vars)
		r.checks, r.teardown = checks, teardown
		rewindCounts()
		gotServerError := r.guards.Mark()
		err := h.runNested(ctx, n, shared)
		if answer := gotServerError(); err != nil && answer != "" && !shared.final.Load() {
			h.frame.stopRetrying()
			shared.stop()
			return withDetail(err, "final", answer+` is not tried again; if it is expected, list it in "expectStatus"`)
		}
		return err
	})
}

// tryUntilPassing leaves the step with the steps of its last try. A check that waited to the end would leave no
// time to try again, so it waits longer with each try, and fully in the last: a retry must not fail what passes without.
func (h *host) tryUntilPassing(ctx context.Context, limit time.Duration, try func(*retry) error) error {
	began, pause := time.Now(), firstRetryPause
	shared := &retry{}
	for tries := 1; ; tries++ {
		shared.patience = h.run.settings.ExpectTimeout
		spent := time.Since(began)
		if spent < limit {
			shared.patience = min(shared.patience, max(leastPatience, min(spent, (limit-spent)/2)))
		}
		shared.hurried.Store(false)
		err := try(shared)
		if err == nil {
			h.Note("it passed at try %d", tries)
			return nil
		}
		left := limit - time.Since(began)
		if shared.final.Load() || fault.KindOf(err) == fault.Infrastructure || h.run.watch() != nil {
			return err
		}
		if spent >= limit || left <= 0 && !shared.hurried.Load() || browser.Sleep(ctx, max(0, min(pause, left))) != nil {
			return withDetail(err, "tries", fmt.Sprintf("%d in %v", tries, time.Since(began).Round(time.Millisecond)))
		}
		pause = min(2*pause, longestRetryPause)
	}
}
