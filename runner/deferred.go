package runner

import (
	"context"
	"slices"

	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// deferred is a body that Go code has left for the end of the run.
type deferred struct {
	body   step.Body
	from   *frame
	counts bool // toward the verdict
}

func (d *driver) Defer(body step.Body, counts bool) {
	r := d.frame.run
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deferred = append(r.deferred, deferred{body, d.frame, counts})
}

// takeDeferred returns the latest body that counts or, if there is none and any will do, the latest.
// Its driver has the connection and the variables of the code that left it.
func (r *run) takeDeferred(anyWillDo bool) (*driver, step.Body) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, counts := range []bool{true, !anyWillDo} {
		for i, next := range slices.Backward(r.deferred) {
			if next.counts == counts {
				r.deferred = slices.Delete(r.deferred, i, i+1)
				f := r.top.newDriven(nil)
				f.connection = next.from.connection
				f.vars = next.from.vars
				return &driver{frame: f}, next.body
			}
		}
	}
	return nil, nil
}

// runCleanups runs the bodies that count, as the last steps of a run that has passed so far. A failure leaves the rest to teardown.
func (r *run) runCleanups(ctx context.Context) (err error) {
	r.cleaningUp = true
	for d, body := r.takeDeferred(false); d != nil; d, body = r.takeDeferred(false) {
		d.steps = r.outcome.Steps
		err = d.driveLast(ctx, body)
		r.outcome.Steps = d.steps
		if err != nil {
			break
		}
	}
	return err
}

// runDeferred adds those that are left to the outcomes of teardown.
func (r *run) runDeferred(ctx context.Context, outcomes []result.Step) []result.Step {
	for d, body := r.takeDeferred(true); d != nil; d, body = r.takeDeferred(true) {
		d.steps = outcomes
		if err := d.drive(ctx, body); err != nil {
			r.top.noteTeardownError(err)
		}
		outcomes = d.steps
	}
	return outcomes
}
