package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// A driver carries out the steps that Go code makes, in one frame. It is a [step.Driver].
type driver struct {
	frame *frame
	steps []result.Step
	last  *host

	mu       sync.Mutex
	failures []error
}

func (f *frame) goTest() *format.GoTest {
	if f.seq == nil {
		return nil
	}
	return f.seq.GoTest
}

// runGoTest runs the body of a test that is written in Go.
func (r *run) runGoTest(ctx context.Context) ([]result.Step, error) {
	d := &driver{frame: r.top}
	err := d.driveLast(ctx, r.options.app.Body)
	if err == nil && d.last == nil {
		err = errors.New("the test made no step, so it has checked nothing")
	}
	return d.steps, err
}

// driveLast is drive for a body that no step may follow, so that it must wait for what the pages have yet to report.
func (d *driver) driveLast(ctx context.Context, body step.Body) error {
	if err := d.drive(ctx, body); err != nil || d.last == nil || !d.frame.run.guarded() {
		return err
	}
	d.last.incidents = nil // they have been charged
	d.last.catchUp(ctx)
	if err := d.last.endGuarded(ctx, nil); err != nil {
		d.steps[len(d.steps)-1].Status = result.StepFailed
		return d.last.place(err)
	}
	return nil
}

// newDriven returns a frame within f, whose steps Go code makes. caller is nil for a deferred body.
func (f *frame) newDriven(caller *host) *frame {
	driven := &frame{
		run: f.run, parent: f, caller: caller, seq: f.seq, file: f.file, driven: true,
		vars: f.vars, args: f.args, urls: f.urls, startURL: f.startURL, connection: f.connection,
		stepTimeout: f.stepTimeout, teardownTimeout: f.teardownTimeout,
	}
	if caller != nil {
		driven.path = caller.Place().Path
		driven.connection = caller.connectionName()
	}
	return driven
}

// Drive implements [step.Host].
func (h *host) Drive(ctx context.Context, body step.Body) error {
	return h.driveIn(ctx, h.frame.newDriven(h), body)
}

func (h *host) driveIn(ctx context.Context, f *frame, body step.Body) error {
	d := &driver{frame: f}
	err := d.drive(ctx, body)
	h.outcome.Steps = d.steps
	h.frame.usedBrowser = h.frame.usedBrowser || f.usedBrowser
	return err
}

// maxLaterFailures is how many failures after the first a report has.
const maxLaterFailures = 10

// drive returns the body's first failure, with the later ones as evidence.
func (d *driver) drive(ctx context.Context, body step.Body) error {
	own := body(ctx, d)
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.failures) == 0 {
		return own
	}
	first, later := d.failures[0], d.failures[1:]
	if own != nil && ctx.Err() == nil {
		later = append(later, own)
	}
	for _, err := range later[:min(len(later), maxLaterFailures)] {
		first = withDetail(first, "then", d.frame.failure(err).String())
	}
	return first
}

func (d *driver) Do(ctx context.Context, made step.Made) (step.Done, error) {
	f, r := d.frame, d.frame.run
	if d.Failed() && !f.inTeardown() && f.retrying() == nil {
		r.collectEvidence(ctx) // before this step changes the page
	}
	h := f.newHost(len(d.steps)+1, r.engine.table.ResolveMade(made))
	h.file = made.At.File
	h.outcome.File = made.At.File
	h.goCallers = made.At.Callers
	h.connection = made.Connection
	d.last = h

	err := f.beforeStep(ctx, h)
	if err == nil {
		err = f.afterStep(ctx, h, h.execute(ctx))
		d.steps = append(d.steps, h.outcome)
	}
	if err != nil {
		d.note(h.place(err))
	}
	return step.Done{Output: h.output, Payload: h.payload}, err
}

func (d *driver) Fail(at step.Site, err error) {
	if fault.KindOf(err) != fault.Assertion {
		d.frame.stopRetrying()
	}
	d.note(&placedError{file: cmp.Or(at.File, d.frame.file), line: at.Line, callers: at.Callers, err: err})
}

func (d *driver) note(failure error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failures = append(d.failures, failure)
}

func (d *driver) Failed() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.failures) > 0
}

func (d *driver) RunFailed() bool { return d.frame.run.failed.Load() }

func (d *driver) StatusRead(variable string) {
	d.frame.newHost(0, &step.Resolved{}).StatusRead(variable)
}

func (d *driver) StopRetrying()                { d.frame.stopRetrying() }
func (d *driver) Vars() *interp.Store          { return d.frame.vars }
func (d *driver) Secrets() *secret.Masker      { return d.frame.run.secrets }
func (d *driver) ExpectTimeout() time.Duration { return d.frame.run.settings.ExpectTimeout }
func (d *driver) Unique() string               { return d.frame.run.unique }

func (d *driver) NewName(prefix string) string {
	for {
		name := fmt.Sprint(prefix, d.frame.run.named.Add(1))
		if _, taken := d.frame.vars.Get(name); !taken {
			return name
		}
	}
}
