package builtin_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func enter(action, text string) string {
	return fmt.Sprintf(`input %s "selector": "#x", "text": %q, "timeoutMs": 500`, action, text)
}

func valueNow(selector, want string) string {
	return now(selector, "value") + fmt.Sprintf(`, "operator": "equals", "right": %q`, want)
}

const cardField = `<input id=x oninput="value = value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')">`

// SEE-7
func TestAPageMayFormatTextButNotDropIt(t *testing.T) {
	env := inputEnv(t)
	const none, cut = "took none of the text", "maxlength of 3 cut the text"
	for _, c := range []struct{ name, page, text, says string }{
		{"formats", cardField, "42424242", ""},
		{"filters", cardField, "4a2", ""},
		{"capitalises", `<input id=x oninput="value = value.toUpperCase()">`, "abc", ""},
		{"passes it to a field", `<input id=x oninput="y.value += value; value = ''"><input id=y>`, "abc", ""},
		{"makes a tag of it", `<input id=x oninput="if (value.endsWith(',')) { this.before(value); value = '' }">`, "red,", ""},
		{"leaves its pattern when cleared", `<input id=x value=12 oninput="value ||= '__'">`, "", ""},
		{"has room", `<input id=x maxlength=3 value=old oninput="value = value.toUpperCase()">`, "abc", ""},
		{"refuses every character", cardField, "abc", none},
		{"keeps its old value", `<input id=x value=abc oninput="value = 'abc'">`, "cab", none},
		{"says no", `<input id=x oninput="value = ''; this.after('Not now')">`, "abc", none},
		{"is deaf beside its twin", `<input value=abc><input id=x onbeforeinput="return false">`, "abc", none},
		{"mangles it", `<input id=x oninput="value = undefined">`, "Ada", none},
		{"drops it while settling", `<input id=x oninput="setTimeout(() => { value = '' }, 250)">`, "a", "and then dropped it"},
		{"answers it while settling", `<input id=x oninput="setTimeout(() => { value = ''; this.after('Wrong code') }, 50)">`, "1", ""},
		{"is drawn anew, empty", `<input id=x oninput="outerHTML = '<input id=x>'">`, "a", none},
		{"has no room for marks", `<input id=x maxlength=3>`, "abc!", cut},
		{"cannot be cleared", `<input id=x value=12 oninput="value = '12'">`, "", "was not cleared"},
		{"is too short", `<input id=x maxlength=3>`, "abcd", cut},
		{"is too short for an address", `<input id=x type=email maxlength=3>`, "a@bc", cut},
	} {
		for _, action := range []string{"type", "fill"} {
			run := runtest.Case{Name: c.name + "/" + action, Page: c.page, Fields: latest, Steps: []string{enter(action, c.text)}}
			if c.says != "" {
				run.FailsAt, run.Says = 1, []string{c.says}
			}
			env.Check(t, run)
		}
	}
	env.Check(t,
		runtest.Case{Name: "resets to what the text has a digit of", Page: `<input id=x value=5 oninput="value = '0'">`, Fields: latest,
			Steps: []string{enter("type", "10")}, FailsAt: 1, Says: []string{none}},
		runtest.Case{Name: "refuses what it ends with", Page: `<input id=x value=100 onbeforeinput="return false">`, Steps: []string{enter("type", "0") + `, "append": true`}, FailsAt: 1},
		runtest.Case{Name: "is behind a screen", Page: `<input id=x><div id=busy style="position:fixed;inset:0"></div>`, Fields: latest,
			Steps: []string{enter("fill", "a")}, FailsAt: 1, Says: []string{"element is covered", `<div id="busy">`}},
		runtest.Case{Name: "the first rule set wants it exact", Page: cardField, Steps: []string{enter("fill", "42424242")}, FailsAt: 1, Says: []string{`"4242 4242"`}},
		runtest.Case{Name: "a later failure repeats the note", Page: cardField, Fields: latest,
			Steps: []string{enter("type", "4a2"), `assert "left": 1, "operator": "equals", "right": 2`}, FailsAt: 2, Says: []string{`<input id="x"> holds "42"`}},
	)
}

func TestASecretStaysMaskedOnceFormatted(t *testing.T) {
	t.Setenv("CARD", "42421234")
	out := inputEnv(t).Run(t, runtest.Case{Page: cardField, Fields: latest,
		Steps: []string{enter("type", "{{env:CARD}}"), valueNow("#x", "")}, FailsAt: 2, Says: []string{`holds "***"`}})
	assert.NotContains(t, out.Error, "4242 1234")
}

// NEW-2
func TestFillAndTheCaret(t *testing.T) {
	env := inputEnv(t)
	const home, right = `input press "selector": "#x", "key": "Home"`, `input press "key": "ArrowRight"`
	env.Check(t,
		runtest.Case{Name: "one insertion", Page: logEvents("keydown input", "e.type") + `<input id=x value=old>`, Output: `["input"]`,
			Steps: []string{enter("fill", "new"), valueNow("#x", "new"), `inspect evaluateExpression "expression": "log"`}},
		runtest.Case{Name: "clears and appends", Page: `<input id=x type=email value=a@b>`,
			Steps: []string{enter("fill", ".c") + `, "append": true`, valueNow("#x", "a@b.c"), enter("fill", ""), valueNow("#x", "")}},
		runtest.Case{Name: "a date", Page: `<input id=x type=date>`, Steps: []string{enter("fill", "2030-01-02"), enter("fill", "soon")}, FailsAt: 2},
		runtest.Case{Name: "an editable item", Page: `<ol><li id=x contenteditable>old</li></ol>`,
			Steps: []string{enter("fill", "new"), enter("type", "newer"), valueNow("#x", "newer")}},
		runtest.Case{Name: "at the caret", Page: `<input id=x value=ad>`,
			Steps: []string{home, right, `input type "text": "b"`, `input fill "text": "c"`, valueNow("#x", "abcd")}},
		runtest.Case{Name: "in a frame's shadow root", Page: `<iframe srcdoc="` + shadowed(`id=h`, `<input>`, ``) + `"></iframe>`,
			Steps: []string{`input click "selector": "iframe >> #h >> input"`, `input type "text": "hi"`, valueNow("iframe >> #h >> input", "hi")}},
		runtest.Case{Name: "nothing has the focus", Page: `<input>`, Steps: []string{`input type "text": "a", "timeoutMs": 0`},
			FailsAt: 1, Says: []string{"nothing that takes text has the focus"}},
		runtest.Case{Name: "dropped at the caret", Page: `<input id=x value=abc onbeforeinput="return false">`, Steps: []string{home, `input type "text": "b"`}, FailsAt: 2},
	)
}

// FIX-14
func TestOneBoxOfACodeIsNoSecret(t *testing.T) {
	inputEnv(t).Run(t, runtest.Case{Page: `<input id=x autocomplete=one-time-code>`,
		Steps: []string{enter("type", "4"), now("text=Page 4", "visible")}, FailsAt: 2, Says: []string{"Page 4"}})
}
