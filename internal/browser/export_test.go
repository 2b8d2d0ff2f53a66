package browser

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
)

// These are for the tests that need the packages above this one.
var (
	Bounded     = bounded
	EachBrowser = eachBrowser
	Evaluate    = evaluate
)

const Traces = traces

// NewSite starts the site that Traces needs. other is the same under another host name.
func NewSite(t *testing.T) (mux *http.ServeMux, url, other string) {
	site := newReuseSite(t)
	return site.mux, site.url, site.other
}

// AddArgs gives more flags to the browsers that the pool starts.
func (p *Pool) AddArgs(args ...string) {
	launch := p.launch
	p.launch = func(ctx context.Context, how chromium.Options, handle cdp.Handler) (*chromium.Process, error) {
		how.Args = append(how.Args, args...)
		return launch(ctx, how, handle)
	}
}

// SetGrace says how long a wipe waits for the answers to requests that would outlive their page.
func (p *Pool) SetGrace(grace time.Duration) { p.limits.grace = grace }
