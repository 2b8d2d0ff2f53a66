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
	"github.com/seqtest/seqtest/result"
)

// A subtest is one sequence's part in a Go test. One that is written in Go has the test itself for t.
type subtest struct {
	*suiteTest
	job harness.Job

	t            *testing.T // nil unless it started
	attempts     int
	server       *app.Server // of the attempt under way, if the app is a handler
	outcome      *result.Sequence
	abandoned    atomic.Bool
	failedBefore bool // t had failed when it started
}

// Wrap sees to it that the job's outcome agrees with what go test says of the subtest. A flag may leave it out.
func (s *suiteTest) Wrap(job harness.Job) {
	sub := &subtest{suiteTest: s, job: job}
	seq := job.Program().Sequence
	name := gotest.CaseName(seq.Path, seq.Case.Name)
	if s.goTest != nil {
		s.goTest.subtest = sub
		if len(job.Program().Locks) == 0 || s.opts.Setup == nil {
			apart(func() { sub.run(s.t) })
			return
		}
		name = "locked" // a subtest, so that the clean-ups of Setup end before the locks are let go
	}
	passed := false
	apart(func() { passed = s.t.Run(name, sub.run) })
	switch {
	case sub.t == nil:
		if leftByFailFast(s.t, name) {
			job.Stop(errFailFast.Error())
			s.unstarted.Store(name, true)
		}
	case sub.outcome == nil:
		sub.abandoned.Store(true)
		job.Fail(errParallel)
	case !passed && !sub.outcome.Failed() && !sub.outcome.Stopped:
		job.Fail(errFailedOutside)
	}
}

// apart calls a function that may end its goroutine, as t.FailNow does.
func apart(f func()) {
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		f()
	}()
	<-returned
}

var (
	errParallel      = errors.New("the Setup function must not call t.Parallel: sequences run in parallel already")
	errFailedOutside = errors.New("its Go subtest failed outside the steps: through t, in a clean-up or through the race detector; see the output of go test")
)

func (s *subtest) run(t *testing.T) {
	s.t = t
	s.failedBefore = t.Failed()
	if tags := s.job.Program().Sequence.Tags; len(tags) > 0 {
		t.Attr("tags", strings.Join(tags, ","))
	}
	defer s.noteEarlyEnd()
	s.outcome = s.runJob()
	if outer := s.suiteTest.t; s.goTest != nil && outer.Skipped() && !outer.Failed() && !s.goTest.ran.Load() {
		s.outcome = s.job.Skip("the test skipped itself")
		return
	}
	if s.outcome.Flaky || s.outcome.Quarantined {
		preventCaching(t)
	}
	_, _ = io.WriteString(t.Output(), s.body.Render(s.outcome))
	switch {
	case s.outcome.Failed() || s.outcome.Stopped:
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
