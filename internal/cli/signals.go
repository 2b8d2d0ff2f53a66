package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

const exitInterrupted = 130

// interruptible returns a context that the first signal ends. The second ends the process.
func interruptible(stderr io.Writer) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		first, ok := <-signals
		if !ok {
			return
		}
		cause := errors.New("interrupted by SIGTERM")
		if first == os.Interrupt {
			cause = errors.New("interrupted by Ctrl-C (SIGINT)")
		}
		cancel(cause)
		_, _ = fmt.Fprintf(stderr, "warning: %v; cleaning up. A second signal exits at once.\n", cause)
		if _, ok := <-signals; ok {
			os.Exit(exitInterrupted)
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		cancel(nil)
	}
}

// outliveReader makes a write to a closed pipe an error instead of the end of
// the process, so that teardown still runs under "seqtest run | head".
func outliveReader() (stop func()) {
	pipes := make(chan os.Signal, 1)
	signal.Notify(pipes, syscall.SIGPIPE)
	return func() { signal.Stop(pipes) }
}
