package audit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// AUD-3
func TestARetryUsesItsTimeoutUntilItsLastStepEnds(t *testing.T) {
	start := time.Now()
	at := func(seconds, depth int, params string) *tamper.Step {
		s := &tamper.Step{Resolved: &step.Resolved{}, Began: start.Add(time.Duration(seconds) * time.Second), Depth: depth}
		s.Params = parseJSON(params)
		return s
	}
	rec := &recording{
		outcome: &result.Sequence{StartedAt: start}, ended: start.Add(4 * time.Second),
		steps: []*tamper.Step{at(0, 1, `{"timeoutMs": 3000}`), at(0, 2, `{}`), at(1, 2, `{}`), at(2, 1, `{}`)},
	}
	rec.run.Settings = &config.Config{}
	assert.Contains(t, rec.limits(start.Add(time.Second), rec.ended), limit{3 * time.Second, 2 * time.Second})
}

// AUD-1
func TestARefusedProtocolCallIsNotACheckThatFailed(t *testing.T) {
	failed := func(message string) *result.Sequence {
		return &result.Sequence{Verdict: result.Fail, Failure: &result.Failure{Message: message}}
	}
	assert.True(t, wasRefused(failed("its body cannot be read: the browser refused Network.getResponseBody: no data")))
	assert.False(t, wasRefused(failed("the browser refused the cookie")))
}
