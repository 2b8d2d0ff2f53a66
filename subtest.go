package seqtest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/jsonv"
	front "github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// A suiteTest is one call of Run.
type suiteTest struct {
	t         *testing.T
	opts      Options
	selection *front.Selection
	host      *app.Host
	body      reporters.Body
}

// A subtest is one sequence's.
type subtest struct {
	*suiteTest
	seq *suite.Sequence

	t         *testing.T // nil unless it started
	attempts  int
	panicked  error // the handler's, too late for a step to report it
	outcome   *result.Sequence
	abandoned atomic.Bool
}

// runSubtest returns an outcome that agrees with what go test says of the subtest, or nil if a flag left it out.
func (s *suiteTest) runSubtest(seq *suite.Sequence, run func(runner.Prepare) *result.Sequence) *result.Sequence {
	sub, name := &subtest{suiteTest: s, seq: seq}, gotest.Name(seq.Path)
	passed, returned := false, make(chan struct{})
	go func() { // t.Run ends its goroutine if the subtest calls FailNow on the parent
		defer close(returned)
		passed = s.t.Run(name, func(t *testing.T) { sub.run(t, run) })
	}()
	<-returned

	switch {
	case sub.t == nil:
		matcher, err := gotest.NewMatcher(goFlag("run"))
		if goFlag("failfast") == "true" && err == nil && matcher.Match(s.t.Name()+"/"+name) {
			return sub.notRun("go test -failfast stopped at a failure")
		}
		return nil
	case sub.outcome == nil:
		sub.abandoned.Store(true)
		return s.selection.Engine.Failed(seq, errParallel)
	case !passed && !sub.outcome.Failed():
		sub.fail(errors.New("its Go subtest failed outside the steps, in a clean-up or through the race detector; see the output of go test"))
		sub.outcome.Quarantined = false
	}
	return sub.outcome
}

var errParallel = errors.New("the Setup function must not call t.Parallel: sequences run in parallel already")

func (s *subtest) run(t *testing.T, run func(runner.Prepare) *result.Sequence) {
	s.t = t
	if len(s.seq.Tags) > 0 {
		t.Attr("tags", strings.Join(s.seq.Tags, ","))
	}
	defer s.noteEarlyEnd()
	s.outcome = run(s.prepare)
	if s.outcome.Verdict == result.Pass && s.panicked != nil {
		s.fail(s.panicked)
	}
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
	case s.outcome != nil:
	case s.t.Skipped() && !s.t.Failed() && s.attempts == 1:
		s.outcome = s.notRun("Setup skipped it")
	case s.t.Skipped() && !s.t.Failed():
		s.outcome = s.selection.Engine.Failed(s.seq, errors.New("the Setup function skipped a retry or repeat, which must not hide the earlier runs"))
		_, _ = io.WriteString(s.t.Output(), s.body.Render(s.outcome))
		s.t.Fail()
	default:
		s.outcome = s.selection.Engine.Failed(s.seq, errSetupFailed)
	}
}

var errSetupFailed = errors.New("the Setup function failed, so no step ran; its message is in the output of go test")

func (s *subtest) notRun(reason string) *result.Sequence {
	return &result.Sequence{
		Name: s.seq.Name, Path: s.seq.Path, File: s.selection.Engine.File(s.seq), Tags: s.seq.Tags, Verdict: result.Skip, Reason: reason,
	}
}

// fail overturns the outcome, and keeps its steps.
func (s *subtest) fail(err error) {
	failed := s.selection.Engine.Failed(s.seq, err)
	s.outcome.Verdict, s.outcome.Failure, s.outcome.Error, s.outcome.Flaky = failed.Verdict, failed.Failure, failed.Error, false
}

// prepare readies the app and the variables of one attempt.
func (s *subtest) prepare(o *runner.RunOptions) (done func(), err error) {
	s.attempts++
	env := &Env{Path: s.seq.Path, Tags: slices.Clone(s.seq.Tags), Vars: map[string]any{}}
	if err := s.setup(env); err != nil {
		return nil, err
	}
	if o.Presets, err = jsonv.Of(env.Vars); err != nil {
		return nil, fmt.Errorf("Env.Vars cannot be converted to JSON: %w", err)
	}
	o.Kept = map[any]any{envKey{}: env}

	handler := s.opts.Handler
	switch {
	case env.Handler != nil && env.BaseURL != "":
		return nil, errors.New("the Setup function must set Env.Handler or Env.BaseURL, not both")
	case s.selection.Config.Source("baseUrl") == config.FromVariable:
		handler = nil
	case env.Handler != nil || env.BaseURL != "":
		handler, o.BaseURL, o.OwnApp = env.Handler, env.BaseURL, true
	}
	profiles := profileDirs(s.selection, s.seq)
	if handler == nil || len(profiles) > 0 || mayLeaveHandler(s.selection, s.seq) {
		preventCaching(s.t)
	}
	if env.BaseURL = o.BaseURL; handler == nil {
		return nil, nil
	}
	server, err := s.host.Serve(handler, profiles)
	if err != nil {
		return nil, err
	}
	env.BaseURL, o.BaseURL = server.URL, server.URL
	var told atomic.Bool
	o.Watch = func() error {
		err := server.Panicked()
		told.Store(err != nil)
		return err
	}
	return func() {
		if server.Close(); !told.Load() {
			s.panicked = cmp.Or(s.panicked, server.Panicked())
		}
	}, nil
}

func (s *subtest) setup(env *Env) (err error) {
	if s.opts.Setup == nil {
		return nil
	}
	defer func() {
		if p := recover(); p != nil {
			err = fault.Panic("Setup", p)
		}
	}()
	s.opts.Setup(s.t, env)
	if s.abandoned.Load() {
		s.t.Fatal(errParallel)
	}
	if s.t.Failed() {
		return errSetupFailed
	}
	return nil
}
