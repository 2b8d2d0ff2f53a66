package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// ErrNotYet is returned by [Page.Poll] when the time ran out.
var ErrNotYet = errors.New("the time ran out")

var errUnresponsive = errors.New("the page does not answer: a script is running without end, or a navigation has stalled")

// lookGrace is how long past the limit one look at the page may take. A
// busy machine must not fail a check that holds.
const lookGrace = 3 * time.Second

// Poll calls look at once and then, until it is done or the limit has passed,
// whenever the DOM changes or the interval is over. It is driven from here, so
// it survives navigation and needs no timer of the page's.
func (p *Page) Poll(ctx context.Context, limit, interval time.Duration, look func(context.Context) (done bool, err error)) error {
	deadline := time.Now().Add(limit)
	bounded, cancel := context.WithDeadlineCause(ctx, deadline.Add(lookGrace), errUnresponsive)
	defer cancel()
	for looked := false; ; {
		began := time.Now()
		done, err := look(bounded)
		stale := errors.Is(err, pagejs.ErrStale)
		if done && err == nil || err != nil && !stale {
			return err
		}
		if looked = looked || !stale; looked && !began.Before(deadline) {
			return ErrNotYet
		}
		if err := p.awaitChange(bounded, max(0, min(interval, time.Until(deadline)))); err != nil {
			return err
		}
	}
}

// BusyWith says what the page is busy with, for a step that ran out of time on it, or is empty.
func (p *Page) BusyWith(ctx context.Context) string {
	p.state.Lock()
	load, loading := p.nav.loading[p.id()]
	committed := load.number == p.nav.startsAtCommit
	p.state.Unlock()
	if loading && load.started && !committed {
		return "the server has not answered the page's navigation"
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Second, errUnresponsive)
	defer cancel()
	switch err := p.Top().Call(ctx, pagejs.Location, nil); {
	case errors.Is(err, errUnresponsive):
		return "the page does not answer: a script is running without end"
	case err == nil && loading && committed:
		return "the page has not finished loading: its content, or a script, style or image in it, is still arriving"
	}
	return ""
}

// minPollGap keeps a page that never stops changing from being read without a break.
const minPollGap = 4 * time.Millisecond

func (p *Page) awaitChange(ctx context.Context, limit time.Duration) error {
	began := time.Now()
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = p.Top().Call(waiting, pagejs.Changed, nil, limit.Milliseconds()) // the next look meets any fault again
	return Sleep(ctx, minPollGap-time.Since(began))
}

// expectGrace is the least time that an event gets to follow the input that caused it.
const expectGrace = 100 * time.Millisecond

// Expecting returns the context in which to wait for an event that input should cause. Past the limit it ends with [ErrNotYet].
func Expecting(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, max(limit, expectGrace), ErrNotYet)
}

// expect is [Page.wait] with a limit, past which it returns [ErrNotYet].
func (p *Page) expect(ctx context.Context, limit time.Duration, holds func() bool) error {
	ctx, cancel := Expecting(ctx, limit)
	defer cancel()
	return p.wait(ctx, holds)
}

// Ping finds out early that a page is hung, so that only a slow one is given more time.
func (p *Page) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lookGrace, errUnresponsive)
	defer cancel()
	return p.main.Call(ctx, proto.RuntimeEvaluate{Expression: "0", DisableBreaks: true}, nil)
}

// Sleep waits for d, or until ctx ends. It is for pacing that a step asks for, and for polling.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
