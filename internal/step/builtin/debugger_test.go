package builtin_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/proc"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

const debuggedScript = `let total = 0;
function add(a, b) {
  const sum = a + b, info = {deep: {deeper: {x: 1}}, list: [1, 'two']};
  return sum;
}
function onAdd() {
  total = add(total, 2);
  out.textContent = total;
}
const send = async () => {
  const answer = await fetch('/mark/sent', {method: 'POST'});
  out.title = answer.status;
};
function halt() {
  debugger;
}
document.querySelector('#add').addEventListener('click', onAdd);
document.querySelector('#send').onclick = () => setTimeout(send);
document.querySelector('#halt').onclick = halt;
document.querySelector('#field').oninput = () => {
  out.textContent = field.value;
};`

const debuggedPage = `<button id="add">Add</button><button id="send">Send</button><button id="halt">Halt</button><button id="idle">Idle</button>
<input id="field"><p id="out">0</p><script src="/app.js?v=1"></script>
<script>
function inline() { return 1 }
</script>`

const (
	clickAdd   = `input click "selector": "#add"`
	breakInAdd = `breakpoint set "url": "$URL/app.js", "lineNumber": 4`
	resume     = `execution resume`
	callStack  = `inspect getCallStack`
	variables  = `inspect getVariables "callFrameId": "stale"`
)

func debugEnv(t *testing.T) *runtest.Env {
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/app.js", debuggedScript)
	e.Page("/app", debuggedPage)
	return e
}

func evaluating(expression string) string {
	return `inspect evaluateExpression "expression": ` + jsonv.NewString(expression).String()
}

func outIs(text string) string {
	return `assert "selector": "#out", "condition": "text", "operator": "equals", "timeoutMs": 0, "right": "` + text + `"`
}

// debugRun runs steps on the debugged page. After " ==> ", a step has a regex that its output must match.
func debugRun(t *testing.T, e *runtest.Env, c runtest.Case) *result.Sequence {
	t.Helper()
	wants := make([]string, len(c.Steps))
	for i := range c.Steps {
		if at := strings.LastIndex(c.Steps[i], " ==> "); at >= 0 {
			c.Steps[i], wants[i] = c.Steps[i][:at], c.Steps[i][at+5:]
		}
	}
	if c.Page == "" && !strings.HasPrefix(c.Steps[0], "connectDebugger") {
		c.Page = debuggedPage
	}
	out := e.Run(t, c)
	for i, s := range out.Steps {
		assert.Regexp(t, wants[i], s.Output, "step %d", i+1)
		assert.NotContains(t, s.Output, "seqtest", "step %d", i+1)
	}
	return out
}

func debugCheck(t *testing.T, e *runtest.Env, cases ...runtest.Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { debugRun(t, e, c) })
	}
}

