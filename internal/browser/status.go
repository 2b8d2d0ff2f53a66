package browser

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A document is what is known of the response that the main frame shows.
type document struct {
	served
	left     []served       // the latest before it
	asked    string         // the loader of the last goto
	expected map[string]int // the statuses that steps have expected since then, by URL
}

type served struct {
	loader, url string
	status      int // 0 unless it is an error
	success     int // 0 unless it is neither that nor 200
}

func (d *document) replace(loader, url string) {
	const kept = 20
	url, _, _ = strings.Cut(url, "#")
	d.left, d.served = cdp.KeepLatest(d.left, d.served, kept), served{loader: loader, url: url}
}

func (p *Page) trackStatus(e *cdp.Event) {
	if e.Method == "seqtest.served" {
		p.state.Update(func() { e.Decode(&p.nav.document.success) })
	}
}

// GotoStatus is [Page.DocumentStatus] for the answer to the last [Page.Goto], even if that page has moved on.
func (p *Page) GotoStatus(ctx context.Context) (url string, status int, err error) {
	url, status, err = p.DocumentStatus(ctx)
	p.state.Lock()
	defer p.state.Unlock()
	for _, d := range p.nav.document.left {
		if d.loader == p.nav.document.asked {
			return d.url, cmp.Or(d.status, d.success, http.StatusOK), nil
		}
	}
	return url, status, err
}

// DocumentStatus returns the URL that the top document came from, and its HTTP status.
func (p *Page) DocumentStatus(ctx context.Context) (url string, status int, err error) {
	p.state.Lock()
	url, status = p.nav.document.url, p.nav.document.status
	p.state.Unlock()
	if status == 0 {
		err = p.Read(ctx, "() => performance.getEntriesByType('navigation')[0]?.responseStatus", &status)
	}
	return url, status, err
}

// ExpectStatus notes that a step has expected a URL to answer with a status.
func (p *Page) ExpectStatus(url string, status int) {
	p.state.Update(func() {
		if p.nav.document.expected == nil {
			p.nav.document.expected = map[string]int{}
		}
		p.nav.document.expected[url] = status
	})
}

// UnexpectedStatus returns the 4xx or 5xx status of the top document, unless a step
// expected it, and otherwise 0. It asks the browser nothing.
func (p *Page) UnexpectedStatus(context.Context) (int, error) {
	p.state.Lock()
	defer p.state.Unlock()
	if d := p.nav.document; d.expected[d.url] != d.status {
		return d.status, p.Err()
	}
	return 0, p.Err()
}
