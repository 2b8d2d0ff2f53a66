package builtin_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// inputEnv settles for longer than a step may take, so that waiting for the wrong thing fails.
// Its /never is not answered, and its /late only after a while.
func inputEnv(t *testing.T) *runtest.Env {
	t.Helper()
	settings := config.Default()
	settings.SettleTimeout = time.Minute
	env := runtest.New(t, runner.Options{Settings: settings})
	env.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	env.Mux.HandleFunc("/late", func(w http.ResponseWriter, _ *http.Request) {
		<-time.After(60 * time.Millisecond)
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write([]byte("late"))
	})
	return env
}

// logEvents is a script that logs an expression of e for each of some events.
func logEvents(types, expression string) string {
	return `<script>var log = []; for (const type of '` + types + `'.split(' ')) addEventListener(type, (e) => log.push(` + expression + `))</script>`
}

// withLog starts a page whose scripts record what happens in the array log.
const withLog = `<script>var log = []</script>`

// pageRuns is a step that runs a script.
func pageRuns(script string) string {
	return `inspect evaluateExpression "expression": ` + jsonv.NewString(script).String()
}

// nowTrue is a step that fails unless an expression is true at once, so that it also proves the settling before it.
func nowTrue(expression string) string {
	return pageRuns(`if (!(` + expression + `)) throw new Error('it does not hold; log: ' + window.log)`)
}

func logIs(want string) string { return nowTrue(`log.join() === ` + jsonv.NewString(want).String()) }

// nowShows is a step that fails unless an element has a text at once.
func nowShows(selector, text string) string {
	return `assert "condition": "text", "operator": "equals", "timeoutMs": 0, "selector": ` + jsonv.NewString(selector).String() + `, "right": ` + jsonv.NewString(text).String()
}

func inputOK(name, page string, steps ...string) runtest.Case {
	return runtest.Case{Name: name, Page: page, Steps: steps}
}

func inputFails(name, page, step string, says ...string) runtest.Case {
	return runtest.Case{Name: name, Page: page, Steps: []string{step}, FailsAt: 1, Says: says}
}

const (
	loggedButton = withLog + `<button id=b onclick="log.push('b')">B</button>`
	clickB       = `input click "selector": "#b"`
	briefly      = `, "timeoutMs": 50`
	spacer       = `<div style="height:3000px"></div>`
)

// TestInputClick covers the Input rows click (button, modifiers), timeoutMs and force.
func TestInputClick(t *testing.T) {
	const button = `<button id=b style="position:fixed;left:100px;top:100px;width:100px;height:50px">B</button>`
	inputEnv(t).Check(t,
		inputOK("A3 real events at the centre", button+logEvents("mousedown mouseup click", "[e.type, e.isTrusted, e.x, e.y].join(' ')"),
			clickB, logIs("mousedown true 150 125,mouseup true 150 125,click true 150 125")),
		inputOK("double", button+logEvents("click dblclick", "e.type"), clickB+`, "clickCount": 2`, logIs("click,click,dblclick")),
		inputOK("right and middle", button+logEvents("click contextmenu auxclick", "e.type + e.button"),
			clickB+`, "button": "middle"`, clickB+`, "button": "right"`, nowTrue(`log.join().startsWith('auxclick1,contextmenu2')`)),
		inputOK("modifiers", button+logEvents("click", "e.shiftKey + ' ' + e.altKey"), clickB+`, "modifiers": ["Shift", "Alt"]`, clickB, logIs("true true,false false")),
		inputOK("a point wins", button+logEvents("click", "e.x"), clickB+`, "x": 7, "y": 9`, logIs("7")),
		inputFails("a point outside", button, `input click "x": 5000, "y": 9`, "outside the viewport"),
		inputFails("no place", button, `input click "x": 5`, `needs "selector"`),
		inputOK("the first visible match", `<button hidden></button>`+loggedButton, `input click "selector": "button"`, logIs("b")),
		inputFails("strict", loggedButton+`<button>C</button>`, `input click "selector": "button", "strict": true`, "2 elements match"),
		inputOK("force", button+`<p style="position:fixed;inset:0">`+logEvents("click", "e.target.localName"), clickB+`, "force": true`, logIs("p")),
		inputOK("force on a disabled one", `<button id=b aria-disabled=true>B</button>`+logEvents("click", "e.target.id"), clickB+`, "force": true`, logIs("b")),
		inputFails("force needs it attached", button, `input click "selector": "#c", "force": true`+briefly, "no element matches"),
		inputFails("timeoutMs", button, `input click "selector": "#c", "timeoutMs": 70`, "waited:  70ms"),
		inputOK("hover needs no enabled", `<button id=b disabled>B</button>`, `input hover "selector": "#b"`, nowTrue(`b.matches(':hover')`)),
		inputFails("hover on a hidden one", `<p id=b hidden>x`, `input hover "selector": "#b"`+briefly, "not visible"),
		inputOK("mousemove", logEvents("mousemove", "e.x + ' ' + e.y")+`<p>x`, `input mousemove "x": 30, "y": 40`, logIs("30 40")),
		inputFails("mousemove without y", button, `input mousemove "x": 30`, `"y" is required`),
	)
}

