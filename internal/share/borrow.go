package share

import (
	"sync"
	"time"
)

// linger is how long a resource that nobody uses waits for the next call. It is
// well below the time that a check for leaked goroutines gives them to end.
const linger = 100 * time.Millisecond

// A resource is something that calls borrow. It is guarded by its process's lock.
type resource struct {
	value any
	users int
	loans int // so far
}

// Last keeps whatever is borrowed until the process ends, for tests that come one by one.
func (p *Process) Last() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lasting = true
}

// Borrow returns the process's value under a key, which open makes without blocking.
// It is ended shortly after its last user has released it, unless [Process.Last] was called.
func Borrow[T any](c *Call, key any, open func() T, end func(T)) (value T, release func()) {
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
		r = &resource{value: open()}
		p.lent[key] = r
	}
	r.users++
	r.loans++
	value = r.value.(T)
	return value, sync.OnceFunc(func() { p.giveBack(key, r, func() { end(value) }) })
}

func (p *Process) giveBack(key any, r *resource, end func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.users--
	if r.users > 0 || p.lasting {
		return
	}
	loans := r.loans
	time.AfterFunc(linger, func() {
		p.mu.Lock()
		unwanted := r.loans == loans && !p.lasting
		if unwanted {
			delete(p.lent, key)
		}
		p.mu.Unlock()
		if unwanted {
			end()
		}
	})
}
