package schedule

import (
	"context"
	"slices"
	"sync"
)

// Alone is the lock of a task that runs beside no other.
const Alone = "*"

// Locks are what the tasks of several callers take turns by. The zero value is ready.
type Locks struct {
	mu      sync.Mutex
	running []*turn
	blocked []*queue
	freed   chan struct{} // closed when a turn ends; nil if nobody waits
}

// A Caller is one user of some [Locks].
type Caller struct {
	locks *Locks
	outer *Caller
}

// Caller returns a new user of the locks. If it was called by a task of another, that is outer.
func (l *Locks) Caller(outer *Caller) *Caller { return &Caller{locks: l, outer: outer} }

func (c *Caller) within(other *Caller) bool {
	return c != nil && (c == other || c.outer.within(other))
}

// A queue holds the tasks of one [Caller.Run] that have yet to start.
type queue struct {
	caller  *Caller
	waiting []Task
}

// A turn is a task that is running.
type turn struct {
	Task
	queue *queue
}

// take waits for the first of the queue's tasks that may run.
func (l *Locks) take(ctx context.Context, q *queue) *turn {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		i := slices.IndexFunc(q.waiting, func(task Task) bool { return ctx.Err() != nil || l.admits(q, task) })
		if i < 0 {
			l.wait(ctx, q)
			continue
		}
		t := &turn{q.waiting[i], q}
		copy(q.waiting[1:], q.waiting[:i])
		q.waiting = q.waiting[1:]
		l.running = append(l.running, t)
		return t
	}
}

func (l *Locks) admits(q *queue, task Task) bool {
	return !slices.ContainsFunc(l.running, func(t *turn) bool {
		return conflict(t.Locks, task.Locks) && !l.mayWaitFor(t, q)
	})
}

func conflict(held, wanted []string) bool {
	return slices.Contains(held, Alone) || slices.ContainsFunc(wanted, func(lock string) bool {
		return lock == Alone || slices.Contains(held, lock)
	})
}

// mayWaitFor reports whether a turn may be unable to end before q has run, so that
// q must not wait for it: it has called q, or both have called something that waits.
func (l *Locks) mayWaitFor(t *turn, q *queue) bool {
	holder := t.queue.caller
	switch {
	case t.queue == q:
		return false
	case q.caller.within(holder):
		return true
	}
	return q.caller.outer != nil && slices.ContainsFunc(l.blocked, func(other *queue) bool {
		return other.caller.outer.within(holder)
	})
}

// wait lets go of the mutex until a turn or ctx ends.
func (l *Locks) wait(ctx context.Context, q *queue) {
	if l.freed == nil {
		l.freed = make(chan struct{})
	}
	freed := l.freed
	l.blocked = append(l.blocked, q)
	l.mu.Unlock()
	select {
	case <-freed:
	case <-ctx.Done():
	}
	l.mu.Lock()
	l.blocked = slices.DeleteFunc(l.blocked, func(other *queue) bool { return other == q })
}

func (l *Locks) release(t *turn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running = slices.DeleteFunc(l.running, func(other *turn) bool { return other == t })
	if l.freed != nil {
		close(l.freed)
		l.freed = nil
	}
}
