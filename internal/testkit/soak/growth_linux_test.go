//go:build soak

package soak

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// A cost is what one run of a workload took.
type cost struct {
	time time.Duration // of the processor, which a busy machine does not stretch, wherever that can be had
	peak int64         // bytes of memory, or 0 if they were not measured
}

func (c cost) String() string {
	return fmt.Sprintf("%v and %d MB", c.time.Round(time.Millisecond), c.peak>>20)
}

// cost returns what a child that has exited took, with the children that it waited for.
// Linux starts a child's peak at its parent's, so a test should not hold much memory itself.
func (c *child) cost() cost {
	state := c.ProcessState
	return cost{
		time: state.UserTime() + state.SystemTime(),
		peak: state.SysUsage().(*syscall.Rusage).Maxrss << 10,
	}
}

// assertLinear runs a workload at a size and at ten times that, and fails if its
// cost grows much more than tenfold. A quadratic one grows up to a hundredfold.
// The size should be large enough that starting the process is not most of the cost.
// It returns the cost of the larger.
func assertLinear(t *testing.T, size int, workload func(size int) cost) cost {
	t.Helper()
	const mostGrowth = 20
	small := workload(size)
	large := workload(10 * size)
	// Other work on the machine stretches a long run more often than a short one. It never shortens a quadratic one.
	for again := 2; again > 0 && large.time > mostGrowth*small.time; again-- {
		large.time = min(large.time, workload(10*size).time)
	}
	t.Logf("%d: %v; %d: %v", size, small, 10*size, large)
	assert.LessOrEqual(t, large.time, mostGrowth*small.time, "the time of ten times the work")
	assert.LessOrEqual(t, large.peak, mostGrowth*small.peak, "the memory of ten times the work")
	return large
}
