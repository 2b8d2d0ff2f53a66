package cdp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	rodcdp "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/go-rod/rod/lib/utils"

	"github.com/seqtest/seqtest/internal/fault"
)

// Why a session ends.
var (
	ErrBrowserGone = fault.New("the browser exited or its connection was lost").OfKind(fault.Infrastructure)
	ErrDetached    = errors.New("the page was closed")
	ErrCrashed     = errors.New("the page crashed")
)

// An Event is a notification from the browser.
type Event struct {
	ID        int             `json:"id"`
	SessionID string          `json:"sessionId"`
	Method    string          `json:"method"`
	Params    json.RawMessage `json:"params"`

	ContextID int // of the document that sent a signal, or of the context that was destroyed
}

// Decode reads the fields that into has. One whose type has changed stays zero.
func (e *Event) Decode(into any) { _ = json.Unmarshal(e.Params, into) }

// MayEndSession reports whether the event is one of those with which a session ends.
func (e *Event) MayEndSession() bool {
	return e.Method == "Target.detachedFromTarget" || e.Method == "Inspector.targetCrashed"
}

// A Handler is given events, one at a time. Messages wait meanwhile, so it must not wait for the browser.
type Handler func(*Session, *Event)

// A conn is the connection to one browser. It handles each event before it
// reads the next message, so a caller who gets a reply sees the effect of every
// event that preceded it.
type conn struct {
	client *rodcdp.Client
	wire   Wire
	turn   chan struct{} // held from a call's start until it is written, which keeps calls in order
	root   *Session      // the browser's own

	mu       sync.Mutex
	sessions map[string]*Session
}

// Open starts to read a wire, and returns the browser's own session, whose events go to handle.
func Open(w Wire, handle Handler) *Session {
	c := &conn{wire: w, turn: make(chan struct{}, 1)}
	c.root = &Session{conn: c, handle: handle}
	c.root.ctx, c.root.end = context.WithCancelCause(context.Background())
	c.sessions = map[string]*Session{"": c.root}
	c.client = rodcdp.New().Logger(utils.LoggerQuiet).Start(c)
	return c.root
}

// Send is for the client.
func (c *conn) Send(data []byte) error {
	defer func() { <-c.turn }()
	err := c.wire.Send(data)
	if err != nil {
		c.root.end(ErrBrowserGone)
	}
	return err
}

// Read is for the client, which gets only the replies.
func (c *conn) Read() ([]byte, error) {
	for {
		data, err := c.wire.Read()
		if err != nil {
			c.root.end(ErrBrowserGone)
			return nil, err
		}
		if bytes.HasPrefix(data, []byte(`{"id":`)) && json.Valid(data) {
			return data, nil
		}
		e, split := splitNetworkEvent(data)
		if !split && json.Unmarshal(data, &e) != nil {
			continue
		}
		if e.ID != 0 {
			return data, nil
		}
		c.dispatch(&e)
	}
}

