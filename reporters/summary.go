package reporters

import (
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/tags"
)

// Summary returns the line that ends every report:
//
//	3 passed (1 contract, 1 ui, 1 untagged), 1 failed (1 ui), 2 not run
//
// The counts before the first semicolon add up to the number of sequences.
func Summary(suite *result.Suite) string {
	tagsOf := map[standing][][]string{}
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		s := standingOf(seq)
		tagsOf[s] = append(tagsOf[s], seq.Tags)
	}
	var counts []string
	for _, s := range []standing{passed, failed, notRun, flaky, quarantined} {
		n := len(tagsOf[s])
		if n == 0 && s != passed && s != failed {
			continue
		}
		text := fmt.Sprintf("%d %s", n, s)
		if n > 0 && s != notRun {
			text += " (" + tags.Split(tagsOf[s]) + ")"
		}
		counts = append(counts, text)
	}
	return oneLine(strings.Join(append([]string{strings.Join(counts, ", ")}, qualifiers(suite)...), "; "))
}

// qualifiers returns the clauses that follow the counts.
func qualifiers(suite *result.Suite) []string {
	var unloadable, infrastructure, failedFlaky, stillFailing, lenient, teardowns int
	drifted := map[string]bool{}
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		switch s := standingOf(seq); {
		case s == quarantined && seq.Verdict != result.Pass:
			stillFailing++
		case seq.Lenient && (s == passed || s == flaky):
			lenient++
		case s != failed:
		case seq.Unloadable:
			unloadable++
		case seq.Verdict == result.Error:
			infrastructure++
		case seq.Flaky:
			failedFlaky++
		}
		if f := failureOf(seq); f != nil && f.Class == "drift" {
			drifted[f.Position()+" "+f.Step] = true
		}
		teardowns += len(seq.TeardownErrors)
	}
	var kinds, clauses []string
	add := func(to *[]string, n int, text string) {
		if n > 0 {
			*to = append(*to, text)
		}
	}
	add(&kinds, unloadable, fmt.Sprintf("%d unloadable", unloadable))
	add(&kinds, infrastructure, wording.Count(infrastructure, "infrastructure error"))
	add(&kinds, failedFlaky, fmt.Sprintf("%d flaky", failedFlaky))
	add(&clauses, len(kinds), "of the failed, "+strings.Join(kinds, ", "))
	add(&clauses, stillFailing, fmt.Sprintf("of the quarantined, %d failing", stillFailing))
	add(&clauses, lenient, fmt.Sprintf("rule set %d would fail %d of the passes", rules.Latest, lenient))
	add(&clauses, len(drifted), wording.Count(len(drifted), "step")+" drifted")
	add(&clauses, teardowns, wording.Count(teardowns, "teardown error"))
	clauses = append(clauses, auditTotals(suite.Sequences...)...)
	clauses = append(clauses, coverageClauses(suite)...)
	if s := suite.Shard; s != nil {
		clauses = append(clauses, describeShard(s))
	}
	if suite.Interrupted != "" {
		clauses = append(clauses, "interrupted: "+suite.Interrupted)
	}
	return clauses
}

// maxListed keeps a run that stopped early from listing thousands of names.
const maxListed = 20

// Recap lists the sequences that were not run, are quarantined or were flaky,
// a line for each reason, and then the gaps in the API's coverage. It is empty when there are none.
func Recap(suite *result.Suite) string {
	var headings []string
	names := map[string][]string{}
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		s := standingOf(seq)
		if s == passed || s == failed {
			continue
		}
		heading := string(s)
		if s == quarantined {
			heading += ", " + quarantineOutcome(seq)
		}
		if seq.Reason != "" {
			heading += " (" + seq.Reason + ")"
		}
		if names[heading] == nil {
			headings = append(headings, heading)
		}
		names[heading] = append(names[heading], stemOf(seq))
	}
	var b strings.Builder
	for _, heading := range headings {
		b.WriteString(defuse(oneLine(heading+": "+wording.List(names[heading], maxListed))) + "\n")
	}
	return b.String() + coverageRecap(suite)
}
