// Package schedule runs tasks on a limited number of workers, in order, and has
// those that share a lock take turns. A task takes all its locks at once, and
// takes up no worker while it waits for them.
package schedule

import (
	"context"
	"sync"
)

// A Task is one piece of work.
type Task struct {
	Locks []string
	Run   func(*Worker)
}

// A Worker is a task's share of the processor.
type Worker struct{ slots chan struct{} }

// Lend lets another task have the worker while wait runs. The only worker is not lent, so that order is kept.
func (w *Worker) Lend(wait func()) {
	if cap(w.slots) > 1 {
		<-w.slots
		defer func() { w.slots <- struct{}{} }()
	}
	wait()
}

// Run runs every task, and returns when the last has ended. With parallel zero
// it chooses the number of workers. Once ctx has ended nothing waits for a
// lock, so a task must then do no work.
func (c *Caller) Run(ctx context.Context, parallel int, tasks []Task) {
	slots, stop := newSlots(parallel)
	defer stop()
	q := &queue{caller: c, waiting: tasks}
	var workers sync.WaitGroup
	for range tasks {
		slots <- struct{}{}
		t := c.locks.take(ctx, q)
		workers.Go(func() {
			defer func() { <-slots }()
			defer c.locks.release(t)
			t.Run(&Worker{slots})
		})
	}
	workers.Wait()
}