func TestDebugger_Breakpoints(t *testing.T) {
	e := debugEnv(t)
	e.Page("/late.js", "window.late = 1;\nwindow.late = 2;")
	e.Page("/worker.js", "onmessage = (e) => {\n  postMessage(e.data);\n};")
	fails := func(name, step string, says ...string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{step}, FailsAt: 1, Says: says}
	}
	debugCheck(t, e,
		runtest.Case{Name: "stop, look and resume", Steps: []string{
			breakInAdd + ` ==> "breakpointId":"/app.js:4"`, clickAdd,
			callStack + ` ==> ^{"reason":"breakpoint".*"function":"add","url":"[^"]*/app.js\?v=1","lineNumber":4,.*"onAdd"[^{]*$`,
			variables + ` ==> "name":"sum","scope":"local","value":2}.*{"deep":{"deeper":"Object"},"list":\[1,"two"\]}.*"name":"total","scope":"script"`,
			variables + `, "filter": "^info$", "expandObjects": false ==> ^{"variables":\[{"name":"info","scope":"local","value":"Object"}\]}$`,
			variables + `, "includeGlobal": true, "maxTokens": 100 ==> "omitted":\d{3}`,
			evaluating("sum = b * 5") + ` ==> "value":10`, evaluating("Promise.resolve(a)") + ` ==> "value":0`,
			resume + ` ==> {"paused":false}`, `breakpoint list ==> "hits":1`,
			`breakpoint remove "breakpointId": "/app.js:4"`, clickAdd, `breakpoint list ==> \[\]`, resume,
		}},
		runtest.Case{Name: "condition, and a recorded id", Steps: []string{
			`breakpoint set "url": "app.js", "lineNumber": 4, "condition": "a === 2"`, clickAdd, outIs("2"), clickAdd, callStack, resume, outIs("4"),
			`breakpoint remove "breakpointId": "1:3:0:http://localhost:3000/app.js"`,
		}},
		runtest.Case{Name: "stepping", Steps: []string{
			`breakpoint set "url": "/app.js", "lineNumber": 7`, clickAdd, `execution stepInto ==> "add".*"lineNumber":3`,
			`execution stepOut ==> "onAdd"`, `execution acknowledge ==> "paused":true`, `execution stepOut ==> {"paused":false}`, outIs("2"),
			`input type "selector": "#field", "text": "x"`, outIs("x"),
		}},
		runtest.Case{Name: "stepping past our wrappers and an await", Steps: []string{
			`breakpoint set "url": "/app.js", "lineNumber": 11`, `input click "selector": "#send"`, callStack + ` ==> "callStack":\[{[^{]*$`,
			`execution stepOver ==> "lineNumber":12`, evaluating("answer.status") + ` ==> 200`,
		}},
		runtest.Case{Name: "typing", Steps: []string{
			`breakpoint set "url": "/app.js", "lineNumber": 21`, `input type "selector": "#field", "text": "a"`, callStack, resume, outIs("a"),
		}},
		runtest.Case{Name: "pending until its script loads, and over a reload", Steps: []string{
			`breakpoint set "url": "/late.js", "lineNumber": 2 ==> "pending":true`, `navigate reload`,
			evaluating(`document.body.append(Object.assign(document.createElement('script'), {src: '/late.js'}))`),
			`breakpoint waitForScript "url": "late.js"`, `breakpoint await`, evaluating("late") + ` ==> "value":1`,
		}},
		runtest.Case{Name: "during a load", Steps: []string{
			`breakpoint set "url": "/app.js", "lineNumber": 17`, `navigate reload`, callStack + ` ==> "lineNumber":17`, resume, clickAdd, outIs("2"),
		}},
		runtest.Case{Name: "in a worker", Steps: []string{
			`breakpoint set "url": "/worker.js", "lineNumber": 2`, evaluating(`(window.w = new Worker('/worker.js')).postMessage(7)`),
			`breakpoint await "url": "/worker.js"`, evaluating("e.data") + ` ==> 7`, resume, outIs("0"),
		}},
		runtest.Case{Name: "event", Steps: []string{
			`breakpoint setEventBreakpoint "eventName": "click"`, `input click "selector": "#idle"`, outIs("0"), clickAdd,
			callStack + ` ==> "event:click".*"onAdd"`, `breakpoint remove "breakpointId": "event:click"`, resume, clickAdd, outIs("4"),
		}},
		runtest.Case{Name: "our own listeners trip nothing", Steps: []string{
			`breakpoint setEventBreakpoint "eventName": "message"`, `breakpoint setEventBreakpoint "eventName": "pointerdown"`, clickAdd, outIs("2"),
		}},
		runtest.Case{Name: "in a frame of another site", Page: `<iframe src="$OTHER/app"></iframe>`, Steps: []string{
			`breakpoint set "url": "$OTHER/app.js", "lineNumber": 4`, `input click "selector": "iframe >> #add"`, evaluating("sum") + ` ==> "value":2`,
			resume, `assert "selector": "iframe >> #out", "condition": "text", "operator": "equals", "right": "2"`,
		}},
		runtest.Case{Name: "P7 a worker runs on while its page is paused", FailsAt: 4, Says: []string{"from the worker"}, Steps: []string{
			evaluating(`new Promise(done => { window.w = new Worker('/worker.js'); w.onmessage = () => done(); w.postMessage(1) })`), breakInAdd, clickAdd,
			evaluating(`throw new Error('from the worker')`) + `, "target": "worker.js"`,
		}},
		runtest.Case{Name: "XHR", Steps: []string{
			`breakpoint setXHRBreakpoint "urlPattern": "/mark/"`, `request "url": "$URL/mark/ours", "method": "POST", "destination": "browser" ==> 200`,
			`input click "selector": "#send"`, callStack + ` ==> "xhr:/mark/".*"send".*"lineNumber":11`, evaluating("typeof total") + ` ==> number`,
		}},
		runtest.Case{Name: "DOM", Steps: []string{
			`breakpoint setDOMBreakpoint "selector": "#out", "domBreakpointType": "subtree-modified"`,
			`breakpoint setDOMBreakpoint "selector": "#add", "domBreakpointType": "node-removed"`, clickAdd, callStack + ` ==> "lineNumber":8`,
			`breakpoint remove "breakpointId": "dom:subtree-modified:#out"`, resume, clickAdd, outIs("4"), `navigate reload`, `breakpoint list ==> \[\]`,
		}},
		runtest.Case{Name: "pause an idle page", Steps: []string{
			`execution pause ==> {"paused":true,"reason":"pause"}`, callStack + ` ==> \[\]`, evaluating("total") + ` ==> "value":0`, variables, resume, clickAdd, outIs("2"),
		}},
		runtest.Case{Name: "await a line", Steps: []string{
			evaluating("window.timer = setInterval(onAdd, 10)"), `breakpoint await "url": "app.js", "lineNumber": 8, "condition": "total > 4" ==> "lineNumber":8`,
			`breakpoint list ==> \[\]`, resume, `wait "expression": "total > 20"`,
		}},
		runtest.Case{Name: "validate", Steps: []string{
			`breakpoint validate "url": "app.js", "lineNumber": 4, "logMessage": "{sum}", "timeout": 1 ==> "reached":false,"valid":false`,
			`breakpoint validate "url": "app.js", "lineNumber": 4, "logMessage": "{sum +}" ==> SyntaxError`, evaluating("setInterval(onAdd, 10)"),
			`breakpoint validate "url": "app.js", "lineNumber": 4, "logMessage": "{b} {nope}", "timeout": 20000 ==> "valid":false.*"value":"2".*ReferenceError`,
			breakInAdd, `breakpoint await`, `breakpoint validate "url": "app.js", "lineNumber": 4, "logMessage": "{sum}" ==> "reached":true,"valid":true`,
		}},
		runtest.Case{Name: "source", Steps: []string{
			clickAdd, `getSourceCode "url": "app.js", "startLine": 2 ==> "totalLines":22,"lines":\[{"lineNumber":2,"text":"function add.*"lineNumber":11,[^:]*:[^:]*:[^:]*$`,
			`inspect searchCode "pattern": "RETURN (?=1)" ==> ^{"matches":\[{[^{]*"lineNumber":4,"text":"function inline`,
			`inspect searchCode "pattern": "RETURN", "caseSensitive": true ==> \[\]`, `inspect searchCode "pattern": "MAX_LINKS|__seq" ==> \[\]`,
			`inspect searchCode "pattern": "add(", "isRegex": false, "limit": 1, "urlFilter": "\\.js" ==> "lineNumber":2,.*"more":true`,
			`inspect searchFunctions "functionName": "add" ==> ^{"matches":\[{[^{]*"lineNumber":2,[^"]*"text":"[^"]*"}\]}`,
			`inspect searchFunctions "functionName": "send" ==> "lineNumber":10,`,
		}},
		runtest.Case{Name: "never loaded", Steps: []string{`breakpoint set "url": "/ap.js", "lineNumber": 2`}, Says: []string{"never set", "$URL/ap.js:2"}},
		fails("unknown name", `breakpoint set "url": "ap.js", "lineNumber": 2`, "no loaded script", "$URL/app.js"),
		fails("past the end", `breakpoint set "url": "app.js", "lineNumber": 99`, "no code to stop at"),
		fails("bad condition", breakInAdd+`, "condition": "a ==== 1"`, "not a JavaScript expression"),
		fails("bad message", `breakpoint setLogpoint "url": "app.js", "lineNumber": 4, "logMessage": "{a b}"`, "not a JavaScript expression"),
		fails("no element", `breakpoint setDOMBreakpoint "selector": "#ouy", "domBreakpointType": "node-removed"`, "no element matches"),
		fails("remove unknown", `breakpoint remove "breakpointId": "x"`, `no breakpoint "x"`),
		fails("reset unknown", `breakpoint resetCounter "breakpointId": "x"`, `no breakpoint "x"`),
		fails("no script comes", `breakpoint waitForScript "url": "x.js", "timeout": 50`, "no loaded script", "50ms"),
		fails("no pause comes", `breakpoint await "timeout": 50`, "did not pause within 50ms"),
		fails("unknown source", `getSourceCode "url": "$URL/x.js"`, "no loaded script"),
		fails("bad regex", `inspect searchCode "pattern": "("`),
		fails("unknown status", `getDebuggerStatus "reference": "x"`, "does not exist"),
		fails("step", `execution stepOver`, "not paused"), fails("acknowledge", `execution acknowledge`, "not paused"),
		fails("stack", callStack, "not paused"), fails("variables", variables, "not paused"),
		runtest.Case{Name: "await elsewhere", FailsAt: 3, Says: []string{"somewhere else", "app.js?v=1:4"}, Steps: []string{
			breakInAdd, clickAdd, `breakpoint await "url": "app.js", "lineNumber": 12`,
		}},
	)
}

