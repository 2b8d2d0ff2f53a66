package reporters

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/result"
)

func TestHTMLSaysHowAnAuditEnded(t *testing.T) {
	sound := []result.Trial{{Outcome: result.TrialSound}}
	for want, audit := range map[string]result.Audit{
		">audit: no trial ran</span>":           {},
		">timing audit: 1 sound</span>":         {Timing: true, Trials: sound},
		">audit: 1 sound, not finished</span>":  {Trials: sound, Inconclusive: "time ran out"},
		"inconclusive: time ran out":            {Inconclusive: "time ran out"},
		"note: POST /session is left alone":     {Notes: []string{"POST /session is left alone"}},
		"must pass under each change of timing": {Timing: true, Trials: sound},
	} {
		seq := sequence("a.json", result.Pass, 1)
		seq.Audit = &audit
		assert.Contains(t, render(t, HTML{}.Write, suiteOf(seq)), want)
	}
}