func TestA1_WaitsUntilReady(t *testing.T) {
	after := func(script string) string { return `<script>setTimeout(() => { ` + script + ` }, 400)</script>` }
	inputEnv(t).Check(t,
		inputOK("late", loggedButton+`<script>const kept = b; b.remove()</script>`+after(`document.body.append(kept)`), clickB, logIs("b")),
		inputOK("replaced", withLog+`<button id=b disabled>B</button>`+after(`b.outerHTML = '<button id=b onclick="log.push(2)">B</button>'`), clickB, logIs("2")),
		inputOK("uncovered late", loggedButton+`<p id=c style="position:fixed;inset:-20px">`+after(`c.remove()`), clickB, logIs("b")),
		inputOK("moving by CSS", withLog+`<style>@keyframes in {from {translate: 900px}}</style>
			<button id=b style="animation: in .5s linear" onclick="log.push(this.getBoundingClientRect().x < 60)">B</button>`, clickB, logIs("true")),
		inputOK("below the fold", spacer+loggedButton, clickB, logIs("b")),
		inputOK("in a scrolled box", `<div style="height:100px;overflow:auto"><div style="height:300px"></div>`+loggedButton+`</div>`, clickB, logIs("b")),
		inputOK("under a sticky header", `<header style="position:sticky;top:0;height:450px;background:red"></header>`+spacer+loggedButton+spacer,
			pageRuns(`b.scrollIntoView()`), clickB, logIs("b")),
		inputOK("smooth scrolling", `<style>html {scroll-behavior: smooth}</style>`+spacer+loggedButton, clickB, logIs("b")),
		inputOK("a wrapped link", withLog+`<p style="width:12ch;font-family:monospace">aaaaaaaa <a id=b onclick="log.push('b')">bb cc</a> dddddddd`, clickB, logIs("b")),
		inputOK("covered on hover for a while", loggedButton+`<p id=c hidden style="position:fixed;inset:-20px" onclick="log.push('cover')"></p>
			<script>b.addEventListener('mouseover', () => { c.hidden = false; setTimeout(() => c.remove(), 100) }, {once: true})</script>`, clickB, logIs("b")),
		inputFails("covered on hover for good", loggedButton+`<p id=c hidden style="position:fixed;inset:-20px"></p><script>b.onmouseover = () => c.hidden = false</script>`,
			clickB+briefly, "element is covered", `<p id="c">`),
		inputFails("missing", `<p>x`, clickB+briefly, "no element matches"),
		inputFails("hidden", `<button id=b hidden>B</button>`, clickB+briefly, "is not visible"),
		inputFails("disabled", `<fieldset disabled><button id=b>B</button></fieldset>`, clickB+briefly, "is disabled"),
		inputFails("covered", loggedButton+`<p id=c style="position:fixed;inset:-20px">`, clickB+briefly, "is covered", `<p id="c">`, "handleModals"),
		inputFails("never still", `<style>@keyframes go {to {translate: 900px}}</style><button id=b style="animation: go 9s linear infinite">B</button>`, clickB+briefly, "does not stop moving"),
		inputFails("off screen", `<button id=b style="position:fixed;left:-500px">B</button>`, clickB+briefly, "outside the viewport"),
	)
}

