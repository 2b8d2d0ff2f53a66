package seqtest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/result"
)

// getenv reads a variable of seqtest's. An argument of the test binary, as in
// go test -args SEQTEST_AUDIT=1, beats the environment, and is written alike in every shell.
func getenv(name string) string {
	for _, arg := range slices.Backward(flag.Args()) {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// rerunMark tells a rerun line from the same pattern in anybody else's command, which may be meant for another package.
const rerunMark = "SEQTEST_RERUN=1"

// rerunCommand returns the command that runs one sequence alone.
func (s *suiteTest) rerunCommand(seq *result.Sequence) string { return s.rerunWith(seq) }

// rerunWith is rerunCommand with more variables, each written NAME=VALUE.
func (s *suiteTest) rerunWith(seq *result.Sequence, variables ...string) string {
	name := s.t.Name()
	var mark []string
	if s.goTest == nil {
		mark = []string{rerunMark}
		name += "/" + gotest.CaseName(seq.Path, seq.Case)
	}
	words := append([]string{"go", "test"}, gotest.BuildFlags()...)
	if testing.Short() {
		words = append(words, "-short")
	}
	words = append(words, "-run", gotest.RunPattern(name))
	if pkg := gotest.Package(); pkg != "" {
		words = append(words, pkg)
	}
	if args := slices.Concat(gotest.OwnFlags(flag.CommandLine), mark, optionVariables(), variables); len(args) > 0 {
		words = append(append(words, "-args"), args...)
	}
	return gotest.CommandLine(words...)
}

func optionVariables() (variables []string) {
	for _, o := range config.Table() {
		if text := o.RerunVariable(getenv); text != "" {
			variables = append(variables, o.Variable+"="+text)
		}
	}
	return variables
}

// nothingToRun lets the test go on, since a later call may have something to run. If by its end
// nothing has run, it is skipped; but it fails under a rerun line, which must not pass by running nothing.
func (s *suiteTest) nothingToRun(why string) {
	t := s.t
	t.Helper()
	t.Log("seqtest:", why)
	calls := callsOf(t)
	t.Cleanup(func() {
		t.Helper()
		switch {
		case gotest.RanSubtest(t):
		case slices.Contains(flag.Args(), rerunMark):
			t.Errorf("seqtest: -run %s ran nothing: %s", gotest.ShellQuote(goFlag("run")), why)
		case !calls.any():
			apart(t.SkipNow) // to end this goroutine would swallow a panic of the test
		}
	})
}
