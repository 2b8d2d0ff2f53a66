package builtin_test

import (
	"fmt"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// modalHTML fills the viewport. A click on a button in it is logged and, unless the button has data-stay, hides it.
func modalHTML(attributes, style, content string) string {
	return fmt.Sprintf(`<div %s style="position:fixed;inset:0;background:#fff;%s" onclick="const b = event.target.closest('button');
		if (b) { log.push(b.textContent); this.hidden = !('stay' in b.dataset) }">%s</div>`, attributes, style, content)
}

const cookieButtons = `We use cookies <button>Cookie settings</button><button>Reject all</button><button>Accept all</button>`

func TestM1_DetectModals(t *testing.T) {
	none := func(name, page string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: []string{`detectModals`}, Output: `{"modals":[]}`}
	}
	kind := func(kind, attributes, text string) runtest.Case {
		return runtest.Case{Name: "M2 " + kind, Page: modalHTML(attributes, "", text), Steps: []string{`detectModals`}, Output: `"kind":"` + kind + `"`}
	}
	halves := modalHTML(`id=low role=dialog`, "right:50%;z-index:200", "a") + modalHTML(`id=high role=dialog`, "left:50%;z-index:300", "b")
	runtest.New(t, runner.Options{}).Check(t,
		runtest.Case{Name: "M3 describes it", Page: modalHTML(`id=c`, "z-index:999", cookieButtons), Steps: []string{`detectModals`},
			Output: `{"selector":"#c","kind":"cookie","zIndex":999,"coverage":1,"text":"We use cookies Cookie settingsReject allAccept all","strategies":["accept","reject","remove"]}`},
		none("low z-index", modalHTML(`class=modal`, "z-index:99", "x")),
		none("faint", modalHTML(`class=modal`, "opacity:.05", "x")),
		none("small", modalHTML(`class=modal`, "top:80%", "x")),
		none("in the flow", modalHTML(`class=modal`, "position:static;height:100vh", "x")),
		runtest.Case{Name: "lower limits", Page: modalHTML(`id=m`, "top:80%;z-index:5", "x"),
			Steps: []string{`detectModals "minZIndex": 5, "minViewportCoverage": 0.1`}, Output: `"#m"`},
		runtest.Case{Name: "only the topmost", Page: modalHTML(`id=a class=modal`, "", "x") + modalHTML(`id=b class=modal`, "", "y"),
			Steps: []string{`detectModals`}, Output: `{"modals":[{"selector":"#b"`},
		runtest.Case{Name: "highest first", Page: halves, Steps: []string{`detectModals`}, Output: `{"modals":[{"selector":"#high"`},
		runtest.Case{Name: "candidates come before others", Page: modalHTML(`id=side`, "right:50%;z-index:900", "a") + modalHTML(`id=popup`, "left:50%", "b"),
			Steps: []string{`detectModals`}, Output: `{"modals":[{"selector":"#popup"`},
		runtest.Case{Name: "without backdrops", Page: modalHTML(`class=overlay`, "", ""), Steps: []string{`detectModals "includeBackdrops": false`}, Output: `[]`},
		kind("newsletter", "", "Subscribe now"), kind("age", "", "Are you 18 years old?"), kind("backdrop", "class=backdrop", ""), kind("other", "class=overlay", "Hello"),
		runtest.Case{Name: "by index", Page: halves, Steps: []string{`dismissModal "index": 2`}, Output: `"#low"`},
		runtest.Case{Name: "by selector", Page: halves, Steps: []string{`dismissModal "selector": "div:text(\"a\")", "index": 1`}, Output: `"#low"`},
		runtest.Case{Name: "no such index", Page: halves, Steps: []string{`dismissModal "index": 3`}, FailsAt: 1, Says: []string{"no modal 3", "#high"}},
		runtest.Case{Name: "no such selector", Page: halves, Steps: []string{`dismissModal "selector": "p"`}, FailsAt: 1, Says: []string{"no modal matches"}},
	)
}

