package browser

import (
	"context"
	"strings"
)

// A document is what is known of the response that the main frame shows.
type document struct {
	loader, url string
	status      int            // 0 unless it is an error
	expected    map[string]int // the statuses that steps have expected since the last goto, by URL
}

func (d *document) replace(loader, url string) {
	d.url, _, _ = strings.Cut(url, "#")
	d.loader = loader
	d.status = 0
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
