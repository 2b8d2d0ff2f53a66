package network

import (
	"context"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Request is one request that a page, its frames or its workers made.
type Request struct {
	Number       int    `json:"id"` // counts the page's requests, from 1
	Method       string `json:"method"`
	URL          string `json:"url"`
	ResourceType string `json:"resourceType"`
	Status       int    `json:"status,omitempty"`
	Error        string `json:"error,omitempty"`
	Done         bool   `json:"done"`
}

const keptRequests = 2000

const requestsFeature = "requests"

type requestLog struct {
	page *browser.Page

	state  cdp.State // guards the rest
	count  int
	recent []*Request
	open   map[string]openRequest // by the browser's id
}

type openRequest struct {
	*Request
	session *cdp.Session
	loader  string
}

func requestLogOf(p *browser.Page) *requestLog {
	return browser.StateOf(p, func(p *browser.Page) *requestLog {
		log := &requestLog{page: p, open: map[string]openRequest{}}
		p.Listen(log.track)
		return log
	})
}

// RequestLog is the feature that [LogRequests] enables, for a page that is to have it from the start.
func RequestLog(p *browser.Page) browser.Feature {
	requestLogOf(p)
	return browser.Feature{Name: requestsFeature, Setup: func(*cdp.Session) []proto.Request { return []proto.Request{proto.NetworkEnable{}} }}
}

// LogRequests starts the log of requests, if it is not on yet.
func LogRequests(ctx context.Context, p *browser.Page) error {
	if p.Enabled(requestsFeature) {
		return nil
	}
	return p.Enable(ctx, RequestLog(p))
}

func (log *requestLog) track(s *cdp.Session, e *cdp.Event) {
	var at struct {
		RequestID, LoaderID, Type, ErrorText string
		Request                              struct{ Method, URL string }
		Response, RedirectResponse           struct{ Status int }
		Frame                                struct{ ID, LoaderID string }
	}
	switch e.Method {
	case "Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed", "Page.frameNavigated":
		e.Decode(&at)
	default:
		if e.MayEndSession() {
			log.state.Wake() // its requests no longer count as open
		}
		return
	}
	log.state.Update(func() {
		open, known := log.open[at.RequestID]
		switch {
		case e.Method == "Page.frameNavigated":
			for id, r := range log.open { // the old document's requests end unannounced
				if at.Frame.ID == log.page.Top().ID && r.loader != at.Frame.LoaderID {
					delete(log.open, id)
				}
			}
		case e.Method == "Network.requestWillBeSent":
			if known {
				open.Status, open.Done = at.RedirectResponse.Status, true
			}
			log.add(at.RequestID, openRequest{&Request{Method: at.Request.Method, URL: at.Request.URL, ResourceType: at.Type}, s, at.LoaderID})
		case !known:
		case e.Method == "Network.responseReceived":
			open.Status = at.Response.Status
		default:
			open.Error, open.Done = at.ErrorText, true
			delete(log.open, at.RequestID)
		}
	})
}

func (log *requestLog) add(id string, r openRequest) {
	log.count++
	r.Number = log.count
	log.open[id], log.recent = r, cdp.KeepLatest(log.recent, r.Request, keptRequests)
}

// Requests returns the latest logged requests, oldest first, and whether they are being logged.
func Requests(p *browser.Page) (requests []Request, logged bool) {
	if !p.Enabled(requestsFeature) {
		return nil, false
	}
	log := requestLogOf(p)
	log.state.Lock()
	defer log.state.Unlock()
	for _, r := range log.recent {
		requests = append(requests, *r)
	}
	return slices.Clip(requests), true
}
