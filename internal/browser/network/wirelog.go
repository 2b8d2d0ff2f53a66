package network

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A wireLog keeps, while a fetch is under way, what the browser knows of it and does not tell the page.
type wireLog struct {
	method string

	state   cdp.State // guards the rest
	fetches []*wireFetch
	raw     map[string][]rawHeaders // by request id; they may come ahead of their request
}

type wireFetch struct {
	id, url   string
	redirects []Hop
	rawCount  int  // how many of its responses have raw headers
	lastIsRaw bool // the last one is among them
	failure   string
}

func (l *wireLog) handle(_ *cdp.Session, e *cdp.Event) {
	if !strings.HasPrefix(e.Method, "Network.") {
		return
	}
	var n struct {
		networkEvent
		HasExtraInfo, RedirectHasExtraInfo bool
	}
	e.Decode(&n)
	l.state.Update(func() {
		f := l.find(func(f *wireFetch) bool { return f.id == n.RequestID })
		switch {
		case e.Method == "Network.responseReceivedExtraInfo":
			l.raw[n.RequestID] = append(l.raw[n.RequestID], rawHeaders{Headers: n.Headers})
		case f == nil:
			if e.Method == "Network.requestWillBeSent" && n.Type == "Fetch" && n.Request.Method == l.method {
				l.fetches = append(l.fetches, &wireFetch{id: n.RequestID, url: n.Request.URL})
			}
		case e.Method == "Network.requestWillBeSent":
			f.redirects = append(f.redirects, Hop{n.RedirectResponse.URL, n.RedirectResponse.Status})
			if n.RedirectHasExtraInfo {
				f.rawCount++
			}
		case e.Method == "Network.responseReceived" && n.HasExtraInfo:
			f.rawCount++
			f.lastIsRaw = true
		case e.Method == "Network.loadingFailed":
			f.failure = n.ErrorText
		}
	})
}

func (l *wireLog) find(fits func(*wireFetch) bool) *wireFetch {
	if i := slices.IndexFunc(l.fetches, fits); i >= 0 {
		return l.fetches[i]
	}
	return nil
}

// fetchOf returns the first fetch of a URL, or an empty one.
func (l *wireLog) fetchOf(url string) wireFetch {
	l.state.Lock()
	defer l.state.Unlock()
	if f := l.find(func(f *wireFetch) bool { return f.url == url }); f != nil {
		return *f
	}
	return wireFetch{}
}

// failure returns the browser's code for why the fetch of a URL failed, or "".
func (l *wireLog) failure(url string) string { return l.fetchOf(url).failure }

// complete gives the answer to the fetch of a URL its redirects and its cookies.
func (l *wireLog) complete(ctx context.Context, p *browser.Page, url string, resp *Response) error {
	f := l.fetchOf(url)
	if f.id == "" && browser.WebOrigin(url) != "" {
		return errors.New("the browser did not report the request, so its redirects and cookies are not known")
	}
	resp.Redirects = f.redirects
	if !f.lastIsRaw { // as from the cache, which sets no cookie
		return nil
	}
	var raw []rawHeaders
	err := l.state.Until(ctx, p.Session().Context(), func() bool {
		raw = l.raw[f.id]
		return len(raw) >= f.rawCount
	})
	if err != nil {
		return fmt.Errorf("the browser did not report the answer's cookies: %w", err)
	}
	resp.Headers = append(resp.Headers, raw[len(raw)-1].cookies()...)
	return nil
}
