package reporters

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/result"
)

func noon() time.Time { return time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC) }

func rerun(seq *result.Sequence) string { return "seqtest run " + seq.Path }

func sequence(file string, verdict result.Verdict, ms result.Millis, tags ...string) result.Sequence {
	return result.Sequence{
		Name: strings.TrimSuffix(path.Base(file), ".json"), Path: file, File: "sequences/" + file,
		Tags: tags, Verdict: verdict, DurationMs: ms,
	}
}

func suiteOf(sequences ...result.Sequence) *result.Suite { return &result.Suite{Sequences: sequences} }

// everyKind returns a suite with one sequence for each way of ending.
func everyKind() *result.Suite {
	const saved = "testdata/artifacts/"
	step := func(n int, summary string, start, took result.Millis) result.Step {
		return result.Step{Number: n, File: "sequences/shop/checkout.json", Line: 7 * n, Tool: "input", Summary: summary, Status: result.StepOK, StartMs: start, DurationMs: took}
	}
	failure := func(seq *result.Sequence, line int, step, message string, details ...result.Detail) *result.Failure {
		return &result.Failure{File: seq.File, Line: line, Path: []int{3}, Of: 4, Step: step, Message: message, Details: details}
	}
	health := sequence("api/health.json", result.Pass, 12, "contract")
	health.Steps = []result.Step{step(1, "GET /health", 0, 11)}
	health.Steps[0].Output = `{"status":200,"body":"ok"}`

	order := sequence("api/order.json", result.Fail, 20, "contract")
	order.Failure = failure(&order, 18, "", "assert {{var:order.body.total}} equals 42",
		result.Detail{Label: "got", Text: `"42.00" (string)`}, result.Detail{Label: "want", Text: "42 (number)"})
	order.Failure.Class = "defect"
	order.Attempts = []result.Attempt{{Verdict: result.Fail, Failure: order.Failure, DurationMs: 25}}

	down := sequence("api/v1.2/stock.json", result.Error, 3, "contract")
	down.Failure = failure(&down, 5, "GET /stock", "nothing listens at 127.0.0.1:4173")

	broken := sequence("broken.json", result.Fail, 0)
	broken.Unloadable, broken.Failure = true, &result.Failure{File: broken.File, Line: 4, Message: `unknown tool "inptu"; did you mean "input"?`}

	checkout := sequence("shop/checkout.json", result.Fail, 5410, "ui", "smoke")
	checkout.StartedAt, checkout.WaitingMs, checkout.OwnMs = noon(), 5380, 30
	checkout.Failure = failure(&checkout, 31, `click "#pay"`, "element is covered",
		result.Detail{Label: "target", Text: `<button id="pay">Pay now</button>`},
		result.Detail{Label: "cover", Text: `<div class="cookie-banner"> at (640, 512)`},
		result.Detail{Label: "console", Text: "error: consent is undefined\nwarning: slow network"})
	checkout.Steps = []result.Step{step(1, "goto /cart", 0, 140), step(2, "run sign-in", 140, 220), step(3, `click "#pay"`, 360, 5000)}
	checkout.Steps[0].Picture, checkout.Steps[2].Picture = saved+"page.png", saved+"page.png"
	checkout.Steps[1].Steps = []result.Step{step(1, `type "#user"`, 140, 60), step(2, `click "#sign-in"`, 200, 160)}
	checkout.Steps[1].Steps[1].Notes = []string{"the page went to /cart"}
	checkout.Steps[2].Status = result.StepFailed
	checkout.Teardown = []result.Step{step(1, "DELETE /cart", 5370, 40)}
	checkout.Teardown[0].Status = result.StepFailed
	checkout.TeardownErrors = []string{"sequences/shop/checkout.json:44: DELETE /cart: status 500"}
	checkout.Notes = []string{"closed the browser of buyer"}
	checkout.Artifacts = []result.Artifact{
		{Kind: result.DOM, Label: "DOM", Path: saved + "dom.txt"},
		{Kind: result.Screenshot, Label: "screenshot", Path: saved + "page.png"},
		{Kind: result.Text, Label: "console", Path: saved + "lost.txt"},
		{Kind: result.Other, Label: "download", Path: saved + "invoice.pdf"},
	}

	coupon := sequence("shop/coupon.json", result.Fail, 900, "ui")
	coupon.Quarantined, coupon.Reason = true, "rounding is being reworked"
	coupon.Failure = failure(&coupon, 12, "script", `no element matches "#coupon"`)
	coupon.Failure.Class, coupon.Repeats = "drift", &result.Repeats{Runs: 3, Failed: 1}

	gift := sequence("shop/gift card.json", result.Skip, 0, "ui")
	gift.Reason = "needs the payment sandbox"

	search := sequence("shop/search.json", result.Pass, 310, "ui")
	search.Flaky = true
	search.Attempts = []result.Attempt{{
		Verdict: result.Fail, Failure: failure(&search, 9, `wait ".hit"`, "not visible after 5s"), DurationMs: 5200,
		Artifacts: []result.Artifact{{Kind: result.Screenshot, Label: "screenshot", Path: saved + "page.png"}},
	}}

	welcome := sequence("welcome.json", result.Pass, 150)
	welcome.Warnings = []string{"the page logged 1 error"}

	suite := suiteOf(health, order, down, broken, checkout, coupon, gift, search, welcome)
	suite.StartedAt, suite.DurationMs = noon(), 5630
	for i := range suite.Sequences {
		if seq := &suite.Sequences[i]; seq.Failure != nil {
			seq.Error = seq.Failure.String()
			if len(seq.Failure.Path) > 0 {
				seq.FailedStep = seq.Failure.Path[0]
			}
		}
	}
	return suite
}

