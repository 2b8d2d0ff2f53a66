package runner_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	fails = `assert "left": 1, "operator": "equals", "right": 2`
	// noBrowser makes any attempt to start one an error.
	noBrowser = "there-is-no-such-browser"
)

func mark(label string) string { return `request "method": "POST", "url": "/mark/` + label + `"` }

func teardown(steps ...string) string { return `"teardown": ` + runtest.Steps(steps...) }

// on returns a step that fails unless a JavaScript expression is true now, on a connection or, with "", the run's.
func on(connection, expression string) string {
	s := fmt.Sprintf(`inspect evaluateExpression "expression": %q`, fmt.Sprintf("(async () => { if (!(%s)) throw new Error('it does not hold'); })()", expression))
	if connection != "" {
		s += fmt.Sprintf(`, "connectionReason": %q`, connection)
	}
	return s
}

// closedPort returns an origin whose port is held by a connection, so that nothing can listen on it.
func closedPort(t *testing.T, env *runtest.Env) string {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	conn, err := dialer.Dial("tcp", env.URL[len("http://"):])
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return "http://" + conn.LocalAddr().String()
}

func TestInterpolation(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser}) // R2
	env.Page("/data.json", `{"n": 3, "text": "{{var:other}}", "o": {"b": 1, "a": 2}}`)
	env.Helper(t, "stamp", teardown(mark("{{timestamp}}-{{unique}}")), `wait "ms": 5`, mark("{{timestamp}}-{{unique}}"))
	get := `request "url": "/data.json", "saveAs": "r"`
	env.Check(t,
		runtest.Case{Name: "I1 results are not rescanned", Steps: []string{get, `assert "left": {"k": ["{{var:r.body.text}}"]}, "operator": "matches", "right": "var:other"`}},
		runtest.Case{Name: "I6 text", Steps: []string{get, `assert "left": "{{var:r.body.n}} {{var:r.body.o}}", "operator": "equals", "right": "3 {\"b\":1,\"a\":2}"`}},
		runtest.Case{Name: "F4 a token in a number field", Steps: []string{get, `wait "ms": "{{var:r.body.n}}"`}},
		runtest.Case{Name: "I6 F4 a number for a string", Steps: []string{get, `request "url": "{{var:r.body.n}}"`}, FailsAt: 2, Says: []string{`"url" must be a string, not 3 (number)`}},
		runtest.Case{Name: "F4 missing", Steps: []string{`request "method": "GET"`}, FailsAt: 1, Says: []string{`"url" is required`}},
		runtest.Case{Name: "I8 a run has its own variables", Steps: []string{`assert "left": "{{var:r}}", "operator": "exists"`}, FailsAt: 1, Says: []string{"{{var:r}}"}},
	)
	for range 2 { // I7, CK-6
		env.Run(t, runtest.Case{Steps: []string{mark("{{timestamp}}-{{unique}}"), `replay run "name": "stamp"`}})
	}
	m := env.Marks()
	assert.Equal(t, []string{m[0], m[0], m[0], m[3], m[3], m[3]}, m)
	assert.Regexp(t, `^\d{13}-[a-z0-9]{8,16}$`, m[0])
	assert.NotEqual(t, m[0][14:], m[3][14:])
}

func TestCK6Secrets(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	t.Setenv("SEQTEST_TEST_SECRET", "s3cr&t välue")
	out := env.Run(t, runtest.Case{Page: `<input id=p type=password><input id=e>`, FailsAt: 5, Says: []string{"***"}, Steps: []string{
		`assert "left": "typed-in-later", "operator": "exists"`,
		`input type "selector": "#p", "text": "typed-in-later"`, `input type "selector": "#e", "text": "{{env:SEQTEST_TEST_SECRET}}"`,
		`inspect evaluateExpression "saveAs": "v", "expression": "'x'.repeat(1930) + [p.value, e.value, encodeURIComponent(e.value), btoa(p.value)].join().repeat(9)"`,
		`assert "left": "{{var:v}}", "operator": "equals", "right": ""`,
	}})
	data, err := json.Marshal(out)
	require.NoError(t, err)
	for _, part := range []string{"typed-in", "s3cr", "dHlwZWQt"} {
		assert.NotContains(t, string(data), part)
	}
	env.Run(t, runtest.Case{Steps: []string{mark("ran"), mark("{{env:SEQTEST_TEST_UNSET}}")}, Says: []string{".json:3:", "SEQTEST_TEST_UNSET"}}) // SCN-6
	assert.Empty(t, env.Marks())
}

