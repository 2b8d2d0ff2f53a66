// Package timelimit has time limits that can be stopped, as a paused run's are.
package timelimit

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A Clock runs a run's time limits, and stops them all while it is paused.
type Clock struct {
	mu     sync.Mutex
	limits map[*limit]bool
}

type limit struct {
	timer *time.Timer
	due   time.Time
}

// An Error says which limit ran out.
type Error struct {
	name   string
	length time.Duration
}

func (e *Error) Error() string { return fmt.Sprintf("the %s of %v ran out", e.name, e.length) }

// Limit returns a context that ends, with an [Error] for its cause, when the clock has run for so long.
func (c *Clock) Limit(ctx context.Context, name string, length time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	l := &limit{time.AfterFunc(length, func() { cancel(&Error{name, length}) }), time.Now().Add(length)}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.limits == nil {
		c.limits = map[*limit]bool{}
	}
	c.limits[l] = true
	return ctx, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.limits, l)
		l.timer.Stop()
		cancel(nil)
	}
}

// Stop halts the limits until restart is called.
func (c *Clock) Stop() (restart func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	left := map[*limit]time.Duration{}
	for l := range c.limits {
		if l.timer.Stop() {
			left[l] = time.Until(l.due)
		}
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for l, d := range left {
			if c.limits[l] {
				l.due = time.Now().Add(d)
				l.timer.Reset(d)
			}
		}
	}
}
