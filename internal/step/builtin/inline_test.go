package builtin_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func posts(label string) string { return `request "method": "POST", "url": "/mark/` + label + `"` }

const neverHolds = `assert "left": 1, "operator": "equals", "right": 2`

// LAN-4
func TestALoopTakesAListOfSteps(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "mark", "", posts("helper-{{var:y}}"))
	env.Run(t, runtest.Case{Fields: `"rules": 2, "teardown": ` + runtest.Steps(posts("end")), Steps: []string{
		`forEach "in": ["a", "b"], "as": "x", "do": ` + runtest.Steps(
			`request "method": "POST", "url": "http://recorded.example/mark/{{var:x}}", "saveAs": "last"`,
			`forEach "in": [1], "as": "y", "do": `+runtest.Steps(posts("{{var:x}}{{var:y}}"), `replay run "name": "mark"`),
		),
		`assert "left": "{{var:last.status}}", "operator": "equals", "right": 200`,
	}})
	assert.Equal(t, []string{"a", "a1", "helper-1", "b", "b1", "helper-1", "end"}, env.Marks())

	out := env.Run(t, runtest.Case{FailsAt: 1, Says: []string{".json:4: step 1 of 1 > step 2: assert", ".json:2: forEach x do 2 steps, item 2/2"}, Steps: []string{
		`forEach "in": [1, 2], "as": "x", "do": ` + runtest.Steps(`wait "ms": 1`, `assert "left": "{{var:x}}", "operator": "equals", "right": 1`),
	}})
	assert.Len(t, out.Steps[0].Steps, 4)
}

func TestAListOfStepsIsCheckedWhenItsFileLoads(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	for body, says := range map[string]string{
		`[]`:                                  `step 2: "do" has no steps`,
		`[7]`:                                 "step 2 > do step 1 must be an object",
		`[{"params": {}}]`:                    `step 2 > do step 1: "tool" is required`,
		`[{"tool": "wait", "parms": {}}]`:     `step 2 > do step 1: unknown key "parms"`,
		runtest.Steps(`wait "ms": 1`, "clik"): `.json:5: step 2 > do step 2: unknown tool "clik"`,
		runtest.Steps(`replay run "name": "nope"`):               `step 2 > do step 1: no sequence is named "nope"`,
		runtest.Steps(`wait "ms": 1, "timeoutMs": 5`):            `step 2 > do step 1: "timeoutMs" would be ignored`,
		runtest.Steps(`llm-action "name": "a", "intent": "b"`):   "cannot stand in a list of steps",
		runtest.Steps(`request "url": "/{{env:SEQTEST_UNSET}}"`): "SEQTEST_UNSET is not set",
	} {
		env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: []string{posts("ran"), `forEach "in": [1], "as": "x", "do": ` + body}, Says: []string{says}})
	}
	assert.Empty(t, env.Marks())

	env.Run(t, runtest.Case{FailsAt: 1, Says: []string{"a token cannot give them"}, Steps: []string{
		`forEach "in": [[[{"tool": "wait", "params": {"ms": 1}}]]], "as": "lists", "do": ` +
			runtest.Steps(`forEach "in": [1], "as": "x", "do": "{{var:lists.0}}"`),
	}})
}

// LAN-4
func TestAConditionalTakesElse(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "other", "", posts("named"))
	branches := `"then": ` + runtest.Steps(posts("then")) + `, "else": `
	env.Run(t, runtest.Case{Page: "<p>", Steps: []string{
		`conditional "if": "{{selector:p}}", ` + branches + runtest.Steps(posts("wrong")),
		`conditional "if": "{{!selector:p}}", ` + branches + runtest.Steps(posts("else")),
		`conditional "if": "{{!selector:p}}", ` + branches + `"other"`,
		`conditional "if": "{{!selector:p}}", ` + branches + runtest.Steps(neverHolds),
	}, FailsAt: 4, Says: []string{"then 1 step, else"}})
	assert.Equal(t, []string{"then", "else", "named"}, env.Marks())
	env.Run(t, runtest.Case{Steps: []string{`conditional "if": "{{selector:p}}", "then": "other", "else": "nope"`}, Says: []string{`no sequence is named "nope"`}})
}

