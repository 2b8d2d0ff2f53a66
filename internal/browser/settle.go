package browser

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

var errSettleLimit = errors.New("the page did not settle")

// Settle waits for the work that input or loading has started since a mark:
// navigations, requests and short timers. Reaching the limit is no error, but
// [Page.Unsettled] then says what was left. It reports whether the DOM has
// changed since the last input was prepared.
func (p *Page) Settle(ctx context.Context, since Mark, limit time.Duration) (changed bool, err error) {
	frames := p.actedFrames()

	deadline := time.Now().Add(limit)
	// The page's own timer normally ends the wait, and says what was pending.
	bounded, cancel := context.WithDeadlineCause(ctx, deadline.Add(250*time.Millisecond), errSettleLimit)
	defer cancel()
	bounded, stop := p.WhileRunning(bounded)
	defer stop()
	var pending []string
	for {
		before := p.Mark()
		pending, err = p.settleFrames(bounded, frames, deadline, &changed)
		if err == nil || errors.Is(err, pagejs.ErrStale) {
			stale := err != nil
			if err = p.wait(bounded, func() bool { return !p.loadingSince(since, frames) }); err == nil && len(pending) == 0 {
				if now := p.Mark(); stale || now.commits != before.commits || now.starts != before.starts {
					continue // the new document has work of its own
				}
			}
		}
		break
	}
	p.state.Update(func() {
		if errors.Is(err, errSettleLimit) {
			err, pending = nil, append(pending, "a script that was still running")
			if p.loadingSince(since, frames) {
				pending[len(pending)-1] = "a navigation"
			}
			maps.DeleteFunc(p.nav.loading, func(_ string, l load) bool { return !l.started })
		}
		if len(pending) > 0 {
			p.nav.unsettled = pending
		}
	})
	if errors.Is(err, cdp.ErrDetached) {
		return true, nil // closing its own tab is a thing that a click may do
	}
	return changed || p.Moved(since), unlessPaused(err)
}

// SettleLoad is [Page.Settle] for a page that has just loaded, and may yet draw itself or move on.
func (p *Page) SettleLoad(ctx context.Context, limit time.Duration) error {
	p.state.Lock()
	since := Mark{starts: p.nav.startsAtCommit}
	p.state.Unlock()
	if _, err := p.Settle(ctx, since, limit); err != nil {
		return err
	}
	if p.LastLocation().emptyAnswer {
		return nil
	}
	return cmp.Or(p.Err(), p.ErrorPage())
}

// CatchUp stands in for [Page.Settle] where the page's work is not waited for. It returns once
// what the input's own handlers logged has arrived, which may be later than the input's reply.
func (p *Page) CatchUp(ctx context.Context, since Mark) {
	frames := p.actedFrames()
	ctx, cancel := context.WithTimeout(ctx, lookGrace)
	defer cancel()
	go func() { // a page that is being left answers only when the next one has come
		if p.wait(ctx, func() bool { return p.loadingSince(since, frames) }) == nil && Sleep(ctx, expectGrace) == nil {
			cancel()
		}
	}()
	for _, f := range frames {
		_ = f.Call(ctx, pagejs.Flush, nil) // the next step meets any fault again
	}
}

// actedFrames returns the frame that last took input, unless that is the top one, and then the top one.
func (p *Page) actedFrames() []Frame {
	p.state.Lock()
	defer p.state.Unlock()
	if acted, ok := p.frames[p.pointer.frame]; ok && acted.ID != p.id() {
		return []Frame{acted, p.Top()}
	}
	return []Frame{p.Top()}
}

func (p *Page) settleFrames(ctx context.Context, frames []Frame, deadline time.Time, changed *bool) (pending []string, err error) {
	for _, f := range frames {
		p.state.Lock()
		now, present := p.frames[f.ID]
		p.state.Unlock()
		if f.ID != p.id() {
			if f = now; !present {
				continue
			}
		}
		outcome, err := f.readWork(ctx, pagejs.Settle, deadline)
		if err != nil {
			return nil, err
		}
		p.state.Update(func() { p.nav.title = outcome.Title }) // the top frame is last
		pending, *changed = append(pending, outcome.Pending...), *changed || outcome.Changed
	}
	return pending, nil
}

