package proc

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// AsBatch has the programs that start starts scheduled as batch work: they keep their share of the
// processor, but a thread that wakes lets the running one go on. Threads that send each other many
// small messages then switch far less. A policy that the user has chosen is left alone.
func AsBatch(start func()) {
	runtime.LockOSThread() // a child has the policy of the thread that makes it
	defer runtime.UnlockOSThread()
	before, err := unix.SchedGetAttr(0, 0)
	if err == nil && before.Policy == unix.SCHED_NORMAL &&
		unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: before.Nice}, 0) == nil {
		// What allowed the one change allows the other.
		defer func() { _ = unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_NORMAL, Nice: before.Nice}, 0) }()
	}
	start()
}
