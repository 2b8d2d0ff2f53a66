package runner

import (
	"fmt"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/redact"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// This file holds every rule that writes a verdict.

// conclude sets the verdict of a run. Secrets are masked here, when all of them are known.
func (r *run) conclude(err error) *result.Sequence {
	out := r.outcome
	r.cause = err
	out.Verdict = result.Pass
	if err == nil && r.auth.user == nil { // an auth sequence leaves that to each run that uses it
		r.warnOfExcused()
	}
	out.StartedAt = r.began
	out.DurationMs = result.MillisOf(time.Since(r.began))
	out.WaitingMs = min(out.DurationMs, result.MillisOf(time.Duration(r.waiting.Load())))
	out.OwnMs = out.DurationMs - out.WaitingMs
	r.finishSteps(err != nil)
	out.Notes, out.Warnings = redact.Texts(r.secrets, out.Notes), redact.Texts(r.secrets, out.Warnings)
	if out.OpenAPI != nil {
		r.secrets.Scrub(out.OpenAPI)
	}
	for _, failure := range r.teardown {
		out.TeardownErrors = append(out.TeardownErrors, redact.Failure(r.secrets, failure).String())
	}
	if err != nil {
		setFailure(out, r.withCauses(r.withCase(err), false), fault.KindOf(err))
	}
	return out
}

func setFailure(out *result.Sequence, failure *result.Failure, kind fault.Kind) {
	out.Verdict = result.Fail
	if kind == fault.Infrastructure {
		out.Verdict = result.Error
	}
	out.Lenient = false
	out.Failure = failure
	out.Error = failure.String()
	if len(failure.Path) > 0 {
		out.FailedStep = failure.Path[0]
	}
}

// Failed returns the outcome of a sequence that err kept from running.
func (e *Engine) Failed(seq *suite.Sequence, err error) *result.Sequence {
	return e.NewSession(false).newRun(nil, seq, RunOptions{}).conclude(err)
}

// noteFlaky marks a pass that followed a failed attempt, and fails it if asked.
func noteFlaky(passed *result.Sequence, fail bool) {
	passed.Flaky = len(passed.Attempts) > 0
	if passed.Flaky && fail {
		setFailure(passed, passed.Attempts[0].Failure, fault.Ordinary)
	}
}

func quarantine(outcome *result.Sequence, seq *suite.Sequence) {
	if seq.Quarantine != "" && !outcome.Unloadable {
		outcome.Quarantined = true
		outcome.Reason = seq.Quarantine
	}
}

func (j *job) Skip(reason string) *result.Sequence {
	j.outcome = j.suite.engine.identify(j.program.Sequence)
	j.outcome.Verdict = result.Skip
	j.outcome.Reason = reason
	return j.outcome
}

func (j *job) Fail(err error) *result.Sequence {
	if j.outcome == nil {
		j.outcome = j.suite.engine.Failed(j.program.Sequence, err)
	} else {
		j.overturn(j.outcome, err)
		j.outcome.Quarantined = false
	}
	return j.outcome
}

func (j *job) Audited(plain *result.Sequence, audit *result.Audit, finding *result.Failure) *result.Sequence {
	j.outcome = plain
	plain.Audit = audit
	if plain.Verdict == result.Pass && finding != nil {
		setFailure(plain, finding, fault.Ordinary)
	}
	return plain
}

// overturn fails an outcome, and keeps its steps.
func (j *job) overturn(outcome *result.Sequence, err error) {
	failed := j.suite.engine.Failed(j.program.Sequence, err)
	setFailure(outcome, failed.Failure, fault.KindOf(err))
	outcome.Flaky = false
}

// heedApp takes in what became of the app too late for a step to report it.
func (j *job) heedApp(outcome *result.Sequence, app harness.App) {
	switch {
	case app == nil || outcome.Unloadable:
	case outcome.Verdict == result.Pass && j.late != nil:
		j.overturn(outcome, j.late)
	case outcome.Failure == nil || outcome.Flaky:
	case j.causedBy(outcome, fault.AppEnded) || j.causedBy(outcome, fault.AppNotStarted): // it says so already
	default:
		if died := app.Died(j.ctx); died != nil {
			failure := outcome.Failure
			failure.Details = append(failure.Details, result.Detail{Label: "app", Text: j.suite.engine.secrets.Mask(died.Error())})
			setFailure(outcome, failure, fault.Infrastructure)
		}
	}
}

func (j *job) causedBy(outcome *result.Sequence, code string) bool {
	return fault.HasCode(j.causes[outcome], code)
}

// tellOnce lets one sequence give the whole of a cause that fails many.
func (j *job) tellOnce(outcome *result.Sequence) {
	var what string
	switch {
	case outcome.Verdict != result.Error:
		return
	case j.causedBy(outcome, fault.BrowserNotStarted):
		what = "the browser"
	case j.causedBy(outcome, fault.AppNotStarted):
		what = "the webServer"
	default:
		return
	}
	outcome.Attempts = nil
	s := j.suite
	s.mu.Lock()
	defer s.mu.Unlock()
	first := s.toldIn[what]
	if first == "" {
		s.toldIn[what] = gotest.ID(outcome.Path, outcome.Case)
		return
	}
	outcome.Failure.Message = fmt.Sprintf("%s did not start; the failure of %s says why", what, first)
	outcome.Failure.Details = nil
	outcome.Error = outcome.Failure.String()
}
