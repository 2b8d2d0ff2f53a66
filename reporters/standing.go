package reporters

import (
	"cmp"
	"fmt"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// A standing is the one count of the summary that a sequence belongs to.
type standing string

const (
	passed      standing = "passed"
	failed      standing = "failed"
	notRun      standing = "not run"
	flaky       standing = "flaky"
	quarantined standing = "quarantined"
)

func standingOf(seq *result.Sequence) standing {
	switch {
	case seq.Verdict == result.Skip:
		return notRun
	case seq.Quarantined && !seq.Failed(): // an older results file may have an error in quarantine
		return quarantined
	case seq.Verdict != result.Pass:
		return failed
	case seq.Flaky:
		return flaky
	default:
		return passed
	}
}

// pathOf tells a sequence from every other in its suite. One that has no file goes by its name.
func pathOf(seq *result.Sequence) string { return gotest.ID(cmp.Or(seq.Path, seq.Name), seq.Case) }

// stemOf is [pathOf] without the file's extension.
func stemOf(seq *result.Sequence) string {
	return gotest.CaseStem(cmp.Or(seq.Path, seq.Name), seq.Case)
}

// subtestOf is [stemOf] as go test spells it.
func subtestOf(seq *result.Sequence) string {
	return gotest.CaseName(cmp.Or(seq.Path, seq.Name), seq.Case)
}

// failureOf returns why seq failed, or nil if it passed or did not run.
func failureOf(seq *result.Sequence) *result.Failure {
	switch {
	case seq.Verdict == result.Pass || seq.Verdict == result.Skip:
		return nil
	case seq.Failure != nil:
		return seq.Failure
	case seq.Error != "":
		return &result.Failure{Message: seq.Error}
	case seq.Flaky:
		return &result.Failure{File: seq.File, Message: "it passed only when retried, and flaky sequences fail this suite"}
	default:
		return &result.Failure{File: seq.File, Message: noCause}
	}
}

const noCause = "it failed, and the results do not say why"

func attemptFailure(attempt result.Attempt) *result.Failure {
	return cmp.Or(attempt.Failure, &result.Failure{Message: noCause})
}

// remarks returns what there is to say about how seq ran, besides its failure.
func remarks(seq *result.Sequence) []string {
	var lines []string
	switch standingOf(seq) {
	case notRun:
		return []string{labelled("not run", seq.Reason)}
	case quarantined:
		lines = append(lines, labelled("quarantined, "+quarantineOutcome(seq), seq.Reason))
	}
	if seq.Flaky {
		lines = append(lines, fmt.Sprintf("flaky: passed on attempt %d", max(len(seq.Attempts), 1)+1))
	}
	if r := seq.Repeats; r != nil && r.Runs > 0 {
		lines = append(lines, fmt.Sprintf("failed %d of %s (%.3g%%)", r.Failed, wording.Count(r.Runs, "run"), 100*float64(r.Failed)/float64(r.Runs)))
	}
	if a := seq.Assertions; a != nil && a.SoftFailed > 0 {
		lines = append(lines, wording.Count(a.SoftFailed, "soft assertion")+" failed")
	}
	return lines
}

func quarantineOutcome(seq *result.Sequence) string {
	if seq.Verdict == result.Pass {
		return "passing"
	}
	return "failing"
}

func labelled(label, text string) string {
	if text == "" {
		return label
	}
	return label + ": " + text
}