func TestCK6CredentialsThatThePageSends(t *testing.T) {
	out := runtest.New(t, runner.Options{}).Run(t, runtest.Case{FailsAt: 1, Says: []string{`got:     "*** *** ***"`}, Page: `<p></p><script>
		const [a, b, c] = [1, 2, 3].map(() => crypto.randomUUID());
		fetch('/', {headers: {Authorization: 'Bearer ' + a}});
		const xhr = new XMLHttpRequest();
		xhr.open('GET', '/'); xhr.setRequestHeader('authorization', b); xhr.send();
		document.cookie = 'id=' + c;
		document.querySelector('p').textContent = [a, b, c].join(' ')</script>`,
		Steps: []string{`assert "selector": "p", "condition": "text", "operator": "equals", "right": "", "timeoutMs": 0`}})
	assert.NotRegexp(t, `[0-9a-f]{8}-[0-9a-f]{4}-`, out.Error)
}

func TestRecordedText(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	typed := func(want string, o runner.RunOptions) runtest.Case {
		return runtest.Case{Page: `<input id=e>`, Options: o, Fields: teardown(`wait "ms": 1`, `input type "selector": "#e", "text": "own"`, on("", "e.value === 'own'")),
			Steps: []string{`wait "ms": 1`, `input type "selector": "#e", "text": "recorded"`, on("", "e.value === "+want)}}
	}
	env.Run(t, typed("'recorded'", runner.RunOptions{}))                                                       // V4
	env.Run(t, typed("'recorded'", runner.RunOptions{RequireVariables: true, Variables: map[string]string{}})) // V4
	for _, key := range []string{"var_1__e", "var_1_#e"} {                                                     // V1, V2
		out := env.Run(t, typed("'{' + '{unique}}'", runner.RunOptions{Variables: map[string]string{key: "{{unique}}"}}))
		assert.Empty(t, out.TeardownErrors) // T3
	}
	prompted := typed("", runner.RunOptions{RequireVariables: true}) // V4, D8
	prompted.Says = []string{"did not run", `var_1__e = "recorded"`}
	assert.Empty(t, env.Run(t, prompted).Teardown)

	env.Write(t, "a.json", runtest.File("a", "", `input type "selector": "#e", "text": "{{var:who}}"`)) // V3
	tree, _ := env.Load(t, "a")
	check := func(key string) error {
		return env.Engine.CheckVariables(tree, tree.Sequences, runner.RunOptions{Variables: map[string]string{key: ""}})
	}
	assert.NoError(t, errors.Join(check("who"), check("var_0_#e")))
	assert.ErrorContains(t, check("var_1_#e"), "var_0__e, who")
	assert.ErrorContains(t, check("whom"), `"whom"`)
}

func TestR2StartURL(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/other", "<title>other</title>")
	const counted = `<script>fetch('/mark/opened', {method: 'POST'})</script>`
	env.Run(t, runtest.Case{Page: counted, Steps: []string{`navigate goto "url": "/other"`}})
	env.Run(t, runtest.Case{Page: counted, Steps: []string{`launchChrome "reference": "a"`, `navigate goto "url": "/other"`}})
	env.Run(t, runtest.Case{Page: counted, Steps: []string{`wait "ms": 1`}})
	env.Run(t, runtest.Case{Page: counted, Steps: []string{on("", "document.title === 'other'")}, Options: runner.RunOptions{StartURL: env.URL + "/other"}})
	assert.Empty(t, env.Marks())
	env.Run(t, runtest.Case{Page: counted, Steps: []string{mark("first"), on("", "true")}})                                                     // R1
	env.Run(t, runtest.Case{Page: counted, Steps: []string{`launchChrome "reference": "a"`, on("a", "location.pathname.startsWith('/case')")}}) // B2
	assert.Equal(t, []string{"opened", "first", "opened"}, env.Marks())
}