// splitNetworkEvent takes an event of the network apart without reading its parameters, if it is laid out
// as Chromium does it. There are six or more for each request, and nobody decodes most of them.
func splitNetworkEvent(data []byte) (e Event, ok bool) {
	const sessionKey = `,"sessionId":"`
	rest, ok := bytes.CutPrefix(data, []byte(`{"method":"Network.`))
	if !ok {
		return Event{}, false
	}
	name, rest, _ := bytes.Cut(rest, []byte(`"`))
	rest, hasParams := bytes.CutPrefix(rest, []byte(`,"params":`))
	rest, endsInText := bytes.CutSuffix(rest, []byte(`"}`))
	at := bytes.LastIndex(rest, []byte(sessionKey))
	if !hasParams || !endsInText || at < 0 {
		return Event{}, false
	}
	params, session := rest[:at], rest[at+len(sessionKey):]
	if !bytes.HasSuffix(params, []byte("}")) || bytes.ContainsAny(session, `"\`) {
		return Event{}, false
	}
	return Event{Method: "Network." + string(name), Params: params, SessionID: string(session)}, true
}

func (c *conn) dispatch(e *Event) {
	s := c.session(e.SessionID)
	if s == nil {
		return
	}
	if e.Method == "Target.detachedFromTarget" {
		var detached struct{ SessionID string }
		e.Decode(&detached)
		if gone := c.session(detached.SessionID); gone != nil && gone != c.root {
			gone.end(ErrDetached)
			c.forget(gone)
		}
	}
	s.trackContexts(e)
	s.handle(s, e)
}

func (c *conn) session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// forget drops a session and those attached through it, whose end is not always announced.
func (c *conn) forget(gone *Session) {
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

// A Session talks to one target: the browser, a page, a frame in another process, or a worker.
type Session struct {
	conn   *conn
	parent *Session
	ID     string
	Target TargetInfo
	handle Handler
	OnSend func(proto.Request) // if set, told of every call
	ctx    context.Context
	end    context.CancelCauseFunc

	contexts map[string]int // the number of each JavaScript context, by its unique id; the dispatcher's alone
}

// Root returns the browser's own session.
func (s *Session) Root() *Session { return s.conn.root }

// Context ends when the target does, with the reason as its cause.
func (s *Session) Context() context.Context { return s.ctx }

// Err returns why the session has ended, or nil.
func (s *Session) Err() error { return context.Cause(s.ctx) }

// End fails the calls of the session, and of those attached through it, with cause.
func (s *Session) End(cause error) { s.end(cause) }

// Disconnect ends every session of the browser, and closes the wire.
func (s *Session) Disconnect() {
	s.conn.root.end(ErrBrowserGone)
	_ = s.conn.wire.Close()
}

// Child returns a session that was attached through s. It takes the place of any other with its id.
func (s *Session) Child(id string, t TargetInfo, handle Handler) *Session {
	child := &Session{conn: s.conn, parent: s, ID: id, Target: t, handle: handle, OnSend: s.OnSend}
	child.ctx, child.end = context.WithCancelCause(s.ctx)
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.conn.sessions[id] = child
	return child
}

// Command returns a request that rod has no type for, or none that can send a zero.
func Command(method string, params any) proto.Request { return command{method, params} }

type command struct {
	method string
	params any
}

func (c command) ProtoReq() string { return c.method }

// A Reply is a call under way.
type Reply struct {
	method string
	done   chan struct{}
	cancel context.CancelFunc
	data   []byte
	err    error
}

// Start sends a request without waiting for its reply. Requests reach the browser in the order of starting.
func (s *Session) Start(req proto.Request) *Reply {
	ctx, cancel := context.WithCancel(s.ctx)
	r := &Reply{method: req.ProtoReq(), done: make(chan struct{}), cancel: cancel}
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
			if s.OnSend != nil {
				s.OnSend(req)
			}
			go func() {
				data, err := s.conn.client.Call(ctx, s.ID, r.method, json.RawMessage(encoded))
				r.finish(s, data, err)
			}()
			return r
		case <-ctx.Done():
		}
	}
	r.finish(s, nil, errors.Join(err, ctx.Err()))
	return r
}

func (r *Reply) finish(s *Session, data []byte, err error) {
	r.data, r.err = data, err
	if refusal, ok := errors.AsType[*rodcdp.Error](err); ok {
		r.err = &ProtocolError{r.method, refusal.Message, refusal.Data}
	}
	if err != nil && s.ctx.Err() != nil {
		r.err = context.Cause(s.ctx)
	}
	r.cancel()
	close(r.done)
}

// Wait decodes the reply into out, unless that is nil.
func (r *Reply) Wait(ctx context.Context, out any) error {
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

// Call sends nothing if ctx has ended.
func (s *Session) Call(ctx context.Context, req proto.Request, out any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return s.Start(req).Wait(ctx, out)
}

// CallAll sends the requests together, and returns the first error.
func (s *Session) CallAll(ctx context.Context, reqs ...proto.Request) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	replies := make([]*Reply, len(reqs))
	for i, req := range reqs {
		replies[i] = s.Start(req)
	}
	var first error
	for _, r := range replies {
		if err := r.Wait(ctx, nil); first == nil {
			first = err
		}
	}
	return first
}

// Tell sends requests whose outcome does not matter. Event handlers may use it.
func (s *Session) Tell(reqs ...proto.Request) {
	go func() { _ = s.CallAll(s.ctx, reqs...) }()
}

// A ProtocolError is the browser's refusal of a request.
type ProtocolError struct{ method, Message, data string }

func (e *ProtocolError) Error() string {
	if e.data != "" {
		return fmt.Sprintf("the browser refused %s: %s: %s", e.method, e.Message, e.data)
	}
	return fmt.Sprintf("the browser refused %s: %s", e.method, e.Message)
}
