package flaws_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// G2-5. Each step is valid, and has the one flaw given, or none.
func TestFlawsAsWritten(t *testing.T) {
	table, err := builtin.Table(config.Default())
	require.NoError(t, err)
	for _, c := range [][2]string{
		{`input click "selector": "a", "text": "Pay"`, `"text" would be ignored by input click; it belongs to input type`},
		{`input click "selector": "a", "text": null, "connectionReason": "b"`},
		{`input click "selector": "a", "x": 1, "y": 2`, `"selector" would be ignored beside "x" and "y"`},
		{`input tap "selector": "a", "x": 1`, `"x" would be ignored without "y"`},
		{`input click "x": 1, "y": 2, "timeoutMs": 9`, `"timeoutMs"`},
		{`input click "x": 1, "y": 2, "timeoutMs": 9, "popup": "p"`},
		{`input click "selector": "a", "dismissStrategy": "close"`, `"dismissStrategy"`},
		{`input click "selector": "a", "dismissStrategy": "close", "handleModals": "{{var:m}}"`},
		{`input click "selector": "a", "dialog": {"action": "dismiss", "text": "x"}`, `"dialog.text"`},
		{`input hover "selector": "a", "detectChanges": false, "settleTimeout": 5`, `"settleTimeout"`},
		{`input press "key": "a", "force": true`, `"force"`},
		{`input scroll "deltaY": 1, "y": 1`, `"y"`},
		{`input drag "from": {"x": 1, "y": 1}, "selector": "a", "toSelector": "b"`, `"selector"`},
		{`input swipe "from": {"x": 1, "y": 1}, "to": {"x": 2, "y": 2}, "direction": "up"`, `"direction"`},
		{`input swipe "from": {"x": 1, "y": 1}, "selector": "a", "direction": "up"`, `"from"`},
		{`wait "ms": 1, "timeoutMs": 1`, `"timeoutMs"`},
		{`wait "selectorGone": "a", "strict": true`, `"strict"`},
		{`storage getLocalStorage "key": "k", "value": "v"`, `"value"`},
		{`request "url": "/", "destination": "browser", "cookies": true`, `"cookies"`},
		{`network route "url": "/", "abort": true, "status": 200`, `"status"`},
		{`screenshot viewport "saveToDisk": "a.PNG", "quality": 9`, `"quality"`},
		{`screenshot compare "name": "a", "strict": true`, `"strict"`},
		{`content extractText "section": "a"`, `"section"`},
		{`dismissModal "selector": "a", "index": 2`, `"index"`},
		{`replay run "name": "a", "sequenceId": "b"`, `"sequenceId"`},
		{`launchChrome "headless": true`},

		{`assert "left": 1, "operator": "exists", "timeoutMs": 1`, `"timeoutMs"`},
		{`assert "left": 1, "operator": "exists", "attribute": "a"`, `"attribute"`},
		{`assert "selector": "a", "condition": "visible", "operator": "equals"`, `"operator"`},
		{`assert "selector": "a", "condition": "absent", "strict": true`, `"strict"`},
		{`assert "selector": "a", "condition": "count", "operator": "notEquals", "right": "0"`, "can never equal"},
		{`assert "condition": "title", "operator": "notEquals", "right": null`, "can never equal"},
		{`assert "selector": "a", "condition": "attribute", "attribute": "b", "operator": "equals", "right": null`},
		{`assert "selector": "a", "condition": "count", "operator": "equals", "right": "{{var:n}}"`},
		{`assert "selector": "a", "condition": "text", "operator": "notContains", "right": ["a", "b"]`, "can never contain"},
		{`assert "left": "a {{var:b}}", "operator": "contains", "right": {}`, "can never contain"},
		{`assert "left": "{{var:list}}", "operator": "notContains", "right": {"a": 1}`},
		{`assert "condition": "url", "operator": "notContains", "right": 404`},
		{`assert "left": "{{var:p}}", "operator": "gt", "right": "$10"`, "neither a number nor an ISO date"},
		{`assert "left": "{{var:p}}", "operator": "gt", "right": "2024-05-01"`},
		{`assert "left": 1, "operator": "schema", "right": {"items": {"requird": []}}`, `#/items: unknown keyword "requird"; did you mean "required"?`},
		{`assert "left": 1, "operator": "schema", "right": {"format": "emial"}`, `did you mean "email"?`},
		{`assert "left": 1, "operator": "schema", "right": {"items": [{}]}`, "prefixItems"},
		{`assert "left": 1, "operator": "schema", "right": {"then": {}}`, `without "if"`},
		{`assert "left": 1, "operator": "schema", "right": {"title": "t", "x-a": 1, "properties": {"any": {"const": {"b": 1}}}}`},

		{`assert "left": "{{r.body}}", "operator": "exists"`, `has "{{" but no token`},
		{`input type "selector": "a", "text": "Hello {{ name }}"`},
		{`request "url": "/", "method": "POST", "json": {"a": ["{{vars:x}}"]}`, "holds {{vars:x}}"},
		{`request "url": "/", "headers": {"{{var:x}}": "a"}`, "a token in a key"},
		{`script "script": "return '{{var.x}}'"`},

		{`script "script": "async () => { assert(false) }"`, "only defines"},
		{`script "script": "'use strict'; async function main() {}; const f = () => 1"`, "only defines"},
		{`script "script": "async function main() {} await main()"`},
		{`inspect evaluateExpression "expression": "function () { throw 1 }"`, "only defines"},
		{`inspect evaluateExpression "expression": "(() => 1)()"`},
		{`inspect evaluateExpression "expression": "window.f = () => 1"`},
		{`script "script": "const N = 1; async function main() { assert.fail() }"`, "only defines"},
		{`script "script": "const main = async () => { assert.fail() }; main"`, "only defines"},
		{`script "script": "let n; const {a} = args, at = Date.now() + 1, all = [ctx.b?.c, /x/, new Set()]; function main() {}"`, "only defines"},
		{`script "script": "const tests = {async first() { assert.fail() }}"`, "only defines"},
		{`script "script": "class Test { run() { assert.fail() } }"`, "only defines"},
		{`script "script": "globalThis.main = () => assert.fail()"`, "only defines"},
		{`script "script": "class Test { static { assert(true) } }"`},
		{`script "script": "const f = () => 1, n = f()"`},
		{`script "script": "const f = () => 1, r = await callTool('request', {url: '/'})"`},
		{`script "script": "const f = () => 1; ctx.n = 1"`},
		{`script "script": "const text = JSON.stringify(ctx, () => assert(true))"`},
		{`script "script": "const kind = 'function'"`},
		{`inspect evaluateExpression "expression": "async function f() { for await (const a of await import('/a.js')) throw a }"`, "only defines"},
		{`inspect evaluateExpression "expression": "const f = () => 1, m = import('/a.js')"`},
		{`inspect evaluateExpression "expression": "const o = {f() {}, g: () => 1}; o"`},
		{`wait "expression": "() => true"`, "only defines"},
		{`forEach "in": [1], "as": "a", "do": "b", "where": "item => item"`, "only defines"},
	} {
		steps, err := jsonv.Parse(runtest.Steps(c[0]))
		require.NoError(t, err, c[0])
		tool, params := steps.Items()[0].Get("tool").Str(), steps.Items()[0].Get("params")
		require.NoError(t, table.CheckParams(tool, params), c[0])
		flaws := table.Flaws(tool, params)
		if c[1] == "" {
			assert.Empty(t, flaws, c[0])
		} else if assert.Len(t, flaws, 1, c[0]) {
			assert.Contains(t, flaws[0].Message, c[1])
		}
	}
}

