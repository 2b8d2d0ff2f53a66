package network

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// IsWrite reports whether a request with this method, in upper case, may change something on the server.
// OPTIONS does not: it is the browser's own preflight.
func IsWrite(method string) bool {
	return method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions
}

const writesFeature = "writes"

type writeCount struct{ atomic.Int64 }

func writeCountOf(p *browser.Page) *writeCount {
	return browser.StateOf(p, func(p *browser.Page) *writeCount {
		count := &writeCount{}
		p.Listen(func(_ *cdp.Session, e *cdp.Event) {
			if announcesWrite(e) {
				count.Add(1)
			}
		})
		return count
	})
}

// CountWrites starts counting what [Writes] returns, if that is not on yet.
func CountWrites(ctx context.Context, p *browser.Page) error {
	if p.Enabled(writesFeature) {
		return nil
	}
	writeCountOf(p)
	if err := LogRequests(ctx, p); err != nil {
		return err
	}
	return p.Enable(ctx, browser.Feature{Name: writesFeature, Setup: func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		return []proto.Request{proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.Submits, RunImmediately: true}}
	}})
}

func announcesWrite(e *cdp.Event) bool {
	var at struct {
		Reason  string
		Request struct{ Method string }
	}
	switch e.Method {
	case "Page.frameRequestedNavigation": // form.submit() fires no event
		e.Decode(&at)
		return strings.HasPrefix(at.Reason, "formSubmission")
	case "Network.requestWillBeSent":
		e.Decode(&at)
		return IsWrite(at.Request.Method)
	}
	return e.Method == "seqtest.submit"
}

// Writes returns a number that grows when the page submits a form or makes a request that [IsWrite].
func Writes(p *browser.Page) int { return int(writeCountOf(p).Load()) }
