package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A PopupWatch looks out for a tab that a page opens.
type PopupWatch struct {
	// Stop ends the watch.
	Stop func()

	page   *Page
	before []*Page
	blank  bool // it was opened with no URL
}

// WatchPopup starts to watch; [PopupWatch.Begin] must follow.
func (p *Page) WatchPopup() *PopupWatch {
	w := &PopupWatch{page: p}
	w.Stop = p.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "Page.windowOpen" {
			var opened struct{ URL string }
			e.Decode(&opened)
			p.state.Update(func() { w.blank = opened.URL == "" || strings.HasPrefix(opened.URL, "about:") })
		}
	})
	return w
}

// Begin disregards the tabs that are open now.
func (w *PopupWatch) Begin() { w.before = w.page.instance.Pages() }

// Wait returns the new tab, or [ErrNotYet] if none opens within the limit. It gives the tab as long again to load.
func (w *PopupWatch) Wait(ctx context.Context, limit time.Duration) (*Page, error) {
	p := w.page
	if p.instance.Borrowed() {
		return nil, errors.New("new tabs are not followed in a browser that seqtest is only attached to")
	}
	opening, cancel := Expecting(ctx, limit)
	defer cancel()
	var found *Page
	_, err := p.instance.awaitPage(opening, func(tab *Page) bool {
		// A click with a modifier opens a tab that has no opener.
		if opener := tab.main.Target.OpenerID; (opener == p.id() || opener == "") && !slices.Contains(w.before, tab) {
			found = tab
		}
		return found != nil
	})
	if found == nil {
		return nil, err
	}
	if _, err = p.instance.awaitPage(ctx, func(tab *Page) bool { return tab == found || found.Closed() }); err == nil {
		err = w.awaitLoad(ctx, found, limit)
	}
	if found.Closed() && p.instance.Alive() {
		return found, nil // it has done its job, as a sign-in window does
	}
	return found, err
}

func (w *PopupWatch) awaitLoad(ctx context.Context, tab *Page, limit time.Duration) error {
	w.page.state.Lock()
	blank := w.blank
	w.page.state.Unlock()
	if blank {
		return nil
	}
	err := tab.expect(ctx, limit, func() bool { return tab.nav.commits > 0 && tab.nav.url != "about:blank" && tab.reached(Loaded) })
	if errors.Is(err, ErrNotYet) {
		w.page.Remark("the new tab was still loading after %v", limit)
		return nil
	}
	return err
}
