package browser

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"

	"github.com/seqtest/seqtest/internal/fault"
)

var (
	errBrowserGone = fault.New("the browser exited or its connection was lost").OfKind(fault.Infrastructure)
	errDetached    = errors.New("the page was closed")
	errCrashed     = errors.New("the page crashed")
)

// An event is a notification from the browser.
type event struct {
	ID        int             `json:"id"`
	SessionID string          `json:"sessionId"`
	Method    string          `json:"method"`
	Params    json.RawMessage `json:"params"`

	context int // of the document that sent a signal
}

// decode reads the fields that into has. One whose type has changed stays zero.
func (e *event) decode(into any) { _ = json.Unmarshal(e.Params, into) }

// A conn is the connection to one browser. It handles each event before it
// reads the next message, so a caller who gets a reply sees the effect of every
// event that preceded it. Handlers therefore must not wait for the browser.
type conn struct {
	client *cdp.Client
	wire   wire
	turn   chan struct{} // held from a call's start until it is written, which keeps calls in order
	root   *session      // the browser's own

	mu       sync.Mutex
	sessions map[string]*session
}

func newConn(w wire, handle func(*session, *event)) *conn {
	c := &conn{wire: w, turn: make(chan struct{}, 1)}
	c.root = &session{conn: c, handle: handle}
	c.root.ctx, c.root.end = context.WithCancelCause(context.Background())
	c.sessions = map[string]*session{"": c.root}
	c.client = cdp.New().Logger(utils.LoggerQuiet).Start(c)
	return c
}

// Send is for the client.
func (c *conn) Send(data []byte) error {
	defer func() { <-c.turn }()
	err := c.wire.Send(data)
	if err != nil {
		c.root.end(errBrowserGone)
	}
	return err
}

// Read is for the client, which gets only the replies.
func (c *conn) Read() ([]byte, error) {
	for {
		data, err := c.wire.Read()
		if err != nil {
			c.root.end(errBrowserGone)
			return nil, err
		}
		if bytes.HasPrefix(data, []byte(`{"id":`)) && json.Valid(data) {
			return data, nil
		}
		var e event
		if json.Unmarshal(data, &e) != nil {
			continue
		}
		if e.ID != 0 {
			return data, nil
		}
		c.dispatch(&e)
	}
}

func (c *conn) dispatch(e *event) {
	s := c.session(e.SessionID)
	if s == nil {
		return
	}
	if e.Method == "Target.detachedFromTarget" {
		var detached struct{ SessionID string }
		e.decode(&detached)
		if gone := c.session(detached.SessionID); gone != nil && gone != c.root {
			gone.end(errDetached)
			c.forget(gone)
		}
	}
	s.handle(s, e)
}

func (c *conn) session(id string) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// forget drops a session and those attached through it, whose end is not always announced.
func (c *conn) forget(gone *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, s := range c.sessions {
		for at := s; at != nil; at = at.parent {
			if at == gone {
				delete(c.sessions, id)
			}
		}
	}
}

// A target is something that a session can attach to.
type target struct {
	TargetID         string `json:"targetId"`
	Type             string `json:"type"`
	URL              string `json:"url"`
	Title            string `json:"title"`
	OpenerID         string `json:"openerId"`
	BrowserContextID string `json:"browserContextId"`
}

// A session talks to one target: the browser, a page, a frame in another process, or a worker.
type session struct {
	conn   *conn
	parent *session
	id     string
	target target
	handle func(*session, *event)
	sent   func(method string) // if set, told of every call
	ctx    context.Context     // ends when the target does, with the reason as its cause
	end    context.CancelCauseFunc
}

func (s *session) child(id string, t target, handle func(*session, *event)) *session {
	child := &session{conn: s.conn, parent: s, id: id, target: t, handle: handle, sent: s.sent}
	child.ctx, child.end = context.WithCancelCause(s.ctx)
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.sessions[id] = child
	return child
}

// A command is a request that rod has no type for, or none that can send a zero.
type command struct {
	method string
	params any
}

func (c command) ProtoReq() string { return c.method }

// A reply is a call under way.
type reply struct {
	method string
	done   chan struct{}
	cancel context.CancelFunc
	data   []byte
	err    error
}

// start sends a request without waiting for its reply. Requests reach the browser in the order of starting.
func (s *session) start(req proto.Request) *reply {
	ctx, cancel := context.WithCancel(s.ctx)
	r := &reply{method: req.ProtoReq(), done: make(chan struct{}), cancel: cancel}
	var params any = req
	if c, ok := req.(command); ok {
		params = c.params
	}
	encoded, err := json.Marshal(params) // here, since the client panics on failure
	if params == nil {
		encoded = []byte("{}")
	}
	if err == nil && ctx.Err() == nil {
		select {
		case s.conn.turn <- struct{}{}:
			if s.sent != nil {
				s.sent(r.method)
			}
			go func() {
				data, err := s.conn.client.Call(ctx, s.id, r.method, json.RawMessage(encoded))
				r.finish(s, data, err)
			}()
			return r
		case <-ctx.Done():
		}
	}
	r.finish(s, nil, errors.Join(err, ctx.Err()))
	return r
}

func (r *reply) finish(s *session, data []byte, err error) {
	r.data, r.err = data, err
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		r.err = &protocolError{r.method, refusal.Message, refusal.Data}
	}
	if err != nil && s.ctx.Err() != nil {
		r.err = context.Cause(s.ctx)
	}
	r.cancel()
	close(r.done)
}

// wait decodes the reply into out, unless that is nil.
func (r *reply) wait(ctx context.Context, out any) error {
	select {
	case <-r.done:
	case <-ctx.Done():
		r.cancel()
		return context.Cause(ctx)
	}
	if r.err != nil || out == nil {
		return r.err
	}
	if err := json.Unmarshal(r.data, out); err != nil {
		return fmt.Errorf("cannot read the browser's reply to %s: %w", r.method, err)
	}
	return nil
}

// call sends nothing if ctx has ended.
func (s *session) call(ctx context.Context, req proto.Request, out any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.start(req).wait(ctx, out)
}

// callAll sends the requests together, and returns the first error.
func (s *session) callAll(ctx context.Context, reqs ...proto.Request) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	replies := make([]*reply, len(reqs))
	for i, req := range reqs {
		replies[i] = s.start(req)
	}
	var first error
	for _, r := range replies {
		if err := r.wait(ctx, nil); first == nil {
			first = err
		}
	}
	return first
}

// tell sends requests whose outcome does not matter. Event handlers may use it.
func (s *session) tell(reqs ...proto.Request) {
	go func() { _ = s.callAll(s.ctx, reqs...) }()
}

// A protocolError is the browser's refusal of a request.
type protocolError struct{ method, message, data string }

func (e *protocolError) Error() string {
	if e.data != "" {
		return fmt.Sprintf("the browser refused %s: %s: %s", e.method, e.message, e.data)
	}
	return fmt.Sprintf("the browser refused %s: %s", e.method, e.message)
}
