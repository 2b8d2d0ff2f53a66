// Package schedule runs tasks on a limited number of workers, in order, and has
// those that share a lock take turns. A task takes all its locks at once, and
// takes up no worker while it waits for them.
package schedule

import (
	"context"
	"sync"

	"github.com/seqtest/seqtest/internal/sys/cpu"
)

// A Task is one piece of work.
type Task struct {
	Locks []string
	Light bool // it needs no browser
	Run   func(*Worker)
}

// A Worker is a task's share of the processor.
type Worker struct {
	crew  *crew
	light bool
}

// begin is called once the crew has given the worker out.
func (w *Worker) begin() {
	if w.light {
		w.crew.lighten()
	}
}

func (w *Worker) end() {
	if w.light {
		w.crew.giveBackLight()
		return
	}
	w.crew.giveBack()
}

// Lend lets another task have the worker while wait runs. The only worker is not lent, so that order is kept.
func (w *Worker) Lend(wait func()) {
	if w.crew.most > 1 {
		w.end()
		defer w.begin()
		defer w.crew.take()
	}
	wait()
}

// Underway says that the task is past what all of them wait for, such as a browser's start
// or a sign-in. Until one is, an idle processor is no reason for more workers.
func (w *Worker) Underway() { w.crew.underway() }

// Run runs every task, and returns when the last has ended. With parallel zero
// it chooses the number of workers. Once ctx has ended nothing waits for a
// lock, so a task must then do no work.
func (c *Caller) Run(ctx context.Context, parallel int, tasks []Task) {
	crew, stop := newCrew(parallel, cpu.NewMeter)
	defer stop()
	q := &queue{caller: c, waiting: tasks}
	var workers sync.WaitGroup
	next := make(chan func()) // to a goroutine that has run a task, and so has grown its stack
	for range tasks {
		crew.take()
		t := c.locks.take(ctx, q)
		w := &Worker{crew: crew, light: t.Light}
		w.begin()
		run := func() {
			defer w.end()
			defer c.locks.release(t)
			defer crew.underway()
			t.Run(w)
		}
		select {
		case next <- run:
		default:
			workers.Go(func() {
				for more := true; more; run, more = <-next {
					run()
				}
			})
		}
	}
	close(next)
	workers.Wait()
}
