package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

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

// A requestLog is guarded by its page's lock.
type requestLog struct {
	count  int
	recent []*Request
	open   map[string]openRequest // by the browser's id

}

type openRequest struct {
	*Request
	session *cdp.Session
	loader  string
}

func (p *Page) networkSetup() sessionSetup {
	if log, created := featureOf[requestLog](p); created {
		p.listen(func(s *cdp.Session, e *cdp.Event) {
			p.trackRequests(log, s, e)
		})
	}
	return func(*cdp.Session) []proto.Request { return []proto.Request{proto.NetworkEnable{}} }
}

// LogRequests starts the log of requests, if it is not on yet.
func (p *Page) LogRequests(ctx context.Context) error {
	if p.has("network") {
		return nil
	}
	return p.everySession(ctx, "network", p.networkSetup())
}

func (p *Page) trackRequests(log *requestLog, s *cdp.Session, e *cdp.Event) {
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
		return
	}
	p.state.Update(func() {
		open, known := log.open[at.RequestID]
		switch {
		case e.Method == "Page.frameNavigated":
			for id, r := range log.open { // the old document's requests end unannounced
				if at.Frame.ID == p.id() && r.loader != at.Frame.LoaderID {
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

func (l *requestLog) add(id string, r openRequest) {
	if l.open == nil {
		l.open = map[string]openRequest{}
	}
	l.count++
	r.Number = l.count
	l.open[id], l.recent = r, cdp.KeepLatest(l.recent, r.Request, keptRequests)
}

// Requests returns the latest logged requests, oldest first, and whether they are being logged.
func (p *Page) Requests() (requests []Request, logged bool) {
	p.state.Lock()
	defer p.state.Unlock()
	log, logged := p.features[(*requestLog)(nil)].(*requestLog)
	if !logged {
		return nil, false
	}
	for _, r := range log.recent {
		requests = append(requests, *r)
	}
	return slices.Clip(requests), true
}

const idleTime = 500 * time.Millisecond

var errQuiet = errors.New("the network stayed idle")

// awaitNetworkIdle waits until no more than limit requests have been open for idleTime.
func (p *Page) awaitNetworkIdle(ctx context.Context, limit int) error {
	log, _ := featureOf[requestLog](p)
	busy := func() bool {
		open := 0
		for _, r := range log.open {
			if r.session.Err() == nil {
				open++
			}
		}
		return open > limit
	}
	for {
		var seen int
		if err := p.wait(ctx, func() bool { seen = log.count; return !busy() }); err != nil {
			return err
		}
		quiet, cancel := context.WithTimeoutCause(ctx, idleTime, errQuiet)
		err := p.wait(quiet, func() bool { return busy() || limit == 0 && log.count != seen })
		cancel()
		if errors.Is(err, errQuiet) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
