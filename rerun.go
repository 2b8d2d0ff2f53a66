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

// rerunCommand returns the command that runs one sequence alone.
func (s *suiteTest) rerunCommand(seq *result.Sequence) string { return s.rerunWith(seq) }

// rerunWith is rerunCommand with more variables, each written NAME=VALUE.
func (s *suiteTest) rerunWith(seq *result.Sequence, variables ...string) string {
	name := s.t.Name()
	if s.goTest == nil {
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
	if args := slices.Concat(gotest.OwnFlags(flag.CommandLine), optionVariables(), variables); len(args) > 0 {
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

// nothingToRun skips the test, unless -run names one of its subtests in full, as a rerun line does.
// That must not pass by running nothing. But the test may yet come to the subtest, or another shard have it.
func (s *suiteTest) nothingToRun(why string) {
	t := s.t
	t.Helper()
	pattern := goFlag("run")
	if !gotest.NamesSubtest(pattern, t.Name()) || goFlag("skip") != "" || s.config.Shard.Count > 0 {
		t.Skip("seqtest: ", why)
	}
	t.Cleanup(func() {
		if !gotest.RanSubtest(t) {
			t.Errorf("seqtest: -run %s ran nothing: %s", gotest.ShellQuote(pattern), why)
		}
	})
}
