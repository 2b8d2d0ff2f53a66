package browser

import (
	"cmp"
	"context"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/emulation"
)

// SetViewport resizes the page. A zero keeps that side.
func (p *Page) SetViewport(ctx context.Context, width, height int) error {
	var e emulation.Settings
	p.state.Update(func() {
		p.emulation.Width, p.emulation.Height = cmp.Or(width, p.emulation.Width), cmp.Or(height, p.emulation.Height)
		e = p.emulation
	})
	return p.main.Call(ctx, e.Metrics(), nil)
}

// FitWindow sizes the window of a tab that we opened to its emulated viewport, so that a person sees all of it.
func (p *Page) FitWindow(ctx context.Context) {
	if p.instance.Borrowed() {
		return
	}
	p.state.Lock()
	size := p.emulation.Metrics()
	p.state.Unlock()
	var window struct{ WindowID int }
	if p.main.Call(ctx, proto.BrowserGetWindowForTarget{}, &window) == nil {
		params := map[string]int{"windowId": window.WindowID, "width": size.Width, "height": size.Height}
		_ = p.main.Call(ctx, cdp.Command("Browser.setContentsSize", params), nil) // an older browser keeps its size
	}
}

// Windowless reports whether the page is in a headless browser that we started, where no person can use it.
func (p *Page) Windowless() bool {
	pool := p.instance.pool
	return pool != nil && !pool.Remote() && !pool.config.Headed && !p.instance.options.Headed
}