// servesJob answers "busy" until it has been asked so many times, and then "done".
func servesJob(env *runtest.Env, path string, times int64) *atomic.Int64 {
	var asked atomic.Int64
	env.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if asked.Add(1) < times {
			_, _ = fmt.Fprint(w, "busy")
		} else {
			_, _ = fmt.Fprint(w, "done")
		}
	})
	return &asked
}

func pollsJob(path string) []string {
	return []string{`request "url": "` + path + `", "saveAs": "job"`, `assert "left": "{{var:job.body}}", "operator": "equals", "right": "done"`}
}

// LAN-5
func TestRetryRepeatsUntilAllPass(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	asked := servesJob(env, "/job", 3)
	out := env.Run(t, runtest.Case{Steps: []string{`retry "timeoutMs": 60000, "do": ` + runtest.Steps(pollsJob("/job")...)}})
	assert.EqualValues(t, 3, asked.Load())
	assert.Equal(t, []string{"it passed at try 3"}, out.Steps[0].Notes)
	assert.Len(t, out.Steps[0].Steps, 2, "only the last try's")

	servesJob(env, "/named", 2)
	env.Helper(t, "poll", "", pollsJob("/named")...)
	env.Run(t, runtest.Case{Steps: []string{`retry "timeoutMs": 60000, "do": "poll"`}})

	servesJob(env, "/never", 1<<40)
	env.Run(t, runtest.Case{Steps: []string{`retry "timeoutMs": 0, "do": ` + runtest.Steps(pollsJob("/never")...)},
		FailsAt: 1, Says: []string{".json:4: step 1 of 1 > step 2", `"busy"`, "tries:   1 in"}})
}

func TestRetryGivesAReloadItsTurn(t *testing.T) {
	settings := config.Default()
	settings.ExpectTimeout = time.Hour // a check that waited so long would end at the step timeout, after the retry's
	env := runtest.New(t, runner.Options{Settings: settings})
	servesJob(env, "/job", 3)
	env.Run(t, runtest.Case{Steps: []string{`retry "timeoutMs": 25000, "do": ` + runtest.Steps(
		`navigate goto "url": "/job"`, `assert "selector": "body", "condition": "text", "operator": "equals", "right": "done"`)}})
}

// LAN-5
func TestRetrySendsNothingTwice(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "writes", "", posts("helper"))
	says := []string{"cannot be retried"}
	env.Check(t,
		runtest.Case{Name: "a write", Steps: retryOf(posts("own")), Says: []string{"POST /mark/own, on line 3, cannot be retried"}},
		runtest.Case{Name: "input", Steps: retryOf(`input press "key": "a"`), Says: says},
		runtest.Case{Name: "a hidden method", Steps: retryOf(`request "url": "/mark/x", "method": "{{var:m}}"`), Says: says},
		runtest.Case{Name: "deeper", Steps: retryOf(`forEach "in": [1], "as": "x", "do": ` + runtest.Steps(posts("deep"))), Says: says},
		runtest.Case{Name: "a helper", Steps: []string{`retry "timeoutMs": 60000, "do": "writes"`}, FailsAt: 1, Says: says},
		runtest.Case{Name: "a script", Steps: retryOf(`script "script": "await callTool('request', {url: '/mark/s', method: 'POST'})"`), FailsAt: 1, Says: says},
	)
	assert.Empty(t, env.Marks())
}

func TestRetryHidesNoMistakeAndNoServerError(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var asked atomic.Int64
	env.Mux.HandleFunc("/once", func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	for _, steps := range [][]string{{`request "url": "/once", "expectStatus": 200`}, {`request "url": 7`}} {
		out := env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: []string{`retry "timeoutMs": 60000, "do": ` + runtest.Steps(steps...)}, FailsAt: 1})
		assert.NotContains(t, out.Error, "tries:")
	}
	assert.EqualValues(t, 1, asked.Load())
}

