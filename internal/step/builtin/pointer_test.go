package builtin_test

import (
	"fmt"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// FIX-2, FIX-5, FIX-6
func TestAClickLandsWhereAPersonsWould(t *testing.T) {
	env := inputEnv(t)
	const hit = ` onclick="top.document.title = 'hit'" `
	const reveals = `<style>li b { opacity: 0; pointer-events: none } li:hover b { opacity: 1; pointer-events: auto }</style>`
	env.Page("/row", reveals+`<li>Milk <b`+hit+`>Delete</b>`)
	for _, c := range []struct {
		name, page, selector string
		latestOnly           bool
	}{
		{"contents", `<p style="height:2000px"><div id=x style="display:contents"` + hit + `>Go</div>`, "#x", false},
		{"slotted text", shadowed(`id=h`, `<button`+hit+`><slot></slot></button>`, `Save`), "#h >> button", false},
		{"text that takes no events", `<div role=link` + hit + `><b id=x style="pointer-events:none">Go</b></div>`, "#x", false},
		{"slotted, and takes no events", shadowed(``, `<button`+hit+`><slot></slot></button>`, `<b id=x style="pointer-events:none">Go</b>`), "#x", false},
		{"a transparent radio", `<input id=x type=radio style="opacity:0"` + hit + `>`, "#x", false},
		{"a box with no size", `<label><input id=x type=checkbox style="opacity:0;width:0;height:0"` + hit + `> Agree</label>`, "#x", false},
		{"beside a wide sticky column", `<div style="display:flex;width:400px;overflow:auto"><b style="position:sticky;left:0;flex:0 0 300px">a</b><b style="flex:0 0 500px"></b>` +
			`<b id=x` + hit + `>Go</b><b style="flex:0 0 500px"></b></div>`, "#x", false},
		{"shown on hover", reveals + `<li>Milk <b` + hit + `>Delete</b>`, "text=Delete", false},
		{"shown on hover in a frame", `<p>Above</p><iframe src=/row></iframe>`, "iframe >> b", false},
		{"in a bar that is shown on hover", reveals + `<li>Milk <b><i` + hit + `>Delete</i></b>`, "i", true},
		{"words for screen readers", `<button` + hit + `>x<span style="position:absolute;clip:rect(0,0,0,0)">Close</span></button>`, "text=Close", true},
	} {
		steps := []string{fmt.Sprintf(`input click "selector": %q`, c.selector), `assert "condition": "title", "operator": "equals", "right": "hit"`}
		env.Check(t, runtest.Case{Name: c.name + "/2", Page: c.page, Fields: latest, Steps: steps})
		if !c.latestOnly {
			env.Check(t, runtest.Case{Name: c.name + "/1", Page: c.page, Steps: steps})
		}
	}
	const click = `input click "selector": "#x", "timeoutMs": 200`
	env.Check(t,
		runtest.Case{Name: "never shown", Page: `<button id=x style="opacity:0">Go</button>`, Steps: []string{click}, FailsAt: 1, Says: []string{"element is transparent"}},
		runtest.Case{Name: "under a host's other content", FailsAt: 1, Says: []string{"element is covered"}, Steps: []string{click}, Fields: latest,
			Page: shadowed(``, `<button id=x>Go</button><div style="position:fixed;inset:0"><slot></slot></div>`, `Please wait`)},
		runtest.Case{Name: "a label's text checks a component", Page: shadowed(``, `<label><input type=checkbox style="opacity:0"><slot></slot></label>`, `Agree`), Fields: latest,
			Steps: []string{`input check "selector": "text=Agree"`, now("role=checkbox", "checked")}},
		runtest.Case{Name: "in a frame without scripts", Page: `<iframe sandbox srcdoc="<input type=checkbox>"></iframe>`,
			Steps: []string{`input check "selector": "iframe >> input"`, now("iframe >> input", "checked")}},
	)
}

// NEW-2
func TestPositionIsWithinTheElement(t *testing.T) {
	page := logEvents("click", "e.offsetX + ' ' + e.offsetY") + `<div style="height:900px"></div><div id=x style="border:5px solid;height:6000px;width:100px"></div>`
	at := func(action string, x, y int) string {
		return fmt.Sprintf(`input %s "selector": "#x", "position": {"x": %d, "y": %d}`, action, x, y)
	}
	inputEnv(t).Check(t,
		runtest.Case{Name: "click", Page: page, Output: `["10 20","90 1990","10 1000"]`,
			Steps: []string{at("click", 10, 20), at("click", 90, 1990), at("click", 10, 1000), `inspect evaluateExpression "expression": "log"`}},
		runtest.Case{Name: "outside", Page: page, Steps: []string{at("hover", 200, 1)}, FailsAt: 1, Says: []string{"(200, 1) is outside", "110x6010"}},
	)
}
