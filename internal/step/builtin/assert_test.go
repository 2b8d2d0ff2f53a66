package builtin_test

import (
	"fmt"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const conditionsPage = `<title>Shop</title>
<p id=text data-k="v">  Total: <b>42</b> </p>
<p class=twin hidden>a</p><p class=twin>b</p>
<p id=none style="display:none">x</p><p id=unseen style="visibility:hidden">x</p><p id=clear style="opacity:0">x</p><p id=flat></p>
<div style="position:relative"><button id=under>x</button><div class=lid style="position:absolute;inset:0"></div></div>
<fieldset disabled><input id=off></fieldset><a id=aria aria-disabled=true>x</a>
<input id=on type=checkbox checked><input id=not type=checkbox><input id=field value=old><input id=pw type=password value=hunter2-secret>
<div style="height:3000px"></div><button id=far><span>far</span></button>
<script>field.value = 'new'; field.focus()</script>`

func TestAssertConditions(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	assertion := func(selector, condition, more string) string {
		return fmt.Sprintf(`assert "selector": %q, "condition": %q, "timeoutMs": 0%s`, selector, condition, more)
	}
	equals := func(right string) string { return `, "operator": "equals", "right": ` + right }
	env.Run(t, runtest.Case{Page: conditionsPage, Steps: []string{
		assertion("#none", "present", ""), assertion("#nope", "absent", ""), assertion(".twin", "visible", ""),
		assertion("#none", "hidden", ""), assertion("#nope", "hidden", ""), assertion("#far", "hittable", ""),
		assertion("#field", "enabled", ""), assertion("#off", "disabled", ""), assertion("#on", "checked", ""),
		assertion("#not", "unchecked", ""), assertion("#field", "focused", ""), assertion("#text", "text", equals(`"Total: 42"`)),
		assertion("#field", "value", equals(`"new"`)), assertion("#field", "attribute", `, "attribute": "value"`+equals(`"old"`)),
		assertion("#text", "attribute", `, "attribute": "nope", "operator": "notExists"`), assertion(".twin", "count", equals("2")),
		assertion(".twin", "text", equals(`"a"`)),
		`assert "condition": "title"` + equals(`"Shop"`), `assert "condition": "url", "operator": "contains", "right": "/case-"`,
	}})
	for step, says := range map[string][]string{
		assertion("#nope", "present", ""):                                              {"no element matches"},
		assertion("#none", "absent", ""):                                               {"is present", `<p id="none">`},
		assertion("#none", "visible", ""):                                              {"display: none"},
		assertion("#unseen", "visible", ""):                                            {"visibility: hidden"},
		assertion("#clear", "visible", ""):                                             {"opacity: 0"},
		assertion("#flat", "visible", ""):                                              {"its box is"},
		assertion(".twin", "hidden", ""):                                               {"not hidden"}, // CK-1
		assertion("#under", "hittable", ""):                                            {"covered", `<div class="lid">`},
		assertion("#off", "enabled", ""):                                               {"not enabled"},
		assertion("#aria", "enabled", ""):                                              {"not enabled"},
		assertion("#field", "disabled", ""):                                            {"not disabled"},
		assertion("#not", "checked", ""):                                               {"not checked"},
		assertion("#on", "unchecked", ""):                                              {"not unchecked"},
		assertion("#text", "unchecked", ""):                                            {"not a checkbox"},
		assertion("#on", "focused", ""):                                                {`the focus is on <input id="field"`},
		assertion("#text", "text", equals(`"Total"`)):                                  {`got:     "Total: 42" (string)`, `want:    "Total"`, "matches: 1"},
		assertion("#field", "value", equals(`"old"`)):                                  {`"new"`},
		assertion("#pw", "value", equals(`"other-secret"`)):                            {`got:     "***"`, `want:    "***"`},
		assertion("#text", "value", `, "operator": "notExists"`):                       {"has no value"},
		assertion(".twin", "count", equals(`"2"`)):                                     {"2 (number)"},
		assertion(".twin", "present", `, "strict": true`):                              {"2 elements match"},   // S1
		assertion("#nope", "text", `, "operator": "notEquals", "right": "x"`):          {"no element matches"}, // P3
		assertion("#nope", "attribute", `, "attribute": "a", "operator": "notExists"`): {"no element matches"}, // P3
		assertion("#nope", "present", `, "message": "no receipt"`):                     {": no receipt\n", "no element matches"},
		`assert "condition": "title", "timeoutMs": 0` + equals(`"Bank"`):               {`"Shop"`},
		`assert "condition": "url", "timeoutMs": 0` + equals(`"/"`):                    {"$URL/case-"},
	} {
		t.Run(step, func(t *testing.T) {
			env.Run(t, runtest.Case{Page: conditionsPage, Steps: []string{step}, FailsAt: 1, Says: says})
		})
	}
	env.Page("/next", `<p id=done>`)
	env.Run(t, runtest.Case{
		Page:  `<script>setTimeout(() => location = '/next', 400)</script>`,
		Steps: []string{`assert "selector": "#done", "condition": "present", "timeoutMs": 25000`},
	})
}

func TestAssertValues(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Write(t, "_data/order.json", `{"type": "object", "required": ["id"], "properties": {"id": {"type": "number"}}}`)
	env.Page("/order.json", `{"id": 7, "total": "42.00", "lines": [{"sku": "a", "n": 1}]}`)
	get := `request "url": "/order.json", "saveAs": "r"`
	env.Run(t, runtest.Case{Steps: []string{
		get, `assert "left": "{{var:r.body.id}}", "operator": "equals", "right": 7`,
		`assert "left": "{{var:r.body.nope}}", "operator": "notExists"`,                               // I5
		`assert "left": "{{var:r.body}}", "operator": "includes", "right": {"lines": [{"sku": "a"}]}`, // CK-2
		`assert "left": "{{var:r.body}}", "operator": "schema", "right": "_data/order.json"`,
		`assert "left": "abc", "operator": "notContains", "right": "x"`,
		`assert "left": "ab", "operator": "matches", "right": "(?<=a)b"`, // G4
		`assert "left": null, "operator": "notExists"`,
	}})
	for step, says := range map[string][]string{
		`assert "left": "{{var:r.body.total}}", "operator": "equals", "right": 42`: {
			"assert {{var:r.body.total}} equals 42", `got:     "42.00" (string)`, "want:    42 (number)", ".json:2: GET /order.json -> 200"},
		`assert "left": "{{var:r.body.nope}}", "operator": "notEquals", "right": 1`:     {"{{var:r.body.nope}}"}, // I5
		`assert "left": "{{var:r.body.no.pe}}", "operator": "notExists"`:                {"{{var:r.body.no.pe}}"},
		`assert "left": "{{var:typo}}", "operator": "notExists"`:                        {"typo"},
		`assert "left": 5, "operator": "notContains", "right": "x"`:                     {"5 (number)"},
		`assert "left": "{{var:r.body}}", "operator": "includes", "right": {"id": 8}`:   {"why:", "id"},
		`assert "left": {"id": "7"}, "operator": "schema", "right": "_data/order.json"`: {"why:", "id"},
		`assert "left": {}, "operator": "schema", "right": "nope.json"`:                 {"nope.json"},
		`assert "selector": "p"`:                                {`needs a "condition"`}, // P4
		`assert "condition": "absent"`:                          {`needs a "selector"`},
		`assert "operator": "notExists"`:                        {`needs "left"`},
		`assert "left": 1, "operator": "notEquals"`:             {`needs "right"`},
		`assert "left": 1`:                                      {`"operator" is required`},
		`assert "left": 1, "operator": "exists", "mesage": "x"`: {`unknown parameter "mesage"; did you mean "message"?`}, // G1, F4
	} {
		t.Run(step, func(t *testing.T) {
			env.Run(t, runtest.Case{Steps: []string{get, step}, FailsAt: 2, Says: says})
		})
	}
}

func TestP4_AnOperatorDoesNotNegateACondition(t *testing.T) {
	runtest.New(t, runner.Options{}).Run(t, inputFails("", "<p>", `assert "selector": "p", "condition": "present", "operator": "notExists"`, "would not negate"))
}