func TestRetryHidesNoServerErrorWhoseStatusIsCompared(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var failed sync.Map
	env.Mux.HandleFunc("/once/", func(w http.ResponseWriter, r *http.Request) {
		if _, before := failed.LoadOrStore(r.URL.Path, true); !before {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	const isOK = `assert "left": "{{var:r.status}}", "operator": "equals", "right": 200`
	says := []string{"the 503 from", "is not tried again"}
	env.Check(t,
		runtest.Case{Name: "saved", Fields: `"rules": 2`, Steps: retryOf(`request "url": "/once/a", "saveAs": "r"`, isOK), FailsAt: 1, Says: says},
		runtest.Case{Name: "a script", Fields: `"rules": 2`, FailsAt: 1, Says: says,
			Steps: retryOf(`script "script": "assert.equal((await callTool('request', {url: '/once/b'})).status, 200)"`)},
		runtest.Case{Name: "listed", Fields: `"rules": 2`, Steps: retryOf(`request "url": "/once/c", "expectStatus": [200, 503], "saveAs": "r"`, isOK)},
	)
}

func retryOf(steps ...string) []string {
	return []string{`retry "timeoutMs": 20000, "do": ` + runtest.Steps(steps...)}
}

func TestATryKeepsNothingOfTheOneBefore(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var asked atomic.Int64
	env.Mux.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, []string{`{"items": [1]}`, `{"items": []}`}[min(1, asked.Add(1)-1)])
	})
	env.Run(t, runtest.Case{Steps: retryOf(
		`request "url": "/list", "saveAs": "r"`,
		`forEach "in": "{{var:r.body.items}}", "as": "item", "allowEmpty": true, "do": `+runtest.Steps(`wait "ms": 1`),
		`script "script": "assert.equal(ctx.item, undefined)"`,
	)})
	assert.EqualValues(t, 2, asked.Load())

	servesJob(env, "/soft", 2)
	out := env.Run(t, runtest.Case{Steps: retryOf(`script "script": "assert.soft.equal((await callTool('request', {url: '/soft'})).body, 'done')"`)})
	assert.Equal(t, &result.Assertions{Passed: 1}, out.Assertions)

	servesJob(env, "/routed", 2)
	env.Run(t, runtest.Case{Page: "<p>", Steps: retryOf(slices.Concat(
		[]string{`network route "url": "/x", "body": "a"`}, pollsJob("/routed"), []string{`navigate goto "url": "/x"`})...)})
}

func TestAHelpersTeardownDoesNotEndARetry(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	servesJob(env, "/job", 3)
	env.Helper(t, "poll", `"teardown": `+runtest.Steps(posts("end")), pollsJob("/job")...)
	out := env.Run(t, runtest.Case{Steps: []string{`retry "timeoutMs": 60000, "do": "poll"`}})
	assert.Len(t, out.TeardownErrors, 1)
	assert.Empty(t, env.Marks())
}

func TestRetryDoesNotPostAFormAgain(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var posted atomic.Int64
	env.Mux.HandleFunc("/pay", func(w http.ResponseWriter, _ *http.Request) {
		posted.Add(1)
		_, _ = fmt.Fprint(w, "<p>paid")
	})
	out := env.Run(t, runtest.Case{Page: `<form method=post action=/pay><button>Pay</button></form>`, FailsAt: 2,
		Steps: append([]string{`input click "selector": "button"`}, retryOf(`navigate reload`)...), Says: []string{"would post the page's form again"}})
	assert.NotContains(t, out.Error, "tries:")
	assert.EqualValues(t, 1, posted.Load())

	servesJob(env, "/job", 3)
	env.Run(t, runtest.Case{Steps: append([]string{`navigate goto "url": "/job"`},
		retryOf(`navigate reload`, `assert "selector": "body", "condition": "text", "operator": "equals", "right": "done"`)...)})
}