// failsOnlyUnderRuleSet2 runs a case under each rule set.
func failsOnlyUnderRuleSet2(t *testing.T, e *runtest.Env, c runtest.Case) {
	t.Helper()
	lenient := e.Run(t, runtest.Case{Page: c.Page, Fields: c.Fields, Steps: c.Steps})
	assert.True(t, lenient.Lenient)
	if assert.Len(t, lenient.Warnings, 1) {
		assert.Contains(t, lenient.Warnings[0], "rule set 2 would fail this")
	}
	c.Fields = strings.TrimSuffix(`"rules": 2, `+c.Fields, ", ")
	e.Run(t, c)
}

// G2-5, G2-6, RS-3
func TestFlawsFailOnlyUnderRuleSet2(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Helper(t, "body", "", `assert "left": "{{var:n}}", "operator": "exists"`)
	e.Write(t, "_data/typo.json", `{"requird": ["id"]}`)
	const set = `script "script": "Object.assign(ctx, {op: 'exists', a: '$9', b: '$10', schema: {typ: 'string'}, many: Array(101).fill(1)})"`
	fails := func(step, says string) runtest.Case {
		return runtest.Case{Steps: []string{set, step}, FailsAt: 2, Says: []string{says}}
	}
	for name, c := range map[string]runtest.Case{
		"at load":        {Steps: []string{set, `assert "left": "{{var.a}}", "operator": "exists"`}, Says: []string{"step 2", "{{var.a}}"}},
		"unknown key":    {Fields: `"params": [{"name": "a", "dflt": 1}]`, Steps: []string{set}, Says: []string{`unknown key "dflt"`}},
		"startUrl":       {Fields: `"startUrl": "/{{unique}}"`, Steps: []string{set}, Says: []string{"takes no tokens"}},
		"function":       fails(`script "script": "() => assert(false)"`, "only defines"),
		"list in a text": fails(`assert "left": "{{var:a}}", "operator": "notContains", "right": "{{var:many}}"`, "can never contain"),
		"set variable":   fails(`assert "left": 1, "operator": "notEquals", "right": ["{{ schema.typ }}"]`, "{{var:schema.typ}}"),
		"saved variable": {
			Steps: []string{`assert "left": 1, "operator": "notEquals", "right": "{{r.status}}"`, `request "url": "/", "saveAs": "r"`},
			Says:  []string{"step 1", "{{var:r.status}}"},
		},
		"a function as the value": {
			Page: `<p>`, Steps: []string{`inspect evaluateExpression "expression": "document.title = 'a'; /* then */ (async () => { throw 1 })"`},
			FailsAt: 1, Says: []string{"only defines"},
		},
		"by a token":     fails(`assert "left": 1, "operator": "{{var:op}}", "right": 2`, `"right" would be ignored`),
		"order":          fails(`assert "left": "{{var:a}}", "operator": "lt", "right": "2024-01-01"`, "neither a number"),
		"zones":          fails(`assert "left": "2024-01-01T10:00+05:00", "operator": "gt", "right": "2024-01-01T09:00Z"`, "not as expected"),
		"schema":         fails(`assert "left": 1, "operator": "schema", "right": "{{var:schema}}"`, `"typ"`),
		"schema file":    fails(`assert "left": {}, "operator": "schema", "right": "_data/typo.json"`, `"requird"`),
		"format":         fails(`assert "left": ["a"], "operator": "schema", "right": {"items": {"format": "email"}}`, `0: format: "a" is not a valid email`),
		"no items":       fails(`forEach "in": [], "as": "n", "do": "body"`, "allowEmpty"),
		"too many items": fails(`forEach "in": "{{var:many}}", "as": "n", "do": "body"`, "maxItems"),
		"a field's type": {
			Page: `<input value=5>`, Steps: []string{`assert "selector": "input", "condition": "value", "operator": "notEquals", "right": 5`},
			FailsAt: 1, Says: []string{"can never equal"},
		},
		"the page's text": {
			Page: `<p>soon</p>`, Steps: []string{`assert "selector": "p", "condition": "text", "operator": "gt", "right": "2024-01-01", "timeoutMs": 0`},
			FailsAt: 1, Says: []string{"both ISO dates"},
		},
	} {
		t.Run(name, func(t *testing.T) { failsOnlyUnderRuleSet2(t, e, c) })
	}
}

