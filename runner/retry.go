package runner

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
)

// The pause between tries starts short, and doubles up to a limit.
const (
	firstRetryPause   = 10 * time.Millisecond
	longestRetryPause = 250 * time.Millisecond
)

// A retry is what the tries of one step share.
type retry struct {
	final atomic.Bool // a failure has come that a later try must not hide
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
		if f.retry != nil {
			f.retry.final.Store(true)
		}
	}
}

// Retry implements [step.Host]. The step keeps the steps of its last try.
func (h *host) Retry(ctx context.Context, limit time.Duration, body step.Body) error {
	began, pause := time.Now(), firstRetryPause
	shared := &retry{}
	for tries := 1; ; tries++ {
		f := h.frame.newDriven(h)
		f.retry = shared
		err := h.driveIn(ctx, f, body)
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
