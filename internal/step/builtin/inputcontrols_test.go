package builtin_test

import (
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// TestInputSelect covers the Input row select.
func TestInputSelect(t *testing.T) {
	const options = `<option value=1>One<option value=2 selected>1<option value=3>Three<option disabled>Off</select>`
	one, many := `<select id=s>`+options+logEvents("input change", "e.type + s.value"), `<select id=s multiple>`+options
	const pick = `input select "selector": "#s", "value": `
	inputEnv(t).Check(t,
		inputOK("by value first", one, pick+`"1"`, logIs("input1,change1")),
		inputOK("by label", one, pick+`"Three"`, logIs("input3,change3")),
		inputOK("several", many, pick+`["One", "3"]`, nowTrue(`[...s.selectedOptions].map((o) => o.value).join() == '1,3'`), pick+`[]`, nowTrue(`s.selectedIndex < 0`)),
		inputOK("a late option", one+`<script>setTimeout(() => s.add(new Option('Late')), 400)</script>`, pick+`"Late"`, nowTrue(`s.value == 'Late'`)),
		inputOK("A2 settles", withLog+`<select id=s onchange="fetch('/late').then(() => log.push(1))">`+options, pick+`"3"`, logIs("1")),
		inputOK("a jump menu", `<select id=s onchange="location = '/late'">`+options, pick+`"3"`, nowTrue(`location.pathname == '/late'`)),
		inputFails("missing", one, pick+`"Four"`+briefly, `no option "Four"`, `"1" (One), "2" (1), "3" (Three)`),
		inputFails("disabled option", one, pick+`"Off"`+briefly, "is disabled"),
		inputFails("too many", one, pick+`["1", "2"]`, "takes one option, not 2"),
		inputFails("no select", `<input id=s>`, pick+`"1"`, "is not a <select>"),
		inputFails("no strings", one, pick+`[{}]`, "must hold strings"),
	)
}

// TestInputCheck covers the Input row check.
func TestInputCheck(t *testing.T) {
	clicks := logEvents("change", "e.target.checked + ' ' + e.isTrusted")
	const check = `input check "selector": "#c"`
	labelled := func(name, style string) runtest.Case {
		return inputOK(name, `<input id=c type=checkbox style="`+style+`"><p><label for=c>Agree</label>`+clicks, check, logIs("true true"))
	}
	inputEnv(t).Check(t,
		inputOK("only if it differs", `<input id=c type=checkbox>`+clicks, check, check, check+`, "checked": false`, check+`, "checked": false`, logIs("true true,false true")),
		labelled("display none", "display:none"), labelled("transparent", "opacity:0"),
		labelled("clipped", "position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)"), labelled("off screen", "position:absolute;left:-9999px"),
		inputOK("transparent over its drawing", `<input id=c type=checkbox style="opacity:0">`+clicks, check, logIs("true true")),
		inputOK("a label that is mostly a link", `<label style="display:inline-block"><input id=c type=checkbox hidden>I accept <a href=/late>the very long terms of service</a></label>`+clicks, check, logIs("true true")),
		inputOK("radio", `<input type=radio name=r checked><input id=c type=radio name=r>`, check, nowTrue(`c.checked`)),
		inputOK("a switch that answers late", `<button id=c role=switch aria-checked=false onclick="setTimeout(() => this.ariaChecked = true, 350)">x</button>`, check, nowTrue(`c.ariaChecked == 'true'`)),
		inputOK("it leaves the list", `<input id=c type=checkbox onchange="this.remove()">`, check, nowTrue(`!window.c`)),
		inputOK("it submits", `<form action=/late><input id=c name=c type=checkbox onchange="form.submit()"></form>`, check, nowTrue(`location.search == '?c=on'`)),
		inputFails("refused", `<input id=c type=checkbox onclick="return false">`, check+briefly, "still unchecked"),
		inputFails("taken back", `<input id=c type=checkbox onchange="fetch('/late').then(() => this.outerHTML = '<input id=c type=checkbox>')">`, check+briefly, "still unchecked"),
		inputFails("unchecking a radio", `<input id=c type=radio checked>`, check+`, "checked": false`, "cannot be unchecked"),
		inputFails("disabled", `<label><input id=c type=checkbox hidden disabled>x</label>`, check+briefly, "is disabled"),
		inputFails("hidden with no label", `<input id=c type=checkbox hidden>`, check+briefly, "not visible"),
		inputFails("no box", `<p id=c>x`, check, "is not a checkbox"),
	)
}

// TestInputUpload covers the Input row upload.
func TestInputUpload(t *testing.T) {
	const script = withLog + `<script>function got(input) { const names = [...input.files].map((f) => f.name + ' ' + f.size + ' ' + f.type);
		fetch('/late').then(() => log.push(names.join('+'))) }</script>`
	const upload, a = `input upload "selector": "#f", "files": `, "a.txt 3 text/plain"
	env := inputEnv(t)
	env.Write(t, "a.txt", "abc")
	env.Write(t, "data/é b.png", "x")
	env.Write(t, "_helpers/near.txt", "near")
	env.Helper(t, "send", "", upload+`"near.txt"`)
	env.Page("/inner", `<button id=f onclick="i.click()">Pick</button><input id=i type=file hidden onchange="f.textContent = files[0].name">`)
	input := script + `<input id=f type=file onchange="got(this)"`
	env.Check(t,
		inputOK("one, then none", input+`>`, upload+`"a.txt"`, upload+`[]`, logIs(a+",")),
		inputOK("hidden, several", input+` hidden multiple>`, upload+`["a.txt", "data/é b.png"]`, logIs(a+"+é b.png 1 image/png")),
		inputOK("relative to a helper", input+`>`, `replay run "name": "send"`, logIs("near.txt 4 text/plain")),
		inputOK("by its label", script+`<label id=f>Pick<input type=file hidden onchange="got(this)"></label>`, upload+`"a.txt"`, logIs(a)),
		inputOK("a chooser with no input on the page", script+`<button id=f onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => got(i); i.click()">Pick</button>`,
			upload+`"a.txt"`, upload+`"a.txt"`, logIs(a+","+a)),
		inputOK("a chooser in a frame", `<iframe src="$OTHER/inner"></iframe>`, `input upload "selector": "iframe >> #f", "files": "a.txt"`, nowShows("iframe >> #f", "a.txt")),
		inputOK("a chooser that nobody answers", input+`>`+loggedButton, `input click "selector": "#f"`, clickB, logIs("b")),
		inputFails("no chooser", `<button id=f>x</button>`, upload+`"a.txt"`+briefly, "opened no file chooser"),
		inputFails("no such file", input+`>`, upload+`"gone.txt"`, "cannot upload", "gone.txt"),
		inputFails("a folder", input+`>`, upload+`"data"`, "not a file"),
		inputFails("too many", input+`>`, upload+`["a.txt", "a.txt"]`, "takes one file, not 2"),
		inputFails("disabled", input+` disabled>`, upload+`"a.txt"`+briefly, "is disabled"),
	)
}
