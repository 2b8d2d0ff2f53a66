package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/mcp"
	"github.com/seqtest/seqtest/internal/openapi"
	"github.com/seqtest/seqtest/internal/testkit/mcptest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func atStep(n int) func(mcptest.Reply) bool {
	return func(r mcptest.Reply) bool { return r.At("currentStep") == fmt.Sprint(n) || !r.Get("success").IsZero() }
}

// recordedHost is an origin that a run must leave for its baseUrl.
func recordedHost(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s reached the recorded host", r.URL)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestBGR1_BGR2_RunOptions(t *testing.T) {
	env, c := startServer(t)
	env.Write(t, "x.json", runtest.File("x", "", marking("1"), `request "method": "POST", "url": "`+recordedHost(t)+`/mark/2"`))
	env.Write(t, "slow.json", runtest.File("slow", "", blocks))
	const run = `replay run "name": "x", "wait": true, `
	c.Fails("INVALID_START_FROM", run+`"startFrom": 3`)
	c.Fails("INVALID_START_FROM", run+`"startFrom": 0`)
	for _, bad := range []string{`"startFrom": 2, "stepTo": 1`, `"baseUrl": "nonsense"`, `"connections": {"a": "b"}`, `"variables": {"var_9_x": "y"}`, `"stepTimeout": 0`} {
		c.Fails("INVALID_PARAMETER", run+"%s", bad)
	}
	assert.Empty(t, env.Marks())

	done := c.OK(run + `"startFrom": 2, "baseUrl": "$URL", "record": true, "showReplayOverlay": true`)
	assert.Equal(t, []string{"true", "completed"}, []string{done.At("success"), done.At("runStatus")})
	assert.Equal(t, []string{"2"}, env.Marks())
	assert.Equal(t, []string{"request"}, c.OK(`replay history`).Each("entries", "tool"))
	assert.Contains(t, c.Fails("RUN_FAILED", `replay run "name": "slow", "wait": true, "totalTimeout": 20`).At("error"), "total timeout")
}

func TestBGR1_TheServersVariablesAreDefaults(t *testing.T) {
	settings := config.Default()
	settings.Vars = map[string]string{"a": "ours", "b": "ours", "unused": "x"}
	settings.Args = map[string]string{"unused": "x"}
	env := newSite(t, runner.Options{Settings: settings})
	c := mcptest.Start(t, env, mcp.Options{})
	env.Write(t, "x.json", runtest.File("x", "", marking("{{var:a}}-{{var:b}}")))
	c.OK(`replay run "name": "x", "wait": true, "variables": {"b": "given"}`)
	c.OK(`replay run "name": "x", "wait": true`)
	c.OK(`replay runAll`)
	c.OK(`scenario-run "name": "x"`)
	assert.Equal(t, []string{"ours-given", "ours-ours", "ours-ours", "ours-ours"}, env.Marks())
	c.Fails("INVALID_PARAMETER", `replay runAll "variables": {"unused": "x"}`)
}

func TestBGR1_TeardownTimeoutAndSockets(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Write(t, "slow.json", runtest.File("slow", teardownOf(blocks), passes))
	assert.Contains(t, c.OK(`replay run "name": "slow", "wait": true, "teardownTimeout": 20`).At("teardownErrors.0"), "20ms")
	env.Write(t, "drops.json", runtest.File("drops", `"startUrl": "$URL/form"`,
		`inspect evaluateExpression "expression": "new Promise((done) => new WebSocket('/none').onclose = () => done(true))"`))
	c.OK(`replay run "name": "drops", "wait": true`)
	assert.Contains(t, c.Fails("RUN_FAILED", `replay run "name": "drops", "wait": true, "requireSockets": true`).Said, "/none")
}

func TestBGR2_ADeclaredBrowserThatWillNotStart(t *testing.T) {
	env := runtest.New(t, runner.Options{Browser: "no-such-browser"})
	c := mcptest.Start(t, env, mcp.Options{})
	env.Write(t, "x.json", runtest.File("x", `"requiredConnections": [{"reference": "guest", "role": "visitor"}]`, marking("1")))
	assert.Contains(t, c.Fails("DECLARED_CONNECTION_FAILED", `replay run "name": "x", "wait": true`).Said, `"guest" (visitor)`)
	assert.Empty(t, env.Marks())
}

