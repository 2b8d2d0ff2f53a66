package app

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"runtime/pprof"
	"sync"
)

// A lease is one server's use of a port of a [Pool].
type lease struct {
	Lease

	pool      *Pool
	port      int
	name      string   // for its label
	inherited bool     // an earlier sequence had the port
	steps     sync.Map // the connections that steps have opened, by their local address
}

// Transport returns one whose requests the server knows to be those of its sequence.
func (s *Server) Transport(next http.RoundTripper) http.RoundTripper {
	if s.lease == nil {
		return next
	}
	return stepTransport{s.lease, next}
}

type stepTransport struct {
	lease *lease
	next  http.RoundTripper
}

func (t stepTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if to, ok := got.Conn.RemoteAddr().(*net.TCPAddr); ok && to.IP.IsLoopback() && to.Port == t.lease.port {
			t.lease.steps.Store(got.Conn.LocalAddr().String(), got.Conn)
		}
	}}
	return t.next.RoundTrip(req.WithContext(httptrace.WithClientTrace(req.Context(), trace)))
}

// hangUp keeps the next sequence's request off a connection whose end its client has yet to notice.
func (l *lease) hangUp() {
	for _, conn := range l.steps.Range {
		_ = conn.(net.Conn).Close() // it may be closed already
	}
}

// admit reports whether a request may be an earlier sequence's. It is called in the request's goroutine.
func (l *lease) admit(r *http.Request) (stray bool) {
	if l == nil || l.Vouched {
		return false
	}
	// The context has the label too, since pprof.Do gives a goroutine those of a context.
	*r = *r.WithContext(pprof.WithLabels(r.Context(), pprof.Labels(leaseLabel, l.name)))
	pprof.SetGoroutineLabels(r.Context())
	if _, byStep := l.steps.Load(r.RemoteAddr); byStep || isPages(r) || isPagesSocket(r) {
		return false
	}
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	l.pool.stopped = true
	return l.inherited
}

// isPages goes by a header that a page can neither set nor remove. It is false of a socket's handshake.
func isPages(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Site") != "" && r.Header.Get("Upgrade") == ""
}

// isPagesSocket asks for more than an Origin, which Go's clients may send too.
func isPagesSocket(r *http.Request) bool {
	return r.Header.Get("Sec-WebSocket-Key") != "" && r.Header.Get("Origin") != "" && r.Header.Get("Pragma") == "no-cache"
}

// leaseLabel marks a handler's goroutine, and so each that it starts.
const leaseLabel = "seqtest.lease"

// leave takes the mark off a request's goroutine, which goes on to serve its connection.
func (l *lease) leave() {
	if l != nil && !l.Vouched {
		pprof.SetGoroutineLabels(context.Background())
	}
}

func (l *lease) leftGoroutines() bool {
	var profile bytes.Buffer
	if pprof.Lookup("goroutine").WriteTo(&profile, 1) != nil {
		return true
	}
	return bytes.Contains(profile.Bytes(), fmt.Appendf(nil, "%q:%q", leaseLabel, l.name))
}

type strayKey struct{}

// IsStray reports whether a request's context is that of one which is put down to no sequence.
func IsStray(ctx context.Context) bool { return ctx.Value(strayKey{}) != nil }
