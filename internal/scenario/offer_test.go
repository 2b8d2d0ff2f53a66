package scenario_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/scenario"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

const shopFile = `{"name": "shop", "startUrl": "$URL/", "params": [{"name": "item", "default": "Green tea"}],
	"steps": [{"type": "llm-action", "name": "buy", "intent": "Buy args.item."}]}`

const shopPage = `<input id="item"><input id="pass" type="password" aria-label="Password"><p id="count">0</p><p id="last"></p>
	<button id="buy" onclick="fetch('/mark/bought', {method: 'POST'}).then(() => { count.textContent++; last.textContent = 'Bought ' + item.value; this.remove() })">Buy</button>`

// refuses offers a script, which must be refused for a reason and leave the run paused.
func (a *agent) refuses(more, reason string) {
	a.t.Helper()
	before := a.read("shop.cache.json")
	assert.Contains(a.t, a.run(more, `{"code": "CACHE_REJECTED", "status": "paused"}`).Get("message").Str(), reason)
	assert.Equal(a.t, before, a.read("shop.cache.json"))
}

func (a *agent) status() scenario.StepStatus {
	a.t.Helper()
	tree, _ := a.Load(a.t, "shop")
	all, problems := scenario.Statuses(a.t.Context(), tree, a.Dir, scenario.NotesDir(a.Engine.Options().StateDir))
	require.Empty(a.t, problems)
	return all[0].Steps[0]
}

// AGT-8
func TestAScriptIsTriedWithoutSendingAnythingTwice(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	a.Page("/", shopPage)
	a.Write(t, "shop.json", shopFile)
	a.run("", paused)
	a.call("input", `{"action": "type", "selector": "#item", "text": "Green tea"}`, `{}`)
	a.call("input", `{"action": "click", "selector": "#pay", "timeoutMs": 0}`, `{"code": "STEP_FAILED"}`)
	a.call("input", `{"action": "click", "selector": "#buy"}`, `{}`)

	const (
		fill   = `await callTool("input", {action: "fill", selector: "#item", text: args.item});`
		buy    = fill + `await callTool("input", {action: "click", selector: "#buy"});`
		read   = `await callTool("dom", {action: "read", selector: "#count", what: "text", saveAs: "count"});`
		output = `, "resumeOutput": {"count": "1"}`
	)
	for script, reason := range map[string]string{
		buy + read + `ctx.count.nothing.more`:                                        "TypeError",
		buy + read + `assert.equal(ctx.count, "2")`:                                  `got "1"; want "2"`,
		buy + `ctx.total = "1"`:                                                      "does not set ctx.count, which resumeOutput has; it sets ctx.total",
		fill + `await callTool("input", {action: "click", selector: "#pay"});`:       "failed when it was made",
		fill + `await callTool("input", {action: "click", selector: "#order"});`:     `"#order" never worked`,
		`await callTool("assert", {selector: "#cart", condition: "visible"});` + buy: `"#cart" never worked`,
		buy + `await callTool("input", {action: "clik", selector: "#buy"});`:         "clik",
		buy + `await callTool("include", {scenario: "shop"});`:                       "cannot be called",
		read: `leaves out call 0 (`,
		buy + `ctx.count = (await callTool("request", {url: "/mark/again", method: "POST"})).body`: "no output for POST /mark/again",
	} {
		a.refuses(caching(script)+output, reason)
	}

	// What it reads before the click cannot be had any more, which is no reason to refuse it.
	script := `const before = await callTool("dom", {action: "read", selector: "#count", what: "text"});` + buy + read + `assert.equal(+ctx.count, +before.value + 1)`
	a.run(caching(script)+output, `{"verdict": "pass", "warnings": [{"code": "CACHE_UNPROVEN"}],
		"cached": {"step": "buy", "trial": {"live": 2, "recorded": 2, "skipped": 0, "keys": ["count"]}}}`)
	assert.Equal(t, []string{"bought"}, a.Marks())
	a.run("", `{"verdict": "pass", "completedSteps": [{"source": "cache"}]}`)

	// A repair is tried against what the old script did before it failed, too.
	a.Write(t, "shop.cache.json", fmt.Sprintf(`{"byStepName": {"buy": {"intent": "Buy args.item.", "script": %q}}}`, buy+"throw 1"))
	a.run("", paused)
	a.call("dom", `{"action": "read", "selector": "#count", "what": "text", "saveAs": "count"}`, `{}`)
	a.refuses(resume+`, "cache": {"fromCalls": true}`, "only part of the work")
	a.run(caching(buy+read)+output, `{"verdict": "pass", "warnings": null, "cached": {"trial": {"recorded": 3}}}`)
	assert.Len(t, a.Marks(), 3, "one for each run")
}

