package gobody

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
)

// passOf holds each pass by the id of its goroutine. The code shares one session between a
// body, what it retries and its Go steps, so only the goroutine says which of them is calling.
var passOf sync.Map

func goroutineID() string {
	var buffer [40]byte
	header := buffer[:runtime.Stack(buffer[:], false)] // goroutine 12 [running]:
	id, _, _ := bytes.Cut(header, []byte("["))
	return string(id)
}

// caller returns the pass whose goroutine is calling, if that is part of this run. For any
// other goroutine it returns the innermost under way, or else the latest, which has ended.
func (c *Code) caller() (p *pass, own bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found, ok := passOf.Load(goroutineID()); ok && found.(*pass).driver.Unique() == c.latest.driver.Unique() {
		return found.(*pass), true
	}
	if len(c.passes) > 0 {
		return c.passes[len(c.passes)-1], false
	}
	return c.latest, false
}

// Context ends when the calling function must.
func (c *Code) Context() context.Context {
	p, _ := c.caller()
	return p.ctx
}

// Driver returns that of the calling function.
func (c *Code) Driver() step.Driver {
	p, _ := c.caller()
	return p.driver
}

// Do runs a step at the caller's site. If it fails, or comes too late to run, Do does not return.
func (c *Code) Do(made step.Made) (done step.Done) {
	made.At = c.Site()
	var err error
	inTime := c.inTurn(func(p *pass, own bool) {
		done, err = p.driver.Do(p.ctx, made)
		if err != nil && !own { // it may be no part of the try that it fell in
			p.driver.StopRetrying()
		}
		if err != nil && !own && c.lenient.Load() {
			c.failLate(err)
		}
	})
	if !inTime {
		c.haltLate()
	}
	if err != nil {
		c.halt()
	}
	return done
}

// inTurn calls f while no step is running, and reports false if the code has ended.
func (c *Code) inTurn(f func(p *pass, own bool)) bool {
	var tried *pass
	for {
		p, own := c.caller()
		if p == tried {
			return false
		}
		p.turn.Lock()
		if !p.ended.Load() {
			defer p.turn.Unlock()
			f(p, own)
			return true
		}
		c.forget(p)
		p.turn.Unlock()
		tried = p
	}
}

func (c *Code) forget(p *pass) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passes = slices.DeleteFunc(c.passes, func(other *pass) bool { return other == p })
}

// StatusRead is [step.Driver]'s, in turn with the steps.
func (c *Code) StatusRead(variable string) {
	c.inTurn(func(p *pass, _ bool) { p.driver.StatusRead(variable) })
}

// Defer adds fn to the run's teardown. See [step.Driver].
func (c *Code) Defer(who string, fn func(), counts bool) {
	p, _ := c.caller()
	if p.ended.Load() {
		c.haltLate()
	}
	body := c.Body(who, fn)
	if !counts {
		body = c.excused(body)
	}
	p.driver.Defer(body, counts)
}

// excused marks a body whose failures do not count, so that it is given none of another goroutine's.
func (c *Code) excused(body step.Body) step.Body {
	return func(ctx context.Context, driver step.Driver) error {
		c.lenient.Store(true)
		defer c.lenient.Store(false)
		return body(ctx, driver)
	}
}

// Error fails the code at the caller's site, and lets it go on.
func (c *Code) Error(err error) {
	at := c.Site()
	p, own := c.caller()
	if own {
		p.driver.Fail(at, err)
		return
	}
	if !c.failOutermost(at, err) {
		c.failLate(err)
	}
}

// failOutermost takes another goroutine's failure, which is not one try's, for the next to hide.
func (c *Code) failOutermost(at step.Site, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.passes) == 0 || c.lenient.Load() {
		return false
	}
	c.passes[0].driver.StopRetrying()
	c.passes[0].driver.Fail(at, err)
	return true
}

// failLate gives the test a failure that no pass can take.
func (c *Code) failLate(err error) {
	_, _ = fmt.Fprintf(c.T.Output(), "%s: %s\n", c.Site(), c.Driver().Secrets().Mask(err.Error()))
	c.T.Fail()
}

// Fatal is Error, and then ends the caller's goroutine.
func (c *Code) Fatal(err error) {
	c.Error(err)
	c.halt()
}

// FailNow ends the caller's goroutine, and fails the code unless it has failed already.
func (c *Code) FailNow() {
	if p, own := c.caller(); !own || !p.driver.Failed() {
		c.Error(fault.New("FailNow was called").OfKind(fault.Assertion))
	}
	c.halt()
}

// Failed reports whether the calling function has failed, or one that it is part of.
func (c *Code) Failed() bool {
	p, _ := c.caller()
	c.mu.Lock()
	defer c.mu.Unlock()
	return p.driver.Failed() || p.driver.RunFailed() || len(c.passes) > 0 && c.passes[0].driver.Failed()
}

var errLate = errors.New("a Session was used after its body had ended; " +
	"wait for goroutines within the body, clean up with Session.Cleanup, and call Test inside a parallel subtest")

// haltLate ends a goroutine whose call came too late to be carried out. That fails the test, unless
// the code was left behind by a run that has failed already, or nobody wanted the answer.
func (c *Code) haltLate() {
	_, own := c.caller()
	stack := c.stack()
	if !own && !c.left.Load() && !stack.inPoll {
		c.failLate(errLate)
	}
	if stack.inTest {
		c.T.FailNow()
	}
	runtime.Goexit()
}

// halt ends a goroutine whose failure has been noted.
func (c *Code) halt() {
	p, own := c.caller()
	inTest := c.stack().inTest
	if own || inTest {
		p.halted.Store(true)
	}
	if inTest && !p.ended.Load() {
		c.failLate(errors.New("a Session failed inside t.Run; for a table, call Test in each subtest"))
	}
	if inTest {
		c.T.FailNow()
	}
	runtime.Goexit()
}