// G2-6
func TestLoopsThatSayWhatTheyLeaveOutPass(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Helper(t, "body", "", `assert "left": "{{var:n}}", "operator": "exists"`)
	hundred := strings.Repeat("1, ", 99) + "1"
	for name, c := range map[string]runtest.Case{
		"allowEmpty":   {Steps: []string{`forEach "in": [], "as": "n", "do": "body", "allowEmpty": true`}},
		"maxItems":     {Steps: []string{`forEach "in": [1, null], "as": "n", "do": "body", "maxItems": 1`}},
		"at the limit": {Steps: []string{`forEach "in": [` + hundred + `], "as": "n", "do": "body"`}},
		"where":        {Page: "<p>", Steps: []string{`forEach "in": [` + hundred + `, 0], "as": "n", "do": "body", "where": "item"`}},
	} {
		c.Fields = `"rules": 2, "comment": "", "$schema": ""`
		t.Run(name, func(t *testing.T) { assert.Empty(t, e.Run(t, c).Warnings) })
	}
}

// G2-5
func TestWhatOnlyResemblesAFlawPasses(t *testing.T) {
	outcome := runtest.New(t, runner.Options{}).Run(t, runtest.Case{Page: "<p>", Fields: `"rules": 2`, Steps: []string{
		`inspect evaluateExpression "expression": "window.f = () => 1", "saveAs": "unique"`,
		`inspect evaluateExpression "expression": "Object.freeze(() => 1)"`,
		`inspect evaluateExpression "expression": "f"`,
		`assert "left": "a", "operator": "notEquals", "right": "{{ user.name }} {{unique}} {{unique.a | b}}"`,
	}})
	assert.Empty(t, outcome.Warnings)
}
