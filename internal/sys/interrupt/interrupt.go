// Package interrupt puts off the signals that end a process until its work has been
// cleaned up, and then lets them take their course.
package interrupt

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// Cause says which signal has stopped a run.
func Cause(sig os.Signal) error {
	switch sig {
	case os.Interrupt:
		return errors.New("interrupted by Ctrl-C (SIGINT)")
	case syscall.SIGHUP:
		return errors.New("interrupted by SIGHUP")
	default:
		return errors.New("interrupted by SIGTERM")
	}
}

// Notice is what a person is told of the first signal.
func Notice(sig os.Signal) string {
	return fmt.Sprintf("%v; cleaning up. A second signal exits at once.", Cause(sig))
}

// Notify is [signal.Notify] for those of the signals that are not ignored, as SIGHUP is under nohup.
func Notify(c chan<- os.Signal, signals ...os.Signal) {
	for _, sig := range signals {
		if !signal.Ignored(sig) {
			signal.Notify(c, sig)
		}
	}
}

// Muffle keeps signals from ending the process. Unlike [signal.Ignore] it can be
// undone, and leaves other handlers and child processes alone.
func Muffle(signals ...os.Signal) (undo func()) {
	unread := make(chan os.Signal, 1)
	Notify(unread, signals...)
	return func() { signal.Stop(unread) }
}
