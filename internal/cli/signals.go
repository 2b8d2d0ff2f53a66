package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/seqtest/seqtest/internal/sys/interrupt"
)

const exitInterrupted = 130

// interruptible returns a context that the first signal ends. The second ends the process,
// unless it is SIGHUP, which a terminal that closes sends twice. If the first was SIGHUP, stop
// ends the process by it.
func interruptible(stderr io.Writer) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	interrupt.Notify(signals, syscall.SIGHUP)
	var first os.Signal
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		first = <-signals
		if first == nil {
			return
		}
		defer outliveReader()() // the signal may have ended it
		cancel(interrupt.Cause(first))
		_, _ = fmt.Fprintln(stderr, "warning:", interrupt.Notice(first))
		for next := range signals {
			if next != syscall.SIGHUP {
				os.Exit(exitInterrupted)
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		<-ended
		cancel(nil)
		if first == syscall.SIGHUP {
			interrupt.Raise(first)
		}
	}
}

// outliveReader makes a write to a closed pipe an error instead of the end of
// the process, so that teardown still runs under "seqtest run | head".
func outliveReader() (stop func()) { return interrupt.Muffle(syscall.SIGPIPE) }
