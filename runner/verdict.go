package runner

import (
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jobs"
	"github.com/seqtest/seqtest/internal/redact"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// This file writes the verdict of one run. Package jobs has what retries, quarantine and the app make of it.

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
	out.Warnings = append(out.Warnings, r.state.Pictures.Finish()...)
	out.Notes, out.Warnings = redact.Texts(r.secrets, out.Notes), redact.Texts(r.secrets, out.Warnings)
	if out.OpenAPI != nil {
		r.secrets.Scrub(out.OpenAPI)
	}
	for _, failure := range r.teardown {
		out.TeardownErrors = append(out.TeardownErrors, redact.Failure(r.secrets, failure).String())
	}
	if err != nil {
		jobs.SetFailure(out, r.withCauses(r.withCase(err), false), fault.KindOf(err))
	}
	return out
}

// Failed returns the outcome of a sequence that err kept from running.
func (e *Engine) Failed(seq *suite.Sequence, err error) *result.Sequence {
	return e.NewSession(false).newRun(nil, seq, RunOptions{}).conclude(err)
}
