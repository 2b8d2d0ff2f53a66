package browser

import (
	"context"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/keyboard"
)

// Focus gives the target the focus.
func (p *Page) Focus(ctx context.Context, t Target) (*Element, error) {
	var given atomic.Bool
	defer p.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "seqtest.focused" {
			given.Store(true)
		}
	})()
	el, err := p.Await(ctx, t, Wants{Focus: true, Control: true})
	if given.Load() {
		err = unlessPaused(err)
	}
	return el, err
}

// Press presses a key on the target or, if that has no selector, on whatever has the focus.
func (p *Page) Press(ctx context.Context, t Target, c keyboard.Chord) (err error) {
	if t.Selector.IsZero() {
		err = p.arm(ctx)
	} else {
		_, err = p.Await(ctx, t, Wants{Visible: true, Enabled: true, Focus: true, Control: true})
	}
	if err != nil {
		return err
	}
	t.sending()
	return p.send(ctx, c.Events(p.system())...)
}