// AGT-8
func TestAScriptIsMadeFromTheCalls(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	var orders atomic.Int64
	a.Mux.HandleFunc("POST /orders", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"id": %d}`, 7000+orders.Add(1))
	})
	a.Mux.HandleFunc("GET /orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("id") != fmt.Sprint(7000+orders.Load()) {
			http.NotFound(w, r)
		}
	})
	a.Page("/", shopPage)
	a.Write(t, "shop.json", shopFile)
	a.run("", paused)
	a.call("dom", `{"action": "snapshot"}`, `{}`)
	a.call("input", `{"action": "click", "selector": "#pay", "timeoutMs": 0}`, `{"code": "STEP_FAILED"}`)
	a.call("input", `{"action": "type", "selector": "#item", "text": "Green tea"}`, `{}`)
	variable := a.call("input", `{"action": "type", "selector": "#pass", "text": "hunter2-hunter2"}`, `{}`).Get("secretVariable").Str()
	a.call("input", `{"action": "click", "selector": "#buy"}`, `{}`)
	a.call("dom", `{"action": "read", "selector": "#last", "what": "text", "saveAs": "last"}`, `{}`)
	a.call("assert", `{"left": "{{var:last}}", "operator": "equals", "right": "Bought Green tea"}`, `{}`)
	a.call("request", `{"url": "$URL/orders", "method": "POST", "json": {"note": "n-{{unique}}"}, "saveAs": "order"}`, `{}`)
	a.call("request", `{"url": "$URL/orders/7001", "expectStatus": 200}`, `{}`)

	for fromCalls, reason := range map[string]string{
		`[1]`: "call 1 failed", `[99]`: "not made in this pause", `[]`: "empty list", `["2"]`: "not the index", `false`: "is empty",
		`[6]`: "none of the chosen calls saves", `true, "script": "1"`: "not both",
	} {
		a.refuses(resume+`, "cache": {"fromCalls": `+fromCalls+`}`, reason)
	}
	a.refuses(resume+`, "cache": {"fromCalls": [2, 4]}, "resumeOutput": {"last": "Bought Green tea"}`, "does not set ctx.last")

	made := a.run(resume+`, "cache": {"fromCalls": true, "coveredPaths": ["web"], "resolvedCommit": "abc"}, "resumeOutput": {"id": 7001}`,
		`{"verdict": "pass", "warnings": null, "ctxSnapshot": {"id": 7001, "last": "Bought Green tea"}}`)
	assert.Equal(t, `const unique = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
await callTool("input", {action: "type", selector: "#item", text: args.item});
await callTool("input", {action: "type", selector: "#pass", text: "{{env:`+variable+`}}"});
await callTool("input", {action: "click", selector: "#buy"});
await callTool("dom", {action: "read", selector: "#last", what: "text", saveAs: "last"});
await callTool("assert", {left: ctx.last, operator: "equals", right: "Bought " + args.item});
await callTool("request", {url: "/orders", method: "POST", json: {note: "n-" + unique}, saveAs: "order"});
await callTool("request", {url: "/orders/" + encodeURIComponent(JSON.parse(ctx.order.body).id), expectStatus: 200});
ctx.id = JSON.parse(ctx.order.body).id;`, made.Get("cached").Get("script").Str())
	assert.NotContains(t, a.read("shop.cache.json"), "hunter2")

	t.Setenv(variable, "hunter2-hunter2")
	a.run(`, "args": {"item": "Coffee"}`, `{"verdict": "pass", "completedSteps": [{"source": "cache"}], "ctxSnapshot": {"id": 7002, "last": "Bought Coffee"}}`)
}

// AGT-8
func TestReplacingAFailedAssertionNeedsAReason(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	a.Write(t, "shop.json", shopFile)
	a.Page("/", "<p>Shop")
	const failing = `assert.equal(args.item, "Coffee")`
	write := func(script string) {
		a.Write(t, "shop.cache.json", fmt.Sprintf(`{"byStepName": {"buy": {"intent": "Buy args.item.", "script": %q}}}`, script))
	}
	write(failing)
	a.run("", `{"status": "paused", "failureClass": "defect"}`)
	a.refuses(caching("return"), "cache.reason")
	a.refuses(resume+`, "cache": {"script": "return", "reason": " "}`, "cache.reason")
	a.run(caching(failing), `{"code": "RUN_FAILED", "failureClass": "defect"}`)
	assert.Contains(t, a.status().FailedAssertion, `want "Coffee"`)

	// A pass with other arguments, a new server, refresh, a new intent and a deleted cache change nothing.
	a.run(`, "args": {"item": "Coffee"}`, passes)
	a.connect()
	assert.Contains(t, a.run(`, "refresh": true`, paused).Get("pendingStep").Get("failedAssertion").Str(), `want "Coffee"`)
	a.refuses(caching("return"), "cache.reason")
	require.NoError(t, os.Remove(filepath.Join(a.Dir, "shop.cache.json")))
	a.refuses(caching("return"), "cache.reason")
	a.Write(t, "shop.cache.json", fmt.Sprintf(`{"byStepName": {"buy": {"intent": "An older one.", "script": %q}}}`, failing))
	a.refuses(caching("return"), "cache.reason")

	const reason = "The shop sells tea now."
	replaced := a.run(resume+`, "cache": {"script": "return", "reason": "`+reason+`"}`, `{"verdict": "pass", "cached": {"replacement": {"reason": "`+reason+`"}}}`)
	assert.Contains(t, replaced.Get("warnings").String(), reason)
	assert.Contains(t, a.run("", passes).Get("completedSteps").Items()[0].Get("replaced").Str(), reason)
	assert.Empty(t, a.status().FailedAssertion)
	output, passed := goTest(t, t.TempDir(), a.Dir)
	assert.True(t, passed, output)
	assert.Contains(t, output, reason)

	// The next script needs no reason, and does not wipe that one out. A soft assertion counts.
	a.run(`, "refresh": true`, paused)
	a.run(caching("assert.soft.equal(1, 2)"), `{"verdict": "pass", "warnings": [{"code": "CACHE_UNPROVEN"}]}`)
	assert.Equal(t, reason, a.status().Replacements[0].Reason)
	a.run("", `{"code": "SOFT_FAIL"}`)
	a.run(`, "refresh": true`, paused)
	a.refuses(caching("return"), "cache.reason")
}

// AGT-8
func TestStalenessGoesByContent(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	git := func(args ...string) {
		t.Helper()
		settings := []string{"-C", a.Dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		output, err := exec.CommandContext(t.Context(), "git", append(settings, args...)...).CombinedOutput()
		require.NoError(t, err, string(output))
	}
	is := func(state scenario.Freshness, changed ...string) {
		t.Helper()
		status := a.status()
		assert.Equal(t, state, status.State, status.Reason)
		assert.Equal(t, changed, status.Changed)
	}
	a.Write(t, "shop.json", oneAction)
	a.Write(t, "web/app.js", "one\n")
	git("init", "-q")
	git("add", "-A")
	git("commit", "-qm", "first")
	a.Write(t, "web/app.js", "two\n")
	a.Write(t, "web/new.js", "new\n")
	a.run("", paused)
	a.run(resume+`, "cache": {"script": "return", "coveredPaths": ["web", "*.json"]}`, `{"verdict": "pass", "warnings": null}`)
	saved := a.read("shop.cache.json")
	doc, err := jsonv.Parse(saved)
	require.NoError(t, err)
	assert.NotEmpty(t, doc.Get("byStepName").Get("buy").Get("resolvedCommit").Str())
	is(scenario.Fresh)

	a.Write(t, "web/app.js", "three\n")
	is(scenario.StaticGuess, "web/app.js")
	a.run("", passes)
	is(scenario.Fresh)
	assert.Equal(t, saved, a.read("shop.cache.json"))

	// Another clone has no notes, other line endings and, after a rebase, not the commit.
	require.NoError(t, os.RemoveAll(filepath.Join(a.Engine.Options().StateDir, "green-replays")))
	a.Write(t, "web/app.js", "two\r\n")
	require.NoError(t, os.RemoveAll(filepath.Join(a.Dir, ".git")))
	git("init", "-q")
	git("add", "-A")
	git("commit", "-qm", "rebased")
	is(scenario.Fresh)
	require.NoError(t, os.Remove(filepath.Join(a.Dir, "web", "new.js")))
	is(scenario.StaticGuess)

	// A path that covers nothing is not passed over, beside others or in a cache with no digest.
	a.run(`, "refresh": true`, paused)
	kept := a.run(resume+`, "cache": {"script": "return", "coveredPaths": ["web", "api"]}`, `{"warnings": [{"code": "NO_BASELINE"}]}`)
	assert.Contains(t, kept.Get("warnings").Items()[0].Get("message").Str(), `["api"]`)
	doc, err = jsonv.Parse(a.read("shop.cache.json"))
	require.NoError(t, err)
	entry := doc.Get("byStepName").Get("buy").Without("coveredDigest").With("coveredPaths", jsonv.NewArray(jsonv.NewString("api")))
	a.Write(t, "shop.cache.json", `{"byStepName": {"buy": `+entry.String()+`}}`)
	is(scenario.Unknown)
}

// AGT-8
func TestAnAssertThatFindsNoElementIsNotDroppedWithoutAReason(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	a.Page("/", "<p>Shop")
	a.Write(t, "shop.json", shopFile)
	fails := func(script string) {
		a.Write(t, "shop.cache.json", fmt.Sprintf(`{"byStepName": {"buy": {"intent": "Buy args.item.", "script": %q}}}`, script))
		a.run("", `{"status": "paused", "failureClass": "drift"}`)
	}
	const check = `await callTool("assert", {selector: "#thanks", condition: "text", operator: "equals", right: "Thanks", timeoutMs: 0})`
	fails(check)
	a.refuses(caching("return"), "cache.reason")
	a.run(caching(strings.NewReplacer("#thanks", "p", "Thanks", "Shop").Replace(check)), passes)
	fails("try { " + check + " } catch (e) {} throw 1")
	a.run(caching("return"), passes)
}

// AGT-8
func TestACacheWarnsOfWhatAnotherDatabaseWillNotHave(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	a.Page("/", `<button id="order-48213" onclick="history.pushState(0, '', '/orders/7')">Buy</button>`)
	a.Page("/orders/7", "<p>Order")
	a.Write(t, "shop.json", shopFile)
	a.run("", paused)
	a.call("input", `{"action": "click", "selector": "#order-48213"}`, `{}`)
	a.call("navigate", `{"action": "goto", "url": "$URL/orders/7"}`, `{}`)
	a.run(resume+`, "cache": {"fromCalls": true, "coveredPaths": ["web"], "resolvedCommit": "abc"}`,
		`{"verdict": "pass", "warnings": [{"code": "FRAGILE_SELECTOR"}, {"code": "RECORDED_ID"}]}`)
}

// AGT-8
func TestATrialSendsNoExpressionOrLongWriteAgain(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	var orders atomic.Int64
	a.Mux.HandleFunc("POST /orders", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"terms": %q, "id": %d}`, strings.Repeat("long ", 5000), orders.Add(1))
	})
	a.Page("/", "<script>var presses = 0</script>")
	a.Write(t, "shop.json", strings.TrimSuffix(shopFile, "]}")+`,
		{"type": "tool-call", "tool": "inspect", "input": {"action": "evaluateExpression", "expression": "presses", "saveAs": "presses"}}]}`)
	a.run("", paused)
	a.call("wait", `{"expression": "++presses"}`, `{}`)
	a.run(caching(`await callTool("wait", {expression: "++presses"}); await callTool("wait", {expression: "presses += 10"})`),
		`{"verdict": "pass", "ctxSnapshot": {"presses": 1}, "cached": {"trial": {"live": 0, "recorded": 1, "skipped": 1}}}`)

	a.run(`, "refresh": true`, paused)
	a.call("request", `{"url": "$URL/orders", "method": "POST"}`, `{}`)
	a.run(caching(`ctx.id = JSON.parse((await callTool("request", {url: "/orders", method: "POST"})).body).id`)+`, "resumeOutput": {"id": 1}`,
		`{"verdict": "pass", "warnings": null}`)
	assert.EqualValues(t, 1, orders.Load())
}