func TestR3BaseURL(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/app", "<input id=i>")
	env.Helper(t, "clean", "", `request "method": "POST", "url": "https://nested.invalid/mark/nested"`)
	out := env.Run(t, runtest.Case{
		Fields: `"startUrl": "https://recorded.invalid:8443/app?a=%20", ` + teardown(`replay run "name": "clean"`),
		Steps: []string{
			`assert "condition": "url", "operator": "equals", "right": "https://recorded.invalid:8443/app?a=%20"`,
			`input type "selector": "#i", "text": "https://example.org"`, on("", "i.value === 'https:/' + '/example.org'"),
			`navigate goto "url": "$OTHER/app"`, on("", "location.hostname === 'localhost'"),
		}})
	assert.Empty(t, out.TeardownErrors)
	assert.Equal(t, []string{"nested"}, env.Marks())
}

func TestR4Budgets(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: noBrowser})
	env.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	env.Helper(t, "hangs", "", `request "url": "/hang"`)
	step, total := runner.RunOptions{StepTimeout: 50 * time.Millisecond}, runner.RunOptions{TotalTimeout: 50 * time.Millisecond}
	env.Check(t,
		runtest.Case{Name: "step", Options: step, Steps: []string{`request "url": "/hang"`}, FailsAt: 1, Says: []string{"the step timeout of 50ms ran out"}},
		runtest.Case{Name: "inner steps are not", Options: step, Steps: []string{`replay run "name": "hangs"`}, FailsAt: 1, Says: []string{"step timeout"}},
		runtest.Case{Name: "N5 tighter", Steps: []string{`replay run "name": "hangs", "stepTimeout": 20`}, FailsAt: 1, Says: []string{"step timeout of 20ms"}},
	)
	env.Write(t, "paced.json", `{"name": "paced", "commands": [{"tool": "wait", "params": {"ms": 1}, "delay": 600000}]}`) // F2
	tree, seq := env.Load(t, "paced")
	assert.Equal(t, result.Pass, env.Engine.NewSession(false).Run(t.Context(), tree, seq, runner.RunOptions{}).Verdict)
	total.RecordedPace, total.StepTimeout = true, time.Millisecond
	assert.Contains(t, env.Engine.NewSession(false).Run(t.Context(), tree, seq, total).Error, "total timeout")
}

func TestR6Verdicts(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	dead := closedPort(t, env)
	down, kept := runner.RunOptions{BaseURL: dead}, runner.RunOptions{BaseURL: env.URL, KeepOrigins: []string{dead}}
	listening := []string{"nothing is listening on " + dead[len("http://"):]} // R5
	env.Check(t,
		runtest.Case{Name: "startUrl", Page: "<p>", Options: down, Steps: []string{on("", "true")}, Verdict: result.Error, Says: listening},
		runtest.Case{Name: "goto", Options: down, Steps: []string{`navigate goto "url": "/"`}, Verdict: result.Error, FailsAt: 1, Says: listening},
		runtest.Case{Name: "request", Options: down, Steps: []string{mark("x")}, Verdict: result.Error, FailsAt: 1, Says: listening},
		runtest.Case{Name: "a later refusal", Options: kept, Steps: []string{mark("x"), `request "url": "` + dead + `"`}, FailsAt: 2, Says: listening},
	)
	runtest.New(t, runner.Options{Browser: noBrowser}).Run(t, runtest.Case{Steps: []string{on("", "true")}, Verdict: result.Error, Says: []string{noBrowser, "install"}})
	runtest.New(t, runner.Options{Browser: "false"}).Run(t, runtest.Case{Steps: []string{on("", "true")}, Verdict: result.Error, Says: []string{"did not start", "exit status 1"}})
}

func TestStrict(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	logs := func(strict, call string, says ...string) runtest.Case {
		return runtest.Case{Name: strict + call, Page: "<p>", Options: runner.RunOptions{Strict: strict}, Says: says,
			Steps: []string{`tab create "reference": "b"`, on("b", "!console."+call+"('boom')")}}
	}
	env.Check(t, logs("", "error"), logs("errors", "warn"), logs("errors", "error", `"b"`, "boom"), logs("warnings", "warn", "boom"))
}

