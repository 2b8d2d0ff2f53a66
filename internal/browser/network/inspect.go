package network

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// An Inspector sees what servers answer to pages, before the pages do. So it has the body
// even if a page never reads it, or leaves at once. What a route answers never reaches it.
type Inspector struct {
	// Sent is told of each request that goes to a server, and of each hop of a redirect. It must not wait
	// for the browser. What it returns, unless that is nil, is given the answer, for which the page then waits.
	Sent func(SentRequest) func(HeldResponse)
	// Awaited reports whether [Inspector.Await] is to wait for the answer to a request.
	Awaited func(method, url string) bool

	state   cdp.State // guards the rest
	flights map[string]*flight
	looking map[*pausedRequest]bool // the answers that are being looked at, and whether each is yet to be waited for
	stops   []func()
	stopped bool
}

// A SentRequest is a request on its way to a server.
type SentRequest struct {
	HeldRequest
	BodyLost bool // the browser does not show all of the body; a file in a form is merely left empty
}

// A HeldResponse is an answer that its page has yet to see.
type HeldResponse struct {
	Status int
	Header http.Header // without Set-Cookie
	// Read waits for the whole body, unpacked. Its error is [ErrAbandoned] if the page has lost interest.
	Read func() ([]byte, error)
}

// ErrAbandoned says that a page cancelled a request, or left, while the body was arriving.
var ErrAbandoned = errors.New("the page gave the request up before the body had come")

// A flight is a request that has had no answer yet.
type flight struct {
	method, url   string
	frame, loader string
	page          *browser.Page
	session       *cdp.Session
	life          context.Context
	end           context.CancelCauseFunc
	awaited       bool
	beacon        bool // it outlives its document, though the browser then calls it cancelled
}

const inspectFeature = "inspect"

// Follow adds a page, with its frames, its workers and the popups that it goes on to open.
func (i *Inspector) Follow(ctx context.Context, p *browser.Page) error {
	in := interceptionOf(p)
	in.switching.Lock()
	defer in.switching.Unlock()
	if in.inspector.Load() == i {
		return nil
	}
	return p.Enable(ctx, i.join(p))
}

func (i *Inspector) join(p *browser.Page) browser.Feature {
	in := interceptionOf(p)
	in.inspector.Store(i)
	stop := p.Listen(func(s *cdp.Session, e *cdp.Event) { i.track(p, s, e) })
	i.state.Update(func() {
		i.stops = append(i.stops, stop, func() { in.inspector.CompareAndSwap(i, nil) })
	})
	return browser.Feature{Name: inspectFeature, Inherit: inheritInspector(in), Setup: func(s *cdp.Session) []proto.Request {
		if s.Target.Type == "worker" {
			return []proto.Request{proto.NetworkEnable{}} // its document holds its requests
		}
		return []proto.Request{proto.FetchEnable{}, proto.NetworkEnable{}}
	}}
}

func inheritInspector(opener *interception) func(*browser.Page) browser.Feature {
	return func(popup *browser.Page) browser.Feature {
		if i := opener.inspector.Load(); i != nil {
			return i.join(popup)
		}
		return browser.Feature{Name: inspectFeature, Setup: func(*cdp.Session) []proto.Request { return nil }}
	}
}

// Stop lets go of the pages, and of any answer that is still being read.
func (i *Inspector) Stop() {
	var stops []func()
	i.state.Update(func() {
		stops = i.stops
		i.stopped = true
		i.land(ErrAbandoned, func(string, *flight) bool { return true })
	})
	for _, stop := range stops {
		stop()
	}
}

func (i *Inspector) track(p *browser.Page, s *cdp.Session, e *cdp.Event) {
	var at struct {
		RequestID, LoaderID, FrameID, ErrorText, Reason, Type string
		Canceled                                              bool
		Request                                               struct{ Method, URL string }
		Frame                                                 struct{ ID, LoaderID string }
	}
	why := ErrAbandoned
	over := func(id string, f *flight) bool { return id == at.RequestID && (!f.beacon || !at.Canceled) }
	switch e.Method {
	case "Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished":
		e.Decode(&at)
	case "Network.loadingFailed":
		e.Decode(&at)
		if !at.Canceled {
			why = errors.New(at.ErrorText)
		}
	case "Page.frameNavigated": // the old document's requests end unannounced
		e.Decode(&at)
		over = func(_ string, f *flight) bool {
			return !f.beacon && f.page == p && (at.Frame.ID == p.Top().ID || at.Frame.ID == f.frame) && f.loader != at.Frame.LoaderID
		}
	case "Page.frameDetached":
		e.Decode(&at)
		over = func(_ string, f *flight) bool { return !f.beacon && f.frame == at.FrameID && at.Reason != "swap" }
	default:
		if e.MayEndSession() {
			i.state.Wake()
		}
		return
	}
	i.state.Update(func() {
		i.land(why, over)
		if e.Method != "Network.requestWillBeSent" || i.stopped {
			return
		}
		f := &flight{method: at.Request.Method, url: at.Request.URL, frame: at.FrameID, loader: at.LoaderID, page: p, session: s}
		f.beacon = at.Type == "Ping"
		f.life, f.end = context.WithCancelCause(s.Context())
		if i.flights == nil {
			i.flights = map[string]*flight{}
		}
		i.flights[at.RequestID] = f
	})
}

