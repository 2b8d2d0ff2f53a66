package app

import (
	"crypto/rand"
	"net"
	"net/http"
	"sync"
)

// A Pool hands a port on from one sequence to the next. A browser keeps compiled scripts by
// their URL, so a new port has a single-page app compiled again. The zero value is ready.
//
// A port is handed on only once nothing of its sequence is known to be able to send there.
// What no one can see is a timer or a queue of the app's. So the pool is only for sequences
// that share one handler, or for a user who vouches that there is no such thing.
type Pool struct {
	mu      sync.Mutex
	free    []int
	stopped bool // something other than a browser or a step has sent a request
}

// A Lease says on what terms a server has a port of a pool.
type Lease struct {
	// Vouched takes every request for that of the sequence under way. Without it, one that
	// is neither the browser's nor a step's is a stray: served, but put down to no sequence.
	Vouched bool
	// OnStrayPanic is told of a handler's panic in a stray, and of the headers that the stray had.
	OnStrayPanic func(error, http.Header)
}

// Serve starts a server, which must be closed, and may then be given to [Server.HandOn].
func (p *Pool) Serve(handler http.Handler, terms Lease) (*Server, error) {
	listener := p.listenAgain()
	l := &lease{Lease: terms, pool: p, name: rand.Text(), inherited: listener != nil}
	if listener == nil {
		var err error
		if listener, err = listen(0, false); err != nil {
			return nil, cannotServe(err)
		}
	}
	l.port = listener.Addr().(*net.TCPAddr).Port
	return serve(listener, handler, l, func() {}), nil
}

// listenAgain takes the port that was freed last, whose browser context is the likeliest to be free too.
func (p *Pool) listenAgain() net.Listener {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.free) > 0 && !p.stopped {
		port := p.free[len(p.free)-1]
		p.free = p.free[:len(p.free)-1]
		if listener, err := listen(port, false); err == nil {
			return listener
		}
	}
	return nil
}

// HandOn offers the port of a closed server to a later sequence, or says why not.
// The caller must know that no page which was there can send anything more.
func (s *Server) HandOn() (why string) {
	s.mu.Lock()
	outlived, askedForHints := s.outlived, s.askedForHints
	s.mu.Unlock()
	l := s.lease
	switch {
	case l == nil:
		return ""
	case outlived: // as a ping or a download may; the browser sends it again when its connection is cut
		return "a request had outlived its page"
	case askedForHints:
		return "the app sent Accept-CH, which the browser remembers"
	case !s.drained:
		return "a handler was still running"
	case !l.Vouched && l.leftGoroutines():
		return "a goroutine that the handler started was still running"
	}
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	if l.pool.stopped {
		return "the app has had a request from neither the browser nor a step"
	}
	l.pool.free = append(l.pool.free, l.port)
	return ""
}
