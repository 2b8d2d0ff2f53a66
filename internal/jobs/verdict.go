package jobs

import (
	"fmt"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// SetFailure makes an outcome a failure or, if the infrastructure is at fault, an error.
func SetFailure(out *result.Sequence, failure *result.Failure, kind fault.Kind) {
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

// noteFlaky marks a pass that followed a failed attempt, and fails it if asked.
func noteFlaky(passed *result.Sequence, fail bool) {
	passed.Flaky = len(passed.Attempts) > 0
	if passed.Flaky && fail {
		SetFailure(passed, passed.Attempts[0].Failure, fault.Ordinary)
	}
}

// quarantine excuses what a sequence found. A broken file and an error of the infrastructure are no findings.
func quarantine(outcome *result.Sequence, seq *suite.Sequence) {
	if seq.Quarantine != "" && !outcome.Unloadable && outcome.Verdict != result.Error {
		outcome.Quarantined = true
		outcome.Reason = seq.Quarantine
	}
}

// Skip implements [harness.Job].
func (j *Job) Skip(reason string) *result.Sequence {
	j.outcome = j.suite.Runner.Identify(j.program.Sequence)
	j.outcome.Verdict = result.Skip
	j.outcome.Reason = reason
	return j.outcome
}

// Stop implements [harness.Job].
func (j *Job) Stop(reason string) *result.Sequence {
	if asked := j.program.Sequence.Skip; asked != "" {
		return j.Skip(asked)
	}
	j.Skip(reason).Stopped = true
	return j.outcome
}

// Fail implements [harness.Job].
func (j *Job) Fail(err error) *result.Sequence {
	if j.outcome == nil {
		j.outcome = j.suite.Runner.Failed(j.program.Sequence, harness.Env{}, err)
	} else {
		j.overturn(j.outcome, err)
		j.outcome.Quarantined = false
	}
	return j.outcome
}

// Audited implements [harness.Job].
func (j *Job) Audited(plain *result.Sequence, audit *result.Audit, finding *result.Failure) *result.Sequence {
	j.outcome = plain
	plain.Audit = audit
	if plain.Verdict == result.Pass && finding != nil {
		SetFailure(plain, finding, fault.Ordinary)
	}
	return plain
}

// overturn fails an outcome, and keeps its steps.
func (j *Job) overturn(outcome *result.Sequence, err error) {
	failed := j.suite.Runner.Failed(j.program.Sequence, harness.Env{}, err)
	SetFailure(outcome, failed.Failure, fault.KindOf(err))
	outcome.Flaky = false
}

// heedApp takes in what became of the app too late for a step to report it.
func (j *Job) heedApp(outcome *result.Sequence, app harness.App) {
	if outcome.Failure != nil && j.late != nil {
		outcome.Warnings = append(outcome.Warnings, "after the steps, "+j.late.Error())
	}
	switch {
	case app == nil || outcome.Unloadable:
	case outcome.Verdict == result.Pass && j.late != nil:
		j.overturn(outcome, j.late)
	case outcome.Failure == nil || outcome.Flaky:
	case j.causedBy(outcome, fault.AppEnded) || j.causedBy(outcome, fault.AppNotStarted): // it says so already
	default:
		if died := app.Died(j.ctx); died != nil {
			failure := outcome.Failure
			failure.Details = append(failure.Details, result.Detail{Label: "app", Text: j.suite.Secrets.Mask(died.Error())})
			SetFailure(outcome, failure, fault.Infrastructure)
		}
	}
}

func (j *Job) causedBy(outcome *result.Sequence, code string) bool {
	return fault.HasCode(j.causes[outcome], code)
}

// tellOnce lets one sequence give the whole of a cause that fails many.
func (j *Job) tellOnce(outcome *result.Sequence) {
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
