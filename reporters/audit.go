package reporters

import (
	"fmt"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// An auditCount counts the trials of audits of one kind.
type auditCount struct {
	timing, audited           bool
	sound, weak, inconclusive int
}

func (c *auditCount) add(audit *result.Audit) {
	if audit == nil || audit.Timing != c.timing {
		return
	}
	c.audited = true
	if audit.Inconclusive != "" {
		c.inconclusive++
	}
	for _, trial := range audit.Trials {
		switch trial.Outcome {
		case result.TrialSound:
			c.sound++
		case result.TrialWeak:
			c.weak++
		case result.TrialInconclusive:
			c.inconclusive++
		}
	}
}

func (c *auditCount) String() string {
	text := fmt.Sprintf("audit: %d of %s caught", c.sound, wording.Count(c.sound+c.weak, "sabotage"))
	if c.timing {
		text = fmt.Sprintf("timing audit: %d of %s passed", c.sound, wording.Count(c.sound+c.weak, "trial"))
	}
	if c.inconclusive > 0 {
		text += fmt.Sprintf(", %d inconclusive", c.inconclusive)
	}
	return text
}

// auditTotals returns a clause for each kind of audit that the sequences had.
func auditTotals(sequences ...result.Sequence) (clauses []string) {
	for _, count := range []auditCount{{}, {timing: true}} {
		for i := range sequences {
			count.add(sequences[i].Audit)
		}
		if count.audited {
			clauses = append(clauses, count.String())
		}
	}
	return clauses
}

// auditLines returns the total of a sequence's audit, a line for each trial, and its notes.
func auditLines(seq *result.Sequence) []string {
	if seq.Audit == nil {
		return nil
	}
	lines := auditTotals(*seq)
	for _, trial := range seq.Audit.Trials {
		at := (&result.Failure{File: trial.File, Line: trial.Line}).Position()
		lines = append(lines, "  "+oneLine(fmt.Sprintf("%s: %s: %s", trial.Outcome, at, trial.What)))
		if seq.Audit.Timing && trial.Rerun != "" {
			lines = append(lines, "    repeat: "+oneLine(trial.Rerun))
		}
	}
	for _, note := range seq.Audit.Notes {
		lines = append(lines, "  note: "+oneLine(note))
	}
	return lines
}
