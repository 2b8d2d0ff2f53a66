package reporters

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/result"
)

// chatty returns a sequence whose one step has an error and then n other events.
func chatty(path string, verdict result.Verdict, n int, text string) result.Sequence {
	events := []result.Event{{Kind: result.EventLog, Level: "error", Text: "it broke", More: "the cause in " + path}}
	for i := range n {
		events = append(events, request(result.Millis(i), "info", fmt.Sprintf("%s of %s, number %d.", text, path, i)))
	}
	seq := sequence(path, verdict, 1)
	seq.Steps = []result.Step{{Number: 1, Status: result.StepOK, Events: events}}
	return seq
}

func TestHTMLKeepsAStepsErrorsAndItsLastEvents(t *testing.T) {
	page := render(t, HTML{}.Write, suiteOf(chatty("a.json", result.Fail, 500, "poll")))
	assert.Equal(t, maxStepEvents, strings.Count(page, `data-testid="event"`))
	assert.Contains(t, page, "the cause in a.json")
	assert.Contains(t, page, "number 499.")
	assert.NotContains(t, page, "number 0.")
	assert.Contains(t, page, "500 requests, 1 log record")
	assert.Contains(t, page, "Events left out for lack of room: 301.")
}

func TestHTMLEventsStayWithinTheirShare(t *testing.T) {
	const limit = 3 << 20
	suite := suiteOf()
	for i := range 1000 {
		verdict := result.Pass
		if i >= 990 {
			verdict = result.Fail
		}
		seq := chatty(fmt.Sprintf("s%d.json", i), verdict, 50, strings.Repeat(`<+"`, 20))
		suite.Sequences = append(suite.Sequences, seq)
	}
	page := render(t, HTML{MaxEmbedded: limit}.Write, suite)
	bare := render(t, HTML{MaxEmbedded: 1}.Write, suite)

	assert.NotContains(t, bare, `data-testid="event"`)
	assert.LessOrEqual(t, len(page)-len(bare), limit/eventShare)
	assert.True(t, strings.Contains(page, "of s999.json, number 0."), "a failure keeps all of its events")
	assert.True(t, strings.Contains(page, "the cause in s0.json"), "then come the errors of passes")
	assert.False(t, strings.Contains(page, "of s0.json, number"), "their other events come last")
	assert.Equal(t, 1000, strings.Count(page, `data-testid="problems"`), "each row tells of its error")
	assert.True(t, strings.Contains(page, `id="events-left-out"`))
}