func TestAChecksVerdictIsTheSameInARetry(t *testing.T) {
	settings := config.Default()
	settings.SettleTimeout = time.Millisecond
	settings.ExpectTimeout = 20 * time.Second
	env := runtest.New(t, runner.Options{Settings: settings})
	env.Mux.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) })
	env.Page("/late", `<body><script>fetch('/slow').then(() => document.body.innerHTML = '<h1>Late</h1>')</script>`)
	retried := func(condition string) []string {
		return []string{`retry "timeoutMs": 100, "do": ` + runtest.Steps(`navigate goto "url": "/late"`, `assert "selector": "h1", "condition": "`+condition+`"`)}
	}
	env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: retried("visible")})

	settings = config.Default()
	settings.SettleTimeout = time.Millisecond
	settings.ExpectTimeout = 3 * time.Second
	brief := runtest.New(t, runner.Options{Settings: settings})
	brief.Mux.Handle("/late", env.Mux)
	brief.Mux.Handle("/slow", env.Mux)
	brief.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: retried("absent"), FailsAt: 1, Says: []string{"waited:", "3s"}})
}

func TestRetryWaitsForAKeyThatComesLater(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var asked atomic.Int64
	env.Mux.HandleFunc("/mail", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, []string{`{}`, `{"items": []}`, `{"items": [{"to": "ada"}]}`}[min(2, asked.Add(1)-1)])
	})
	env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: []string{`retry "timeoutMs": 60000, "do": ` + runtest.Steps(
		`request "url": "/mail", "saveAs": "r"`, `assert "left": "{{var:r.body.items.0.to}}", "operator": "equals", "right": "ada"`)}})
	assert.EqualValues(t, 3, asked.Load())
}

// LAN-7
func TestExpectTimeoutIsTheDefaultWait(t *testing.T) {
	settings := config.Default()
	settings.ExpectTimeout = 123 * time.Millisecond
	env := runtest.New(t, runner.Options{Settings: settings})
	for _, step := range []string{`assert "selector": "#no", "condition": "visible"`, `input click "selector": "#no"`, `dom read "selector": "#no", "what": "text"`} {
		env.Run(t, runtest.Case{Page: "<p>", Steps: []string{step}, FailsAt: 1, Says: []string{"123ms"}})
		env.Run(t, runtest.Case{Page: "<p>", Steps: []string{step + `, "timeoutMs": 45`}, FailsAt: 1, Says: []string{"45ms"}})
	}
}

// LAN-2
func TestConnectionIsAnotherSpelling(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/other", "<h1>Other</h1>")
	const there = `assert "selector": "h1", "condition": "text", "operator": "equals", "right": "Other", "timeoutMs": 500`
	opens := `tab create "reference": "b", "url": "/other"`
	env.Run(t, runtest.Case{Page: "<h1>Own</h1>", Fields: `"rules": 2`, Steps: []string{
		opens, there + `, "connection": "b"`,
		`retry "do": ` + runtest.Steps(there+`, "connection": "b"`),
		`script "script": "assert((await callTool('navigate', {action: 'info', connection: 'b'})).url.endsWith('/other'))"`,
		there,
	}, FailsAt: 5})
	env.Run(t, runtest.Case{Page: "<p>", Steps: []string{opens, there + `, "connection": "b", "connectionReason": "b"`}, FailsAt: 2, Says: []string{"keep one"}})
}

