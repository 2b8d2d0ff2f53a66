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
	began time.Time
	limit time.Duration
	final atomic.Bool // a failure has come that a later try must not hide
}

func (r *retry) stop() {
	if r != nil {
		r.final.Store(true)
	}
}

// leastPatience is how long a check waits by itself in the first try.
const leastPatience = 250 * time.Millisecond

// patience is how long a step waits unless it says. In a retry, one that waited to the end would leave no
// time to try again, and one that never waited might always look too early: so it waits longer with each try.
func (f *frame) patience() time.Duration {
	patience := f.run.settings.ExpectTimeout
	if r := f.retrying(); r != nil {
		spent := time.Since(r.began)
		patience = min(patience, max(leastPatience, min(spent, (r.limit-spent)/2)))
	}
	return patience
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

// stopRetrying makes the failure at hand final.
func (f *frame) stopRetrying() {
	for ; f != nil; f = f.parent {
		f.retry.stop()
	}
}

// Retry implements [step.Host].
func (h *host) Retry(ctx context.Context, limit time.Duration, body step.Body) error {
	return h.tryUntilPassing(ctx, limit, func(shared *retry) error {
		f := h.frame.newDriven(h)
		f.retry = shared
		return h.driveIn(ctx, f, body)
	})
}

// Repeat implements [step.Host].
func (h *host) Repeat(ctx context.Context, limit time.Duration, n step.Nested) error {
	return h.tryUntilPassing(ctx, limit, func(shared *retry) error {
		h.outcome.Steps = nil
		return h.runNested(ctx, n, shared)
	})
}

// tryUntilPassing leaves the step with the steps of its last try.
func (h *host) tryUntilPassing(ctx context.Context, limit time.Duration, try func(*retry) error) error {
	began, pause := time.Now(), firstRetryPause
	shared := &retry{began: began, limit: limit}
	for tries := 1; ; tries++ {
		err := try(shared)
		if err == nil {
			h.Note("it passed at try %d", tries)
			return nil
		}
		left := limit - time.Since(began)
		if shared.final.Load() || fault.KindOf(err) == fault.Infrastructure || h.run.watch() != nil {
			return err
		}
		if left <= 0 || browser.Sleep(ctx, min(pause, left)) != nil {
			return withDetail(err, "tries", fmt.Sprintf("%d in %v", tries, time.Since(began).Round(time.Millisecond)))
		}
		pause = min(2*pause, longestRetryPause)
	}
}
