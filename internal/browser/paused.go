package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// ErrPaused says that a page cannot run, because the debugger has stopped it.
var ErrPaused = errors.New("the page is paused in the debugger")

// pauseState is guarded by its page's lock.
type pauseState struct {
	stopped []*cdp.Session  // a page's frames and workers stop apart
	running context.Context // ends at the next pause
	end     context.CancelFunc
}

func (ps *pauseState) paused() bool {
	return slices.ContainsFunc(ps.stopped, func(s *cdp.Session) bool { return s.Err() == nil })
}

// MarkPaused is how a debugger says that one of the page's sessions has stopped.
// Until it resumes or ends, whatever needs the page to run ends with [ErrPaused].
func (p *Page) MarkPaused(s *cdp.Session) {
	p.state.Update(func() {
		if p.pause.end != nil {
			p.pause.end()
		}
		p.pause = pauseState{stopped: append(p.pause.stopped, s)}
	})
}

// MarkResumed undoes [Page.MarkPaused].
func (p *Page) MarkResumed(s *cdp.Session) {
	p.state.Update(func() {
		p.pause.stopped = slices.DeleteFunc(p.pause.stopped, func(other *cdp.Session) bool { return other == s })
	})
}

// Paused reports whether the debugger has stopped the page.
func (p *Page) Paused() bool {
	p.state.Lock()
	defer p.state.Unlock()
	return p.pause.paused()
}

// WhileRunning returns a context that ends with [ErrPaused] if the page is or becomes paused.
func (p *Page) WhileRunning(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	p.state.Lock()
	defer p.state.Unlock()
	if p.pause.paused() {
		cancel(ErrPaused)
		return ctx, func() {}
	}
	if p.pause.running == nil {
		p.pause.running, p.pause.end = context.WithCancel(context.Background())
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
