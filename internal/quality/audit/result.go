package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/result"
)

// result returns the audit as reports have it.
func (s *Sequence) result(rerun string) *result.Audit {
	audit := &result.Audit{Timing: s.timing, Trials: append([]result.Trial{}, s.Trials...), Inconclusive: s.Reason, Notes: s.Notes}
	for _, each := range s.Sabotages {
		trial := result.Trial{What: each.event(), Outcome: result.TrialWeak, File: each.File, Line: each.Line, Message: each.Message, Remedy: each.Remedy, Rerun: rerun}
		switch {
		case each.Caught:
			trial.Outcome = result.TrialSound
			trial.Rerun = ""
		case each.Inconclusive && s.Inconclusive:
			continue
		case each.Inconclusive:
			trial.Outcome = result.TrialInconclusive
		}
		audit.Trials = append(audit.Trials, trial)
	}
	return audit
}

// maxFindings is how many trials a failure tells of. The audit has them all.
const maxFindings = 6

// finding returns the failure that an audit amounts to, or nil.
func (s *Sequence) finding(audit *result.Audit) *result.Failure {
	bad := slices.DeleteFunc(slices.Clone(audit.Trials), func(t result.Trial) bool { return t.Outcome == result.TrialSound })
	var failure *result.Failure
	add := func(file string, line int, text string) {
		headline, more, _ := strings.Cut(text, "\n")
		next := &result.Failure{File: file, Line: line, Message: headline}
		if failure != nil {
			failure.Details = append(failure.Details, result.Detail{Label: "also", Text: next.String()})
		} else if failure = next; more != "" {
			failure.Details = []result.Detail{{Label: "failure", Text: more}}
		}
	}
	if s.Inconclusive {
		add(s.File, s.line, "the audit is inconclusive: "+s.Reason)
	}
	for i, trial := range bad[:min(len(bad), maxFindings)] {
		if trial.Outcome == result.TrialInconclusive {
			add(trial.File, trial.Line, fmt.Sprintf("the audit cannot tell what happens if %s: %s", trial.What, trial.Message))
			continue
		}
		add(trial.File, trial.Line, trial.Message)
		failure.Details = append(failure.Details, result.Detail{Label: "remedy", Text: trial.Remedy})
		if s.timing && i > 0 { // the first has the rerun line
			failure.Details = append(failure.Details, result.Detail{Label: "repeat", Text: trial.Rerun})
		}
	}
	if len(bad) > maxFindings {
		failure.Details = append(failure.Details, result.Detail{Label: "also", Text: fmt.Sprintf("%d more", len(bad)-maxFindings)})
	}
	return failure
}

// FirstUnsound returns the trial that an audit's failure starts with, or nil. The audit may be nil.
func FirstUnsound(audit *result.Audit) *result.Trial {
	if audit == nil || audit.Inconclusive != "" {
		return nil
	}
	if i := slices.IndexFunc(audit.Trials, func(t result.Trial) bool { return t.Outcome != result.TrialSound }); i >= 0 {
		return &audit.Trials[i]
	}
	return nil
}
