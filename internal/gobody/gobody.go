// Package gobody runs Go code that makes steps: a test's body, or a step written in Go.
// The code gets a goroutine of its own, which a failure ends as t.FailNow would, so that
// the runner can go on to clean up, and can run the code again.
package gobody

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
)

// A Code is one attempt's Go code, with the functions that it retries or leaves for teardown.
type Code struct {
	// T is the test. It takes the failures that no pass can, and alone may end a goroutine that package testing started.
	T testing.TB

	left    atomic.Bool // a pass was left behind, and may still be running
	lenient atomic.Bool // teardown is under way whose failures do not count

	mu      sync.Mutex
	passes  []*pass // under way, outermost first
	latest  *pass
	helpers map[string]bool
}

// A pass is one call of one function.
type pass struct {
	ctx    context.Context
	driver step.Driver
	turn   sync.Mutex  // held during a step
	ended  atomic.Bool // it is set in turn
	halted atomic.Bool

	mu    sync.Mutex
	debts []*Debt
}

// An Escape is how a function ended, other than by returning or by a failure that its driver knows of.
type Escape struct {
	At  step.Site // of a panic; otherwise zero
	Err error
}

// ErrGoexit is the Err of a function that ended its own goroutine.
var ErrGoexit = errors.New("it ended its goroutine")

// Run calls fn, and returns when it has ended or, leaving it behind, when ctx has. who names fn in a panic's message.
func (c *Code) Run(ctx context.Context, driver step.Driver, who string, fn func()) *Escape {
	p := &pass{ctx: ctx, driver: driver}
	c.mu.Lock()
	c.passes = append(c.passes, p)
	c.latest = p
	c.mu.Unlock()

	ended := make(chan *Escape, 1)
	go p.call(who, fn, ended)
	var escape *Escape
	select {
	case escape = <-ended:
	case <-ctx.Done():
		escape = &Escape{Err: context.Cause(ctx)}
		c.left.Store(true)
	}

	p.turn.Lock()
	p.ended.Store(true)
	p.turn.Unlock()
	c.forget(p)
	if escape == nil && !driver.Failed() {
		p.collect()
	}
	return escape
}

func (p *pass) call(who string, fn func(), ended chan<- *Escape) {
	id := goroutineID()
	passOf.Store(id, p)
	defer passOf.Delete(id)
	returned := false
	defer func() {
		switch value := recover(); {
		case value != nil:
			p.driver.StopRetrying()
			ended <- &Escape{At: panicSite(), Err: fault.Panic(who, value)}
		case !returned && !p.halted.Load():
			p.driver.StopRetrying()
			ended <- &Escape{Err: ErrGoexit}
		default:
			ended <- nil
		}
	}()
	fn()
	returned = true
}

// Body returns a body that runs fn, and fails if fn escapes.
func (c *Code) Body(who string, fn func()) step.Body {
	return func(ctx context.Context, driver step.Driver) error {
		escape := c.Run(ctx, driver, who, fn)
		switch {
		case escape == nil:
			return nil
		case errors.Is(escape.Err, ErrGoexit):
			driver.Fail(step.Site{}, fault.New("%s ended its goroutine, as t.Fatal and t.Skip do; see the output of go test", who).
				With("hint", "fail through the Session, not t, so that retries and audits can run it again"))
		case !errors.Is(escape.Err, context.Cause(ctx)):
			driver.Fail(escape.At, escape.Err)
		default:
			return fmt.Errorf("%s was still running: %w", who, escape.Err)
		}
		return nil
	}
}
