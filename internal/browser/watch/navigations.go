package watch

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
)

// navigations tells the navigations that a person makes with the browser's own
// controls from those that the page makes. It decides when one commits, since
// the events before that come from two processes, in either order.
type navigations struct {
	begun     bool
	index     int       // in the history
	requested string    // the URL that the page last asked for
	scripted  time.Time // when the page last asked to move through the history
	started   struct {
		URL, NavigationType string
		time                time.Time
	}
}

// scriptedWithin is how close to a move through the history the page must have asked for one, to be its cause.
const scriptedWithin = 2 * time.Second

type historyEntry struct {
	ID                  int
	URL, TransitionType string
}

func (n *navigations) begin(ctx context.Context, p *browser.Page) Interaction {
	entry, _ := n.look(ctx, p, "")
	n.begun = true
	return Interaction{Kind: "arrive", Entry: entry.ID}
}

// historyLag is how long the browser's history may take to show a navigation that the page has announced.
const historyLag = time.Second

// look returns the history's current entry, once it is at url if that is not empty,
// and how many entries it is from the one last seen.
func (n *navigations) look(ctx context.Context, p *browser.Page, url string) (entry historyEntry, moved int) {
	index := n.index
	for limit := time.Now().Add(historyLag); ; {
		var history struct {
			CurrentIndex int
			Entries      []historyEntry
		}
		err := p.Session().Call(ctx, proto.PageGetNavigationHistory{}, &history) // it is refused in the midst of a commit
		if err == nil && history.CurrentIndex >= 0 && history.CurrentIndex < len(history.Entries) {
			index, entry = history.CurrentIndex, history.Entries[history.CurrentIndex]
			if url == "" || entry.URL == url || p.URL() != url { // else the page has moved on
				break
			}
		}
		if p.Err() != nil || time.Now().After(limit) || browser.Sleep(ctx, 10*time.Millisecond) != nil {
			break
		}
	}
	moved, n.index = index-n.index, index
	return entry, moved
}

func (n *navigations) follow(ctx context.Context, p *browser.Page, h queuedEvent) Interaction {
	var e struct {
		FrameID, URL string
		Frame        struct{ ID, URL, URLFragment, UnreachableURL string }
	}
	if h.Decode(&e); cmp.Or(e.FrameID, e.Frame.ID) != p.Top().ID || !n.begun {
		return Interaction{}
	}
	switch h.Method {
	case "Page.frameRequestedNavigation":
		n.requested = e.URL
		return Interaction{}
	case "Page.frameStartedNavigating":
		h.Decode(&n.started)
		n.started.time = h.time
		return Interaction{}
	}
	url := cmp.Or(e.URL, e.Frame.UnreachableURL, e.Frame.URL+e.Frame.URLFragment)
	entry, moved := n.look(ctx, p, url)
	here := Interaction{Kind: "arrive", URL: url, Entry: entry.ID}
	within := h.Method == "Page.navigatedWithinDocument"
	if kind := n.started.NavigationType; within && kind != "sameDocument" && kind != "historySameDocument" {
		return here // by pushState, perhaps while another navigation is on its way
	}
	if here.How = n.personal(entry, here.URL, moved); here.How != "" {
		here.Kind = "navigate"
	}
	if here.How == "goto" {
		here.URL = n.started.URL // before any redirect
	}
	*n = navigations{begun: true, index: n.index}
	return here
}

// personal returns how the person made the navigation that has committed, or "" if they did not.
func (n *navigations) personal(entry historyEntry, url string, moved int) string {
	kind := n.started.NavigationType
	switch {
	case kind == "":
		return ""
	case strings.HasPrefix(kind, "history"), strings.HasPrefix(kind, "restore"):
		if n.started.time.Sub(n.scripted) < scriptedWithin {
			return ""
		}
		return cmp.Or(map[int]string{-1: "back", 1: "forward"}[moved], "goto")
	case n.requested == n.started.URL:
		return ""
	case strings.HasPrefix(kind, "reload"):
		return "reload"
	case entry.URL == url && (entry.TransitionType == "link" || entry.TransitionType == "form_submit"):
		return "" // asked for by a frame in another process
	}
	return "goto"
}