// LAN-6
func TestEveryStepThatReadsTakesSaveAs(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	for _, tool := range env.Engine.Table().Tools() {
		for _, def := range tool.Defs {
			if strings.HasPrefix(def.Doc, "Reads ") || strings.HasPrefix(def.Doc, "Lists ") {
				var names []string
				for _, p := range def.Params {
					names = append(names, p.Name)
				}
				assert.Contains(t, names, "saveAs", def.Name())
			}
		}
	}
	env.Run(t, runtest.Case{Page: "<title>Home</title><script>localStorage.k = 'v'</script>", Fields: `"rules": 2`, Steps: []string{
		`navigate info "saveAs": "at"`, `storage getLocalStorage "key": "k", "saveAs": "item"`, `script "script": "return 7", "saveAs": "n"`,
		`assert "left": "{{var:at.title}} {{var:item.value}} {{var:n}}", "operator": "equals", "right": "Home v 7"`,
	}})
	env.Run(t, runtest.Case{Page: "<p>", Steps: []string{`navigate reload "saveAs": "at"`}, FailsAt: 1, Says: []string{`would ignore "saveAs"`}})
	env.Run(t, runtest.Case{Steps: []string{`script "script": "return 7", "saveAs": "no.good"`}, FailsAt: 1, Says: []string{`"saveAs"`}})
}

// LAN-6
func TestIncludeTakesVariablesInArgs(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "part", `"params": [{"name": "n", "type": "number", "required": true}]`, posts("{{args.n}}"))
	env.Run(t, runtest.Case{FailsAt: 1, Says: []string{"must be of type number"}, Steps: []string{
		`forEach "in": [1, 2, "x"], "as": "n", "do": ` + runtest.Steps(`include "scenario": "part", "as": "own", "args": {"n": "{{var:n}}"}`),
	}})
	assert.Equal(t, []string{"1", "2"}, env.Marks())
}

// LAN-6
func TestAScriptMayBeInAFile(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Write(t, "good.js", "\ufeffawait callTool('request', {url: '/mark/file', method: 'POST'});\r\nreturn '{{unique}}'")
	env.Write(t, "fails.js", "\nassert.equal(1, 2)")
	env.Write(t, "broken.js", "if (")
	env.Write(t, "empty.js", " ")
	env.Write(t, "idle.js", "async () => { assert(false) }")
	env.Run(t, runtest.Case{Steps: []string{`script "file": "good.js"`}, Output: "{{unique}}"})
	require.Equal(t, []string{"file"}, env.Marks())
	for file, says := range map[string]string{
		"fails.js": "fails.js", "broken.js": "broken.js: ", "empty.js": "the script is empty", "none.js": "cannot read", "idle.js": "only defines a function",
	} {
		env.Run(t, runtest.Case{Fields: `"rules": 2`, Steps: []string{`script "file": "` + file + `"`}, FailsAt: 1, Says: []string{says}})
	}
	env.Run(t, runtest.Case{Steps: []string{`script "file": "good.js", "script": "1"`}, FailsAt: 1, Says: []string{`one of "script" and "file"`}})
}

// LAN-6
func TestAnExpressionRunsInAFrame(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/near", `<script>where = 'near'</script><iframe src="/deep"></iframe>`)
	env.Page("/deep", `<script>where = 'deep'</script>`)
	env.Page("/far", `<script>where = 'far'</script>`)
	const page = `<script>where = 'top'</script><p></p><iframe id=a src="/near"></iframe><iframe id=b src="$OTHER/far"></iframe>`
	in := func(frame string) []string {
		return []string{`inspect evaluateExpression "expression": "where", "frame": "` + frame + `"`}
	}
	env.Check(t,
		runtest.Case{Name: "same origin", Page: page, Steps: in("#a"), Output: "near"},
		runtest.Case{Name: "another site", Page: page, Steps: in("#b"), Output: "far"},
		runtest.Case{Name: "nested", Page: page, Steps: in("#a >> iframe"), Output: "deep"},
		runtest.Case{Name: "several", Page: page, Steps: in("iframe"), FailsAt: 1, Says: []string{"matches 2"}},
		runtest.Case{Name: "no frame", Page: page, Steps: in("p"), FailsAt: 1, Says: []string{"matches 0"}},
	)
}
