package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// navigationState follows the main frame's documents, and which frames are loading.
type navigationState struct {
	url            string
	title          string // when it last settled
	emptyAnswer    bool   // the error page stands for an error status with no content
	startsAtCommit int
	unreachable    bool // the document is the browser's error page for url
	commits        int  // new documents
	ownCommits     int  // those of them that no step asked for: see [Page.unopen]
	moves          int  // new documents and changes of URL within one
	parsed         bool // DOMContentLoaded has fired
	loaded         bool
	requests       int             // navigations that the page itself has asked for
	starts         int             // navigations begun in any frame
	loading        map[string]load // by frame id
	inner          map[string]bool // the ids of the frames within it, even those that have had no document
	givenUp        int             // the last of the starts that [Page.Pending] no longer reports
	unsettled      []string        // the work for which settling last gave up waiting
	document       document
}

type load struct {
	number  int  // among starts
	started bool // else it is only requested, and may come to nothing
}

// A Mark is a moment in a page's life.
type Mark struct{ starts, requests, commits, moves, messages int }

// Mark returns the present moment.
func (p *Page) Mark() Mark {
	p.state.Lock()
	defer p.state.Unlock()
	return Mark{p.nav.starts, p.nav.requests, p.nav.commits, p.nav.moves, p.console.count}
}

// Moved reports whether the page has had a new document or URL since the mark.
func (p *Page) Moved(since Mark) bool { return p.Mark().moves != since.moves }

// Replaced reports whether the page has had a new document since the mark.
func (p *Page) Replaced(since Mark) bool { return p.Mark().commits != since.commits }

// AfterMove calls moved, in a goroutine of its own, once the page has had a new
// document or URL since the mark. It gives up when ctx ends.
func (p *Page) AfterMove(ctx context.Context, since Mark, moved func()) {
	go func() {
		if p.wait(ctx, func() bool { return p.nav.moves != since.moves }) == nil {
			moved()
		}
	}()
}

func (p *Page) trackNavigation(s *cdp.Session, e *cdp.Event) {
	var at struct {
		FrameID, URL, Disposition, Reason string
		Frame                             struct{ ID, ParentID, URL, URLFragment, UnreachableURL, LoaderID string }
	}
	e.Decode(&at)
	n := &p.nav
	p.state.Update(func() {
		switch e.Method {
		case "Page.frameRequestedNavigation":
			if at.Disposition == "currentTab" && loadsInTab(at.URL) {
				n.starts++
				n.loading[at.FrameID] = load{number: n.starts}
				if at.FrameID == p.id() {
					n.requests++
				}
			}
		case "Page.frameStartedLoading":
			n.starts++
			n.loading[at.FrameID] = load{n.starts, true}
		case "Page.frameStoppedLoading":
			// A page that navigates as it loads stops its old load after asking for the new one.
			if n.loading[at.FrameID].started {
				delete(n.loading, at.FrameID)
			}
		case "Browser.downloadWillBegin":
			delete(n.loading, at.FrameID)
		case "Page.frameAttached":
			n.inner[at.FrameID] = true
		case "Page.frameDetached":
			if at.Reason != "swap" {
				delete(n.inner, at.FrameID)
				delete(n.loading, at.FrameID)
			}
		case "Page.navigatedWithinDocument":
			if !n.loading[at.FrameID].started {
				delete(n.loading, at.FrameID)
			}
			if at.FrameID == p.id() && at.URL != n.url {
				n.url = at.URL
				n.moves++
			}
		case "Page.frameNavigated":
			p.instance.usage.Visited(at.Frame.URL)
			p.instance.origins.Store(WebOrigin(at.Frame.URL), true)
			if l, ok := n.loading[at.Frame.ID]; ok {
				n.loading[at.Frame.ID] = load{l.number, true}
			}
			if s == p.main && at.Frame.ParentID == "" {
				n.url, n.unreachable = at.Frame.URL+at.Frame.URLFragment, at.Frame.UnreachableURL != ""
				if n.unreachable {
					n.url = at.Frame.UnreachableURL
				}
				n.document.replace(at.Frame.LoaderID, n.url)
				n.startsAtCommit, n.emptyAnswer = n.loading[at.Frame.ID].number, false
				n.commits, n.moves, n.parsed, n.loaded, n.unsettled = n.commits+1, n.moves+1, false, false, nil
			}
		case "Page.domContentEventFired":
			n.parsed = n.parsed || s == p.main
		case "Page.loadEventFired":
			n.loaded = n.loaded || s == p.main
		}
	})
}

