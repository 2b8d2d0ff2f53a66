package runner_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	clickB      = `input click "selector": "#b"`
	clickAbsent = `input click "selector": "#absent", "timeoutMs": 50`
)

func troubledSite(t *testing.T) *runtest.Env {
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message":"database is locked"}`, http.StatusInternalServerError)
	})
	env.Mux.HandleFunc("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	env.Page("/ok", "fine")
	env.Page("/index.js", "\nanalytics.start()")
	return env
}

// causesOf returns the lines that a failure has from the journal.
func causesOf(out *result.Sequence) (lines []string) {
	for _, d := range out.Failure.Details {
		if d.Label == "server" || d.Label == "log" || d.Label == "console" {
			lines = append(lines, d.Label+": "+d.Text)
		}
	}
	return lines
}

func textsOf(events []result.Event) (texts []string) {
	for _, e := range events {
		texts = append(texts, e.Text)
	}
	return texts
}

func onClick(script string) string {
	return `<button id=b>Go</button><script>b.onclick = async () => { ` + script + ` }</script>`
}

// WHY-1, WHY-3
func TestFailureNamesItsCauses(t *testing.T) {
	env := troubledSite(t)
	for _, c := range []struct {
		name, page, fields string
		steps              []string
		want               []string
		class              string
	}{
		{
			name: "a 5xx and its repeats", page: onClick(`for (const _ of [1, 2]) await fetch('/locked', {method: 'POST'})`),
			steps: []string{clickB, clickAbsent}, want: []string{"server: step 1: POST /locked -> 500 (2 times)"}, class: "defect",
		},
		{
			name: "an exception on load", page: `<script src=/index.js></script>`, steps: []string{clickAbsent},
			want: []string{"console: before step 1: Uncaught ReferenceError: analytics is not defined (index.js:2)"}, class: "defect",
		},
		{
			name: "an XHR's 404 and a failed request", steps: []string{clickB, clickAbsent},
			page: onClick(`await fetch('/dropped', {method: 'PUT'}).catch(() => {}); const x = new XMLHttpRequest(); x.open('DELETE', 'gone'); x.send()`),
			want: []string{"server: step 1: PUT /dropped -> net::ERR_EMPTY_RESPONSE", "server: step 1: DELETE /gone -> 404"},
		},
		{
			name: "a frame of another site", page: `<iframe src="$OTHER/locked"></iframe>`, steps: []string{clickAbsent},
			want: []string{"server: before step 1: $OTHER/locked -> 500"},
		},
		{
			name: "no noise", steps: []string{clickB, clickAbsent},
			page: `<img src=/favicon.ico>` + onClick(`console.warn('slow'); const c = new AbortController();
				const sent = fetch('/ok', {signal: c.signal}); c.abort(); await sent.catch(() => {})`),
		},
		{
			name: "not what the guard says", page: onClick(`await fetch('/locked'); null.x`), fields: `"rules": 2`,
			steps: []string{clickB}, class: "defect",
		},
		{
			name: "an allowed 5xx is no defect", page: onClick(`await fetch('/locked')`), fields: `"allow": {"serverErrors": ["/locked"]}`,
			steps: []string{clickB, clickAbsent}, want: []string{"server: step 1: GET /locked -> 500"},
		},
		{
			name: "nor is an exception of a page that was left", page: `<script src=/index.js></script>`,
			steps: []string{`wait "ms": 1`, `navigate goto "url": "/ok"`, clickAbsent},
			want:  []string{"console: before step 1: Uncaught ReferenceError: analytics is not defined (index.js:2)"},
		},
		{
			name: "the body that a step's request got", fields: `"rules": 2`, steps: []string{`request "url": "/locked"`},
			want: []string{`server: step 1: GET /locked -> 500 {"message":"database is locked"}`}, class: "defect",
		},
		{
			name: "and one from the page", page: "<p>", steps: []string{`request "url": "/locked", "destination": "browser"`, clickAbsent},
			want: []string{`server: step 1: GET /locked -> 500 {"message":"database is locked"}`}, class: "defect",
		},
		{
			name: "not what the step says, nor teardown's", steps: []string{`request "url": "/gone", "expectStatus": 200`},
			fields: `"teardown": ` + runtest.Steps(`request "url": "/locked"`),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := env.Start(t.Context(), t, runtest.Case{Page: c.page, Fields: c.fields, Steps: c.steps})
			require.Equal(t, result.Fail, out.Verdict, out.Error)
			assert.Equal(t, env.Expand(strings.Join(c.want, "\n")), strings.Join(causesOf(out), "\n"), out.Error)
			assert.Equal(t, c.class, out.Failure.Class)
		})
	}
}

func TestNearMissesGiveWayOnlyOnAPageThatNeverRendered(t *testing.T) {
	env := troubledSite(t)
	steps := []string{`input click "selector": "#appMain", "timeoutMs": 50`}
	const shell, throws = `<div id=app-main>Loading</div>`, `<script src=/index.js></script>`
	for page, near := range map[string]bool{shell: true, shell + throws: false, shell + `<button>Go</button>` + throws: true} {
		out := env.Run(t, runtest.Case{Page: page, Steps: steps, FailsAt: 1})
		assert.Equal(t, near, strings.Contains(out.Error, "near:"), out.Error)
	}
}