func TestDebugger_Logpoints(t *testing.T) {
	out := debugRun(t, debugEnv(t), runtest.Case{FailsAt: 11, Steps: []string{
		`breakpoint setLogpoint "url": "app.js", "lineNumber": 4, "maxExecutions": 2, "includeCallStack": true, "includeVariables": true,
			"logMessage": "\"sum\" {sum} {({b})} {nope} {}"`,
		clickAdd, outIs("2"), clickAdd, callStack + ` ==> logpoint limit`, `breakpoint list ==> "hits":2`,
		`breakpoint resetCounter "breakpointId": "log:/app.js:4"`, resume, clickAdd, outIs("6"), outIs("so that the console is kept"),
	}})
	console, err := os.ReadFile(out.Artifacts[slices.IndexFunc(out.Artifacts, func(a result.Artifact) bool { return a.Label == "console" })].Path)
	require.NoError(t, err)
	assert.Regexp(t, `^\[log\] "sum" 2 {"b":2} \[ReferenceError: nope is not defined\] {}\n  sum = 2\n(?s:.*)at add .*\n.*onAdd(?s:.*)"sum" 4(?s:.*)"sum" 6`, string(console))
	assert.NotContains(t, string(console), "seqtest")
}

func TestG2_StepsThatNeedThePageFailWhilePaused(t *testing.T) {
	e := debugEnv(t)
	for _, s := range []string{
		clickAdd, outIs("0"), `wait "selector": "#out"`, `wait "expression": "true"`, `navigate reload`, `input press "key": "a"`,
		`request "url": "$URL/app", "destination": "browser"`, evaluating("fetch('/app')"), `breakpoint waitForScript "url": "x.js"`,
	} {
		t.Run(s, func(t *testing.T) {
			out := debugRun(t, e, runtest.Case{Steps: []string{breakInAdd, clickAdd, s}, FailsAt: 3, Says: []string{"paused in the debugger", "app.js?v=1:4 in add"}})
			assert.True(t, slices.ContainsFunc(out.Artifacts, func(a result.Artifact) bool { return a.Kind == result.DOM }), "EV-1 of a paused page")
		})
	}
}