func TestTeardown(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	out := env.Run(t, runtest.Case{Fields: teardown(fails, mark("T4")), Steps: []string{mark("passes")}})
	require.Len(t, out.TeardownErrors, 1)
	assert.Contains(t, out.TeardownErrors[0], ".json:2: teardown step 1: assert")
	env.Run(t, runtest.Case{Page: "<p>", Fields: teardown(on("", "window.left"), mark("T3-{{var:r.status}}")), FailsAt: 3,
		Steps: []string{`request "url": "/nope", "saveAs": "r"`, on("", "window.left = true"), fails, mark("after")}})
	env.Run(t, runtest.Case{Fields: teardown(`wait "ms": 200`, mark("T2")), Steps: []string{`wait "ms": 300000`}, FailsAt: 1,
		Options: runner.RunOptions{TotalTimeout: 100 * time.Millisecond}})
	out = env.Run(t, runtest.Case{Fields: teardown(`wait "ms": 300000`, mark("late")), Steps: []string{`wait "ms": 1`},
		Options: runner.RunOptions{TeardownTimeout: 20 * time.Millisecond}})
	assert.Contains(t, out.TeardownErrors[0], "teardown timeout") // T2
	env.Run(t, runtest.Case{Fields: `"startUrl": "chrome-nope://x", ` + teardown(mark("T1")), Steps: []string{on("", "true")}, Says: []string{"startUrl"}})
	env.Helper(t, "tidy", teardown(mark("N1"), fails), `assert "left": "{{var:x}}", "operator": "equals", "right": 1`)
	out = env.Run(t, runtest.Case{Steps: []string{`forEach "in": [1, 2], "as": "x", "do": "tidy"`}, FailsAt: 1})
	assert.Len(t, out.TeardownErrors, 2)
	assert.Equal(t, []string{"passes", "T4", "T3-404", "T2", "N1", "N1"}, env.Marks())
}

func TestCancellation(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	arrived, left := make(chan struct{}, 1), make(chan struct{}, 1)
	env.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-r.Context().Done()
		left <- struct{}{}
	})
	env.Helper(t, "inner", "", `request "url": "/hang"`)
	for name, s := range map[string]string{
		"X1 request": `request "url": "/hang"`, "X1 nested": `replay run "name": "inner"`,
		"X1 wait":     `wait "expression": "(window.sent ??= fetch('/hang')) && false", "timeoutMs": 300000`,
		"X2 navigate": `navigate goto "url": "/hang"`, "X2 evaluate": `inspect evaluateExpression "expression": "fetch('/hang')"`,
		"X3 request": `request "url": "/hang", "destination": "browser"`,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(t.Context())
			go func() { <-arrived; cancel(errors.New("stopped by the test")) }()
			before := len(env.Marks())
			out := env.Start(ctx, t, runtest.Case{Page: "<p>", Fields: teardown(mark("cleaned")), Steps: []string{on("", "true"), s, mark("after")}})
			assert.Equal(t, result.Fail, out.Verdict)
			assert.Equal(t, 2, out.FailedStep)
			assert.Contains(t, out.Error, "stopped by the test")
			assert.Equal(t, []string{"cleaned"}, env.Marks()[before:])
			<-left
		})
	}
	t.Run("X4 at the boundary", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		o := runner.RunOptions{Progress: func(_ int, outcome *result.Step) {
			if outcome != nil {
				cancel()
			}
		}}
		assert.Equal(t, result.Fail, env.Start(ctx, t, runtest.Case{Options: o, Steps: []string{`wait "ms": 1`}}).Verdict)
	})
}

