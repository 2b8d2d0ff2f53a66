package jobs

import (
	"cmp"
	"context"
	"slices"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/schedule"
	"github.com/seqtest/seqtest/result"
)

// A Job is one sequence of a suite, over all its retries and repeats. It is a [harness.Job].
type Job struct {
	suite    *Suite
	ctx      context.Context
	index    int
	program  *plan.Program
	notReady error // why it cannot run, if it cannot

	worker       *schedule.Worker
	saboteur     harness.Saboteur
	firstAttempt int // the number of its first attempt, which differs between forks

	outcome  *result.Sequence
	attempts int
	causes   map[*result.Sequence]error // of the attempts that failed
	late     error                      // the first fault of the app that came too late for a step to report it
	// doubtsSignIn is set once the app has shown a defect in an attempt that signed in. The
	// sign-in may have caused it, so an attempt that reused that would prove nothing.
	doubtsSignIn bool
}

// Program implements [harness.Job].
func (j *Job) Program() *plan.Program { return j.program }

// Interrupted implements [harness.Job].
func (j *Job) Interrupted() error { return context.Cause(j.ctx) }

// Fork implements [harness.Job].
func (j *Job) Fork(number int) harness.Job {
	fork := *j
	fork.firstAttempt = number
	return &fork
}

// Run implements [harness.Job].
func (j *Job) Run(app harness.App, saboteur harness.Saboteur) *result.Sequence {
	s, seq := j.suite, j.program.Sequence
	switch stopped := s.stopReason(j.ctx); {
	case len(seq.Errors) > 0: // a broken file is red whatever else happens
	case seq.Skip != "":
		return j.Skip(seq.Skip)
	case stopped != "":
		return j.Stop(stopped)
	}
	s.observe(func(o result.Observer) { o.Started(j.index) })
	j.attempts = 0
	j.late = nil
	j.causes = map[*result.Sequence]error{}
	j.saboteur = saboteur
	var outcome *result.Sequence
	if j.notReady != nil {
		outcome = s.Runner.Failed(seq, harness.Env{}, j.notReady)
	} else {
		outcome = j.repeat(app)
	}
	j.heedApp(outcome, app)
	if j.notReady == nil {
		quarantine(outcome, seq)
	}
	j.tellOnce(outcome)
	j.outcome = outcome
	return outcome
}

// repeat runs the sequence Count times, and returns its first failure or else its last run.
func (j *Job) repeat(app harness.App) (kept *result.Sequence) {
	var repeats result.Repeats
	for repeats.Runs < j.suite.Settings.Count {
		outcome := j.retry(app)
		repeats.Runs++
		if outcome.Verdict != result.Pass || outcome.Flaky {
			repeats.Failed++
		}
		if kept == nil || j.saysMore(outcome, kept) {
			kept = outcome
		}
		if outcome.Unloadable {
			return outcome
		}
		if j.ctx.Err() != nil {
			break
		}
	}
	if j.suite.Settings.Count > 1 {
		kept.Repeats = &repeats
	}
	return kept
}

// saysMore reports whether a later run of a repeated sequence should be shown in place of the one kept.
func (j *Job) saysMore(later, kept *result.Sequence) bool {
	switch {
	case kept.Verdict == result.Fail: // quarantine would excuse it, and so hide the error
		return later.Verdict == result.Error && j.program.Sequence.Quarantine != ""
	case kept.Verdict != result.Pass:
		return false
	case later.Verdict != result.Pass:
		return true
	}
	return !kept.Flaky && (later.Flaky || !kept.Lenient)
}

func (j *Job) retry(app harness.App) *result.Sequence {
	var failed []result.Attempt
	for {
		outcome := j.attempt(app)
		outcome.Attempts = slices.Clip(failed)
		j.attempts++
		if outcome.Verdict == result.Pass {
			noteFlaky(outcome, j.suite.Settings.FailOnFlaky)
			return outcome
		}
		unrepeatable := outcome.Unloadable || outcome.Failure != nil && outcome.Failure.OutcomeUnknown
		mismatched := outcome.OpenAPI != nil && len(outcome.OpenAPI.Mismatches) > 0 // a later pass would not undo that
		if len(failed) >= j.suite.Settings.Retries || unrepeatable || mismatched || j.ctx.Err() != nil {
			return outcome
		}
		failed = append(failed, result.Attempt{
			Verdict: outcome.Verdict, Failure: outcome.Failure, DurationMs: outcome.DurationMs, Artifacts: outcome.Artifacts,
		})
	}
}

func (j *Job) attempt(app harness.App) *result.Sequence {
	s, seq := j.suite, j.program.Sequence
	a := Attempt{Sequence: seq, Number: j.firstAttempt + j.attempts, Worker: j.worker, Saboteur: j.saboteur, OwnSignIn: j.doubtsSignIn}
	if app == nil || len(seq.Errors) > 0 {
		return j.noteCause(s.Runner.Attempt(j.ctx, a))
	}
	if j.program.SharesBrowser {
		s.Browsers.Warm() // while the app starts
	}
	env, err := app.Start(j.ctx)
	if env.Journal != nil {
		defer env.Journal.Close()
	}
	if err != nil {
		return j.noteCause(Ended{Outcome: s.Runner.Failed(seq, env, err), Cause: err})
	}
	var ended Ended
	defer func() {
		late := app.Stop()
		if ended.AppStopped != nil {
			late = ended.AppStopped(late)
		}
		j.late = cmp.Or(j.late, late)
		defect := late != nil || fault.ClassOf(ended.Cause) == fault.Defect
		j.doubtsSignIn = j.doubtsSignIn || ended.SignedIn && defect
	}()
	a.App = app
	a.Env = env
	ended = s.Runner.Attempt(j.ctx, a)
	return j.noteCause(ended)
}

func (j *Job) noteCause(ended Ended) *result.Sequence {
	if ended.Cause != nil {
		j.causes[ended.Outcome] = ended.Cause
	}
	return ended.Outcome
}

// SetOutcome replaces the job's outcome. With nil, the sequence is left out.
func (j *Job) SetOutcome(outcome *result.Sequence) { j.outcome = outcome }