// WHY-2
func TestStepsHaveTheirEvents(t *testing.T) {
	env := troubledSite(t)
	env.Helper(t, "login", `"startUrl": "$URL/ok"`, `request "url": "/gone"`)
	env.Helper(t, "inner", "", `request "url": "/ok"`)
	out := env.Run(t, runtest.Case{
		Page:   onClick(`document.cookie = 'id=cookie-value'; await fetch('/ok'); console.log('saved', document.cookie)`),
		Fields: `"auth": "login", "teardown": ` + runtest.Steps(`request "url": "/ok?last"`),
		Steps:  []string{clickB, `replay run "name": "inner"`},
	})
	assert.Equal(t, []string{"/case-1 -> loaded"}, textsOf(out.Opening.Events))
	require.Len(t, out.Opening.Steps, 1)
	assert.Equal(t, `auth "login"`, out.Opening.Steps[0].Summary)
	assert.Equal(t, []string{"GET /gone -> 404"}, textsOf(out.Opening.Steps[0].Steps[0].Events))
	assert.Equal(t, []string{"GET /ok -> 200", "saved id=***"}, textsOf(out.Steps[0].Events))
	assert.Empty(t, out.Steps[0].Connection)
	assert.Empty(t, out.Steps[1].Events)
	assert.Equal(t, []string{"GET /ok -> 200"}, textsOf(out.Steps[1].Steps[0].Events))
	assert.Equal(t, []string{"GET /ok?last -> 200"}, textsOf(out.Teardown[0].Events))
	assert.Empty(t, out.NotReached)
}

func TestChattyPageKeepsItsWarnings(t *testing.T) {
	out := troubledSite(t).Run(t, runtest.Case{
		Page: onClick(`console.warn('the first'); for (let i = 0; i < 2500; i++) console.log(i)`), Steps: []string{clickB},
	})
	events := textsOf(out.Steps[0].Events)
	require.Len(t, events, 100)
	assert.Equal(t, []string{"the first", "2499"}, []string{events[0], events[99]})
	assert.Contains(t, strings.Join(out.Notes, "\n"), "2402 of its requests")
}

func TestStepsSayWhatTheyEnteredAndWhere(t *testing.T) {
	env := troubledSite(t)
	env.Write(t, "photo.txt", "x")
	fill := func(selector, text string) string {
		return fmt.Sprintf(`input fill "selector": %q, "text": %q, "timeoutMs": 300`, selector, text)
	}
	out := env.Run(t, runtest.Case{
		Page: `<input id=name><input id=pin type=password><select id=size><option>S<option>M</select><input id=file type=file>`,
		Steps: []string{
			fill("#name", "Ada"), fill("#pin", "7"), `input select "selector": "#size", "value": "M"`,
			`input upload "selector": "#file", "files": "photo.txt"`, `launchChrome "reference": "second", "url": "$URL/ok"`,
			fill("#absent", "hunter-one"), fill("#pin", "hunter-two"), `request "url": "/in?as=hunter-one&or=hunter-two"`,
		},
		FailsAt: 6,
	})
	var inputs []string
	for _, s := range out.Steps {
		inputs = append(inputs, s.Input)
	}
	assert.Equal(t, []string{"Ada", "***", "M", "photo.txt", "", ""}, inputs)
	assert.Equal(t, "case-1", out.Steps[0].Connection)
	assert.Equal(t, "second", out.Steps[4].Connection)
	require.Len(t, out.NotReached, 2)
	assert.Equal(t, 8, out.NotReached[1].Number)
	assert.Equal(t, "GET /in?as=***&or=***", out.NotReached[1].Summary)
	whole, err := json.Marshal(out)
	require.NoError(t, err)
	assert.NotContains(t, string(whole), "hunter")
}

func TestFailureShowsWhatWentWrongInItsSignIn(t *testing.T) {
	env := troubledSite(t)
	const failing = `assert "left": 1, "operator": "equals", "right": 2`
	env.Helper(t, "careless", "", `request "url": "/locked"`)
	env.Helper(t, "careful", "", `request "url": "/locked"`, failing)
	for _, name := range []string{"careless", "careful"} {
		out := env.Start(t.Context(), t, runtest.Case{Fields: fmt.Sprintf(`"auth": %q`, name), Steps: []string{failing}})
		assert.Equal(t, []string{fmt.Sprintf(`server: auth %q, step 1: GET /locked -> 500 {"message":"database is locked"}`, name)}, causesOf(out))
		assert.Equal(t, name == "careful", out.Opening.Status == result.StepFailed)
		assert.Equal(t, name == "careful", len(out.NotReached) == 1)
	}
}

// WHY-3
func TestScriptHasNotDriftedIfTheAppFailed(t *testing.T) {
	runtest.NeedsBrowser(t)
	const script = `await callTool('input', {action: 'click', selector: '#absent', timeoutMs: 50})`
	for page, class := range map[string]string{
		`<script>fetch('/locked')</script>`: "defect", `<script src=/index.js></script>`: "defect", `<p>Redesigned`: "drift",
	} {
		env := troubledSite(t)
		env.Engine.NoteFailedReplays()
		env.Page("/shop", page)
		env.Write(t, "pay.json", `{"name": "pay", "startUrl": "$URL/shop", "steps": [{"type": "llm-action", "name": "pay", "intent": "Pay."}]}`)
		env.Write(t, "pay.cache.json", fmt.Sprintf(`{"byStepName": {"pay": {"intent": "Pay.", "script": %q}}}`, script))
		tree, seq := env.Load(t, "pay")
		session := env.Engine.NewSession(false)
		out := session.Run(t.Context(), tree, seq, runner.RunOptions{})
		session.Close()

		require.Contains(t, out.Error, "no element matches")
		assert.Equal(t, class, out.Failure.Class, out.Error)
		notes, _ := os.ReadDir(env.Engine.Options().Settings.ReplayNotes)
		assert.Equal(t, class == "drift", len(notes) > 0, out.Error)
	}
}