// AGT-8
func TestATrialHeedsTheRulesOfTheFile(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	a.Page("/", shopPage)
	const look = `{"action": "querySelector", "selector": "#buy", "saveAs": "button"}`
	a.Write(t, "shop.json", shopFile)
	a.run("", paused)
	a.call("dom", look, `{}`)
	a.refuses(resume+`, "cache": {"fromCalls": true}`, `only in a file with "rules": 2`)

	a.Write(t, "shop.json", `{"rules": 2, `+shopFile[1:])
	a.run("", paused)
	a.call("dom", look, `{}`)
	kept := a.run(resume+`, "cache": {"fromCalls": true}`, passes)
	assert.Contains(t, kept.Get("cached").Get("trial").Get("unproven").String(), "--rules")
}

// AGT-8, SCN-6
func TestNoSecretReachesACache(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Setenv("SHOP_KEY", "key-5f1c9a7e")
	a := newAgent(t)
	a.Page("/", `<input id="opensesame" type="password" aria-label="Password">`)
	a.Write(t, "shop.json", shopFile)
	a.Write(t, "shop.cache.json", `{"byStepName": {"buy": {"intent": "Buy args.item.", "script": "assert.equal('open' + 'sesame', 1)"}}}`)
	a.run("", `{"failureClass": "defect"}`)
	variable := a.call("input", `{"action": "type", "selector": "#opensesame", "text": "opensesame"}`, `{}`).Get("secretVariable").Str()
	a.call("request", `{"url": "$URL/", "headers": {"Authorization": "Bearer {{env:SHOP_KEY}}"}, "expectStatus": 200}`, `{}`)
	for _, script := range []string{
		`await callTool("input", {action: "type", selector: "#opensesame", text: "opensesame"})`,
		`// key-5f1c9a7e`,
		`ctx.key = "` + base64.StdEncoding.EncodeToString([]byte("ann:opensesame")) + `"`,
	} {
		a.refuses(caching(script), "holds a secret's value")
	}
	a.run(resume+`, "cache": {"fromCalls": true, "reason": "It is opensesame, with key-5f1c9a7e."}`,
		`{"verdict": "pass", "cached": {"env": ["`+variable+`", "SHOP_KEY"]}}`)
	saved := a.read("shop.cache.json")
	assert.NotContains(t, saved, "5f1c9a7e")
	assert.Equal(t, 1, strings.Count(saved, "opensesame"), "only the field's id: %s", saved)
	assert.Contains(t, saved, "#opensesame")
}

