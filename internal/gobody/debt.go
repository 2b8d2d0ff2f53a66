package gobody

import (
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/step"
)

// A Debt is a failure that stands unless it is paid before its function ends, such as a check that was begun and never made.
type Debt struct {
	paid    atomic.Bool
	at      step.Site
	problem error
	// discarded, if set, are the calls that made a value. The debt then stands only if the source throws that away.
	discarded []uintptr
}

// Owe returns a debt that is placed at the caller's site.
func (c *Code) Owe(problem error) *Debt { return c.add(&Debt{at: c.Site(), problem: problem}) }

// OweIfDiscarded is Owe for a value that may rightly be kept and never used, as a page object's locators are.
func (c *Code) OweIfDiscarded(problem error) *Debt {
	return c.add(&Debt{at: c.Site(), problem: problem, discarded: callers()})
}

func (c *Code) add(d *Debt) *Debt {
	p, _ := c.caller()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.debts = append(p.debts, d)
	return d
}

// Pay settles the debt, which may be nil.
func (d *Debt) Pay() {
	if d != nil {
		d.paid.Store(true)
	}
}

// Unpaid returns the problem, or nil if the debt is paid or nil.
func (d *Debt) Unpaid() error {
	if d == nil || d.paid.Load() {
		return nil
	}
	return d.problem
}

func (p *pass) collect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range p.debts {
		if d.Unpaid() != nil && (d.discarded == nil || isDiscarded(framesOf(d.discarded))) {
			p.driver.Fail(d.at, d.problem)
		}
	}
}
