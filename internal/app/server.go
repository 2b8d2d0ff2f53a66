// Package app runs the app under test: a command that a whole suite shares, or a
// Go handler. That is served on a loopback port for one sequence at a time, so
// that a panic in it is known to be that sequence's.
package app

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/journal"
)

// A Server is a handler being served.
type Server struct {
	URL string

	handler http.Handler
	http    *http.Server
	cancel  context.CancelFunc
	stopped chan struct{} // the port is free
	release func()
	lease   *lease        // nil unless the port is a pool's
	drained bool          // every handler had returned when it was closed
	idle    chan struct{} // closed once, after Close, every handler has returned

	mu       sync.Mutex
	closed   bool
	journal  *journal.Journal
	extend   func(context.Context) context.Context
	requests sync.WaitGroup
	awaited  map[*http.Request]context.Context // the browser's that are under way; each ends when it hangs up
	outlived bool                              // a client still wanted an answer when it was closed, and may ask again
	running  map[*http.Request]string          // the method and path of each request under way
	panicked error
	told     bool // Panicked has returned it
	left     bool // Close has returned

	onPanicAfterClose func(error)

	askedForHints bool // the browser remembers that by origin, and wiping does not clear it
}

func serve(listener net.Listener, handler http.Handler, l *lease, release func()) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{URL: "http://" + listener.Addr().String(), handler: handler, cancel: cancel, stopped: make(chan struct{}), release: release, lease: l}
	s.awaited = map[*http.Request]context.Context{}
	s.running = map[*http.Request]string{}
	s.idle = make(chan struct{})
	s.http = &http.Server{Handler: http.HandlerFunc(s.handle), BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() {
		defer close(s.stopped)
		_ = s.http.Serve(listener) // it ends only when it is closed
	}()
	return s
}

// Observe records the requests from now on in a journal, and passes their contexts through extend.
func (s *Server) Observe(j *journal.Journal, extend func(context.Context) context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journal = j
	s.extend = extend
}

// OnPanicAfterClose has report told of each panic that comes too late even for [Server.Close].
func (s *Server) OnPanicAfterClose(report func(error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onPanicAfterClose = report
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	request := r.Method + " " + r.URL.Path // before the handler can change it
	s.mu.Lock()
	if s.closed {
		s.outlived = true
		s.mu.Unlock()
		panic(http.ErrAbortHandler)
	}
	s.requests.Add(1)
	s.running[r] = request
	if isPages(r) {
		s.awaited[r] = r.Context()
	}
	j, extend := s.journal, s.extend
	s.mu.Unlock()
	defer s.finish(w, r)

	stray := s.lease.admit(r)
	defer s.lease.leave()
	failure := ""
	if stray {
		*r = *r.WithContext(context.WithValue(r.Context(), strayKey{}, true))
	} else if j != nil {
		response := j.Serve(w, r)
		defer func() { response.End(failure) }()
		w = response
		*r = *r.WithContext(extend(r.Context())) // not a copy, whose uploaded files package http would not remove
	}

	defer func() {
		p := recover()
		if p == nil {
			return
		}
		failure = "the handler aborted"
		if p != http.ErrAbortHandler { //nolint:errorlint // package http compares it so
			failure = fmt.Sprint("panicked: ", p)
			err := fault.Panic("the handler of "+request, p)
			err.Class = fault.Defect
			s.notePanic(err, r, stray)
		}
		panic(http.ErrAbortHandler) // drops the connection, as the panic would have, without a log line
	}()
	s.handler.ServeHTTP(w, r)
}

func (s *Server) finish(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range w.Header() {
		s.askedForHints = s.askedForHints || strings.EqualFold(name, "Accept-CH")
	}
	delete(s.awaited, r)
	delete(s.running, r)
	s.requests.Done()
}

func (s *Server) notePanic(err error, r *http.Request, stray bool) {
	if stray {
		s.lease.OnStrayPanic(err, r.Header)
		return
	}
	s.mu.Lock()
	if s.panicked == nil {
		s.panicked = err
	}
	left, report := s.left, s.onPanicAfterClose
	s.mu.Unlock()
	if left && report != nil {
		report(err)
	}
}

// Panicked returns the handler's first panic, or nil.
func (s *Server) Panicked() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.told = s.panicked != nil
	return s.panicked
}

// closeWait bounds the wait for a handler that ignores its request's context.
const closeWait = 2 * time.Second

// Close ends the requests under way and waits for their handlers, so that what they use can be cleaned up.
// It returns a panic that came too late for [Server.Panicked].
func (s *Server) Close() error {
	s.mu.Lock()
	s.closed = true
	for _, request := range s.awaited {
		s.outlived = s.outlived || request.Err() == nil
	}
	s.mu.Unlock()
	_ = s.http.Close() // nothing can be done about a listener that will not close
	<-s.stopped
	if s.lease != nil {
		s.lease.hangUp()
	}
	s.release()
	s.cancel()
	go func() {
		s.requests.Wait()
		close(s.idle)
	}()
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	s.AwaitHandlers(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drained = len(s.running) == 0
	s.left = true
	if s.told {
		return nil
	}
	return s.panicked
}

// AwaitHandlers follows [Server.Close], and returns when every handler has, or ctx ends.
func (s *Server) AwaitHandlers(ctx context.Context) {
	select {
	case <-s.idle:
	case <-ctx.Done():
	}
}

// Drained reports whether every handler had returned when [Server.Close] did.
func (s *Server) Drained() bool { return s.drained }

// Running returns the method and path of the requests whose handlers have not returned.
func (s *Server) Running() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Compact(slices.Sorted(maps.Values(s.running)))
}
