//go:build unix

package interrupt

import (
	"os"
	"syscall"
	"time"
)

// delivery is how long a signal is given to end the process. Another thread may
// take it, and nothing tells whether the program has a handler for it.
const delivery = time.Second

// Raise ends the process by a signal that it had caught. It returns if the program still has a handler for it.
func Raise(sig os.Signal) {
	_ = syscall.Kill(os.Getpid(), sig.(syscall.Signal)) // a process may always signal itself
	time.Sleep(delivery)
}