func TestA1_FramesAndShadowRoots(t *testing.T) {
	const controls = `<button id=b onclick="fetch('/late').then(() => this.textContent = 'done')">B</button>
		<input id=i><input id=c type=checkbox><select id=s onchange="this.title = this.value"><option>a<option>b</select><input id=f type=file onchange="this.title = this.files[0].name">`
	env := inputEnv(t)
	env.Write(t, "a.txt", "A")
	env.Page("/inner", controls)
	env.Page("/tall", spacer+controls+spacer)
	env.Page("/middle", spacer+`<iframe src="$URL/tall" style="border:9px solid;padding:7px"></iframe>`)
	works := func(name, page, in string) runtest.Case {
		titled := func(id, title string) string {
			return `assert "selector": "` + in + ` >> ` + id + `", "condition": "attribute", "attribute": "title", "operator": "equals", "right": "` + title + `"`
		}
		return inputOK(name, page, `input click "selector": "`+in+` >> #b"`, nowShows(in+" >> #b", "done"),
			`input type "selector": "`+in+` >> #i", "text": "añb"`, `input check "selector": "`+in+` >> #c"`, `input hover "selector": "`+in+` >> #b"`,
			`input tap "selector": "`+in+` >> #c"`, `assert "selector": "`+in+` >> #c", "condition": "unchecked"`,
			`input select "selector": "`+in+` >> #s", "value": "b"`, titled("#s", "b"),
			`input upload "selector": "`+in+` >> #f", "files": "a.txt"`, titled("#f", "a.txt"))
	}
	env.Check(t,
		works("same origin", `<iframe src="/inner"></iframe>`, "iframe"),
		works("cross-origin", `<iframe src="$OTHER/inner"></iframe>`, "iframe"),
		works("scrolled", spacer+`<iframe src="/tall"></iframe>`, "iframe"),
		works("scrolled and cross-origin", spacer+`<iframe src="$OTHER/tall"></iframe>`, "iframe"),
		works("nested", spacer+`<iframe src="$OTHER/middle" width=500 height=300></iframe>`, "iframe >> iframe"),
		works("scaled", `<iframe src="$OTHER/inner" style="scale:.6"></iframe>`, "iframe"),
		works("late", `<body><script>setTimeout(() => document.body.innerHTML = '<iframe src="$OTHER/inner"></iframe>', 350)</script>`, "iframe"),
		works("shadow root", `<div id=h><template shadowrootmode=open>`+controls+`</template></div>`, "#h"),
		inputOK("a field's host", `<x-field id=h><template shadowrootmode=open><input></template></x-field>`,
			`input type "selector": "#h", "text": "x"`, nowTrue(`h.shadowRoot.firstChild.value == 'x'`)),
		inputFails("a covered frame", `<iframe src="$OTHER/inner"></iframe><p id=c style="position:fixed;inset:-20px">`,
			`input click "selector": "iframe >> #b"`+briefly, "is covered", `<p id="c">`),
	)
}

// controlledInput keeps its value as React does: it watches the setter, and writes its state back after each event.
const controlledInput = `<script>
	const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
	var state = i.value, tracked = state;
	Object.defineProperty(i, 'value', {get() { return native.get.call(i) }, set(v) { tracked = v; native.set.call(i, v) }});
	document.addEventListener('input', () => {
		if (i.value !== tracked) state = tracked = i.value;
		queueMicrotask(() => { if (i.value !== state) i.value = state });
	})</script>`

func TestInputType(t *testing.T) {
	typing := func(text string) string {
		return `input type "selector": "#i", "text": ` + jsonv.NewString(text).String()
	}
	leaves := func(name, page, text, more, want string) runtest.Case {
		return inputOK(name, page, typing(text)+more, nowTrue(`(i.value ?? i.innerText.trim()) === `+jsonv.NewString(want).String()))
	}
	const appending = `, "append": true`
	env := inputEnv(t)
	env.Page("/next", `<h1>Next</h1>`)
	env.Check(t,
		inputOK("a key for each character", `<input id=i>`+logEvents("keydown keyup", "e.type[3] + e.key + e.isTrusted"), typing("aB"), logIs("datrue,uatrue,dBtrue,uBtrue")),
		leaves("replaces", `<input id=i value=old>`, "new", "", "new"),
		leaves("clears", `<textarea id=i>a

b</textarea>`, "", "", ""),
		leaves("appends", `<input id=i value=old>`, "er", appending, "older"),
		leaves("appends with no caret", `<input id=i type=email value=a@b>`, ".c", appending, "a@b.c"),
		leaves("number", `<input id=i type=number value=12>`, "-3.5", "", "-3.5"),
		leaves("lines and tabs", `<textarea id=i></textarea><input>`, "a\r\n\tb", "", "a\n\tb"),
		leaves("other scripts", `<input id=i>`, "é ß 日本語 👩‍👩‍👧 אב", "", "é ß 日本語 👩‍👩‍👧 אב"),
		leaves("every US character", `<input id=i>`, "`~!@#$%^&*()_+-=[]{}\\|;:'\",.<>/? zZ09", "", "`~!@#$%^&*()_+-=[]{}\\|;:'\",.<>/? zZ09"),
		leaves("long", `<input id=i>`, strings.Repeat("ab", 50), "", strings.Repeat("ab", 50)),
		inputOK("delay", `<input id=i>`+logEvents("keydown", "performance.now()"), typing("ab")+`, "delay": 50`, nowTrue(`log[1] - log[0] >= 45`)),
		inputOK("controlled", `<input id=i value=old>`+controlledInput, typing("né"), nowTrue(`state == 'né'`)),
		inputOK("controlled date", `<input id=i type=date>`+controlledInput, typing("2024-02-29"), nowTrue(`state == '2024-02-29'`)),
		leaves("time", `<input id=i type=time>`, "13:45", "", "13:45"),
		inputFails("no such date", `<input id=i type=date>`, typing("2023-02-29"), "does not hold what was typed"),
		leaves("contenteditable", `<div id=i contenteditable><p>old</p><p><b>text</b></p></div>`, "a b", "", "a b"),
		leaves("contenteditable appends", `<div id=i contenteditable>old</div>`, "er", appending, "older"),
		leaves("contenteditable lines", `<div id=i contenteditable></div>`, "a\nb", "", "a\nb"),
		leaves("contenteditable clears", `<div id=i contenteditable>old</div>`, "", "", ""),
		leaves("select by label", `<select id=i><option>a<option value=2>Two</select>`, "Two", "", "2"),
		inputFails("select without it", `<select id=i><option>a</select>`, typing("b"), `no option "b"`, `"a"`),
		inputOK("through a label", `<label>Name <input id=i></label>`, `input type "selector": "label", "text": "x"`, nowTrue(`i.value == 'x'`)),
		inputOK("a code that submits itself", `<form action=/next><input id=i name=c oninput="value.length == 4 && form.submit()"></form>`,
			typing("1234"), nowTrue(`location.search == '?c=1234'`)),
		inputOK("a code that replaces its field", `<input id=i oninput="value.length == 4 && this.remove()">`, typing("1234"), nowTrue(`!window.i`)),
		inputOK("a code that clears its field", withLog+`<input id=i oninput="value.length == 4 && fetch('/late').then(() => { log.push(value); value = '' })">`, typing("1234"), logIs("1234")),
		inputFails("a code that submits too soon", `<form action=/next><input id=i maxlength=2 oninput="value.length == 2 && form.submit()"></form>`, typing("1234"), `"12"`),
		inputFails("cut short", `<input id=i maxlength=2>`, typing("abc"), `"ab"`, `"abc"`),
		inputFails("a password is not shown", `<input id=i type=password maxlength=2>`, typing("hunter2"), "2 characters"),
		inputFails("read-only", `<input id=i readonly>`, typing("a")+briefly, "read-only"),
		inputFails("no field", `<p id=i>x`, typing("a"), "does not take text"),
	)
}

