package seqtest

import (
	"context"
	"errors"
	"flag"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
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

func applyGoFlags(o *runner.SuiteOptions) {
	if n, err := strconv.Atoi(goFlag("parallel")); err == nil && n > 0 {
		o.Parallel = n
	}
	o.FailFast = o.FailFast || goFlag("failfast") == "true"
}

// beforeTimeout returns a context that ends while there is still time for
// teardown and reports, since go test's -timeout is a panic.
func beforeTimeout(t *testing.T, o *runner.RunOptions) (context.Context, context.CancelFunc) {
	deadline, ok := t.Deadline()
	if !ok {
		return context.WithCancel(t.Context())
	}
	reserve := min(time.Until(deadline)/4, o.TeardownTimeout*3/2+5*time.Second)
	o.TeardownBy = deadline.Add(-reserve / 3)
	return context.WithDeadlineCause(t.Context(), deadline.Add(-reserve),
		errors.New("go test's -timeout of "+goFlag("timeout")+" was about to run out"))
}

// packagePath returns the import path of the package under test, or "".
func packagePath() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "command-line-arguments.test" {
		if path, ok := strings.CutSuffix(info.Path, ".test"); ok {
			return path
		}
	}
	return ""
}

// rerunCommand returns a function that gives the command to run one subtest of parent.
func rerunCommand(parent, pkg string) func(*result.Sequence) string {
	return func(seq *result.Sequence) string {
		pattern := gotest.RunPattern(parent + "/" + gotest.Name(seq.Path))
		return strings.TrimSpace("go test -run " + gotest.ShellQuote(pattern) + " " + pkg)
	}
}
