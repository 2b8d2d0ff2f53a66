package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/result"
)

// An auditView is a sequence's audit, with the trials that need attention first.
type auditView struct {
	Title  string
	Rule   string // what a trial had to do to be sound
	Tally  string // such as: 1 weak, 3 sound
	Weak   int
	Trials []trialView

	Inconclusive string
	Notes        []string
}

type trialView struct {
	result.Trial
	Position string
}

func viewOfAudit(audit *result.Audit) *auditView {
	if audit == nil {
		return nil
	}
	v := &auditView{
		Title:        "audit",
		Rule:         "The sequence must fail under each sabotage.",
		Inconclusive: audit.Inconclusive,
		Notes:        audit.Notes,
	}
	if audit.Timing {
		v.Title = "timing audit"
		v.Rule = "The sequence must pass under each change of timing."
	}
	counts := map[result.TrialOutcome]int{}
	for _, trial := range audit.Trials {
		counts[trial.Outcome]++
		v.Trials = append(v.Trials, trialView{trial, position(trial.File, trial.Line)})
	}
	order := []result.TrialOutcome{result.TrialWeak, result.TrialInconclusive, result.TrialSound}
	slices.SortStableFunc(v.Trials, func(a, b trialView) int {
		return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome)
	})
	var tally []string
	for _, outcome := range order {
		if n := counts[outcome]; n > 0 {
			tally = append(tally, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	if audit.Inconclusive != "" {
		tally = append(tally, "not finished")
	}
	v.Tally = cmp.Or(strings.Join(tally, ", "), "no trial ran")
	v.Weak = counts[result.TrialWeak]
	return v
}
