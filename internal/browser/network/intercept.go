package network

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/usage"
)

// A HeldRequest is a request that waits to be told what becomes of it.
type HeldRequest struct {
	Method, URL, Body string
	Header            http.Header
	Kind              string // as the browser has it, such as Document, Script, Fetch or XHR
	// Preflight says that the browser only asks whether it may send the request.
	// Any answer or abort allows that.
	Preflight bool
}

// A Ruling is what becomes of a held request. It is sent unless it has an Answer or is aborted.
type Ruling struct {
	Answer *Response
	Abort  bool
	// Delay holds back the answer or the abort, but not beyond the page's last interceptor.
	Delay time.Duration
	// Observe is given the server's answer before the page is.
	Observe func(Response)
	// BeforeSend keeps the request from the server, and BeforeAnswer the answer from
	// the page, until it returns. The context ends with the page.
	BeforeSend, BeforeAnswer func(context.Context)
}

// An Interceptor rules on a request, or returns nil to leave it to earlier ones.
// It is called in the order of the requests, and must not wait for the browser.
type Interceptor func(HeldRequest) *Ruling

// An interception holds a page's interceptors.
type interception struct {
	usage     *usage.Log
	switching sync.Mutex // keeps turning it on and off in order

	headers, lastingHeaders atomic.Pointer[Headers] // added to what is sent; the first win

	inspector atomic.Pointer[Inspector]
	inspected sync.Map // an inspection for each request's id

	mu        sync.Mutex
	opener    *interception // asked after the page's own
	own       []*Interceptor
	observed  []*observation
	postponed []func()                         // each sends a delayed reply now, unless it has been sent
	delayed   map[string]func(context.Context) // each BeforeAnswer, by its request's id
	supplied  map[string]string                // the body of each Answer, by its request's network id

	stagedIDs, stagedURLs map[string]bool // see Staged
	stagedScript          bool
}

const interceptFeature = "intercept"

// Intercept puts the requests of the page, its frames, its workers and the
// popups that it goes on to open before rule, until remove is called.
func Intercept(ctx context.Context, p *browser.Page, rule Interceptor) (remove func(), err error) {
	in := interceptionOf(p)
	in.switching.Lock()
	defer in.switching.Unlock()
	in.mu.Lock()
	in.own = append(in.own, &rule)
	in.mu.Unlock()
	if !p.Enabled(interceptFeature) {
		if err := p.Enable(ctx, in.feature()); err != nil {
			in.remove(p, &rule)
			return nil, err
		}
	}
	return func() {
		in.switching.Lock()
		defer in.switching.Unlock()
		in.remove(p, &rule)
	}, nil
}

func interceptionOf(p *browser.Page) *interception {
	return browser.StateOf(p, func(p *browser.Page) *interception {
		in := &interception{stagedIDs: map[string]bool{}, stagedURLs: map[string]bool{}, delayed: map[string]func(context.Context){}}
		in.supplied = map[string]string{}
		in.usage = p.Instance().Usage()
		p.Listen(func(s *cdp.Session, e *cdp.Event) {
			switch e.Method {
			case "Fetch.requestPaused":
				in.handle(s, e)
			case "Network.responseReceivedExtraInfo":
				in.noteRawHeaders(e)
			}
		})
		return in
	})
}

// feature holds the page's requests, and puts each popup under the page's interceptors.
func (in *interception) feature() browser.Feature {
	return browser.Feature{Name: interceptFeature, Setup: holdRequests, Inherit: func(popup *browser.Page) browser.Feature {
		inherited := interceptionOf(popup)
		inherited.opener = in
		return inherited.feature()
	}}
}

// holdRequests turns the cache off too, since what comes from memory is never held.
func holdRequests(s *cdp.Session) []proto.Request {
	if s.Target.Type == "worker" {
		return []proto.Request{proto.NetworkEnable{}} // its document holds its requests
	}
	return []proto.Request{proto.FetchEnable{}, proto.NetworkEnable{}, proto.NetworkSetCacheDisabled{CacheDisabled: true}}
}

func (in *interception) remove(p *browser.Page, rule *Interceptor) {
	in.mu.Lock()
	in.own = slices.DeleteFunc(slices.Clone(in.own), func(other *Interceptor) bool { return other == rule })
	idle := len(in.own) == 0 && in.opener == nil
	in.mu.Unlock()
	if !idle {
		return
	}
	in.replyNow() // once nothing holds them, the requests would go to the server
	p.Disable(interceptFeature)
	for _, s := range p.Sessions() {
		if !p.Enabled(headersFeature) && !p.Enabled(inspectFeature) {
			s.Start(proto.FetchDisable{})
		}
		s.Start(proto.NetworkSetCacheDisabled{})
	}
}

// rule asks the interceptors, the latest first.
func (in *interception) rule(req HeldRequest) Ruling {
	for ; in != nil; in = in.opener {
		in.mu.Lock()
		own := in.own
		in.mu.Unlock()
		for _, rule := range slices.Backward(own) {
			if ruling := (*rule)(req); ruling != nil {
				return *ruling
			}
		}
	}
	return Ruling{}
}

// A pausedRequest is a request, or the response to one, as the browser holds it.
type pausedRequest struct {
	RequestID, NetworkID string
	Request              struct {
		Method, URL     string
		Headers         map[string]string
		HasPostData     bool
		PostDataEntries []struct{ Bytes []byte }
	}
	ResourceType        string
	ResponseErrorReason string
	ResponseStatusCode  int
	ResponseStatusText  string
	ResponseHeaders     []headerEntry
}

func (r *pausedRequest) header(name string) string {
	for key, value := range r.Request.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (in *interception) handle(s *cdp.Session, e *cdp.Event) {
	var paused pausedRequest
	e.Decode(&paused)
	id := proto.FetchRequestID(paused.RequestID)
	if paused.ResponseStatusCode != 0 || paused.ResponseErrorReason != "" {
		go func() {
			in.inspect(s, &paused)
			in.observe(s, &paused)
			in.delayAnswer(s.Context(), paused.RequestID)
			s.Tell(proto.FetchContinueRequest{RequestID: id})
		}()
		return
	}
	req := HeldRequest{Method: paused.Request.Method, URL: paused.Request.URL, Body: paused.body(), Header: http.Header{}, Kind: paused.ResourceType}
	for name, value := range paused.Request.Headers {
		req.Header.Set(name, value)
	}
	in.addedTo(req.URL).addTo(req.Header, true)
	if asked := paused.header("Access-Control-Request-Method"); asked != "" && req.Method == http.MethodOptions {
		req.Method, req.Preflight = asked, true
	}
	ruling := in.rule(req)
	in.noteRuling(&paused, ruling)
	in.keepBody(paused.NetworkID, ruling.Answer)
	switch {
	case req.Preflight && (ruling.Answer != nil || ruling.Abort):
		s.Tell(paused.fulfil(paused.allowPreflight()))
	case ruling.Answer != nil:
		for _, header := range ruling.Answer.Headers {
			in.usage.Mocked(header[0])
		}
		in.reply(s, &paused, ruling.Delay, paused.fulfil(*ruling.Answer))
	case ruling.Abort:
		in.reply(s, &paused, ruling.Delay, proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonFailed})
	default:
		in.send(s, &paused, ruling, in.offer(&paused, req))
	}
}

func (in *interception) send(s *cdp.Session, r *pausedRequest, ruling Ruling, inspected bool) {
	if ruling.Observe != nil {
		in.expect(r, ruling.Observe)
	}
	if ruling.BeforeAnswer != nil {
		in.mu.Lock()
		in.delayed[r.RequestID] = ruling.BeforeAnswer
		in.mu.Unlock()
	}
	send := proto.FetchContinueRequest{
		RequestID: proto.FetchRequestID(r.RequestID), Headers: in.headersFor(r), InterceptResponse: inspected || ruling.Observe != nil || ruling.BeforeAnswer != nil,
	}
	if ruling.BeforeSend == nil {
		s.Tell(send)
		return
	}
	in.usage.Held(r.ResourceType)
	go func() {
		ruling.BeforeSend(s.Context())
		s.Tell(send)
	}()
}

func (in *interception) delayAnswer(ctx context.Context, requestID string) {
	in.mu.Lock()
	wait := in.delayed[requestID]
	delete(in.delayed, requestID)
	in.mu.Unlock()
	if wait != nil {
		wait(ctx)
	}
}
