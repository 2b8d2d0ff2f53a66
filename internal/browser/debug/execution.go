package debug

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
)

// Pause stops the page where it is, which may be between two tasks.
func (d *Debugger) Pause(ctx context.Context, owner *Owner) error {
	p := d.page
	if p.Paused() {
		return nil
	}
	d.state.Update(func() { d.asker, d.pausing = owner, true })
	defer d.state.Update(func() { d.asker, d.pausing = nil, false })
	// The first interrupts a script that is running, and the second is for when none is.
	if err := p.Session().Call(ctx, proto.DebuggerPause{}, nil); err != nil && !p.Paused() {
		return err
	}
	p.Session().Tell(proto.RuntimeEvaluate{Expression: idleScript})
	return d.wait(ctx, func() bool { return d.current() != nil })
}

// leave sends a request that ends a pause, and waits until it has.
func (d *Debugger) leave(ctx context.Context, at *stop, req proto.Request) error {
	if err := at.session.Call(ctx, req, nil); err != nil && at.session.Err() == nil {
		return err
	}
	err := d.state.Until(ctx, at.session.Context(), func() bool { return !slices.Contains(d.stops, at) })
	if at.session.Err() != nil {
		return nil //nolint:nilerr // its script ran to the end
	}
	return err
}

// Resume lets the page run, and waits up to settle for the work that was under way or for the next pause.
func (d *Debugger) Resume(ctx context.Context, settle time.Duration) error {
	at := d.stopped()
	if at == nil {
		return nil
	}
	return d.runOn(ctx, at, proto.DebuggerResume{}, settle)
}

func (d *Debugger) runOn(ctx context.Context, at *stop, req proto.Request, settle time.Duration) error {
	p, mark := d.page, d.page.Mark()
	if err := d.leave(ctx, at, req); err != nil {
		return err
	}
	if at.session.HasDocument() {
		_, err := p.Settle(ctx, mark, settle)
		return err
	}
	// This is answered once the task has ended or stopped again.
	ctx, cancel := context.WithTimeout(ctx, settle)
	defer cancel()
	_ = at.session.Call(ctx, proto.RuntimeEvaluate{Expression: "0", DisableBreaks: true}, nil) // running on is no fault
	return nil
}

// Step takes one step, which is stepOver, stepInto or stepOut. Past the end of the app's code the page runs on.
func (d *Debugger) Step(ctx context.Context, owner *Owner, kind string, settle time.Duration) error {
	p, at := d.page, d.stopped()
	if at == nil {
		return errNotPaused
	}
	d.state.Update(func() { d.asker, d.stepper = owner, owner })
	if err := d.runOn(ctx, at, cdp.Command("Debugger."+kind, nil), settle); err != nil || p.Paused() {
		return err
	}
	// The browser would carry the step over to whichever script runs next, so that is to be ours.
	running, cancel := p.WhileRunning(ctx)
	defer cancel()
	if err := at.session.Call(running, proto.RuntimeEvaluate{Expression: idleScript}, nil); ctx.Err() != nil {
		return err
	}
	return nil
}

// isAt takes a place with no line for the whole of its script.
func (at *stop) isAt(place Place) bool {
	return len(at.CallStack) > 0 && withoutQuery(at.CallStack[0].URL) == withoutQuery(place.URL) &&
		(place.Line == 0 || at.CallStack[0].Line == place.Line)
}

// AwaitPause waits for a pause, which owner then expects. If line has a number, a breakpoint is there for as long.
func (d *Debugger) AwaitPause(ctx context.Context, owner *Owner, line Line) (Pause, error) {
	there := func(at *stop) bool { return line.URL == "" || at.isAt(line.Place) }
	if line.Line > 0 {
		b := d.onLine(owner, kindLine, "await:", line, func(string) string { return "true" })
		set, err := d.install(ctx, b, line.Condition)
		if err != nil {
			return Pause{}, err
		}
		defer d.remove(ctx, b)
		there = func(at *stop) bool { return at.isAt(set.At) || b.caused(at.hit, nil) }
	}
	var at *stop
	if err := d.wait(ctx, func() bool { at = d.current(); return at != nil }); err != nil {
		return Pause{}, err
	}
	if !there(at) {
		return Pause{}, fault.New("the page has paused somewhere else")
	}
	ClaimPause(d.page, owner)
	return at.Pause, nil
}

// IgnorePauses lets a paused page go on, and keeps it from stopping until restore is called.
func IgnorePauses(ctx context.Context, p *browser.Page) (restore func(), err error) {
	d := debuggerOf(p)
	var was bool
	d.state.Update(func() { was, d.ignoring = d.ignoring, true })
	for at := d.stopped(); at != nil && err == nil; at = d.stopped() {
		err = d.leave(ctx, at, proto.DebuggerResume{})
	}
	if _, refused := errors.AsType[*cdp.ProtocolError](err); refused && !p.Paused() {
		err = nil // somebody else resumed it
	}
	return func() { d.state.Update(func() { d.ignoring = was }) }, err
}