func TestBGR3_V4_B10_PromptAndOwnBrowser(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Write(t, "x.json", runtest.File("x", `"startUrl": "$URL/form"`, `input type "selector": "#name", "text": "Ada"`))
	asked := c.OK(`replay run "name": "x"`)
	assert.Equal(t, "true", asked.At("prompted"))
	assert.JSONEq(t, `[{"key": "var_0__name", "text": "Ada"}]`, asked.At("variables"))
	assert.Empty(t, liveNames(c))

	const run, holds = `replay run "name": "x", "wait": true, `, `wait "expression": "document.querySelector('#name').value === '%s'", "connectionReason": "x"`
	assert.Contains(t, c.OK(run+`"variables": {}`).At("notes"), "Browser kept: x")
	c.OK(holds, "Ada")
	c.OK(run + `"variables": {"var_0_#name": "Bob"}, "connectionReason": "x", "killChromeOnFinish": true`)
	c.OK(holds, "Bob") // B9: a borrowed browser is never closed
	c.OK(run + `"variables": {}, "killChromeOnFinish": true`)
	assert.Equal(t, []string{"x"}, liveNames(c))
}

func TestBGR4_BGR5_BGR7_R8_BackgroundRuns(t *testing.T) {
	env, c := startServer(t)
	env.Helper(t, "inner", "", blocks)
	env.Write(t, "x.json", runtest.File("x", teardownOf(marking("down-{{var:who}}")), passes, `replay run "name": "inner"`, marking("never")))
	env.Write(t, "red.json", runtest.File("red", "", passes, fails))
	c.Fails("NO_ACTIVE_SEQUENCE", `replay cancel`)
	a, b := c.OK(`replay run "name": "x", "variables": {"who": "a"}`).At("runId"), c.OK(`replay run "name": "x", "variables": {"who": "b"}`).At("runId")
	c.Until(b, atStep(2))
	running := c.Until(a, atStep(2))
	assert.Equal(t, []string{"running", "3"}, []string{running.At("runStatus"), running.At("totalSteps")})
	assert.Equal(t, []string{b, a}, c.OK(`replay status`).Each("runs", "runId"), "a nested sequence is no run")
	ambiguous := c.Fails("REPLAY_RUN_AMBIGUOUS", `replay cancel`).Said
	assert.Contains(t, ambiguous, a)
	assert.Contains(t, ambiguous, b)

	paused := c.OK(`replay run "name": "red", "stepTo": 1, "wait": true`).At("runId")
	assert.Equal(t, paused, c.OK(`replay status`).At("paused.runId"))
	assert.Equal(t, paused, c.OK(`replay cancel`).At("runId"))

	assert.Contains(t, []string{"cancelling", "cancelled"}, c.OK(`replay cancel "runId": %q`, a).At("runStatus"))
	ended := c.Settled(a)
	assert.Equal(t, []string{"cancelled", "false", "2", "ok"}, []string{ended.At("runStatus"), ended.At("success"), ended.At("failedStep"), ended.At("teardown.0.status")})
	assert.Equal(t, b, c.OK(`replay cancel`).At("runId"))
	c.Settled(b)
	assert.Equal(t, []string{"down-a", "down-b"}, env.Marks())

	red := c.Settled(c.OK(`replay run "name": "red"`).At("runId"))
	assert.Equal(t, []string{"ok", "failed"}, red.Each("steps", "status"))
	assert.Contains(t, red.Said, "red.json:3")
	assert.Equal(t, "failed", c.OK(`replay cancel "runId": %q`, red.At("runId")).At("runStatus"))

	restarted := mcptest.Start(t, env, mcp.Options{})
	restarted.Fails("REPLAY_RUN_NOT_FOUND", `replay status "runId": %q`, a) // BGR-6
}

func TestBGR7_CancellingTheCallCancelsARunThatItWaitsFor(t *testing.T) {
	env, c := startServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	env.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	env.Write(t, "x.json", runtest.File("x", teardownOf(marking("down")), `request "url": "$URL/hang"`))
	_, err := c.Send(ctx, `replay run "name": "x", "wait": true`)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "cancelled", c.Settled(c.OK(`replay status`).At("runs.0.runId")).At("runStatus"))
	assert.Equal(t, []string{"down"}, env.Marks())
}

