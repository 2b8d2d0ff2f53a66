package scenario_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

func js(source string) string { return `script "script": ` + jsonv.NewString(source).String() }

const markStep = `request "url": "/mark/first", "method": "POST"`

func TestScript(t *testing.T) {
	t.Setenv("SHOP_KEY", "hunter2-hunter2")
	e := runtest.New(t, runner.Options{})
	e.Check(t,
		runtest.Case{Name: "SCR2 calls reach the run's page", Page: `<button onclick="this.textContent = 'done'">go</button>`, Steps: []string{js(`
			await callTool("input", {action: "click", selector: "button"});
			await callTool("assert", {selector: "button", condition: "text", operator: "equals", right: "done"});`)}},
		runtest.Case{Name: "SCN4 ctx is the variables", Steps: []string{
			js(`await callTool("request", {url: "/none", saveAs: "reply"}); ctx.order = {id: ctx.reply.status}`),
			`assert "left": "{{var:order.id}}", "operator": "equals", "right": 404`,
		}},
		runtest.Case{Name: "SCN3 each step has its own args", Fields: `"params": [{"name": "o", "default": {"n": 1}}]`,
			Steps: []string{js(`args.o.n++`), js(`return args`)}, Output: `{"o":{"n":1}}`},
		runtest.Case{Name: "SCR1 only env tokens count in a call", Output: `"{{var:x}}"`,
			Steps: []string{js(`await callTool("assert", {left: "{{var:x}}", operator: "contains", right: "var:x"}); return "{{var:x}}"`)}},
		runtest.Case{Name: "SCN6 an unset secret fails at the call", Steps: []string{js("\nawait callTool('request', {url: '/{{env:NO_SUCH_KEY}}'})")},
			FailsAt: 1, Says: []string{"line 2", "NO_SUCH_KEY is not set"}},
		runtest.Case{Name: "SCR1 the step timeout", Steps: []string{js("for (;;) {}")}, Options: runner.RunOptions{StepTimeout: 300 * time.Millisecond},
			FailsAt: 1, Says: []string{"the script was stopped", "step timeout"}},
		runtest.Case{Name: "SCR1 a syntax error stops the file from loading", Steps: []string{markStep, js("\n)")}, Says: []string{"line 2: syntax error"}},
	)
	assert.Empty(t, e.Marks())

	for _, tool := range []string{"command", "server", "replay", "scenario-run", "script", "include", "llm-action"} {
		t.Run("SCR2 refuses "+tool, func(t *testing.T) {
			e.Run(t, runtest.Case{Steps: []string{js(fmt.Sprintf(`await callTool(%q, {})`, tool))}, FailsAt: 1, Says: []string{tool + " cannot be called"}})
		})
	}

	out := e.Run(t, runtest.Case{FailsAt: 1, Says: []string{`got:     "***"`}, Steps: []string{js(`
		await callTool("request", {url: "/{{env:SHOP_KEY}}"}); const key = "hunter2-" + "hunter2"; console.log(key); assert.equal(key, 1)`)}})
	assert.Equal(t, []string{"console.log: ***"}, out.Steps[0].Notes, "SCN-6")
	assert.Equal(t, &result.Assertions{Failed: 1}, out.Assertions)
}

func TestSCR4_ASoftFailGoesOnAndFails(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	out := e.Run(t, runtest.Case{Steps: []string{js(`assert(1); assert.soft.equal(1, 2)`), markStep}, Says: []string{"soft assertion failed", "got:     1"}})
	assert.Equal(t, []string{"first"}, e.Marks())
	assert.Equal(t, &result.Assertions{Passed: 1, SoftFailed: 1}, out.Assertions)

	out = e.Run(t, runtest.Case{Steps: []string{js(`return`)}, Fields: `"teardown": ` + runtest.Steps(js(`assert.soft.fail("left over")`))})
	assert.Contains(t, strings.Join(out.TeardownErrors, ""), "left over")

	e.Write(t, "soft.json", `{"name": "soft", "script": "assert.soft.equal(1, 2)"}`)
	output, passed := goTest(t, t.TempDir(), e.Dir)
	assert.False(t, passed)
	assert.Contains(t, output, "--- FAIL: TestUsersSuite/soft")
}