// saying returns a suite that has text in every place that an app or a file can fill.
func saying(text string) *result.Suite {
	f := &result.Failure{File: text, Line: 1, Step: text, Message: text, Class: text, Details: []result.Detail{{Label: text, Text: text}}}
	artifacts := []result.Artifact{{Kind: result.Other, Label: text, Path: text}}
	steps := []result.Step{{Summary: text, File: text, Output: text, Notes: []string{text}}}
	seq := result.Sequence{
		Name: text, Path: text + "/" + text, File: text, Tags: []string{text}, Verdict: result.Fail, Failure: f, Reason: text,
		Steps: steps, Teardown: steps, TeardownErrors: []string{text}, Warnings: []string{text}, Notes: []string{text},
		Artifacts: artifacts, Attempts: []result.Attempt{{Failure: f, Artifacts: artifacts}},
	}
	bare, skipped := seq, seq
	bare.Failure, bare.Error, skipped.Verdict = nil, text, result.Skip
	return &result.Suite{Sequences: []result.Sequence{seq, bare, skipped}, Interrupted: text}
}

func addAwkwardTexts(f *testing.F) {
	for _, text := range []string{
		"", "::error::x", "a\n  ::stop-commands::x", "a\r::error::x", "\u00a0::x", ":\x1b[0m:error::x", "a ##[error]x",
		"--- FAIL: TestX (0.00s)\n=== RUN   TestX\npanic: x", "\x1b[31mred\x1b]0;title\x07\x1b", "\x00\x08\x16\x7f\u009b\u202e",
		"\xff\xc0\xed\xa0\x80\ufffe\uffff", `]]></failure><!-- "'&#27; </script><img src=x onerror=alert(1)>`,
		strings.Repeat("<", 70_000), strings.Repeat("é", 4096) + "panic: x",
	} {
		f.Add(text)
	}
}

// many returns n failed sequences, each with this message.
func many(n int, message string) *result.Suite {
	suite := &result.Suite{}
	for i := range n {
		seq := sequence(fmt.Sprintf("f%d/s%d.json", i%50, i), result.Fail, 5, "ui")
		seq.Failure = &result.Failure{File: seq.File, Line: 2, Message: message}
		suite.Sequences = append(suite.Sequences, seq)
	}
	return suite
}

func render(t *testing.T, write func(io.Writer, *result.Suite) error, suite *result.Suite) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, write(&b, suite))
	return b.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", name)
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		require.NoError(t, atomicfile.Write(file, []byte(got)))
	}
	want, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(want), "\r\n", "\n"), got, "UPDATE_GOLDEN=1 rewrites %s", file)
}

var errFull = errors.New("disk full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }
