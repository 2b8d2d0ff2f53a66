package share

import (
	"sync"
	"time"
)

// A resource is something that calls borrow. It is guarded by its process's lock.
type resource struct {
	value any
	end   func()
	users int
	loans int // so far
}

// Last keeps whatever is borrowed until the process ends, for tests that come one by one.
func (p *Process) Last() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lasting = true
}

// EndLent ends whatever has no user, even if it was to last.
func (p *Process) EndLent() {
	var ending sync.WaitGroup
	p.mu.Lock()
	for key, r := range p.lent {
		if r.users == 0 {
			delete(p.lent, key)
			ending.Go(r.end)
		}
	}
	p.mu.Unlock()
	ending.Wait()
}

// Borrow returns the process's value under a key, which open makes without blocking.
// It is ended once it has had no user for linger, unless [Process.Last] was called.
func Borrow[T any](c *Call, key any, linger time.Duration, open func() T, end func(T)) (value T, release func()) {
	if c == nil {
		value = open()
		return value, func() { end(value) }
	}
	p := c.process
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lent == nil {
		p.lent = map[any]*resource{}
	}
	r := p.lent[key]
	if r == nil {
		opened := open()
		r = &resource{value: opened, end: sync.OnceFunc(func() { end(opened) })}
		p.lent[key] = r
	}
	r.users++
	r.loans++
	value = r.value.(T)
	return value, sync.OnceFunc(func() { p.giveBack(key, r, linger) })
}

func (p *Process) giveBack(key any, r *resource, linger time.Duration) {
	p.mu.Lock()
	r.users--
	loans, idle := r.loans, r.users == 0 && !p.lasting
	p.mu.Unlock()
	expire := func() {
		if p.forget(key, r, loans) {
			r.end()
		}
	}
	switch {
	case idle && linger > 0:
		time.AfterFunc(linger, expire)
	case idle:
		expire()
	}
}

// forget reports false if the resource has ended, has been lent again, or is to last.
func (p *Process) forget(key any, r *resource, loans int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lent[key] != r || r.loans != loans || p.lasting {
		return false
	}
	delete(p.lent, key)
	return true
}