func TestM3_DismissModal(t *testing.T) {
	uses := func(name, content, params, strategy, log string) runtest.Case {
		return runtest.Case{Name: name, Page: withLog + modalHTML(`id=m`, "", content), Output: `"strategy":"` + strategy + `"`,
			Steps: []string{`dismissModal ` + params, logIs(log), nowTrue(`!document.querySelector('#m')?.checkVisibility()`),
				pageRuns(`document.body.insertAdjacentHTML('beforeend', '<p id=again></p>'); (window.m ?? again).outerHTML = original`), `dismissModal ` + params}}
	}
	cases := []runtest.Case{
		uses("M4 cookie", cookieButtons, "", "accept", "Accept all"),
		uses("M4 cookie without accept", `Privacy <button>×</button>`, "", "close", "×"),
		uses("M4 newsletter", `Newsletter <button>Yes</button><button>Decline</button>`, "", "reject", "Decline"),
		uses("M4 age", `21+ <button>Close</button><button>Yes</button>`, "", "accept", "Yes"),
		uses("M4 other", `Hi <button>OK</button><button aria-label=Close>x</button>`, "", "close", "x"),
		uses("M4 ends in remove", `Hi <button>OK</button>`, "", "remove", ""),
		uses("reject", cookieButtons, `"strategy": "reject"`, "reject", "Reject all"),
		uses("the next button", `<button data-stay>Skip</button><button>Close</button>`, `"retryAttempts": 1`, "close", "Skip,Close"),
	}
	for i := range cases {
		cases[i].Page += `<script>const original = m.outerHTML</script>`
	}
	runtest.New(t, runner.Options{}).Check(t, append(cases,
		runtest.Case{Name: "none", Page: `<p>x`, Steps: []string{`dismissModal`}, FailsAt: 1, Says: []string{"no modal was detected"}},
		runtest.Case{Name: "not offered", Page: modalHTML("", "", cookieButtons), Steps: []string{`dismissModal "strategy": "close"`},
			FailsAt: 1, Says: []string{`no button for the strategy "close"`, "accept, reject, remove"}},
		runtest.Case{Name: "stays", Page: withLog + modalHTML("", "", `<button data-stay>Close</button>`), Steps: []string{`dismissModal "retryAttempts": 1`},
			FailsAt: 1, Says: []string{"still there", "clicked <button>Close"}},
		runtest.Case{Name: "tries again", Page: withLog + modalHTML("", "", `<button data-stay onclick="if (log.length) delete dataset.stay">Close</button>`),
			Steps: []string{`dismissModal`, logIs("Close,Close")}},
		runtest.Case{Name: "the button reloads the page", Steps: []string{`dismissModal`, nowTrue(`!window.m`)},
			Page: withLog + modalHTML("id=m", "", `<button data-stay onclick="sessionStorage.seen = 1; location.reload()">Close</button>`) + `<script>if (sessionStorage.seen) m.remove()</script>`},
	)...)
}

func TestA4_HandleModals(t *testing.T) {
	const page = withLog + `<button id=b onclick="log.push('b')" onmouseover="window.hovered = true">B</button><input id=i>`
	const click = `input click "selector": "#b", "handleModals": true`
	cookies := page + modalHTML("id=m", "", cookieButtons)
	env := runtest.New(t, runner.Options{})
	env.Page("/inner", `<button id=b onclick="this.textContent = 'done'">B</button>`)
	env.Check(t,
		inputOK("auto", cookies, click, logIs("Accept all,b")),
		inputOK("strategy", cookies, click+`, "dismissStrategy": "reject", "timeoutMs": 0`, logIs("Reject all,b")),
		inputOK("not offered becomes remove", cookies, click+`, "dismissStrategy": "close"`, logIs("b"), nowTrue(`!window.m`)),
		inputOK("type", cookies, `input type "selector": "#i", "text": "x", "handleModals": true`, logIs("Accept all"), nowTrue(`i.value == 'x'`)),
		inputOK("type looks for no cover unasked", cookies, `input type "selector": "#i", "text": "x"`, nowTrue(`!m.hidden`)),
		inputOK("hover", cookies, `input hover "selector": "#b", "handleModals": true`, nowTrue(`hovered`)),
		inputOK("two layers", cookies+modalHTML("", "", `<button>Close</button>`), click, logIs("Close,Accept all,b")),
		inputOK("what covers nothing is left", page+modalHTML("id=m", "top:50%", cookieButtons), click, logIs("b"), nowTrue(`!m.hidden`)),
		inputOK("dialog element", page+`<dialog id=d><form method=dialog><button>Close</button></form></dialog><script>d.showModal()</script>`, click, logIs("b"), nowTrue(`!d.open`)),
		inputOK("over an iframe", withLog+`<iframe src="$OTHER/inner"></iframe>`+modalHTML("", "", cookieButtons),
			`input click "selector": "iframe >> #b", "handleModals": true`, logIs("Accept all"), nowShows("iframe >> #b", "done")),
		inputFails("stays", page+modalHTML("", "", `<button disabled>Close</button>`), click, "element is covered, and the modal is still there", "disabled"),
		inputFails("comes back without end", page+modalHTML("id=m", "", "x")+`<script>const kept = m;
			new MutationObserver(() => kept.isConnected || document.body.append(kept)).observe(document.body, {childList: true})</script>`, click, "still covered after 10"),
		inputFails("the layout is no modal", `<main style="position:fixed;inset:0">`+page+`<p style="position:relative;top:-60px;height:99px">x</p></main>`,
			click+`, "timeoutMs": 50`, "element is covered", "<p>x</p>"),
	)
}
