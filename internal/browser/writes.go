package browser

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A writeCount is guarded by its page's lock.
type writeCount struct{ n int }

// CountWrites starts counting what [Page.Writes] returns, if that is not on yet.
func (p *Page) CountWrites(ctx context.Context) error {
	if p.has("writes") {
		return nil
	}
	if count, created := featureOf[writeCount](p); created {
		p.listen(func(_ *cdp.Session, e *cdp.Event) {
			if isWrite(e) {
				p.state.Update(func() { count.n++ })
			}
		})
	}
	if err := p.LogRequests(ctx); err != nil {
		return err
	}
	return p.everySession(ctx, "writes", func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		return []proto.Request{proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.Submits, RunImmediately: true}}
	})
}

func isWrite(e *cdp.Event) bool {
	var at struct {
		Reason  string
		Request struct{ Method string }
	}
	switch e.Method {
	case "Page.frameRequestedNavigation": // form.submit() fires no event
		e.Decode(&at)
		return strings.HasPrefix(at.Reason, "formSubmission")
	case "Network.requestWillBeSent": // OPTIONS is the browser's own preflight
		e.Decode(&at)
		return at.Request.Method != http.MethodGet && at.Request.Method != http.MethodHead && at.Request.Method != http.MethodOptions
	}
	return e.Method == "seqtest.submit"
}

// Writes returns a number that grows when the page submits a form or makes a request other than GET or HEAD.
func (p *Page) Writes() int {
	count, _ := featureOf[writeCount](p)
	p.state.Lock()
	defer p.state.Unlock()
	return count.n
}