func TestR7_Pauses(t *testing.T) {
	e := debugEnv(t)
	const halt = `input click "selector": "#halt"`
	e.Helper(t, "halts", "", halt)
	var pauses []step.Pause
	attended := runner.RunOptions{Pause: func(_ context.Context, p step.Pause) (step.Resume, error) {
		pauses = append(pauses, p)
		return step.Resume{}, nil
	}}
	teardown := `"teardown": ` + runtest.Steps(callStack, clickAdd, `request "url": "$URL/mark/down", "method": "POST", "destination": "browser"`)

	out := debugRun(t, e, runtest.Case{Fields: teardown, Steps: []string{breakInAdd, halt, resume}, FailsAt: 2, Says: []string{"debugger statement", ":15 in halt", "nobody"}})
	assert.Empty(t, out.TeardownErrors)
	out = debugRun(t, e, runtest.Case{Fields: teardown, Steps: []string{breakInAdd, clickAdd}, Options: attended})
	assert.Empty(t, out.TeardownErrors)
	assert.Equal(t, []string{"down", "down"}, e.Marks())
	debugRun(t, e, runtest.Case{Steps: []string{halt, outIs("0")}, Options: attended}) // the debugger is off
	debugRun(t, e, runtest.Case{
		Steps: []string{breakInAdd, `replay run "name": "halts"`}, Options: attended, FailsAt: 2, Says: []string{"nested sequence cannot pause"},
	})
	assert.Empty(t, pauses)

	debugRun(t, e, runtest.Case{Steps: []string{breakInAdd, halt, callStack, resume}, Options: attended})
	require.Len(t, pauses, 1)
	assert.Equal(t, []any{step.PauseBreakpoint, 2}, []any{pauses[0].Reason, pauses[0].Done})

	e.Write(t, "sets.json", runtest.File("sets", `"startUrl": "$URL/app"`, breakInAdd))
	e.Write(t, "stays.json", runtest.File("stays", `"startUrl": "$URL/app"`, breakInAdd, clickAdd))
	e.Write(t, "zclicks.json", runtest.File("clicks", `"startUrl": "$URL/app"`, clickAdd, outIs("2")))
	tree, sets := e.Load(t, "sets")
	clicks, _ := tree.Find("clicks")
	stays, _ := tree.Find("stays")
	t.Run("another run's breakpoint", func(t *testing.T) {
		session := e.Engine.NewSession(true)
		defer session.Close()
		o := runner.RunOptions{Connection: "tab"}
		require.Equal(t, result.Pass, session.Run(t.Context(), tree, sets, o).Verdict)
		assert.Contains(t, session.Run(t.Context(), tree, clicks, o).Error, "the run paused (breakpoint")
		assert.True(t, session.Call(t.Context(), "getDebuggerStatus", jsonv.NewObject().With("reference", jsonv.NewString("tab"))).Output.Get("paused").Bool())
	})
	t.Run("a shared tab is left running", func(t *testing.T) {
		for _, out := range e.Engine.RunSuite(t.Context(), tree, []*suite.Sequence{stays, clicks}, runner.SuiteOptions{SharedTab: true}).Sequences {
			assert.Equal(t, result.Pass, out.Verdict, out.Error)
		}
	})
}

