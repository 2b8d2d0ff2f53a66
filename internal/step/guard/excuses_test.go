package guard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func script(source string) string { return `script "script": "` + source + `"` }

// G2-2
func TestAScriptExcusesOnlyTheStatusThatItReads(t *testing.T) {
	const (
		call  = `const r = await callTool('request', {url: '/status/500'}); `
		saved = `request "url": "/status/500", "saveAs": "r"`
	)
	e := newSite(t, runner.Options{})
	e.Helper(t, "saves", "", saved)
	e.Check(t,
		failing(passes("assert.ok", "", script(call+`assert.ok(true)`)), 1, "500"),
		failing(passes("another's status", "", script(call+`assert.ok((await callTool('request', {url: '/fine'})).ok)`)), 1, "500"),
		failing(passes("one of two", "", script(call+`await callTool('request', {url: '/status/500'}); assert.equal(r.status, 500)`)), 1, "500"),
		failing(passes("logged, kept and returned", "", script(call+`console.log(r); ctx.kept = r; return r`)), 1, "500"),
		passes("destructured", "", script(call+`const {ok} = r; assert(!ok)`)),
		passes("after other calls", "", script(`await callTool('command').catch(() => {}); `+call+`await callTool('wait', {ms: 1}); assert.equal(r.status, 500)`)),
		passes("saved by its call", "", script(`await callTool('request', {url: '/status/500', saveAs: 'r'}); assert.equal(ctx.r.status, 500)`)),
		passes("by a computed name", "", saved, script(`assert.equal(ctx['R'.toLowerCase()].status, 500)`)),
		passes("under an include's name", "", `include "scenario": "saves", "as": "seed"`, script(`assert.equal(ctx.seed.r.status, 500)`)),
		failing(passes("a variable's body", "", saved, script(`assert.ok(ctx.r.body); ({}).status`)), 1, "500"),
	)
}

// G2-2
func TestAMentionOfAStatusIsNoCheck(t *testing.T) {
	const saved = `request "url": "/status/500", "saveAs": "r"`
	e := newSite(t, runner.Options{})
	e.Check(t,
		failing(passes("in a message", "", saved, `assert "left": 1, "operator": "equals", "right": 1, "message": "{{var:r.status}}"`), 1, "500"),
		failing(passes("the response exists", "", saved, `assert "left": "{{var:r}}", "operator": "exists"`), 1, "500"),
		failing(passes("its status exists", "", saved, `assert "left": "{{var:r.status}}", "operator": "exists"`), 1, "500"),
		failing(passes("in another request", "", saved, `request "url": "/fine?was={{var:r.status}}", "expectStatus": 200`), 1, "500"),
		failing(passes("a schema without it", "", saved, `assert "left": "{{var:r}}", "operator": "schema", "right": {"type": "object"}`), 1, "500"),
		passes("a schema with it", "", saved, `assert "left": "{{var:r}}", "operator": "schema", "right": {"properties": {"status": {"const": 500}}}`),
		passes("on the right", "", saved, `assert "left": 500, "operator": "equals", "right": "{{var:r.status}}"`),
	)
}

// G2-2
func TestAnExpectedStatusExcusesOneAnswer(t *testing.T) {
	const (
		send    = `fetch('/status/500')`
		expects = click + `, "response": {"url": "/status/", "expectStatus": 500}`
		again   = `inspect evaluateExpression "expression": "` + send + `.then(() => 1)"`
	)
	newSite(t, runner.Options{}).Check(t,
		failing(passes("in the same step", button(send+`.then(() => `+send+`)`), expects), 1, "500"),
		failing(passes("in a step that is no input", button(send), expects, again), 2, "500"),
		failing(passes("after a route's", button(`fetch('/status/500', {method: 'POST'})`),
			`network route "url": "/status/500", "method": "POST", "status": 500`, expects, again), 3, "500"),
		passes("each is expected", button(send), expects, expects),
	)
}

// SEE-8
func TestACheckedStatusIsAnExpectedOne(t *testing.T) {
	const (
		form   = `<form method=post action=/status/422><button id=b>Go</button></form>`
		submit = click + `, "response": {"url": "/status/", "saveAs": "r"}`
		absent = `assert "selector": ".error", "condition": "absent", "timeoutMs": 200`
	)
	newSite(t, runner.Options{}).Check(t,
		passes("by assert", form, submit, `assert "left": "{{var:r.status}}", "operator": "equals", "right": 422`, absent),
		passes("by a script", form, submit, script(`assert.equal(ctx.r.status, 422)`), absent),
		failing(passes("only saved", form, submit, absent), 2, "served with status 422"),
	)
}

// G2-3, RS-3
func TestAnAuthSequenceAnswersForItself(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := newSite(t, runner.Options{})
	e.Helper(t, "member", `"startUrl": "$URL/throws"`, look)
	user := runtest.Case{Fields: second + `, "auth": "member"`, Page: "<p>", Steps: []string{look}}
	assert.Regexp(t, `add to \S*member\.json or to seqtest\.json`, e.Start(t.Context(), t, allowing(user, `{"exceptions": ["on load"]}`)).Error)
	user.Fields = `"rules": 1, "auth": "member"`
	assert.True(t, e.Run(t, user).Lenient)
}
