// Package gobody runs Go code that makes steps: a test's body, or a step written in Go.
// The code gets a goroutine of its own, which a failure ends as t.FailNow would, so that
// the runner can go on to clean up, and can run the code again.
package gobody

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// A Code is one attempt's Go code, with the functions that it retries or leaves for teardown.
type Code struct {
	// StopSubtest, if set, is called to end a subtest's goroutine, which package testing lets nothing else do.
	StopSubtest func()

	mu      sync.Mutex
	passes  []*pass // under way, outermost first
	left    bool    // a pass was left behind, and may still be running
	helpers map[string]bool
}

// A pass is one call of one function.
type pass struct {
	ctx    context.Context
	driver step.Driver
	turn   sync.Mutex // held during a step
	debts  []*Debt    // guarded by the Code's lock
	ended  bool       // guarded by turn
	halted atomic.Bool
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
	c.mu.Unlock()

	ended := make(chan *Escape, 1)
	go p.call(who, fn, ended)
	var escape *Escape
	left := false
	select {
	case escape = <-ended:
	case <-ctx.Done():
		escape = &Escape{Err: context.Cause(ctx)}
		left = true
	}

	p.turn.Lock()
	p.ended = true
	p.turn.Unlock()
	c.mu.Lock()
	c.passes = slices.DeleteFunc(c.passes, func(other *pass) bool { return other == p })
	c.left = c.left || left
	debts := p.debts
	c.mu.Unlock()
	if escape == nil && !driver.Failed() {
		collect(debts, driver)
	}
	return escape
}

func (p *pass) call(who string, fn func(), ended chan<- *Escape) {
	returned := false
	defer func() {
		switch value := recover(); {
		case value != nil:
			ended <- &Escape{At: panicSite(), Err: fault.Panic(who, value)}
		case !returned && !p.halted.Load():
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
		case escape.At.File != "":
			driver.Fail(escape.At, escape.Err)
		default:
			return fmt.Errorf("%s was still running: %w", who, escape.Err)
		}
		return nil
	}
}

// current returns the innermost pass. If there is none, it does not return.
func (c *Code) current() *pass {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.passes) > 0 {
		return c.passes[len(c.passes)-1]
	}
	if c.left {
		runtime.Goexit() // its run has failed already
	}
	panic("seqtest: a Session was used after its test or step had ended; to clean up with one, use Session.Cleanup")
}

// Context ends when the function under way must.
func (c *Code) Context() context.Context { return c.current().ctx }

// Driver returns that of the function under way.
func (c *Code) Driver() step.Driver { return c.current().driver }

// Do runs a step at the caller's site, and returns its output. If it fails, Do does not return.
func (c *Code) Do(made step.Made) jsonv.Value {
	p, stack := c.current(), c.stack()
	made.At = stack.site
	output, err := p.do(made)
	if err != nil {
		c.halt(p, stack)
	}
	return output
}

func (p *pass) do(made step.Made) (jsonv.Value, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.ended {
		return jsonv.Value{}, context.Canceled
	}
	return p.driver.Do(p.ctx, made)
}

// StatusRead is [step.Driver]'s, in turn with the steps.
func (c *Code) StatusRead(variable string) {
	p := c.current()
	p.turn.Lock()
	defer p.turn.Unlock()
	if !p.ended {
		p.driver.StatusRead(variable)
	}
}

// Error fails the code at the caller's site, and lets it go on.
func (c *Code) Error(err error) {
	p, stack := c.current(), c.stack()
	if !stack.inPass { // a handler's failure is not one try's, for the next to hide
		c.mu.Lock()
		if len(c.passes) > 0 {
			p = c.passes[0]
		}
		c.mu.Unlock()
	}
	p.driver.Fail(stack.site, err)
}

// Fatal is Error, and then ends the caller's goroutine.
func (c *Code) Fatal(err error) {
	c.Error(err)
	c.halt(c.current(), c.stack())
}

// FailNow ends the caller's goroutine, and fails the code unless it has failed already.
func (c *Code) FailNow() {
	p, stack := c.current(), c.stack()
	if !p.driver.Failed() {
		c.Error(fault.New("FailNow was called").OfKind(fault.Assertion))
	}
	c.halt(p, stack)
}

func (c *Code) halt(p *pass, stack stack) {
	if stack.inPass || stack.inSubtest {
		p.halted.Store(true)
	}
	if stack.inSubtest && c.StopSubtest != nil {
		c.StopSubtest()
	}
	runtime.Goexit()
}