func TestX1_R4_AwaitIsStopped(t *testing.T) {
	e := debugEnv(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	out := e.Start(ctx, t, runtest.Case{Page: debuggedPage, Steps: []string{breakInAdd, `breakpoint await`}, Options: runner.RunOptions{
		Progress: func(number int, outcome *result.Step) {
			if number == 2 && outcome == nil {
				time.AfterFunc(50*time.Millisecond, cancel)
			}
		},
	}})
	assert.Equal(t, 2, out.FailedStep)
	assert.Contains(t, out.Error, "cancel")
	e.Run(t, runtest.Case{
		Page: "x", Steps: []string{`breakpoint await`}, Options: runner.RunOptions{StepTimeout: 3 * time.Second}, FailsAt: 1, Says: []string{"step timeout"},
	})
}

// startDebuggable starts a program that prints its debugging address, and returns the step that connects to it.
func startDebuggable(t *testing.T, name string, args ...string) (connect string, done <-chan struct{}) {
	t.Helper()
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	cmd := exec.Command(name, args...)
	cmd.Stderr = writer
	group, err := proc.StartTied(cmd)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	t.Cleanup(func() { group.Kill(); reader.Close() })
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		if found := regexp.MustCompile(`ws://127.0.0.1:(\d+)`).FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(io.Discard, reader) }()
			return `connectDebugger "reference": "it", "host": "127.0.0.1", "port": ` + found[1], group.Done()
		}
	}
	require.FailNow(t, name+" printed no debugging address")
	return "", nil
}

