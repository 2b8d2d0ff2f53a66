package browser

import (
	"context"
	"encoding/json"
	"errors"
)

// ErrPaused says that a page cannot run, because the debugger has stopped it.
var ErrPaused = errors.New("the page is paused in the debugger")

type pauseState struct {
	session *session        // the one that is stopped, or nil
	params  json.RawMessage // of its Debugger.paused event
	count   int             // of pauses so far
	own     bool            // a step asked for this pause
	running context.Context // ends at the next pause
	stop    context.CancelFunc
}

func (p *Page) trackPause(s *session, e *event) {
	switch e.Method {
	case "Debugger.paused":
		p.update(func() {
			if p.pause.stop != nil {
				p.pause.stop()
			}
			p.pause = pauseState{session: s, params: e.Params, count: p.pause.count + 1}
		})
	case "Debugger.resumed":
		p.update(func() { p.pause.session, p.pause.params = nil, nil })
	}
}

// Paused reports whether the debugger has stopped the page.
func (p *Page) Paused() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pause.session != nil
}

// whileRunning returns a context that ends with [ErrPaused] if the page is or becomes paused.
func (p *Page) whileRunning(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pause.session != nil {
		cancel(ErrPaused)
		return ctx, func() {}
	}
	if p.pause.running == nil {
		p.pause.running, p.pause.stop = context.WithCancel(context.Background())
	}
	stop := context.AfterFunc(p.pause.running, func() { cancel(ErrPaused) })
	return ctx, func() { stop(); cancel(nil) }
}

// unlessPaused is for input: if its handler hits a breakpoint, it has still been sent.
func unlessPaused(err error) error {
	if errors.Is(err, ErrPaused) {
		return nil
	}
	return err
}
