// Package share holds what the calls of Run and Test in one process have in common:
// locks, browsers, HTTP connections and sign-ins. No test knows that it is the
// last, so nothing here counts on being closed.
package share

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/schedule"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// A Process is what calls share. The zero value is ready.
type Process struct {
	locks schedule.Locks
	kept  sync.Map

	mu      sync.Mutex
	calls   []*Call // those under way, oldest first
	lent    map[any]*resource
	lasting bool
}

// A Call is one call of Run or Test. A nil Call shares nothing.
type Call struct {
	process *Process
	t       *testing.T
	turns   *schedule.Caller
	outer   *Call // the one that has made it, if any
	ended   chan struct{}
}

// Begin notes a call, which must be ended. One that is made on the test of another,
// or on a subtest of that, comes from its Setup, its steps or its body.
func (p *Process) Begin(t *testing.T) *Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := &Call{process: p, t: t, ended: make(chan struct{})}
	var outerTurns *schedule.Caller
	for _, other := range p.calls {
		if gotest.Within(t, other.t) {
			c.outer = other
			outerTurns = other.turns
		}
	}
	c.turns = p.locks.Caller(outerTurns)
	p.calls = append(p.calls, c)
	return c
}

// End follows [Process.Begin].
func (c *Call) End() {
	p := c.process
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls = slices.DeleteFunc(p.calls, func(other *Call) bool { return other == c })
	close(c.ended)
}

// AwaitInner waits for the calls that this one has made, which go on if it has left its code behind.
func (c *Call) AwaitInner() {
	c.process.mu.Lock()
	calls := slices.Clone(c.process.calls)
	c.process.mu.Unlock()
	for _, other := range calls {
		if other.outer == c {
			<-other.ended
		}
	}
}

// Turns returns what runs the call's sequences.
func (c *Call) Turns() *schedule.Caller {
	if c == nil {
		return new(schedule.Locks).Caller(nil)
	}
	return c.turns
}

// Inner reports whether another call has made this one.
func (c *Call) Inner() bool { return c.outer != nil }

// nextCall is how long a browser that nobody uses waits for the next call. It is
// well below the time that a check for leaked goroutines gives them to end.
const nextCall = 100 * time.Millisecond

// Browsers returns the pool that has this configuration. It starts nothing.
func (c *Call) Browsers(config browser.Config) (pool *browser.Pool, release func()) {
	return Borrow(c, config, nextCall, func() *browser.Pool { return browser.NewPool(config) }, (*browser.Pool).Close)
}

type transportKey struct{ anyCertificate bool }

// Transport returns what sends the requests of steps.
func (c *Call) Transport(anyCertificate bool) (transport *webclient.Transport, release func()) {
	open := func() *webclient.Transport { return webclient.NewTransport(anyCertificate) }
	return Borrow(c, transportKey{anyCertificate}, nextCall, open, (*webclient.Transport).Close)
}

// Kept returns the process's one T under a key, which starts as the zero value.
func Kept[T any](c *Call, key any) *T {
	value, _ := c.process.kept.LoadOrStore(key, new(T))
	return value.(*T)
}
