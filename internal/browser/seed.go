package browser

import (
	"context"

	"github.com/go-rod/rod/lib/proto"
)

// A Seed is storage that an instance is to have before any page of it can look.
// Only a document of its origin can write it, so it waits for the first one.
type Seed interface {
	// Around calls load, which loads the first document of the instance's only tab, and has the storage there by then.
	Around(ctx context.Context, load func() error) error
	// Write stores it now, through another tab.
	Write(context.Context) error
}

// Untouched reports whether the page is the only tab of a context, and has never had a document.
func (p *Page) Untouched() bool {
	return p.instance.contextID != "" && len(p.instance.Pages()) == 1 && p.Unopened()
}

// Plant leaves a seed for the first [Page.Goto] of an [Page.Untouched] page, in place of any other.
// Whatever else could reach the storage first has it written: another tab, or a script of the user's.
func (p *Page) Plant(seed Seed) { p.instance.state.Update(func() { p.instance.seed = seed }) }

// TakeSeed returns the seed that is still to be stored, or nil. It is then the caller's.
func (i *Instance) TakeSeed() (seed Seed) {
	i.state.Update(func() { seed, i.seed = i.seed, nil })
	return seed
}

// WriteSeed stores the seed now, if there is one.
func (i *Instance) WriteSeed(ctx context.Context) error {
	if seed := i.TakeSeed(); seed != nil {
		return seed.Write(ctx)
	}
	return nil
}

// Unseen lets visit load documents in an [Page.Untouched] page, which it leaves so. No listener hears of them.
func (p *Page) Unseen(ctx context.Context, visit func() error) error {
	p.unseen.Store(true)
	defer p.unseen.Store(false)
	if err := visit(); err != nil {
		return err
	}
	return p.unopen(ctx)
}

// unopen takes a tab back to a blank page with no history, as one in which nothing was opened.
func (p *Page) unopen(ctx context.Context) error {
	if err := p.Goto(ctx, "about:blank", Loaded); err != nil {
		return err
	}
	p.state.Update(func() { p.nav.ownCommits = p.nav.commits })
	return p.main.Call(ctx, proto.PageResetNavigationHistory{}, nil)
}