// A workReport is a document's answer to [pagejs.Settle] or [pagejs.Pending].
type workReport struct {
	Pending []string
	Look    bool // it may have begun to load a script, which it cannot see for itself
	Changed bool
	Title   string
}

// readWork asks a document about its work, and asks again if it turns out to be loading scripts.
func (f Frame) readWork(ctx context.Context, ask pagejs.Func, deadline time.Time) (workReport, error) {
	for {
		var report workReport
		if err := f.Call(ctx, ask, &report, max(0, time.Until(deadline).Milliseconds())); err != nil || !report.Look {
			return report, err
		}
		scripts, err := f.page.scripts.Unfinished(ctx, f.Session, f.ID)
		var more bool
		if len(scripts) > 0 {
			err = f.Call(ctx, pagejs.FollowScripts, &more, scripts)
		}
		if err != nil || !more || len(report.Pending) > 0 {
			return report, err
		}
	}
}

func (p *Page) loadingSince(since Mark, frames []Frame) bool {
	return slices.ContainsFunc(frames, func(f Frame) bool { return p.nav.loading[f.ID].number > since.starts })
}

// Unsettled returns the work that was still going when settling last ran out of time in this document.
func (p *Page) Unsettled() []string {
	p.state.Lock()
	defer p.state.Unlock()
	return p.nav.unsettled
}

// Pending names the work that settling follows and that has not ended, whichever input or load
// started it, in the top frame, the one that last took input and those that sel searches. It is empty only if the page is idle.
func (p *Page) Pending(ctx context.Context, sel Selector) (pending []string, err error) {
	err = p.Retrying(ctx, func() error {
		pending = nil
		before := p.Mark()
		frames, err := p.framesOf(ctx, sel)
		if err != nil {
			return err
		}
		for _, f := range frames {
			if p.navigating(frames) { // a page that is being left does not answer
				break
			}
			report, err := f.readWork(ctx, pagejs.Pending, time.Time{})
			if err != nil {
				return err
			}
			pending = append(pending, report.Pending...)
		}
		if p.navigating(frames) {
			pending = append(pending, "a navigation")
		} else if p.Mark().commits != before.commits {
			return pagejs.ErrStale // the new document has work of its own
		}
		return nil
	})
	return pending, err
}

// framesOf returns the frames that have taken input, and those that sel searches.
func (p *Page) framesOf(ctx context.Context, sel Selector) ([]Frame, error) {
	frames := p.actedFrames()
	if sel.IsZero() || p.navigating(frames) { // a page that is being left does not answer
		return frames, nil
	}
	scopes, err := p.scopes(ctx, sel)
	for _, s := range scopes {
		if !slices.ContainsFunc(frames, func(f Frame) bool { return f.ID == s.ID }) {
			frames = append(frames, s.Frame)
		}
	}
	return frames, err
}

func (p *Page) navigating(frames []Frame) bool {
	p.state.Lock()
	defer p.state.Unlock()
	return p.loadingSince(Mark{starts: p.nav.givenUp}, frames)
}

// GiveUpPending forgets the work that is pending, and so whatever that would have started.
func (p *Page) GiveUpPending(ctx context.Context, sel Selector) error {
	p.state.Update(func() { p.nav.givenUp = p.nav.starts })
	ctx, cancel := context.WithTimeoutCause(ctx, lookGrace, errUnresponsive)
	defer cancel()
	frames, _ := p.framesOf(ctx, sel) // those that it cannot reach have been replaced
	for _, f := range frames {
		if err := f.Call(ctx, pagejs.GiveUp, nil); err != nil && !errors.Is(err, pagejs.ErrStale) {
			return err
		}
	}
	return nil
}

// Flush returns once the page has reported all that has happened in it so far.
func (p *Page) Flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*lookGrace, errUnresponsive)
	defer cancel()
	return unlessPaused(p.ask(ctx, pagejs.Flush, nil))
}