func TestBGR8_R7_B9_Stepping(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Write(t, "x.json", runtest.File("x", `"requiredConnections": [{"reference": "guest"}], `+teardownOf(marking("down")),
		`request "url": "`+recordedHost(t)+`/order", "saveAs": "r"`, marking("2"), marking("3"), marking("4"),
		`request "method": "POST", "url": "`+recordedHost(t)+`/mark/{{var:r.body.id}}"`))
	env.Write(t, "red.json", runtest.File("red", `"requiredConnections": [{"reference": "guest"}], `+teardownOf(marking("down")), passes, fails, passes))
	c.Fails("NO_ACTIVE_SEQUENCE", `replay step`)
	c.Fails("NO_ACTIVE_SEQUENCE", `replay finish`)
	id := c.OK(`replay run "name": "x", "stepTo": 1, "baseUrl": "$URL"`).At("runId")
	c.Until(id, func(r mcptest.Reply) bool { return r.At("runStatus") != "running" })
	assert.Equal(t, "2", c.OK(`replay step`).At("currentStep"))
	assert.Equal(t, "paused", c.OK(`replay step "stepCount": 2, "runId": %q`, id).At("runStatus"))
	assert.Equal(t, []string{"2", "3", "4"}, env.Marks())
	assert.Equal(t, []string{"guest"}, liveNames(c))
	ended := c.OK(`replay step "stepCount": 9`)
	assert.Equal(t, "completed", ended.At("runStatus"))
	assert.Contains(t, ended.At("notes"), "Browsers closed (declared and launched): guest")
	assert.Equal(t, []string{"ord-7731", "down"}, env.Marks()[3:])
	c.Fails("NO_ACTIVE_SEQUENCE", `replay step "runId": %q`, id)

	for i, end := range [][2]string{{`replay step`, "failed"}, {`replay finish`, "failed"}, {`replay cancel`, "cancelled"}} {
		c.OK(`replay run "name": "red", "stepTo": 1, "wait": true`)
		assert.Equal(t, end[1], c.Call("%s", end[0]).At("runStatus"))
		assert.Len(t, env.Marks(), 6+i)
		assert.Empty(t, liveNames(c))
	}
}

func TestR7_AFailedClickPauses(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Write(t, "x.json", runtest.File("x", `"startUrl": "$URL/form"`, `input click "selector": "#bad"`, marking("after")))
	paused := c.Fails("CLICK_VALIDATION_FAILED", `replay run "name": "x", "wait": true`)
	assert.Contains(t, paused.At("pause.message"), "boom")
	assert.Contains(t, c.OK(`replay finish`).At("warnings.0.message"), "resumed")
	assert.Equal(t, []string{"bad", "after"}, env.Marks())
	assert.Contains(t, c.Fails("RUN_FAILED", `replay runAll`).Said, "boom") // BGR-9
}

func TestR7_ABreakpointThatTheRunDidNotSetPauses(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Page("/app.js", "function add(a) {\n  const sum = a + 2;\n  document.title = sum;\n}")
	env.Page("/app", `<button onclick="add(40)">Add</button><script src="/app.js"></script>`)
	env.Write(t, "x.json", runtest.File("x", teardownOf(marking("down")), `input click "selector": "button"`, `wait "expression": "document.title === '42'"`))
	c.OK(`launchChrome "reference": "mine", "url": "$URL/app"`)
	c.OK(`breakpoint set "url": "/app.js", "lineNumber": 3`)
	const run = `replay run "name": "x", "wait": true, "connectionReason": "mine"`

	paused := c.OK(run)
	assert.Equal(t, []string{"paused", "1", "breakpoint", "mine"},
		[]string{paused.At("runStatus"), paused.At("currentStep"), paused.At("pause.reason"), paused.At("pause.connectionReason")})
	assert.Contains(t, paused.At("pause.message"), "app.js:3")
	assert.Empty(t, env.Marks(), "a pause runs no teardown")
	assert.Equal(t, "42", c.OK(`inspect evaluateExpression "expression": "sum"`).At("output.value"))
	c.OK(`execution resume`)
	assert.Equal(t, "completed", c.OK(`replay finish`).At("runStatus"))

	assert.Equal(t, "paused", c.OK(run).At("runStatus"))
	assert.Equal(t, "cancelled", c.OK(`replay cancel`).At("runStatus"))
	assert.Equal(t, []string{"down", "down"}, env.Marks())
}

