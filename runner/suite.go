package runner

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

const sharedTab = "shared-tab"

// A suiteRun is one call of RunSuite.
type suiteRun struct {
	engine   *Engine
	plans    *plan.Set
	options  SuiteOptions
	settings *config.Config

	mu       sync.Mutex // also keeps the observer's calls apart
	outcomes []*result.Sequence
	stopped  string            // why the remaining sequences are not run
	toldIn   map[string]string // by what did not start, the path of the first sequence that failed for it
}

// RunSuite runs the selected sequences of tree, and each case of one that has cases, and reports them in the order given.
// If ctx ends, those under way fail, and the rest are skipped.
func (e *Engine) RunSuite(ctx context.Context, tree *suite.Suite, selected []*suite.Sequence, o SuiteOptions) *result.Suite {
	began := time.Now()
	selected = eachCase(selected)
	settings := o.over(*e.options.Settings)
	o.Run.StartURL, o.Run.StartFrom, o.Run.StepTo = "", 0, 0
	if settings.Isolation == "none" {
		settings.Parallel = 1
		o.Run.Connection = cmp.Or(o.Run.Connection, sharedTab)
		o.Run.KillOnFinish = true
		o.Session = e.NewSession(true)
		o.Session.tabs.Spared = suite.NormalizeReference(o.Run.Connection)
		defer o.Session.Close()
	}
	e.pool.Retry()
	o.Run.signIns = &signIns{}
	s := &suiteRun{
		engine: e, plans: e.plans(tree), options: o.withAround(), settings: settings,
		outcomes: make([]*result.Sequence, len(selected)), toldIn: map[string]string{},
	}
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
	all.OpenAPI = coverage.Of(all.Sequences)
	if ctx.Err() != nil {
		all.Interrupted = context.Cause(ctx).Error()
	}
	return all
}

// runOne takes a job from its start to its report.
func (s *suiteRun) runOne(j *job) {
	if s.options.Harness != nil {
		s.options.Harness.Wrap(j)
	} else {
		j.Run(nil, nil)
	}
	outcome, seq := j.outcome, j.program.Sequence
	if outcome == nil {
		return
	}
	s.mu.Lock()
	s.outcomes[j.index] = outcome
	if outcome.Failed() && s.settings.FailFast && s.stopped == "" {
		s.stopped = fmt.Sprintf("the suite stopped when %s failed", gotest.ID(cmp.Or(seq.Path, seq.Name), seq.Case.Name))
	}
	s.mu.Unlock()
	s.observe(func(o result.Observer) { o.Finished(j.index, outcome) })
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
