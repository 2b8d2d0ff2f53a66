package browser

import (
	"context"
	"errors"
	"slices"

	"github.com/go-rod/rod/lib/proto"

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

// A socketLog is guarded by its page's lock.
type socketLog struct{ sockets []*Socket }

func (p *Page) socketSetup() sessionSetup {
	if log, created := featureOf[socketLog](p); created {
		p.listen(func(s *cdp.Session, e *cdp.Event) { p.trackSockets(log, s, e) })
	}
	return func(s *cdp.Session) []proto.Request {
		if s.HasDocument() {
			return []proto.Request{proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.Sockets, RunImmediately: true}}
		}
		return []proto.Request{proto.RuntimeEvaluate{Expression: pagejs.Sockets}}
	}
}

// WatchSockets starts watching the sockets that are opened from now on, if that is not on yet.
func (p *Page) WatchSockets(ctx context.Context) error {
	if p.has("sockets") {
		return nil
	}
	return p.everySession(ctx, "sockets", p.socketSetup())
}

func (p *Page) trackSockets(log *socketLog, s *cdp.Session, e *cdp.Event) {
	switch e.Method {
	case "seqtest.socket":
		now := &Socket{session: s, context: e.ContextID}
		e.Decode(now)
		p.state.Update(func() {
			at := slices.IndexFunc(log.sockets, func(old *Socket) bool { return old.ID == now.ID })
			if at < 0 {
				at, log.sockets = len(log.sockets), append(log.sockets, now)
			}
			now.Opened = now.State == SocketOpen || log.sockets[at].Opened
			log.sockets[at] = now
		})
	case "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared":
		var gone struct{ ExecutionContextID int }
		e.Decode(&gone)
		p.state.Update(func() {
			for _, socket := range log.sockets {
				if socket.session == s && (gone.ExecutionContextID == 0 || gone.ExecutionContextID == socket.context) {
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

func (l *socketLog) list() []Socket {
	all := make([]Socket, len(l.sockets))
	for i, socket := range l.sockets {
		if socket.session.Err() != nil {
			socket.tearDown()
		}
		all[i] = *socket
	}
	return all
}

// Sockets returns every socket seen, oldest first. With a condition, it first
// waits for that to hold, and still returns them if ctx ends.
func (p *Page) Sockets(ctx context.Context, until func([]Socket) bool) (sockets []Socket, err error) {
	if !p.has("sockets") {
		return nil, errors.New("the page's sockets were not being watched")
	}
	log, _ := featureOf[socketLog](p)
	err = p.wait(ctx, func() bool {
		sockets = log.list()
		return until == nil || until(sockets)
	})
	return sockets, err
}

// Flush returns once the page has reported all that has happened in it so far.
func (p *Page) Flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*lookGrace, errUnresponsive)
	defer cancel()
	return unlessPaused(p.retrying(ctx, func() error { return p.top().api(ctx, pagejs.Flush, nil) }))
}