func TestR7Pausing(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	steps, tidy := []string{mark("1"), mark("2"), mark("3"), mark("4")}, teardown(mark("cleaned"))
	env.Run(t, runtest.Case{Steps: steps, Fields: tidy, Options: runner.RunOptions{StepTo: 1}, FailsAt: 1, Says: []string{"paused", "nobody"}}) // D8
	assert.Equal(t, []string{"1", "cleaned"}, env.Marks())

	var seen [][]string
	o := runner.RunOptions{StartFrom: 2, StepTo: 2}
	o.Pause = func(_ context.Context, p step.Pause) (step.Resume, error) {
		seen = append(seen, env.Marks()[2:])
		return step.Resume{StepTo: p.Done + 1}, nil
	}
	env.Run(t, runtest.Case{Steps: steps, Fields: tidy, Options: o})
	assert.Equal(t, [][]string{{"2"}, {"2", "3"}}, seen) // T1
	env.Run(t, runtest.Case{Steps: steps, Options: runner.RunOptions{StartFrom: 5}, Says: []string{"startFrom is 5"}})

	env.Helper(t, "clicks", "", `input click "selector": "button"`)
	env.Run(t, runtest.Case{Page: `<button onclick="nope()">x</button>`, Steps: []string{`replay run "name": "clicks"`},
		Options: runner.RunOptions{Pause: o.Pause}, FailsAt: 1, Says: []string{"nope is not defined"}})
	assert.Len(t, seen, 2, "a pause inside a nested sequence fails the calling step")
}

func TestNested(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/own", "<input id=i>")
	declares := `"startUrl": "$URL/own", "requiredConnections": [{"reference": "extra"}]`
	env.Helper(t, "stays", declares, on("", "location.pathname !== '/own'"))
	env.Helper(t, "whole", `"id": "id-1", `+declares, `input type "selector": "#i", "text": "recorded"`, on("extra", "true"))
	env.Helper(t, "a", "", `forEach "in": [1], "as": "x", "do": "b"`)
	env.Helper(t, "b", "", `replay run "name": "a"`)
	env.Helper(t, "login", "", `launchChrome "reference": "main"`, on("", "window.here"))
	env.Helper(t, "setup", "", `launchChrome "reference": "second", "forceNewInstance": true`, on("", "!window.here && (window.there = true)"))
	env.Helper(t, "late", "", on("", "window.here"), `launchChrome "reference": "third"`, on("", "window.here"))
	tooDeep := env.Run(t, runtest.Case{Steps: []string{`replay run "name": "a"`}, FailsAt: 1}) // N2
	assert.Regexp(t, `limit of 10: case-\d+( > a > b){5} > a\n`, tooDeep.Error)
	env.Check(t,
		runtest.Case{Name: "N4", Page: "<p>", Steps: []string{`conditional "if": "{{selector:p}}", "then": "stays"`, on("extra", "true")}, FailsAt: 2, Says: []string{"does not exist"}},
		runtest.Case{Name: "N5", Page: "<p>", Steps: []string{`replay run "sequenceId": "id-1", "variables": {"var_0_#i": "given"}`, on("", "i.value === 'given'")}},
		runtest.Case{Name: "N3", Page: "<script>here = true</script>", Steps: []string{
			`launchChrome "reference": "main"`, `replay run "name": "login"`, `replay run "name": "setup"`, `replay run "name": "late"`,
			on("", "here"), on("second", "there"), on("third", "true")}},
	)
}

func TestT4_AHelperInTeardownIsTeardown(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "clean", "", mark("one"), mark("two"))
	env.Run(t, runtest.Case{
		Fields: teardown(`replay run "name": "clean"`), Steps: []string{mark("step")}, FailsAt: 1, Says: []string{"the app broke"},
		Options: runner.RunOptions{Watch: func() error {
			if len(env.Marks()) > 0 {
				return errors.New("the app broke")
			}
			return nil
		}},
	})
	assert.Equal(t, []string{"step", "one", "two"}, env.Marks())

	env.Helper(t, "routes", teardown(`network route "url": "/unused"`), on("", "true"))
	env.Run(t, runtest.Case{Page: "<p>", Steps: []string{`replay run "name": "routes"`}})
}

func TestCK6CookiesThatAPassingStepReads(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	const page = `<p></p><script>document.cookie = 'id=' + crypto.randomUUID(); document.querySelector('p').append(document.cookie)</script>`
	for _, read := range []string{`inspect evaluateExpression "expression": "document.cookie"`, `dom querySelector "selector": "p"`} {
		env.Run(t, runtest.Case{Page: page, Steps: []string{read}, Output: `"id=***"`})
	}
}
