package browser

import (
	"net/http"
	"testing"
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
