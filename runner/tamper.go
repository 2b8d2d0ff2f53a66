package runner

import (
	"context"
	"net/http"

	"github.com/seqtest/seqtest/internal/browser"
)

// A Tamper watches or sabotages a run, for an audit.
type Tamper struct{}

func (r *run) tamperWithPage(context.Context, *browser.Page) error { return nil }

// tamperWithStep is called before each step, and reports whether to leave it out.
func (h *host) tamperWithStep() (skip bool) { return false }

func (r *run) send(req *http.Request) (*http.Response, error) {
	return r.engine.transport.RoundTrip(req)
}