func TestInputKeysAndFocus(t *testing.T) {
	const fields = `<input id=a value=text><input id=b><input id=c><p id=p>x</p>`
	keys := fields + logEvents("keydown", "e.key + ' ' + e.code + ' ' + e.ctrlKey")
	inputEnv(t).Check(t,
		inputOK("names", keys, `input press "key": "ArrowDown"`, `input press "key": "KeyA"`, `input press "key": "Control+b"`,
			logIs("ArrowDown ArrowDown false,a KeyA false,Control ControlLeft true,b KeyB true")),
		inputOK("editing", fields, `input press "key": "Control+a", "selector": "#a"`, `input press "key": "Shift+x"`, nowTrue(`a.value == 'X'`)),
		inputOK("Enter submits", withLog+`<form onsubmit="log.push('sent'); return false"><input id=a></form>`, `input press "key": "Enter", "selector": "#a"`, logIs("sent")),
		inputFails("unknown key", fields, `input press "key": "Entr"`, `unknown key "Entr"`, "Enter"),
		inputFails("unknown modifier", fields, `input press "key": "Ctrl+a"`, "unknown modifier"),
		inputOK("focus moves", fields, `input focus "selector": "#a"`, `input focusNext "count": 2`, nowTrue(`document.activeElement == c`),
			`input focusPrevious`, nowTrue(`document.activeElement == b`)),
		inputOK("focus needs no visible", `<input id=a style="opacity:0">`, `input focus "selector": "#a"`, nowTrue(`document.activeElement == a`)),
		inputFails("not focusable", fields, `input focus "selector": "#p"`+briefly, "cannot take the focus"),
	)
}

func TestG5_DialogsAreAccepted(t *testing.T) {
	env := inputEnv(t)
	env.Page("/next", `<h1>Next</h1>`)
	out := env.Run(t, inputOK("", withLog+`<button id=b onclick="alert('Hi'); log.push(confirm('Sure?'), prompt('Name?', 'Ada'))">B</button>
		<a href=/next>go</a><script>onbeforeunload = (e) => e.preventDefault()</script>`, clickB, logIs("true,Ada"), `input click "selector": "a"`, nowShows("h1", "Next")))
	assert.Equal(t, []string{`accepted the alert dialog "Hi"`, `accepted the confirm dialog "Sure?"`, `accepted the prompt dialog "Name?"`}, out.Steps[0].Notes)
	assert.Equal(t, []string{`accepted the beforeunload dialog ""`}, out.Steps[2].Notes)
}
