package reporters

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const smallPicture = "testdata/artifacts/page.png"

func named(suite *result.Suite, path string) *result.Sequence {
	i := slices.IndexFunc(suite.Sequences, func(seq result.Sequence) bool { return seq.Path == path })
	return &suite.Sequences[i]
}

func request(at result.Millis, level, text string) result.Event {
	return result.Event{AtMs: at, Kind: result.EventRequest, Level: level, Text: text, DurationMs: 4}
}

// detailed is everyKind with an opening, events, steps not reached, an audit and a test written in Go.
func detailed() *result.Suite {
	suite := everyKind()
	suite.Interrupted = "the time limit ran out"

	checkout := named(suite, "shop/checkout.json")
	checkout.Name = "Pay by card"
	password := result.Step{
		Number: 1, File: "sequences/_auth/ada.json", Line: 5, Action: "fill", Summary: `fill "#password"`, Input: "***",
		Status: result.StepOK, DurationMs: 20, Events: []result.Event{request(9, "info", "POST /session -> 204")},
	}
	auth := result.Step{Number: 1, Summary: "auth ada", Status: result.StepOK, DurationMs: 30, Steps: []result.Step{password}}
	checkout.Opening = &result.Step{Status: result.StepOK, DurationMs: 40, Steps: []result.Step{auth}}
	typing := &checkout.Steps[1].Steps[0]
	typing.Action = "type"
	typing.Input = "ada@example.org"
	typing.Connection = "buyer"
	checkout.Steps[1].Steps[1].Events = []result.Event{
		request(210, "info", "GET /api/cart -> 200"),
		{AtMs: 230, Kind: result.EventLog, Level: "error", Text: `ERROR saving cart err="database is locked"`, Source: "store.go:88"},
		request(231, "error", "POST /api/cart -> 500"),
		{AtMs: 240, Kind: result.EventConsole, Level: "warning", Text: "slow network"},
	}
	checkout.Steps[1].Steps[1].Events[2].More = `{"message":"try later"}`
	checkout.Steps[2].Events = []result.Event{{
		AtMs: 380, Kind: result.EventException, Level: "error", Source: "index.js:231",
		Text: "Uncaught ReferenceError: consent is not defined", More: "at banner (index.js:231)\nat start (index.js:12)",
	}}
	checkout.NotReached = []result.Step{{Number: 4, File: checkout.File, Line: 38, Summary: `assert ".thanks" visible`}}
	checkout.Attempts = []result.Attempt{{
		Verdict: result.Fail, DurationMs: 900, Failure: &result.Failure{Path: []int{2, 1}, Step: `type "#user"`, Message: "no element matches"},
		Artifacts: []result.Artifact{{Kind: result.Screenshot, Label: "screenshot", Path: smallPicture}},
	}}

	inGo := result.Sequence{
		Name: "by card", Path: "TestRefund/by_card", File: "refund_test.go", Tags: []string{"ui"}, Verdict: result.Fail, DurationMs: 700,
		Failure: &result.Failure{File: "refund_test.go", Line: 21, Path: []int{1}, Message: "it passes when the refund is lost"},
		Steps:   []result.Step{{Number: 1, File: "refund_test.go", Line: 21, Summary: `click "#refund"`, Status: result.StepOK, StartMs: 250, DurationMs: 400}},
		Audit: &result.Audit{Trials: []result.Trial{
			{What: "GET /api/orders answered 500", Outcome: result.TrialSound},
			{What: "GET /api/me answered 500", Outcome: result.TrialInconclusive, Message: "the request was not sent again"},
			{
				What: "POST /api/refunds never reached the app", Outcome: result.TrialWeak, File: "refund_test.go", Line: 21,
				Message: "the test still passed", Remedy: "reload the page, then check the refund", Rerun: "SEQTEST_AUDIT=1 go test -run '^TestRefund$'",
			},
		}},
	}
	suite.Sequences = append(suite.Sequences, inGo)
	return suite
}

