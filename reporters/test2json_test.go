package reporters

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gotest.tools/gotestsum/testjson"

	"github.com/seqtest/seqtest/result"
)

func asEvents(w io.Writer, suite *result.Suite) error {
	r := NewTest2JSON(w, Body{Rerun: rerun})
	r.now = noon
	return overlap(r, suite)
}

func TestTest2JSONGolden(t *testing.T) { golden(t, "events.jsonl", render(t, asEvents, everyKind())) }

func TestGotestsumReadsTheEvents(t *testing.T) {
	run, err := testjson.ScanTestOutput(testjson.ScanConfig{Stdout: strings.NewReader(render(t, asEvents, everyKind()))})
	require.NoError(t, err)
	assert.Empty(t, run.Errors())
	assert.Equal(t, 9+1, run.Total(), "the parent counts too")
	assert.Len(t, run.Failed(), 4+1)
	assert.Len(t, run.Skipped(), 2)
	assert.Equal(t, map[string]string{"tags": "contract"}, run.Failed()[0].Attributes)
}

func TestALongLineIsSplitWithoutLoss(t *testing.T) {
	var text strings.Builder
	seq := sequence("a.json", result.Fail, 1)
	seq.Error = strings.Repeat("\u0085", maxValue/2) // each is spelt out in six bytes
	for line := range strings.Lines(render(t, asEvents, suiteOf(seq))) {
		var e event
		require.NoError(t, json.Unmarshal([]byte(line), &e))
		text.WriteString(strings.TrimSpace(e.Output))
	}
	assert.Equal(t, maxValue/2, strings.Count(text.String(), `\u0085`))
}

func FuzzGotestsumSurvivesAppText(f *testing.F) {
	addAwkwardTexts(f)
	f.Fuzz(func(t *testing.T, text string) {
		suite := saying(text)
		for i, path := range []string{"a.json", "b.json", "c.json"} {
			suite.Sequences[i].Path = path
		}
		run, err := testjson.ScanTestOutput(testjson.ScanConfig{Stdout: strings.NewReader(render(t, asEvents, suite))})
		require.NoError(t, err)
		require.Empty(t, run.Errors())
		require.False(t, run.HasPanic())
		require.Len(t, run.Failed(), 2+1)
	})
}
