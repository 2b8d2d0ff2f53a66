package audit_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// AUD-3
func TestTimingTrialsOfAPageWithManyScriptsAreFew(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("/js/", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
	var html strings.Builder
	for i := range 20 {
		fmt.Fprintf(&html, []string{`<script src="/js/%d"></script>`, `<script>fetch('/js/%d.js')</script>`}[i%2], i)
	}
	env.Page("/page", html.String()+`<h1>Hello</h1><script>fetch('/mark/' + Math.random()); fetch('/mark/ignored/too')</script>`)
	env.Write(t, "a.json", runtest.File("a", `"startUrl": "/page", "auditIgnore": ["/mark/ignored/*"]`,
		`assert "selector": "h1", "condition": "visible", "timeoutMs": 300`))

	report, text := runWith(t.Context(), t, env.Dir, env.URL, map[string][]string{}, audit.Options{Timing: true})
	assert.True(t, report.Passed(), text)
	var held []string
	for _, trial := range report.Sequences[0].Trials {
		if what, length, isHold := strings.Cut(trial.What, " is held back for "); isHold {
			held = append(held, what)
			assert.Regexp(t, `^\d+ms$`, length, "within the check's timeout")
		}
	}
	assert.Len(t, held, 8)
	assert.Subset(t, held, []string{"GET /page", "GET /mark/*"})
	assert.Contains(t, report.Sequences[0].Notes[0], "8 of 22 requests were held back")
}

// AUD-3
func TestATrialThatHoldsNothingIsInconclusive(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Write(t, "a.json", runtest.File("a", "", `request "url": "/mark/a"`))
	report, text := runWith(t.Context(), t, env.Dir, env.URL, map[string][]string{}, audit.Options{Timing: true, Trial: "GET /gone#1 1s"})
	assert.False(t, report.Passed())
	require.Len(t, report.Sequences[0].Trials, 1)
	assert.Equal(t, result.TrialInconclusive, report.Sequences[0].Trials[0].Outcome)
	assert.Contains(t, text, "the run made no such request")
}