// loadsInTab is false for mailto: and its kin, which are requested and never begun.
func loadsInTab(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	return slices.Contains([]string{"http", "https", "file", "about", "blob"}, scheme)
}

// URL returns where the page is; for an error page, where it failed to go.
func (p *Page) URL() string {
	p.state.Lock()
	defer p.state.Unlock()
	return p.nav.url
}

// ErrErrorPage is wrapped by the error for a page that shows the browser's own error.
var ErrErrorPage = errors.New("the browser shows its error page")

// ErrorPage returns an error if the page is the browser's error page.
func (p *Page) ErrorPage() error {
	p.state.Lock()
	defer p.state.Unlock()
	if p.nav.unreachable {
		return fmt.Errorf("%w for %s", ErrErrorPage, p.nav.url)
	}
	return nil
}

// A Location is what a page says of itself.
type Location struct {
	URL   string `json:"url"`
	Title string `json:"title"`

	emptyAnswer bool
}

// LastLocation returns where the page was when it last settled, without asking it.
func (p *Page) LastLocation() Location {
	p.state.Lock()
	defer p.state.Unlock()
	return Location{p.nav.url, p.nav.title, p.nav.emptyAnswer}
}

// Location reads the URL and title from the page.
func (p *Page) Location(ctx context.Context) (Location, error) {
	var at Location
	err := p.ask(ctx, pagejs.Location, &at)
	if p.ErrorPage() != nil {
		at.URL = p.URL()
	}
	return at, err
}

// A LoadError is a navigation that the network refused.
type LoadError struct{ URL, Code string }

func (e *LoadError) Error() string { return fmt.Sprintf("cannot load %s: %s", e.URL, e.Code) }

// Refused reports whether nothing was listening.
func (e *LoadError) Refused() bool { return e.Code == "net::ERR_CONNECTION_REFUSED" }

// A LoadState is how far a document has loaded.
type LoadState string

// The states that can be waited for.
const (
	Parsed LoadState = "domcontentloaded"
	Loaded LoadState = "load"
)

// A Wait is something more that a navigation waits for, once its document has loaded.
type Wait func(context.Context) error

// Goto loads a URL.
// If ctx ends, the waiting stops and the loading goes on.
func (p *Page) Goto(ctx context.Context, url string, until LoadState, then ...Wait) error {
	if WebOrigin(url) == "" { // no answer shows where such a page is, and it may lead to the seed's origin
		if err := p.instance.WriteSeed(ctx); err != nil {
			return err
		}
	} else if seed := p.instance.TakeSeed(); seed != nil {
		return seed.Around(ctx, func() error { return p.Goto(ctx, url, until, then...) })
	}
	p.instance.usage.Visited(url)
	return p.navigation(ctx, then, func(ctx context.Context, from Mark) error {
		var started struct {
			LoaderID, ErrorText string
			IsDownload          bool
		}
		if err := p.main.Call(ctx, proto.PageNavigate{URL: url}, &started); err != nil {
			return err
		}
		answered := slices.Contains(errorStatusCodes, started.ErrorText)
		switch {
		case started.IsDownload:
			return fmt.Errorf("%s is a download, not a page", url)
		case started.ErrorText == "net::ERR_ABORTED" && WebOrigin(url) != "" && !p.interrupted(from):
			p.Remark("the server answered with no content, so the page stays as it was")
			return nil
		case started.ErrorText != "" && !answered:
			return &LoadError{url, started.ErrorText}
		case started.LoaderID == "": // within the document
			return p.Top().Call(ctx, pagejs.Location, nil)
		}
		p.state.Update(func() { p.nav.document.asked, p.nav.document.expected = started.LoaderID, nil })
		if err := p.awaitDocument(ctx, from, until); err != nil {
			return err
		}
		if answered {
			p.acceptEmptyAnswer()
			return nil
		}
		if p.URL() == "about:blank" && !strings.HasPrefix(url, "about:") {
			return fmt.Errorf("the page was left on about:blank, not %s", url)
		}
		return nil
	})
}

// errorStatusCodes are how full Chromium reports an error status with no content, and a 401 challenge.
var errorStatusCodes = []string{"net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS"}

// interrupted reports whether the page has gone, or asked to go, somewhere else since the mark.
// The browser has one word for a navigation that is cut short like that, and for a 204.
func (p *Page) interrupted(since Mark) bool {
	now := p.Mark()
	return now.commits != since.commits || now.requests != since.requests
}

// Reload loads the page again, after emptying the HTTP cache if asked.
func (p *Page) Reload(ctx context.Context, until LoadState, ignoreCache bool, then ...Wait) error {
	return p.navigation(ctx, then, func(ctx context.Context, from Mark) error {
		if ignoreCache {
			if err := p.main.Call(ctx, proto.NetworkClearBrowserCache{}, nil); err != nil {
				return err
			}
		}
		if err := p.main.Call(ctx, proto.PageReload{IgnoreCache: ignoreCache}, nil); err != nil {
			return err
		}
		return p.awaitDocument(ctx, from, until)
	})
}

// Go moves through the history: -1 is back and 1 forward.
func (p *Page) Go(ctx context.Context, delta int) error {
	return p.navigation(ctx, nil, func(ctx context.Context, from Mark) error {
		var history struct {
			CurrentIndex int
			Entries      []struct {
				ID  int
				URL string
			}
		}
		if err := p.main.Call(ctx, proto.PageGetNavigationHistory{}, &history); err != nil {
			return err
		}
		// The blank page that a tab starts on is not somewhere that the sequence has been.
		to := history.CurrentIndex + delta
		if to < 0 || to >= len(history.Entries) || to == 0 && history.Entries[0].URL == "about:blank" {
			return errors.New("there is no such page in the history")
		}
		// An entry that keeps the page's URL may be one that only a frame made.
		arrived, sameURL, inner := false, history.Entries[to].URL == history.Entries[history.CurrentIndex].URL, ""
		defer p.Listen(func(s *cdp.Session, e *cdp.Event) {
			if e.Method == "Page.navigatedWithinDocument" && (s == p.main || sameURL) {
				p.state.Update(func() { arrived = true })
			} else if e.Method == "Page.frameNavigated" && sameURL {
				var at struct{ Frame struct{ ID string } }
				e.Decode(&at)
				p.state.Update(func() { inner = at.Frame.ID })
			}
		})()
		if err := p.main.Call(ctx, proto.PageNavigateToHistoryEntry{EntryID: history.Entries[to].ID}, nil); err != nil {
			return err
		}
		return p.wait(ctx, func() bool {
			if p.nav.commits == from.commits {
				return arrived || inner != "" && !p.nav.loading[inner].started && !p.nav.loading[p.id()].started
			}
			return p.reached(Loaded)
		})
	})
}

func (p *Page) navigation(ctx context.Context, then []Wait, navigate func(context.Context, Mark) error) error {
	if p.Paused() {
		return ErrPaused
	}
	ctx, cancel := p.WhileRunning(ctx)
	defer cancel()
	err := navigate(ctx, p.Mark())
	for _, wait := range then {
		if err == nil {
			err = wait(ctx)
		}
	}
	if err == nil && p.ErrorPage() != nil && !p.LastLocation().emptyAnswer {
		p.findEmptyAnswer(ctx)
	}
	if err != nil || p.LastLocation().emptyAnswer {
		return unlessPaused(err)
	}
	return p.ErrorPage()
}

// findEmptyAnswer asks an error page whether it stands for an error status, which only [Page.Goto] is told.
func (p *Page) findEmptyAnswer(ctx context.Context) {
	if _, status, err := p.DocumentStatus(ctx); err == nil && status >= http.StatusBadRequest {
		p.acceptEmptyAnswer()
	}
}

// acceptEmptyAnswer lets an error page pass: the server did answer, and any status passes.
func (p *Page) acceptEmptyAnswer() {
	p.Remark("the server answered with an error status and no content")
	p.state.Update(func() { p.nav.emptyAnswer = true })
}

func (p *Page) awaitDocument(ctx context.Context, from Mark, until LoadState) error {
	return p.wait(ctx, func() bool { return p.nav.commits != from.commits && p.reached(until) })
}

func (p *Page) reached(until LoadState) bool {
	_, loading := p.nav.loading[p.id()] // a page that calls stop() fires no load event
	return p.nav.loaded || !loading || p.nav.parsed && until == Parsed
}