func TestBGR9_RunAll(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	env.Helper(t, "helper", "", passes)
	env.Write(t, "api/a.json", runtest.File("a", `"tags": ["contract"]`, `replay run "name": "helper"`, `request "url": "`+recordedHost(t)+`/order"`))
	env.Write(t, "bad/b.json", runtest.File("b", `"tags": ["ui"]`, fails))
	env.Write(t, "ui/c.json", runtest.File("c", `"tags": ["ui"], "startUrl": "$URL/form"`, `input type "selector": "#name", "text": "Ada"`))
	const all = `replay runAll "baseUrl": "$URL", `
	assert.Contains(t, c.OK(all+`"folder": "api", "stepTo": 1, "startFrom": 9`).At("summary"), "1 passed (1 contract)")
	prompted := c.Fails("RUN_FAILED", all+`"tags": ["UI"]`)
	assert.Equal(t, []string{"fail", "fail"}, prompted.Each("results", "verdict"))
	assert.Contains(t, prompted.At("results.1.error"), "var_0__name")
	assert.Contains(t, c.Fails("RUN_FAILED", all+`"variables": {}`).At("summary"), "2 passed (1 contract, 1 ui), 1 failed (1 ui)")
	assert.Equal(t, []string{"pass", "fail", "skip"}, c.Fails("RUN_FAILED", all+`"continueOnFailure": false`).Each("results", "verdict"))
	assert.Contains(t, c.Fails("INVALID_PARAMETER", all+`"folder": "none"`).Said, "api, bad")
	assert.Contains(t, c.Fails("INVALID_PARAMETER", all+`"tags": ["none"]`).Said, "contract, ui")
	assert.Empty(t, liveNames(c))
}

func TestBGR4_TenRunsAtOnce(t *testing.T) {
	runtest.NeedsBrowser(t)
	env, c := startServer(t)
	release := make(chan struct{})
	env.Mux.HandleFunc("/gate", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	env.Write(t, "x.json", runtest.File("x", `"startUrl": "$URL/form", `+teardownOf(marking("down-{{var:n}}")+`, "destination": "browser"`),
		`input type "selector": "#name", "text": "{{var:n}}"`, `request "url": "$URL/gate", "timeoutMs": 200000`,
		`wait "expression": "document.querySelector('#name').value === '{{var:n}}'"`))
	ids := make([]string, 10)
	var starting sync.WaitGroup
	for n := range ids {
		starting.Go(func() {
			r, err := c.Send(t.Context(), fmt.Sprintf(`replay run "name": "x", "variables": {"n": "%d"}, "killChromeOnFinish": true, "stepTimeout": 200000`, n))
			assert.NoError(t, err)
			ids[n] = r.At("runId")
		})
	}
	starting.Wait()
	for _, id := range ids {
		c.Until(id, atStep(2))
	}
	assert.Len(t, liveNames(c), 10)
	for n := 0; n < len(ids); n += 3 {
		c.OK(`replay cancel "runId": %q`, ids[n])
	}
	close(release)
	var teardowns []string
	for n, id := range ids {
		want := "completed"
		if n%3 == 0 {
			want = "cancelled"
		}
		r := c.Settled(id)
		assert.Equal(t, want, r.At("runStatus"), r.Said)
		teardowns = append(teardowns, fmt.Sprint("down-", n))
	}
	assert.ElementsMatch(t, teardowns, env.Marks())
	assert.Empty(t, liveNames(c))
}

func TestRunAllLeavesOutTheSuiteOptionsOfTheSettings(t *testing.T) {
	settings := config.Default()
	settings.Count, settings.Retries, settings.FailFast, settings.Parallel = 3, 3, true, 1
	env := newSite(t, runner.Options{Settings: settings})
	c := mcptest.Start(t, env, mcp.Options{})
	env.Write(t, "a.json", runtest.File("a", "", marking("a"), `assert "left": 1, "operator": "notExists"`))
	env.Write(t, "b.json", runtest.File("b", "", marking("b")))
	c.Fails("RUN_FAILED", `replay runAll`)
	assert.ElementsMatch(t, []string{"a", "b"}, env.Marks())
}

// OAS-3
func TestRunsFollowTheOpenAPIDocument(t *testing.T) {
	settings := config.Default()
	settings.OpenAPI = "/api.yaml"
	env := newSite(t, runner.Options{Settings: settings, OpenAPI: new(openapi.Loader)})
	settings.BaseURL = env.URL
	env.Page("/api.yaml", "openapi: 3.0.0\npaths: {/mark/a: {post: {responses: {201: {}}}}}")
	c := mcptest.Start(t, env, mcp.Options{})
	env.Write(t, "a.json", runtest.File("a", "", marking("a")))
	for _, call := range []string{`replay run "name": "a", "wait": true`, `replay runAll`} {
		assert.Contains(t, c.Fails("RUN_FAILED", "%s", call).Text(), "POST /mark/a has no status 200")
	}
}
