package runner

import (
	"cmp"
	"context"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/jobs"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

const sharedTab = "shared-tab"

// RunSuite runs the selected sequences of tree, and each case of one that has cases, and reports them in the order given.
// If ctx ends, those under way fail, and the rest are skipped.
func (e *Engine) RunSuite(ctx context.Context, tree *suite.Suite, selected []*suite.Sequence, o SuiteOptions) *result.Suite {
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
	store := e.evidence
	store.Rerun = settings.Rerun
	o.Run.evidence = store.Lease()
	defer o.Run.evidence.End()
	s := e.newJobs(tree, o.Session, o.Run, settings)
	s.Observer = o.Observer
	s.Harness = o.harness()
	return s.Run(ctx, eachCase(selected))
}

func (e *Engine) newJobs(tree *suite.Suite, session *Session, o RunOptions, settings *config.Config) *jobs.Suite {
	plans := e.plans(tree)
	return &jobs.Suite{
		Runner: &jobRunner{engine: e, plans: plans, session: session, options: o},
		Plans:  plans, Settings: settings, Browsers: e.pool, Secrets: e.secrets, Shared: e.options.Shared,
	}
}

// A jobRunner is a [jobs.Runner].
type jobRunner struct {
	engine  *Engine
	plans   *plan.Set
	session *Session // nil if each run has its own
	options RunOptions
}

func (j *jobRunner) Identify(seq *suite.Sequence) *result.Sequence { return j.engine.identify(seq) }

func (j *jobRunner) Failed(seq *suite.Sequence, env harness.Env, err error) *result.Sequence {
	return j.engine.NewSession(false).newRun(nil, seq, RunOptions{app: env}).conclude(err)
}

func (j *jobRunner) Attempt(ctx context.Context, a jobs.Attempt) jobs.Ended {
	session := j.session
	if session == nil {
		session = j.engine.NewSession(false)
		defer session.Close()
	}
	r := session.newRun(j.plans, a.Sequence, j.optionsOf(a))
	outcome := r.execute(ctx)
	return jobs.Ended{Outcome: outcome, Cause: r.cause, SignedIn: r.auth.ran, AppStopped: func(late error) error {
		defer r.handOn()
		return r.explainLate(late)
	}}
}

func (j *jobRunner) optionsOf(a jobs.Attempt) RunOptions {
	o := j.options
	if p, ok := a.App.(*prepared); ok {
		o = p.options
	}
	o.evidence = j.options.evidence
	o.attempt = a.Number
	o.worker = a.Worker
	o.saboteur = a.Saboteur
	if a.App == nil {
		return o
	}
	o.BaseURL = cmp.Or(a.Env.BaseURL, o.BaseURL)
	o.OwnApp = o.OwnApp || a.Env.Own
	if !a.Env.Vars.IsZero() {
		o.Presets = a.Env.Vars
	}
	o.app = a.Env
	o.Watch = a.App.Err
	if a.OwnSignIn {
		o.signIns = nil
		o.app.Identity = nil
	}
	return o
}
