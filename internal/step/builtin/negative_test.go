package builtin_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// FIX-10
func TestACheckNeedsItsPageAndItsFrame(t *testing.T) {
	env := inputEnv(t)
	const page = `<div id=box data-testid=t><b>x</b></div><button onclick="box.remove()">Close</button>`
	unopened := []string{"no page was opened"}
	noFrame := []string{"the frame or element before >> is not there"}
	env.Check(t,
		runtest.Case{Name: "absent", Steps: []string{now("p", "absent")}, FailsAt: 1, Says: unopened},
		runtest.Case{Name: "title", Steps: []string{`assert "condition": "title", "operator": "notContains", "right": "Error"`}, FailsAt: 1, Says: unopened},
		runtest.Case{Name: "an expression", Steps: []string{`wait "expression": "!window.failed"`}, FailsAt: 1, Says: unopened},
		runtest.Case{Name: "a blank page that was asked for", Steps: []string{`navigate goto "url": "about:blank"`, now("p", "absent")}},
		runtest.Case{Name: "no frame", Page: page, Steps: []string{now("iframe >> p", "hidden")}, FailsAt: 1, Says: noFrame},
		runtest.Case{Name: "no inner frame", Page: `<iframe srcdoc=a></iframe>`, Steps: []string{countNow("iframe >> #pay >> p", 0)}, FailsAt: 1, Says: noFrame},
		runtest.Case{Name: "nothing around the frame", Page: page, Steps: []string{now("role=dialog >> iframe >> p", "absent")}, FailsAt: 1, Says: noFrame},
		runtest.Case{Name: "a frame that has not loaded", Page: `<div style="height:9000px"></div><iframe loading=lazy src=/late></iframe>`,
			Steps: []string{now("iframe >> p", "absent")}, FailsAt: 1},
		runtest.Case{Name: "no second frame", Page: `<iframe srcdoc=a></iframe>`,
			Steps: []string{`wait "selectorGone": "iframe >> nth=1 >> p", "timeoutMs": 1`}, FailsAt: 1, Says: noFrame},
		runtest.Case{Name: "what cannot be a frame", Page: page, Steps: []string{
			now("role=dialog >> p", "absent"), now("div.x >> p", "absent"), now(`.row:has-text("a") >> p`, "absent"), now("#nope >> nth=0", "absent"),
		}},
		runtest.Case{Name: "what was seen to be none", Page: page,
			Steps: []string{`input click "selector": "button"`, now("#box >> b", "absent"), now(`[data-testid="t"] >> b`, "absent")}, Fields: latest},
		runtest.Case{Name: "a class, under the first rule set", Page: page, Steps: []string{now(".x >> p", "absent"), now("testid=x >> p", "absent")}},
		runtest.Case{Name: "a class, under the second", Page: page, Fields: latest, Steps: []string{now(".x >> p", "absent")}, FailsAt: 1, Says: noFrame},
	)
}

// SEE-8
func TestANegativeCheckWaitsForPendingWork(t *testing.T) {
	env := inputEnv(t)
	env.Mux.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { <-time.After(400 * time.Millisecond) })
	env.Mux.HandleFunc("/missing", http.NotFound)
	const (
		page    = `<p id=out>Ready</p><button onclick="fetch('/slow').then(() => out.innerHTML = '<b>Failed</b>')">Pay</button>`
		click   = `input click "selector": "button", "detectChanges": false`
		briefly = `, "timeoutMs": 1500`
	)
	for name, check := range map[string]string{
		"absent":       `assert "selector": "b", "condition": "absent"`,
		"count":        `assert "selector": "b", "condition": "count", "operator": "lt", "right": 1`,
		"notContains":  `assert "selector": "#out", "condition": "text", "operator": "notContains", "right": "Failed"`,
		"selectorGone": `wait "selectorGone": "b"`,
	} {
		env.Check(t, runtest.Case{Name: name, Page: page, Fields: latest, Steps: []string{click, check + briefly}, FailsAt: 2})
	}
	env.Page("/framed", `<body><script>fetch('/slow').then(() => { document.body.innerHTML = '<b>Failed</b>' })</script>`)
	const inFrame = `assert "selector": "iframe >> b", "condition": "absent"` + briefly
	env.Check(t,
		runtest.Case{Name: "in a frame", Page: `<iframe src=/framed></iframe>`, Fields: latest, Steps: []string{inFrame}, FailsAt: 1},
		runtest.Case{Name: "in a frame that is loading", Page: `<iframe name=f></iframe><form action=/framed target=f><button>Go</button></form>`,
			Fields: latest, Steps: []string{click, inFrame}, FailsAt: 2},
		runtest.Case{Name: "in a frame with an error page", Page: `<iframe src=/missing></iframe>`, Fields: latest,
			Steps: []string{now("iframe >> b", "absent")}, FailsAt: 1, Says: []string{"the frame was served with status 404"}},
		runtest.Case{Name: "in a frame without scripts", Page: `<iframe sandbox srcdoc=Hello></iframe>`, Fields: latest, Steps: []string{inFrame}},
	)
	const hangs = `<button onclick="fetch('/never')">Pay</button>`
	env.Check(t,
		runtest.Case{Name: "not under the first rule set", Page: hangs, Steps: []string{click, `assert "selector": "b", "condition": "absent", "timeoutMs": 600000`}},
		runtest.Case{Name: "on an error page", Fields: latest, Steps: []string{`navigate goto "url": "/missing"`, now("b", "absent")}, FailsAt: 2, Says: []string{"status 404"}},
		runtest.Case{Name: "while it comes into sight", Fields: latest, FailsAt: 2,
			Page:  `<button onclick="b.animate({opacity: 1}, {delay: 400, fill: 'forwards'})">Pay</button><b id=b style="opacity:0">Failed</b>`,
			Steps: []string{click, `assert "selector": "text=Failed", "condition": "hidden"` + briefly}},
	)
	t.Run("once for a request", func(t *testing.T) {
		out := env.Run(t, runtest.Case{Page: hangs, Fields: latest, Steps: []string{
			click, now("b", "absent"), `assert "selector": "b", "condition": "absent", "timeoutMs": 600000`,
		}})
		assert.Contains(t, out.Steps[1].Notes[0], "still pending: GET "+env.URL+"/never")
		assert.Empty(t, out.Steps[2].Notes)
	})
}

func TestAStateThatSettlingOutlastsGetsAHint(t *testing.T) {
	env := inputEnv(t)
	const page = `<button onclick="disabled = true; fetch('/never')
		.finally(() => { disabled = false })">Go</button><script>
		const get = fetch; fetch = (url) => get(url, {signal: AbortSignal.timeout(1500)}).catch(() => {})</script>`
	click := `input click "selector": "button"`
	env.Check(t, runtest.Case{Name: "it held", Page: page, Steps: []string{click, now("button", "disabled")}, FailsAt: 2, Says: []string{`"detectChanges": false`}})
	out := env.Run(t, runtest.Case{Page: page, Steps: []string{click, now("button", "checked")}, FailsAt: 2})
	assert.NotContains(t, out.Error, "detectChanges")
}
