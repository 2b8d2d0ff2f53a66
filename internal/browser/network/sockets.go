package network

import (
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// The states of a socket.
const (
	SocketConnecting = "connecting"
	SocketOpen       = "open"
	SocketClosed     = "closed"  // by the page, or along with its document or worker
	SocketDropped    = "dropped" // by the server, the network or a bad frame
)

// A Socket is a WebSocket of a page, its frames or its workers.
type Socket struct {
	ID     string `json:"id"`
	URL    string `json:"url"`
	State  string `json:"state"`
	Opened bool   `json:"opened"`
	Code   int    `json:"code,omitempty"`
	Reason string `json:"reason,omitempty"`

	session *cdp.Session
	context int
}

const socketsFeature = "sockets"

type socketLog struct {
	state   cdp.State // guards the rest
	sockets []*Socket
}

func socketLogOf(p *browser.Page) *socketLog {
	return browser.StateOf(p, func(p *browser.Page) *socketLog {
		log := &socketLog{}
		p.Listen(log.track)
		return log
	})
}

// SocketLog is the feature that [WatchSockets] enables, for a page that is to have it from the start.
func SocketLog(p *browser.Page) browser.Feature {
	socketLogOf(p)
	return browser.Feature{Name: socketsFeature, Setup: func(s *cdp.Session) []proto.Request {
		if s.HasDocument() {
			return []proto.Request{proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.Sockets, RunImmediately: true}}
		}
		return []proto.Request{proto.RuntimeEvaluate{Expression: pagejs.Sockets}}
	}}
}

// WatchSockets starts watching the sockets that are opened from now on, if that is not on yet.
func WatchSockets(ctx context.Context, p *browser.Page) error {
	if p.Enabled(socketsFeature) {
		return nil
	}
	return p.Enable(ctx, SocketLog(p))
}

func (log *socketLog) track(s *cdp.Session, e *cdp.Event) {
	if e.MayEndSession() {
		log.state.Wake() // its sockets now count as closed
	}
	switch e.Method {
	case "seqtest.socket":
		now := &Socket{session: s, context: e.ContextID}
		e.Decode(now)
		log.state.Update(func() {
			at := slices.IndexFunc(log.sockets, func(old *Socket) bool { return old.ID == now.ID })
			if at < 0 {
				at, log.sockets = len(log.sockets), append(log.sockets, now)
			}
			now.Opened = now.State == SocketOpen || log.sockets[at].Opened
			log.sockets[at] = now
		})
	case "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared":
		log.state.Update(func() {
			for _, socket := range log.sockets {
				if socket.session == s && e.EndsContext(socket.context) {
					socket.tearDown()
				}
			}
		})
	}
}

func (s *Socket) tearDown() {
	if s.State != SocketDropped {
		s.State = SocketClosed
	}
}

func (log *socketLog) list() []Socket {
	all := make([]Socket, len(log.sockets))
	for i, socket := range log.sockets {
		if socket.session.Err() != nil {
			socket.tearDown()
		}
		all[i] = *socket
	}
	return all
}

// Sockets returns every socket seen, oldest first. With a condition, it first
// waits for that to hold, and still returns them if ctx ends.
func Sockets(ctx context.Context, p *browser.Page, until func([]Socket) bool) (sockets []Socket, err error) {
	if !p.Enabled(socketsFeature) {
		return nil, errors.New("the page's sockets were not being watched")
	}
	log := socketLogOf(p)
	err = log.state.Until(ctx, p.Session().Context(), func() bool {
		sockets = log.list()
		return until == nil || until(sockets)
	})
	return sockets, err
}