func TestDRF1_Classes(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	const (
		missing = `assert "selector": "#gone", "condition": "text", "operator": "equals", "right": "x", "timeoutMs": 0`
		wrong   = `assert "left": 1, "operator": "equals", "right": 2`
	)
	for _, c := range []struct {
		class string
		steps []string
	}{
		{"defect", []string{js(`assert.equal(1, 2)`)}},
		{"defect", []string{js(`await callTool("assert", {left: 1, operator: "equals", right: 2})`)}},
		{"defect", []string{js(`return`), wrong}},
		{"drift", []string{js(`null.x`)}},
		{"drift", []string{js(`return`), missing}},
		{"drift", []string{`llm-action "name": "a", "intent": "Do it."`}},
		{"", []string{wrong}},
	} {
		out := e.Run(t, runtest.Case{Page: "<p>", Steps: c.steps, FailsAt: len(c.steps)})
		assert.Equal(t, c.class, out.Failure.Class, c.steps)
	}
}

func TestSCN5_Include(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Write(t, "_parts/double.json", `{"name": "double", "params": [{"name": "n", "type": "number", "required": true}], "steps": [
		{"type": "tool-call", "tool": "assert", "input": {"left": "{{args.n}}", "operator": "gt", "right": 0}},
		{"type": "script", "script": "ctx.saw = Object.keys(ctx); ctx.twice = 2 * args.n"}]}`)
	e.Write(t, "_parts/bare.json", `{"name": "bare", "script": "ctx.args = args"}`)
	e.Write(t, "_parts/loop.json", `{"name": "loop", "steps": [{"type": "include", "scenario": "loop"}]}`)
	include := func(more string) string { return `include "scenario": "double"` + more }
	e.Check(t,
		runtest.Case{Name: "SCN2 roots and args", Fields: `"params": [{"name": "n", "default": 4}]`, Steps: []string{
			js(`ctx.outer = 1`), include(`, "args": {"n": "{{args.n}}"}, "as": "k"`), include(`, "args": {"n": 1}`), `include "scenario": "bare"`, js(`return ctx`),
		}, Output: `{"outer":1,"k":{"saw":[],"twice":8},"saw":["outer","k"],"twice":2,"args":{}}`},
		runtest.Case{Name: "a failure within", Steps: []string{include(`, "args": {"n": 0}`)}, FailsAt: 1, Says: []string{"double.json:2", "step 1 of 1 > step 1"}},
		runtest.Case{Name: "SCN3 a missing arg", Steps: []string{markStep, include("")}, Says: []string{`needs the argument "n"`}},
		runtest.Case{Name: "SCN3 a wrong type", Steps: []string{markStep, include(`, "args": {"n": "1"}`)}, Says: []string{"must be of type number"}},
		runtest.Case{Name: "LAN6 a variable", Steps: []string{js(`ctx.x = 3`), include(`, "args": {"n": "{{var:x}}"}`), js(`return ctx.twice`)}, Output: `6`},
		runtest.Case{Name: "LAN6 an unknown variable", Steps: []string{include(`, "args": {"n": "{{var:x}}"}`)}, FailsAt: 1, Says: []string{`unknown variable "x"`}},
		runtest.Case{Name: "no hidden name", Steps: []string{markStep, `include "scenario": "{{args.x}}"`}, Says: []string{"cannot hold a token"}},
		runtest.Case{Name: "no cycle", Steps: []string{markStep, `include "scenario": "loop"`}, Says: []string{"include cycle"}},
	)
	assert.Empty(t, e.Marks())
}

// cached writes a helper with one agent step, and its cache.
func cached(t *testing.T, e *runtest.Env, name, script string, irreversible bool) string {
	t.Helper()
	e.Write(t, "_parts/"+name+".json", fmt.Sprintf(`{"name": %q, "params": [{"name": "n"}], "steps": [{"type": "llm-action", "name": "act", "intent": "Act."}]}`, name))
	e.Write(t, "_parts/"+name+".cache.json", fmt.Sprintf(`{"byStepName": {"act": {"intent": "Act.", "script": %s, "irreversible": %t}}}`, jsonv.NewString(script), irreversible))
	return fmt.Sprintf(`include "scenario": %q`, name)
}