func TestB9_ConnectDebugger(t *testing.T) {
	e := debugEnv(t)
	const it = ` "connectionReason": "it"`
	t.Run("Chrome", func(t *testing.T) {
		runtest.NeedsBrowser(t)
		path, err := chromium.Find(os.Getenv("SEQTEST_BROWSER"), false)
		require.NoError(t, err)
		connect, _ := startDebuggable(t, path, "--headless", "--no-sandbox", "--remote-debugging-port=0", "--user-data-dir="+t.TempDir(),
			"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", e.URL+"/app")
		require.Eventually(t, func() bool { // its tab opens after its port
			return e.Start(t.Context(), t, runtest.Case{Steps: []string{connect, `wait "expression": "inline()",` + it}}).Verdict == result.Pass
		}, time.Minute, 20*time.Millisecond)
		debugRun(t, e, runtest.Case{Steps: []string{
			connect + ` ==> "runtime":"chrome"`, breakInAdd + "," + it, clickAdd + "," + it, `getDebuggerStatus "reference": "it" ==> "paused":true.*"breakpoints":1`,
		}})
		debugRun(t, e, runtest.Case{
			Steps: []string{connect, `wait "expression": "total === 2",` + it, connect}, FailsAt: 3, Says: []string{"already live"},
		})
	})
	t.Run("Node", func(t *testing.T) {
		if _, err := exec.LookPath("node"); err != nil {
			t.Skip("Node is not installed")
		}
		file := filepath.Join(t.TempDir(), "main.js")
		require.NoError(t, os.WriteFile(file, []byte("let n = 20;\nfunction twice(x) {\n  return x * 2;\n}\nn = twice(n);\n"), 0o600))
		connect, exited := startDebuggable(t, "node", "--inspect-brk=127.0.0.1:0", file)
		debugRun(t, e, runtest.Case{Steps: []string{
			connect + ` ==> "runtime":"node"`, `breakpoint await` + it, `breakpoint set "url": "main.js", "lineNumber": 3,` + it, resume + it,
			`breakpoint await` + it + ` ==> "twice"`, variables + `, "filter": "^x",` + it + ` ==> "value":20`, evaluating("x + 1") + "," + it + ` ==> 21`,
			`execution stepOut` + it + ` ==> "lineNumber":[56]`, `inspect searchFunctions "functionName": "twice",` + it + ` ==> "lineNumber":2`, resume + it,
		}})
		<-exited
	})
	t.Run("unreachable", func(t *testing.T) {
		dead := httptest.NewServer(nil)
		dead.Close()
		for _, address := range []string{dead.URL, e.URL} {
			u, err := url.Parse(address)
			require.NoError(t, err)
			e.Run(t, runtest.Case{
				Steps: []string{fmt.Sprintf(`connectDebugger "reference": "it", "host": "127.0.0.1", "port": %s`, u.Port())}, FailsAt: 1,
				Says: []string{"cannot reach a debugger at " + u.Host},
			})
		}
	})
}

func TestG2_ABreakpointInAFocusHandler(t *testing.T) {
	e := debugEnv(t)
	e.Page("/focus.js", "field.onfocus = () => {\n  out.textContent = 'in';\n};")
	const page, set = `<input id=field><p id=out></p><script src=/focus.js></script>`, `breakpoint set "url": "focus.js", "lineNumber": 2`
	const focus = `input focus "selector": "#field"`
	debugCheck(t, e,
		runtest.Case{Name: "the focus was given", Page: page, Steps: []string{set, focus, callStack, resume, outIs("in")}},
		runtest.Case{Name: "but not while paused", Page: page, Steps: []string{`execution pause`, focus}, FailsAt: 2, Says: []string{"paused"}},
		runtest.Case{Name: "no key could be typed", Page: page, Steps: []string{set, `input type "selector": "#field", "text": "a"`},
			FailsAt: 2, Says: []string{"paused in the debugger", "focus.js:2"}},
	)
}
