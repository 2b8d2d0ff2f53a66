package share_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/share"
)

func borrow(c *share.Call) (ended *atomic.Bool, release func()) {
	return share.Borrow(c, "key", 100*time.Millisecond, func() *atomic.Bool { return new(atomic.Bool) }, func(b *atomic.Bool) { b.Store(true) })
}

func TestResourceEndsSoonAfterItsLastUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call := new(share.Process).Begin(t)
		first, release := borrow(call)
		release()
		time.Sleep(50 * time.Millisecond)
		second, release := borrow(call)
		assert.Same(t, first, second)
		time.Sleep(time.Hour)
		assert.False(t, first.Load())

		release()
		time.Sleep(150 * time.Millisecond)
		assert.True(t, first.Load())
		third, _ := borrow(call)
		assert.NotSame(t, first, third)
	})
}

func TestResourceOfALastingProcessStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p share.Process
		ended, release := borrow(p.Begin(t))
		release()
		p.Last()
		time.Sleep(time.Hour)
		assert.False(t, ended.Load())
	})
}
