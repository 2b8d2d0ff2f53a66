package interrupt

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// A Guard catches SIGINT and SIGTERM while it is held, in a process that is somebody
// else's. The first signal tells every holder to stop, and is raised again when the last
// has let go. While nobody holds it, it has no handler and no goroutine.
// It leaves SIGHUP alone, with which a test may have the app in its process reload.
type Guard struct {
	onSignal  func(os.Signal)
	beforeEnd func()

	mu    sync.Mutex
	holds int
	watch *watch // nil without holds
}

// NewGuard returns one that calls onSignal at the first signal, and beforeEnd before it raises that again.
//
// Package signal starts a goroutine on its first use, and never ends it. NewGuard makes
// that use, so that a later count of goroutines is the same before a hold and after it.
func NewGuard(onSignal func(os.Signal), beforeEnd func()) *Guard {
	Muffle(syscall.SIGPIPE)()
	return &Guard{onSignal: onSignal, beforeEnd: beforeEnd}
}

// Hold returns a context that a signal ends, or has ended. After a signal, the last release does
// not return, unless the program has a handler of its own. Release may be called repeatedly.
func (g *Guard) Hold() (signalled context.Context, release func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.holds == 0 {
		g.watch = startWatch(g.onSignal)
	}
	g.holds++
	return g.watch.ctx, sync.OnceFunc(g.release)
}

// release keeps the lock while the process ends, so that no more work starts.
func (g *Guard) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.holds--
	if g.holds > 0 {
		return
	}
	w := g.watch
	g.watch = nil
	defer w.unmufflePipes()
	if caught := w.stop(); caught != nil {
		g.beforeEnd()
		Raise(caught)
	}
}

// A watch lasts from a guard's first hold to its last release.
type watch struct {
	ctx     context.Context
	signals chan os.Signal
	quit    chan struct{}
	ended   chan struct{}

	caught        os.Signal // read once it has ended
	unmufflePipes func()
}

func startWatch(onSignal func(os.Signal)) *watch {
	ctx, cancel := context.WithCancelCause(context.Background())
	w := &watch{ctx: ctx, signals: make(chan os.Signal, 1), quit: make(chan struct{}), ended: make(chan struct{})}
	// A signal to the process group may end the reader of our output before we hear of it.
	w.unmufflePipes = Muffle(syscall.SIGPIPE)
	Notify(w.signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer close(w.ended)
		w.caught = w.await()
		if w.caught == nil {
			return
		}
		signal.Stop(w.signals) // so that a second signal takes its course at once
		cancel(Cause(w.caught))
		onSignal(w.caught)
	}()
	return w
}

// await returns nil if the watch was stopped before any signal came.
func (w *watch) await() os.Signal {
	select {
	case sig := <-w.signals:
		return sig
	case <-w.quit:
	}
	select {
	case sig := <-w.signals:
		return sig
	default:
		return nil
	}
}

func (w *watch) stop() (caught os.Signal) {
	signal.Stop(w.signals)
	close(w.quit)
	<-w.ended
	return w.caught
}
