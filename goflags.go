package seqtest

import (
	"context"
	"errors"
	"flag"
	"strconv"
	"testing"
	"time"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
)

// goFlag returns the value of a flag of go test, or "" if it was not given.
func goFlag(name string) (value string) {
	flag.Visit(func(f *flag.Flag) {
		if f.Name == "test."+name {
			value = f.Value.String()
		}
	})
	return value
}

func applyGoFlags(c *config.Config) {
	if n, err := strconv.Atoi(goFlag("parallel")); err == nil && n > 0 {
		c.Parallel = n
	}
	c.FailFast = c.FailFast || goFlag("failfast") == "true"
}

var errFailFast = errors.New("go test -failfast stopped at a failure")

// leftByFailFast reports whether -failfast, and not -run or -skip, is why t.Run did not start a subtest.
func leftByFailFast(t *testing.T, name string) bool {
	return goFlag("failfast") == "true" && gotest.Selects(goFlag("run"), goFlag("skip"), t.Name()+"/"+name)
}

// beforeTimeout returns a context that ends while there is still time for teardown
// and reports, since go test's -timeout is a panic, and when teardown must end.
func beforeTimeout(t *testing.T, teardown time.Duration) (ctx context.Context, teardownBy time.Time, cancel func()) {
	deadline, ok := t.Deadline()
	if !ok {
		ctx, cancel = context.WithCancel(t.Context())
		return ctx, time.Time{}, cancel
	}
	reserve := min(time.Until(deadline)/4, teardown*3/2+5*time.Second)
	cause := errors.New("go test's -timeout of " + goFlag("timeout") + " was about to run out")
	ctx, cancel = context.WithDeadlineCause(t.Context(), deadline.Add(-reserve), cause)
	return ctx, deadline.Add(-reserve / 3), cancel
}
