package browser

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// AfterMove calls moved, in a goroutine of its own, once the page has had a new
// document or URL since the mark. It gives up when ctx ends.
func (p *Page) AfterMove(ctx context.Context, since Mark, moved func()) {
	go func() {
		if p.wait(ctx, func() bool { return p.nav.moves != since.moves }) == nil {
			moved()
		}
	}()
}

// CheckSelector refuses a selector whose CSS or XPath the browser cannot read. It matches nothing.
func (p *Page) CheckSelector(ctx context.Context, sel Selector) error {
	return p.retrying(ctx, func() error { return p.top().api(ctx, pagejs.Validate, nil, sel.parts) })
}
