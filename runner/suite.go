package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// SuiteOptions say how a selection is run.
type SuiteOptions struct {
	Run RunOptions // for each sequence

	Parallel    int  // by default up to four per core
	SharedTab   bool // run in path order, in one tab that is never cleaned
	FailFast    bool
	Retries     int
	FailOnFlaky bool
	Count       int // runs of each sequence; default 1

	// Session, if set, is used for every run. Otherwise each has its own.
	Session  *Session
	Observer result.Observer
	// Around, if set, is called for each sequence, from several goroutines, and
	// returns its outcome: what run returned, or nil to leave the sequence out.
	Around func(seq *suite.Sequence, run func(Prepare) *result.Sequence) *result.Sequence
}

// A Prepare adjusts the options of each attempt at a sequence, and done is called after it. Either may be nil.
type Prepare func(*RunOptions) (done func(), err error)

const sharedTab = "shared-tab"

// A suiteRun is one call of RunSuite.
type suiteRun struct {
	engine  *Engine
	tree    *suite.Suite
	options SuiteOptions

	mu       sync.Mutex // also keeps the observer's calls apart
	outcomes []*result.Sequence
	stopped  string // why the remaining sequences are not run
}

// RunSuite runs the selected sequences of tree, and reports them in the order given.
// If ctx ends, those under way fail, and the rest are skipped.
func (e *Engine) RunSuite(ctx context.Context, tree *suite.Suite, selected []*suite.Sequence, o SuiteOptions) *result.Suite {
	began := time.Now()
	o.Count = max(1, o.Count)
	o.Run.StartURL, o.Run.StartFrom, o.Run.StepTo = "", 0, 0
	if o.SharedTab {
		o.Parallel, o.Session, o.Run.Connection = 1, e.NewSession(true), cmp.Or(o.Run.Connection, sharedTab)
		o.Session.spared, o.Run.KillOnFinish = suite.NormalizeReference(o.Run.Connection), true
		defer o.Session.Close()
	}
	e.pool.Retry()
	o.Run.signIns = &signIns{}
	s := &suiteRun{engine: e, tree: tree, options: o, outcomes: make([]*result.Sequence, len(selected))}
	if o.Observer != nil {
		planned := make([]result.Sequence, len(selected))
		for i, seq := range selected {
			planned[i] = *e.identify(seq)
		}
		o.Observer.Planned(planned)
	}
	s.schedule(ctx, selected)

	all := &result.Suite{StartedAt: began, DurationMs: result.MillisOf(time.Since(began))}
	all.Sequences = make([]result.Sequence, 0, len(selected))
	for _, outcome := range s.outcomes {
		if outcome != nil {
			all.Sequences = append(all.Sequences, *outcome)
		}
	}
	if ctx.Err() != nil {
		all.Interrupted = context.Cause(ctx).Error()
	}
	return all
}

// runOne takes a sequence from its start to its report. notReady is why it cannot run, if it cannot.
func (s *suiteRun) runOne(ctx context.Context, index int, seq *suite.Sequence, notReady error) {
	run := func(prepare Prepare) *result.Sequence {
		if reason := s.skipReason(ctx, seq); reason != "" {
			skipped := s.engine.identify(seq)
			skipped.Verdict, skipped.Reason = result.Skip, reason
			return skipped
		}
		s.observe(func(o result.Observer) { o.Started(index) })
		if notReady != nil {
			return s.engine.Failed(seq, notReady)
		}
		outcome := s.repeat(ctx, seq, prepare)
		if seq.Quarantine != "" && !outcome.Unloadable {
			outcome.Quarantined, outcome.Reason = true, seq.Quarantine
		}
		return outcome
	}
	var outcome *result.Sequence
	if s.options.Around != nil {
		outcome = s.options.Around(seq, run)
	} else {
		outcome = run(nil)
	}
	if outcome == nil {
		return
	}
	s.mu.Lock()
	if s.outcomes[index] = outcome; outcome.Failed() && s.options.FailFast && s.stopped == "" {
		s.stopped = fmt.Sprintf("the suite stopped when %s failed", cmp.Or(seq.Path, seq.Name))
	}
	s.mu.Unlock()
	s.observe(func(o result.Observer) { o.Finished(index, outcome) })
}

func (s *suiteRun) observe(tell func(result.Observer)) {
	if s.options.Observer != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		tell(s.options.Observer)
	}
}

func (s *suiteRun) skipReason(ctx context.Context, seq *suite.Sequence) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case len(seq.Errors) > 0: // a broken file is red whatever else happens
		return ""
	case ctx.Err() != nil && seq.Skip == "":
		return context.Cause(ctx).Error()
	}
	return cmp.Or(seq.Skip, s.stopped)
}

// repeat runs a sequence Count times, and returns its first failure or else its last run.
func (s *suiteRun) repeat(ctx context.Context, seq *suite.Sequence, prepare Prepare) (kept *result.Sequence) {
	var repeats result.Repeats
	attempts := 0
	for repeats.Runs < s.options.Count {
		outcome := s.retry(ctx, seq, prepare, &attempts)
		if repeats.Runs++; outcome.Verdict != result.Pass || outcome.Flaky {
			repeats.Failed++
		}
		if kept == nil || kept.Verdict == result.Pass && (!kept.Flaky || outcome.Verdict != result.Pass) {
			kept = outcome
		}
		if outcome.Unloadable {
			return outcome
		}
		if ctx.Err() != nil {
			break
		}
	}
	if s.options.Count > 1 {
		kept.Repeats = &repeats
	}
	return kept
}

func (s *suiteRun) retry(ctx context.Context, seq *suite.Sequence, prepare Prepare, attempts *int) *result.Sequence {
	var failed []result.Attempt
	for {
		outcome := s.attempt(ctx, seq, prepare, *attempts)
		outcome.Attempts = slices.Clip(failed)
		*attempts++
		if outcome.Verdict == result.Pass {
			if outcome.Flaky = len(failed) > 0; outcome.Flaky && s.options.FailOnFlaky {
				setFailure(outcome, failed[0].Failure, 0)
			}
			return outcome
		}
		if len(failed) >= s.options.Retries || outcome.Unloadable || ctx.Err() != nil || outcome.Failure != nil && outcome.Failure.OutcomeUnknown {
			return outcome
		}
		failed = append(failed, result.Attempt{
			Verdict: outcome.Verdict, Failure: outcome.Failure, DurationMs: outcome.DurationMs, Artifacts: outcome.Artifacts,
		})
	}
}

func (s *suiteRun) attempt(ctx context.Context, seq *suite.Sequence, prepare Prepare, number int) *result.Sequence {
	o := s.options.Run
	o.attempt = number
	if prepare != nil && len(seq.Errors) == 0 {
		done, err := prepare(&o)
		if done != nil {
			defer done()
		}
		if err != nil {
			return s.engine.Failed(seq, err)
		}
	}
	session := s.options.Session
	if session == nil {
		session = s.engine.NewSession(false)
		defer session.Close()
	}
	return session.Run(ctx, s.tree, seq, o)
}
