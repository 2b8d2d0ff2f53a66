package runner

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A clock runs a run's time limits, and stops them all while it is paused.
type clock struct {
	mu     sync.Mutex
	limits map[*limit]bool
}

type limit struct {
	timer *time.Timer
	due   time.Time
}

// A limitError says which limit ran out.
type limitError struct {
	name   string
	length time.Duration
}

func (e *limitError) Error() string { return fmt.Sprintf("the %s of %v ran out", e.name, e.length) }

func (c *clock) limit(ctx context.Context, name string, length time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	l := &limit{time.AfterFunc(length, func() { cancel(&limitError{name, length}) }), time.Now().Add(length)}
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

// stop halts the limits until restart is called.
func (c *clock) stop() (restart func()) {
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
