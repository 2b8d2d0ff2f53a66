package network

import (
	"context"
	"maps"
	"net/http"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// Headers are added to the requests for one origin. Each hop of a redirect is
// judged by itself, and a header that the sender has chosen stays as it is.
type Headers struct {
	Origin string // as [browser.WebOrigin] gives it
	Values http.Header
}

func (h *Headers) appliesTo(url string) bool { return h != nil && browser.WebOrigin(url) == h.Origin }

// addTo replaces nothing but defaults. A browser has more of those than a request step.
func (h *Headers) addTo(sent http.Header, byBrowser bool) {
	for name, values := range h.Values {
		_, has := sent[name]
		isDefault := name == "Accept" && sent.Get(name) == "*/*" || byBrowser && (name == "User-Agent" || name == "Accept-Language")
		if !has || isDefault {
			sent.Set(name, strings.Join(values, ", ")) // a browser sends one line for a name
		}
	}
}

// Transport returns one that adds the headers.
func (h *Headers) Transport(next http.RoundTripper) http.RoundTripper {
	return headerTransport{h, next}
}

type headerTransport struct {
	headers *Headers
	next    http.RoundTripper
}

func (t headerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.headers.appliesTo(req.URL.String()) {
		req = req.Clone(req.Context()) // the client copies the first request's headers to each redirect
		t.headers.addTo(req.Header, false)
	}
	return t.next.RoundTrip(req)
}

const headersFeature = "headers"

// AddHeaders adds headers to the requests of the page, its frames, its workers and the popups
// that it goes on to open, until stop is called. A WebSocket's handshake cannot be given any.
func AddHeaders(ctx context.Context, p *browser.Page, h *Headers) (stop func(), err error) {
	in := interceptionOf(p)
	in.switching.Lock()
	defer in.switching.Unlock()
	in.headers.Store(h)
	return func() { in.headers.CompareAndSwap(h, nil) }, p.Enable(ctx, in.headersFeature())
}

// AddLastingHeaders is [AddHeaders] for as long as the page lives. Where both give a header, the other's is sent.
func AddLastingHeaders(ctx context.Context, p *browser.Page, h *Headers) error {
	in := interceptionOf(p)
	in.switching.Lock()
	defer in.switching.Unlock()
	in.lastingHeaders.Store(h)
	return p.Enable(ctx, in.headersFeature())
}

// addedTo returns the headers to add to a request for a URL.
func (in *interception) addedTo(url string) *Headers {
	added := &Headers{Values: http.Header{}}
	for _, h := range []*Headers{in.lastingHeaders.Load(), in.headers.Load()} {
		if h.appliesTo(url) {
			maps.Copy(added.Values, h.Values)
		}
	}
	return added
}

func (in *interception) headersFeature() browser.Feature {
	return browser.Feature{
		Name: headersFeature,
		Setup: func(s *cdp.Session) []proto.Request {
			if s.Target.Type == "worker" {
				return nil // its document holds its requests
			}
			return []proto.Request{proto.FetchEnable{}}
		},
		Inherit: func(popup *browser.Page) browser.Feature {
			inherited := interceptionOf(popup)
			inherited.headers.Store(in.headers.Load())
			inherited.lastingHeaders.Store(in.lastingHeaders.Load())
			return inherited.headersFeature()
		},
	}
}

// headersFor returns all the headers that a held request is to be sent with, or nil to leave it as it is.
func (in *interception) headersFor(r *pausedRequest) (entries []*proto.FetchHeaderEntry) {
	added := in.addedTo(r.Request.URL)
	if len(added.Values) == 0 {
		return nil
	}
	sent := http.Header{}
	for name, value := range r.Request.Headers {
		sent.Set(name, value)
	}
	added.addTo(sent, true)
	for name := range sent {
		entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: sent.Get(name)})
	}
	return entries
}
