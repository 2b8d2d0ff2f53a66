package schedule

import (
	"math"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/sys/cpu"
)

// Sequences that keep the processor busy run fastest on about one worker per core: each further
// one needs a browser context, which starts with nothing compiled. Those that wait for their app
// gain from more. So by default a suite starts with few, and follows the load. Light tasks, which
// have no context, may have the most at once.
const (
	leastPerCore = 1
	mostPerCore  = 4
	blindPerCore = 2 // where the load cannot be read
	maxWorkers   = 32
	loadInterval = 250 * time.Millisecond

	// These are shares of the processor's time that go unused.
	spareShare = 0.2
	fullShare  = 0.05
)

// A crew counts the workers, and keeps them to a limit that may change.
type crew struct {
	least, most int
	underway    func() // starts to follow the load

	mu      sync.Mutex
	changed *sync.Cond
	limit   int
	working int // those that the limit holds for
	light   int
	// Those that wait are served in order, or one that has lent its worker might wait for all the rest.
	asked, served int
}

// newCrew returns one of a fixed size or, with parallel zero, one that follows the load until stop is called.
func newCrew(parallel int, meter func() cpu.Meter) (c *crew, stop func()) {
	c = &crew{least: parallel, most: parallel, limit: parallel, underway: func() {}}
	c.changed = sync.NewCond(&c.mu)
	if parallel > 0 {
		return c, func() {}
	}
	m := meter()
	perCore := func(n float64) int { return min(max(2, int(math.Round(n*m.Cores()))), maxWorkers) }
	c.least, c.most = perCore(leastPerCore), perCore(mostPerCore)
	if _, known := m.Idle(); !known {
		c.least, c.most = perCore(blindPerCore), perCore(blindPerCore)
	}
	c.limit = c.least
	stopped := make(chan struct{})
	c.underway = sync.OnceFunc(func() { go c.follow(m, stopped) })
	return c, func() { close(stopped) }
}

func (c *crew) follow(m cpu.Meter, stopped <-chan struct{}) {
	ticker := time.NewTicker(loadInterval)
	defer ticker.Stop()
	m.Idle() // what came before says nothing about the steps
	for {
		select {
		case <-stopped:
			return
		case <-ticker.C:
		}
		if idle, known := m.Idle(); known {
			c.update(func() { c.limit = c.limitFor(idle) })
		}
	}
}

// limitFor returns as many workers as would use the idle share, up to twice the present ones. It gives them up one at a time.
func (c *crew) limitFor(idle float64) int {
	switch {
	case idle >= spareShare && c.working >= c.limit:
		return min(max(c.limit+1, int(float64(c.limit)/max(0.5, 1-idle))), c.most)
	case idle <= fullShare:
		return max(c.limit-1, c.least)
	}
	return c.limit
}

func (c *crew) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.Broadcast()
}

// take waits for a worker.
func (c *crew) take() {
	c.mu.Lock()
	defer c.mu.Unlock()
	turn := c.asked
	c.asked++
	for c.served != turn || c.working >= c.limit || c.working+c.light >= c.most {
		c.changed.Wait()
	}
	c.served++
	c.working++
	c.changed.Broadcast()
}

func (c *crew) giveBack() { c.update(func() { c.working-- }) }

// lighten takes a worker that has been taken out of the limit.
func (c *crew) lighten() {
	c.update(func() {
		c.working--
		c.light++
	})
}

func (c *crew) giveBackLight() { c.update(func() { c.light-- }) }
