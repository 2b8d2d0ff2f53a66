package reporters

import (
	"io"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/result"
)

// overlap reports a suite as if two sequences ran at a time.
func overlap(r Reporter, suite *result.Suite) error {
	r.Planned(suite.Sequences)
	start := func(i int) {
		if i < len(suite.Sequences) && suite.Sequences[i].Verdict != result.Skip {
			r.Started(i)
		}
	}
	start(0)
	for i := range suite.Sequences {
		start(i + 1)
		r.Finished(i, &suite.Sequences[i])
	}
	return r.Finish(suite)
}

func asText(opts TextOptions) func(io.Writer, *result.Suite) error {
	return func(w io.Writer, suite *result.Suite) error { return overlap(NewText(w, opts), suite) }
}

func TestTextGoldens(t *testing.T) {
	golden(t, "text.txt", render(t, asText(TextOptions{Body: Body{Rerun: rerun}}), everyKind()))
	golden(t, "verbose.txt", render(t, asText(TextOptions{Body: Body{Verbose: true, Rerun: rerun}}), everyKind()))
}

func TestSU6_ColorAndProgress(t *testing.T) {
	suite := everyKind()
	suite.Sequences = suite.Sequences[:3]
	got := render(t, asText(TextOptions{Terminal: Terminal{Color: true, Live: true}}), suite)
	golden(t, "terminal.txt", strings.NewReplacer("\x1b", "␛", "\r", "␍\n").Replace(got))
}

func TestSU6_DetectTerminal(t *testing.T) {
	detect := func(env map[string]string) Terminal {
		return DetectTerminal(io.Discard, func(name string) string { return env[name] })
	}
	assert.Equal(t, Terminal{}, detect(nil))
	assert.Equal(t, Terminal{Color: true}, detect(map[string]string{"FORCE_COLOR": "1"}))
	for _, off := range []string{"0", "false", "False", "no", "off"} {
		assert.Equal(t, Terminal{}, detect(map[string]string{"FORCE_COLOR": off}), off)
	}
	assert.Equal(t, Terminal{}, detect(map[string]string{"FORCE_COLOR": "1", "NO_COLOR": "1"}))
}

func TestAPassIsSilentAndAFailurePrintsAtOnce(t *testing.T) {
	var out strings.Builder
	suite, text := everyKind(), NewText(&out, TextOptions{})
	text.Planned(suite.Sequences)
	text.Started(0)
	text.Finished(0, &suite.Sequences[0])
	assert.Empty(t, out.String())
	text.Finished(1, &suite.Sequences[1])
	assert.Contains(t, out.String(), "--- FAIL: TestSequences/api/order (0.02s)\n    sequences/api/order.json:18: ")
}

func TestAnInterruptedSuiteIsNeverGreen(t *testing.T) {
	suite := suiteOf(sequence("a.json", result.Pass, 1), sequence("b.json", result.Skip, 0))
	suite.Interrupted = "signal"
	assert.Contains(t, render(t, asText(TextOptions{}), suite), "interrupted: signal\nFAIL\n")
	assert.Contains(t, render(t, asEvents, suite), `"Action":"fail","Package":"sequences","Elapsed"`)
	assert.Contains(t, render(t, JUnit{}.Write, suite), `<error type="infrastructure" message="interrupted: signal">`)
	assert.Equal(t, "::error title=seqtest::interrupted: signal\n", render(t, CI{GitHub: true}.ReportToGitHub, suite))
	assert.Contains(t, render(t, HTML{}.Write, suite), `<h1 id="verdict" class="failed">`)
}

func TestSU3_Body(t *testing.T) {
	assert.Equal(t, "failed 0 of 20 runs (0%)\n", Body{}.Render(&result.Sequence{Verdict: result.Pass, Repeats: &result.Repeats{Runs: 20}}))
	assert.Contains(t, Body{}.Render(&result.Sequence{Verdict: result.Fail, Flaky: true}), "flaky sequences fail this suite")
}

func TestEveryReportReturnsAWriteError(t *testing.T) {
	for _, write := range []func(io.Writer, *result.Suite) error{
		asText(TextOptions{}), asEvents, JUnit{}.Write, WriteResults, HTML{}.Write, CI{GitHub: true}.ReportToGitHub,
	} {
		assert.ErrorIs(t, write(fullDisk{}, everyKind()), errFull)
	}
}

func FuzzAppTextStaysText(f *testing.F) {
	addAwkwardTexts(f)
	f.Fuzz(func(t *testing.T, text string) {
		suite := saying(text)
		var lines strings.Builder
		for i := range suite.Sequences {
			lines.WriteString(Body{Verbose: true, Rerun: rerun}.Render(&suite.Sequences[i]))
		}
		lines.WriteString(Recap(suite))
		for line := range strings.Lines(lines.String()) {
			require.NotRegexp(t, `^(::|--- FAIL|=== |panic: )|##\[`, strings.TrimLeftFunc(line, unicode.IsSpace))
		}
		all := render(t, asText(TextOptions{Body: Body{Verbose: true}}), suite)
		require.True(t, utf8.ValidString(all))
		require.False(t, strings.ContainsFunc(all, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }))
		suite.Interrupted = "x" + text
		// One annotation for the interruption and one for each sequence.
		require.Equal(t, 1+3, strings.Count(render(t, CI{GitHub: true}.ReportToGitHub, suite), "\n"))
	})
}