// sayingAll is saying, with the text also in the places that only the page shows.
func sayingAll(text string) *result.Suite {
	step := result.Step{
		Number: 1, Summary: text, File: text, Output: text, Notes: []string{text}, Input: text, Connection: text,
		Action: text, Status: result.Status(text),
		Events: []result.Event{
			{Kind: result.EventKind(text), Level: "error", Text: text, More: text, Source: text},
			{Level: text},
		},
	}
	opening := step
	opening.Picture = smallPicture
	opening.Steps = []result.Step{step}
	trial := result.Trial{What: text, Outcome: result.TrialOutcome(text), File: text, Message: text, Remedy: text, Rerun: text}

	suite := saying(text)
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		seq.Opening = &opening
		seq.NotReached = []result.Step{step}
		seq.Audit = &result.Audit{Trials: []result.Trial{trial}, Inconclusive: text, Notes: []string{text}}
	}
	return suite
}

// serveReports serves the report of each suite at its path. With ?noscript, a header forbids scripts.
func serveReports(t *testing.T, suites map[string]*result.Suite) *runtest.Env {
	t.Helper()
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	for path, suite := range suites {
		page := render(t, HTML{Rerun: rerun}.Write, suite)
		env.Mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("noscript") {
				w.Header().Set("Content-Security-Policy", "script-src 'none'")
			}
			_, _ = io.WriteString(w, page)
		})
	}
	return env
}

// The steps with which the tests use a report.

const (
	back    = "navigate back"
	forward = "navigate forward"
	reload  = "navigate reload"
)

func on(path, name string, steps ...string) runtest.Case {
	return runtest.Case{Name: name, Fields: `"startUrl": ` + quoted("$URL"+path), Steps: steps}
}

func onPhone(path, name string, steps ...string) runtest.Case {
	c := on(path, name, steps...)
	c.Fields += `, "emulate": {"device": "iPhone X"}`
	return c
}

func quoted(text string) string    { return jsonv.NewString(text).String() }
func row(path string) string       { return fmt.Sprintf("[data-path=%q] ", path) }
func visit(path string) string     { return `navigate goto "url": ` + quoted("$URL"+path) }
func click(selector string) string { return `input click "selector": ` + quoted(selector) }
func clickRow(path string) string  { return click(row(path) + "> summary") }
func press(key string) string      { return `input press "key": ` + quoted(key) }
func search(text string) string    { return `input type "selector": "#search", "text": ` + quoted(text) }
func holds(expression string) string {
	return `wait "timeoutMs": 5000, "expression": ` + quoted(expression)
}
func addressIs(hash string) string { return holds("location.hash === " + quoted(hash)) }

func choose(selector, value string) string {
	return fmt.Sprintf(`input select "selector": %q, "value": %s`, selector, quoted(value))
}

func is(selector, condition string) string {
	return fmt.Sprintf(`assert "selector": %s, "condition": %q`, quoted(selector), condition)
}

func says(selector, text string) string {
	return is(selector, "text") + `, "operator": "contains", "right": ` + quoted(text)
}

func valueIs(selector, value string) string {
	return is(selector, "value") + `, "operator": "equals", "right": ` + quoted(value)
}

// shown checks which rows are visible, given as sorted paths.
func shown(paths string) string { return rowsAre(".sequence", paths) }

// opened checks which of the visible rows are open.
func opened(paths string) string { return rowsAre(".sequence[open]", paths) }

func rowsAre(selector, paths string) string {
	const visible = `[...document.querySelectorAll(%q)].filter((s) => s.checkVisibility()).map((s) => s.dataset.path)`
	return holds(fmt.Sprintf(visible, selector) + ".sort().join() === " + quoted(paths))
}

// onScreen checks that all of an element is within the viewport.
func onScreen(selector string) string {
	const within = `((box) => box.height > 0 && box.top >= 0 && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth)`
	return holds(fmt.Sprintf("%s(document.querySelector(%s).getBoundingClientRect())", within, quoted(selector)))
}