// land ends the flights that are over. It needs the lock.
func (i *Inspector) land(why error, over func(id string, f *flight) bool) {
	for id, f := range i.flights {
		if over(id, f) {
			f.end(why)
			delete(i.flights, id)
		}
	}
}

// Await waits for the answers that are due now, unless it has waited for them before, and returns
// the requests that still have none when ctx ends.
func (i *Inspector) Await(ctx context.Context) (unanswered []Request) {
	due := map[string]bool{}
	i.state.Lock()
	for id, f := range i.flights {
		due[id] = !f.awaited
		f.awaited = true
	}
	i.state.Unlock()
	_ = i.state.Until(ctx, ctx, func() bool { // what is left is the outcome
		unanswered = nil
		for id, f := range i.flights {
			_, mocked := interceptionOf(f.page).suppliedBody(id)
			if due[id] && !mocked && f.life.Err() == nil && i.Awaited(f.method, f.url) {
				unanswered = append(unanswered, Request{Method: f.method, URL: f.url})
			}
		}
		return len(unanswered) == 0 && !i.busy()
	})
	i.state.Update(func() {
		for r := range i.looking {
			i.looking[r] = false
		}
	})
	slices.SortFunc(unanswered, func(a, b Request) int { return strings.Compare(a.Method+a.URL, b.Method+b.URL) })
	return unanswered
}

// busy reports whether an answer that is worth waiting for is being looked at. It needs the lock.
func (i *Inspector) busy() bool {
	for r, due := range i.looking {
		if due && i.Awaited(r.Request.Method, r.Request.URL) {
			return true
		}
	}
	return false
}

// An inspection is an answer that an inspector waits for.
type inspection struct {
	inspector *Inspector
	look      func(HeldResponse)
}

// offer tells the page's inspector, if it has one, of a request, and reports whether it wants the answer.
func (in *interception) offer(r *pausedRequest, req HeldRequest) bool {
	i := in.inspector.Load()
	if i == nil || req.Preflight {
		return false
	}
	look := i.Sent(SentRequest{HeldRequest: req, BodyLost: r.bodyLost()})
	if look != nil {
		in.inspected.Store(r.RequestID, inspection{i, look})
	}
	return look != nil
}

// body joins the parts of a request's body that the browser has shown.
func (r *pausedRequest) body() string {
	var joined strings.Builder
	for _, entry := range r.Request.PostDataEntries {
		joined.Write(entry.Bytes)
	}
	return joined.String()
}

// bodyLost reports whether the browser has kept back more of the body than a form's files.
func (r *pausedRequest) bodyLost() bool {
	for _, entry := range r.Request.PostDataEntries {
		if entry.Bytes == nil && !strings.HasPrefix(r.header("Content-Type"), "multipart/") {
			return true
		}
	}
	return r.Request.HasPostData && len(r.Request.PostDataEntries) == 0
}

// inspect shows a held response to the inspector that waits for it.
func (in *interception) inspect(s *cdp.Session, r *pausedRequest) {
	found, wanted := in.inspected.LoadAndDelete(r.RequestID)
	if !wanted {
		return
	}
	i, life := found.(inspection).inspector, s.Context()
	defer i.state.Update(func() {
		delete(i.looking, r)
		i.land(ErrAbandoned, func(id string, f *flight) bool { return f.beacon && id == r.NetworkID })
	})
	if r.ResponseErrorReason != "" {
		return
	}
	answer := HeldResponse{Status: r.ResponseStatusCode, Header: http.Header{}}
	for _, header := range r.ResponseHeaders {
		answer.Header.Add(header.Name, header.Value)
	}
	i.state.Update(func() {
		if i.looking == nil {
			i.looking = map[*pausedRequest]bool{}
		}
		i.looking[r] = true
		if f := i.flights[r.NetworkID]; f != nil {
			life = f.life
		}
	})
	answer.Read = func() ([]byte, error) { return r.readBody(life, s) }
	found.(inspection).look(answer)
}

// ErrRedirected is for the body of a redirect.
var ErrRedirected = errors.New("the browser does not read the body of a redirect")

func (r *pausedRequest) readBody(life context.Context, s *cdp.Session) ([]byte, error) {
	redirects := slices.ContainsFunc(r.ResponseHeaders, func(h headerEntry) bool { return strings.EqualFold(h.Name, "Location") })
	if redirects && r.ResponseStatusCode/100 == 3 {
		return nil, ErrRedirected
	}
	var read struct {
		Body          string
		Base64Encoded bool
	}
	err := s.Call(life, proto.FetchGetResponseBody{RequestID: proto.FetchRequestID(r.RequestID)}, &read)
	switch cause := context.Cause(life); {
	case err == nil && read.Base64Encoded:
		return base64.StdEncoding.DecodeString(read.Body)
	case err == nil:
		return []byte(read.Body), nil
	case errors.Is(cause, cdp.ErrDetached) || strings.Contains(err.Error(), "Invalid InterceptionId"):
		return nil, ErrAbandoned
	case cause != nil:
		return nil, cause
	}
	return nil, err
}
