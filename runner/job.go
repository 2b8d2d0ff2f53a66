package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/result"
)

// A job is one sequence of a suite, over all its retries and repeats. It is a [harness.Job].
type job struct {
	suite    *suiteRun
	ctx      context.Context
	index    int
	program  *plan.Program
	options  RunOptions
	notReady error // why it cannot run, if it cannot

	outcome  *result.Sequence
	attempts int
	causes   map[*result.Sequence]error // of the attempts that failed
	late     error                      // the first fault of the app that came too late for a step to report it
}

func (j *job) Program() *plan.Program { return j.program }

func (j *job) Interrupted() error { return context.Cause(j.ctx) }

func (j *job) Fork(number int) harness.Job {
	fork := *j
	fork.options.attempt = number
	return &fork
}

func (j *job) Run(app harness.App, saboteur harness.Saboteur) *result.Sequence {
	s, seq := j.suite, j.program.Sequence
	if reason := s.skipReason(j.ctx, seq); reason != "" {
		return j.Skip(reason)
	}
	s.observe(func(o result.Observer) { o.Started(j.index) })
	j.attempts = 0
	j.late = nil
	j.causes = map[*result.Sequence]error{}
	j.options.saboteur = saboteur
	var outcome *result.Sequence
	if j.notReady != nil {
		outcome = s.engine.Failed(seq, j.notReady)
	} else {
		outcome = j.repeat(app)
		quarantine(outcome, seq)
	}
	j.heedApp(outcome, app)
	j.tellOnce(outcome)
	j.outcome = outcome
	return outcome
}

// repeat runs the sequence Count times, and returns its first failure or else its last run.
func (j *job) repeat(app harness.App) (kept *result.Sequence) {
	var repeats result.Repeats
	for repeats.Runs < j.suite.settings.Count {
		outcome := j.retry(app)
		repeats.Runs++
		if outcome.Verdict != result.Pass || outcome.Flaky {
			repeats.Failed++
		}
		if kept == nil || kept.Verdict == result.Pass && (outcome.Verdict != result.Pass || !kept.Flaky && (outcome.Flaky || !kept.Lenient)) {
			kept = outcome
		}
		if outcome.Unloadable {
			return outcome
		}
		if j.ctx.Err() != nil {
			break
		}
	}
	if j.suite.settings.Count > 1 {
		kept.Repeats = &repeats
	}
	return kept
}

func (j *job) retry(app harness.App) *result.Sequence {
	var failed []result.Attempt
	for {
		outcome := j.attempt(app)
		outcome.Attempts = slices.Clip(failed)
		j.attempts++
		if outcome.Verdict == result.Pass {
			noteFlaky(outcome, j.suite.settings.FailOnFlaky)
			return outcome
		}
		unrepeatable := outcome.Unloadable || outcome.Failure != nil && outcome.Failure.OutcomeUnknown
		mismatched := outcome.OpenAPI != nil && len(outcome.OpenAPI.Mismatches) > 0 // a later pass would not undo that
		if len(failed) >= j.suite.settings.Retries || unrepeatable || mismatched || j.ctx.Err() != nil {
			return outcome
		}
		failed = append(failed, result.Attempt{
			Verdict: outcome.Verdict, Failure: outcome.Failure, DurationMs: outcome.DurationMs, Artifacts: outcome.Artifacts,
		})
	}
}

func (j *job) attempt(app harness.App) *result.Sequence {
	s, seq := j.suite, j.program.Sequence
	if app == nil || len(seq.Errors) > 0 {
		return j.runIn(j.options).outcome
	}
	if j.program.SharesBrowser {
		s.engine.pool.Warm() // while the app starts
	}
	env, err := app.Start(j.ctx)
	if env.Journal != nil {
		defer env.Journal.Close()
	}
	if err != nil {
		outcome := s.engine.NewSession(false).newRun(nil, seq, RunOptions{app: env}).conclude(err)
		j.causes[outcome] = err
		return outcome
	}
	var r *run
	defer func() {
		j.late = cmp.Or(j.late, r.explainLate(app.Stop()))
		r.handOn()
	}()
	o := j.options
	o.BaseURL = cmp.Or(env.BaseURL, o.BaseURL)
	o.OwnApp = o.OwnApp || env.Own
	if !env.Vars.IsZero() {
		o.Presets = env.Vars
	}
	o.app = env
	o.Watch = app.Err
	r = j.runIn(o)
	return r.outcome
}

// runIn runs the sequence once, in the suite's session or else in one of its own.
func (j *job) runIn(o RunOptions) *run {
	session := j.suite.options.Session
	if session == nil {
		session = j.suite.engine.NewSession(false)
		defer session.Close()
	}
	o.attempt += j.attempts
	r := session.newRun(j.suite.plans, j.program.Sequence, o)
	outcome := r.execute(j.ctx)
	if r.cause != nil {
		j.causes[outcome] = r.cause
	}
	return r
}
