package seqtest

import (
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// A suiteTest is one call of Run. It is the harness that puts each sequence in a subtest.
type suiteTest struct {
	t         *testing.T
	opts      Options
	chosen    *selection.Selection
	webServer *app.Command
	host      *app.Host
	body      reporters.Body
}

// A subtest is one sequence's.
type subtest struct {
	*suiteTest
	job harness.Job

	t         *testing.T // nil unless it started
	attempts  int
	server    *app.Server // of the attempt under way, if the app is a handler
	outcome   *result.Sequence
	abandoned atomic.Bool
}

// Wrap sees to it that the job's outcome agrees with what go test says of the subtest. A flag may leave it out.
func (s *suiteTest) Wrap(job harness.Job) {
	sub := &subtest{suiteTest: s, job: job}
	name := gotest.Name(job.Program().Sequence.Path)
	passed, returned := false, make(chan struct{})
	go func() { // t.Run ends its goroutine if the subtest calls FailNow on the parent
		defer close(returned)
		passed = s.t.Run(name, sub.run)
	}()
	<-returned
	switch {
	case sub.t == nil:
		matcher, err := gotest.NewMatcher(goFlag("run"))
		if goFlag("failfast") == "true" && err == nil && matcher.Match(s.t.Name()+"/"+name) {
			job.Skip("go test -failfast stopped at a failure")
		}
	case sub.outcome == nil:
		sub.abandoned.Store(true)
		job.Fail(errParallel)
	case !passed && !sub.outcome.Failed():
		job.Fail(errors.New("its Go subtest failed outside the steps, in a clean-up or through the race detector; see the output of go test"))
	}
}

var errParallel = errors.New("the Setup function must not call t.Parallel: sequences run in parallel already")

func (s *subtest) run(t *testing.T) {
	s.t = t
	if tags := s.job.Program().Sequence.Tags; len(tags) > 0 {
		t.Attr("tags", strings.Join(tags, ","))
	}
	defer s.noteEarlyEnd()
	s.outcome = s.job.Run(s, nil)
	if s.outcome.Flaky || s.outcome.Quarantined {
		preventCaching(t)
	}
	_, _ = io.WriteString(t.Output(), s.body.Render(s.outcome))
	switch {
	case s.outcome.Failed():
		t.Fail()
	case s.outcome.Verdict == result.Skip || s.outcome.Quarantined:
		t.SkipNow()
	}
}

// noteEarlyEnd gives an outcome to a subtest that Setup ended with t.Fatal or t.Skip.
func (s *subtest) noteEarlyEnd() {
	switch {
	case s.outcome != nil || s.abandoned.Load():
	case s.t.Skipped() && !s.t.Failed() && s.attempts == 1:
		s.outcome = s.job.Skip("Setup skipped it")
	case s.t.Skipped() && !s.t.Failed():
		s.outcome = s.job.Fail(errors.New("the Setup function skipped a retry or repeat, which must not hide the earlier runs"))
		_, _ = io.WriteString(s.t.Output(), s.body.Render(s.outcome))
		s.t.Fail()
	default:
		s.outcome = s.job.Fail(errSetupFailed)
	}
}