const post = `await callTool("request", {url: "/mark/sent", method: "POST"});`

func TestDRF3_OutcomeUnknown(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{})
	const page = `<button id="post" onclick="fetch('/mark/page', {method: 'POST'})">a</button><button id="get" onclick="fetch('/x')">b</button>
		<form onsubmit="return false"><button id="handled">c</button></form><form id="f"></form><button id="plain" onclick="f.submit()">d</button>`
	click := func(id string) string { return `await callTool("input", {action: "click", selector: "#` + id + `"});` }
	for _, c := range []struct {
		script            string
		declared, unknown bool
	}{
		{post, false, true}, {click("post"), false, true}, {click("handled"), false, true}, {click("plain"), false, true},
		{click("get"), false, false}, {click("get"), true, true}, {"", true, false},
	} {
		out := e.Run(t, runtest.Case{Page: page, Steps: []string{cached(t, e, "part", c.script+"throw 1", c.declared)}, FailsAt: 1, Says: []string{"the script threw 1"}})
		assert.Equal(t, c.unknown, out.Failure.OutcomeUnknown, c)
	}
}

func TestDRF3_NeverASecondTime(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	pay, read := cached(t, e, "pay", post, false), cached(t, e, "read", "return 1", false)
	e.Run(t, runtest.Case{Steps: []string{read, read, pay, pay}, FailsAt: 4, Says: []string{"irreversible"}})
	assert.Len(t, e.Marks(), 1)
	e.Run(t, runtest.Case{Steps: []string{pay + `, "args": {"n": 1}`, pay + `, "args": {"n": 2}`}})
	assert.Len(t, e.Marks(), 3)

	e.Write(t, "retried.json", runtest.File("retried", "", cached(t, e, "half", post+"throw 1", false)))
	tree, seq := e.Load(t, "retried")
	out := e.Engine.RunSuite(t.Context(), tree, []*suite.Sequence{seq}, runner.SuiteOptions{Retries: 2, Run: runner.RunOptions{BaseURL: e.URL}})
	assert.Equal(t, result.Fail, out.Sequences[0].Verdict)
	assert.Len(t, e.Marks(), 4)
}

func TestLLM12_UnderGoTest(t *testing.T) {
	e, workDir := runtest.New(t, runner.Options{}), t.TempDir()
	e.Write(t, "shop.json", runtest.File("shop", "", cached(t, e, "part", "return 1", false)))
	output, passed := goTest(t, workDir, e.Dir)
	require.True(t, passed, output)

	cached(t, e, "part", "throw 1", false)
	output, passed = goTest(t, workDir, e.Dir)
	assert.False(t, passed)
	assert.Contains(t, output, `call scenario-run {"name": "shop"}`)
	assert.NoDirExists(t, filepath.Join(workDir, ".seqtest", "replay-failures"), "DRF-2")

	e.Write(t, "_parts/part.json", `{"name": "part", "steps": [{"type": "llm-action", "name": "act", "intent": "Act now."}]}`)
	output, passed = goTest(t, workDir, e.Dir)
	assert.False(t, passed)
	assert.Contains(t, output, "its intent has changed", "LLM-1")
}

// The go command caches no pass whose log of opened files is gone, so an edited cache always runs.
func TestLLM1_GoTestDoesNotCacheThePass(t *testing.T) {
	t.Setenv("USERS_HANDLER", "1")
	e := runtest.New(t, runner.Options{})
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(e.Dir), "go.mod"), []byte("module shop\n"), 0o644))
	e.Write(t, "shop.json", runtest.File("shop", "", cached(t, e, "part", "return 1", false)))
	log := filepath.Join(t.TempDir(), "opened.log")
	output, passed := goTest(t, filepath.Dir(e.Dir), "sequences", "-test.testlogfile="+log)
	require.True(t, passed, output)
	assert.NoFileExists(t, log)
}
