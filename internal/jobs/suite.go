// Package jobs takes a selection of sequences to its outcomes: it schedules them,
// retries and repeats them, starts and stops their app, and says what quarantine,
// flakiness and the app's faults make of a verdict. A [Runner] makes each attempt.
package jobs

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/schedule"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A Runner runs a sequence once.
type Runner interface {
	Attempt(context.Context, Attempt) Ended
	// Failed returns the outcome of a sequence that err kept from running.
	Failed(seq *suite.Sequence, env harness.Env, err error) *result.Sequence
	// Identify returns an outcome that only says which sequence it is of.
	Identify(*suite.Sequence) *result.Sequence
}

// An Attempt is one run of a job.
type Attempt struct {
	Sequence *suite.Sequence
	Number   int         // from 0, to keep the artifacts of each apart
	App      harness.App // it has started; nil if there is none
	Env      harness.Env // what App gave
	Worker   *schedule.Worker
	Saboteur harness.Saboteur
	// OwnSignIn has it run its auth sequences itself, and share them with no other.
	OwnSignIn bool
}

// Ended is how an attempt went.
type Ended struct {
	Outcome  *result.Sequence
	Cause    error // of its failure
	SignedIn bool  // an auth sequence ran for it, and not for another
	// AppStopped is called with what stopping the app gave, and returns that in a form that is fit to show.
	AppStopped func(late error) error
}

// A Suite is one run of a selection.
type Suite struct {
	Runner   Runner
	Plans    *plan.Set
	Settings *config.Config
	Browsers *browser.Pool
	Secrets  *secret.Masker
	Shared   *share.Call     // may be nil
	Observer result.Observer // may be nil
	Harness  harness.Harness // may be nil

	mu       sync.Mutex // also keeps the observer's calls apart
	outcomes []*result.Sequence
	stopped  string            // why the remaining sequences are not run
	toldIn   map[string]string // by what did not start, the path of the first sequence that failed for it
}

// Run reports the sequences in the order given. If ctx ends, those under way fail, and the rest are skipped.
func (s *Suite) Run(ctx context.Context, selected []*suite.Sequence) *result.Suite {
	began := time.Now()
	s.outcomes = make([]*result.Sequence, len(selected))
	s.toldIn = map[string]string{}
	if s.Observer != nil {
		planned := make([]result.Sequence, len(selected))
		for i, seq := range selected {
			planned[i] = *s.Runner.Identify(seq)
		}
		s.Observer.Planned(planned)
	}
	s.schedule(ctx, selected)

	all := &result.Suite{StartedAt: began, DurationMs: result.MillisOf(time.Since(began))}
	all.Sequences = make([]result.Sequence, 0, len(selected))
	for _, outcome := range s.outcomes {
		if outcome != nil {
			all.Sequences = append(all.Sequences, *outcome)
		}
	}
	all.OpenAPI = coverage.Of(all.Sequences)
	if ctx.Err() != nil {
		all.Interrupted = context.Cause(ctx).Error()
	}
	return all
}

// runOne takes a job from its start to its report.
func (s *Suite) runOne(j *Job) {
	if s.Harness != nil {
		s.Harness.Wrap(j)
	} else {
		j.Run(nil, nil)
	}
	outcome, seq := j.outcome, j.program.Sequence
	if outcome == nil {
		return
	}
	s.mu.Lock()
	s.outcomes[j.index] = outcome
	if outcome.Failed() && s.Settings.FailFast && s.stopped == "" {
		s.stopped = fmt.Sprintf("the suite stopped when %s failed", gotest.ID(cmp.Or(seq.Path, seq.Name), seq.Case.Name))
	}
	s.mu.Unlock()
	s.observe(func(o result.Observer) { o.Finished(j.index, outcome) })
}

func (s *Suite) observe(tell func(result.Observer)) {
	if s.Observer != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		tell(s.Observer)
	}
}

// stopReason says why no more sequences start, or is empty.
func (s *Suite) stopReason(ctx context.Context) string {
	if ctx.Err() != nil {
		return context.Cause(ctx).Error()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped
}

// RunOnce makes one attempt at a sequence, against an app, even if the sequence asks to be skipped.
func (s *Suite) RunOnce(ctx context.Context, seq *suite.Sequence, app harness.App) *result.Sequence {
	j := &Job{suite: s, ctx: ctx, program: s.Plans.Program(seq), causes: map[*result.Sequence]error{}}
	outcome := j.attempt(app)
	j.heedApp(outcome, app)
	return outcome
}