// AGT-8
func TestAScriptReadsTheTokenThatItsSignInGives(t *testing.T) {
	runtest.NeedsBrowser(t)
	a := newAgent(t)
	var signIns atomic.Int64
	a.Mux.HandleFunc("POST /token", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"token": "c0ffee-token-%d"}`, signIns.Add(1))
	})
	a.Mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != fmt.Sprint("Bearer c0ffee-token-", signIns.Load()) {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	a.Page("/", "<p>Shop")
	a.Write(t, "shop.json", shopFile)
	a.run("", paused)
	a.call("request", `{"url": "$URL/token", "method": "POST", "saveAs": "signIn"}`, `{}`)
	a.call("request", `{"url": "$URL/orders", "method": "POST", "expectStatus": 200,
		"headers": {"Authorization": "Bearer c0ffee-token-1", "X-API-Key": "key-77aa88bb"}}`, `{}`)
	a.refuses(caching(`await callTool("request", {url: "/", headers: {"X-API-Key": "key-77aa88bb"}})`), "holds a secret's value")
	a.run(resume+`, "cache": {"fromCalls": true}`, `{"verdict": "pass", "cached": {"env": ["SEQTEST_SECRET_API_KEY"], "trial": {"recorded": 2, "unproven": null}}}`)
	assert.NotRegexp(t, "c0ffee|77aa88bb", a.read("shop.cache.json"))

	t.Setenv("SEQTEST_SECRET_API_KEY", "key-77aa88bb")
	a.run("", `{"verdict": "pass", "completedSteps": [{"source": "cache"}]}`)
	assert.EqualValues(t, 2, signIns.Load())
}

func TestAScriptMayHoldWhatIsOnlyLikeASecret(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Setenv("SHOP_EMAIL", "e2e-user@example.com")
	a := newAgent(t)
	a.Page("/", "<p>Shop")
	a.Write(t, "shop.json", shopFile)
	a.Helper(t, "other", "", `request "url": "/{{env:SHOP_EMAIL}}"`)
	a.run("", paused)
	a.refuses(caching(`ctx.user = "e2e-user@example.com"`), "holds a secret's value")
	a.run(caching(`ctx.user = "e2e-user"`), `{"verdict": "pass"}`)
}
