package builtin_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
)

const (
	dragSource = withLog + `<p id=a draggable=true style="width:99px" ondragstart="event.dataTransfer.setData('text', 'load'); window.began?.()" ondragend="log.push('end')">A</p>`
	dropZone   = `<p id=z style="height:40px" ondragover="event.preventDefault()"
		ondrop="event.preventDefault(); const text = event.dataTransfer.getData('text'); fetch('/late').then(() => log.push(text))">Z</p>`
	dragToZone = `input drag "selector": "#a", "toSelector": "#z"`
)

// TestInputDrag covers the Input row drag.
func TestInputDrag(t *testing.T) {
	mouse := logEvents("mousedown mousemove mouseup", "e.type[5] + e.x + '/' + e.buttons")
	inputEnv(t).Check(t,
		inputOK("points", mouse+`<p>`, `input drag "from": {"x": 10, "y": 200}, "to": {"x": 70, "y": 200}, "steps": 3`, logIs("m10/0,d10/1,m30/1,m50/1,m70/1,u70/0")),
		inputOK("a slider", `<input id=r type=range value=0 style="position:fixed;left:0;top:0;width:200px;height:20px">`,
			`input drag "from": {"x": 8, "y": 12}, "to": {"x": 300, "y": 12}`, nowTrue(`r.value == 100`)),
		inputOK("elements by mouse events", `<p id=a>A</p><p id=z>Z</p>`+logEvents("mousedown mouseup", "e.target.id"), dragToZone, logIs("a,z")),
		inputOK("drag and drop", dragSource+dropZone, dragToZone, logIs("end,load"), dragToZone+`, "steps": 1`, logIs("end,load,end,load")),
		inputOK("drag and drop by points", dragSource+dropZone, `input drag "from": {"x": 20, "y": 25}, "to": {"x": 300, "y": 75}`, logIs("end,load")),
		inputOK("a zone far below", dragSource+spacer+dropZone, dragToZone, logIs("end,load")),
		inputOK("a zone that the drag shows", dragSource+dropZone+`<script>z.hidden = true; began = () => setTimeout(() => z.hidden = false)</script>`, dragToZone, logIs("end,load")),
		inputFails("no zone", dragSource, dragToZone+briefly, "the destination: no element matches"),
		inputFails("no source", dropZone, dragToZone+briefly, "no element matches"),
		inputFails("no end", dragSource, `input drag "selector": "#a"`, `it needs "from" and "to"`),
	)
}

func TestX3_ACancelledGestureLetsGo(t *testing.T) {
	const far = `"from": {"x": 20, "y": 25}, "to": {"x": 900, "y": 75}, "steps": 9000`
	for name, c := range map[string]struct{ page, step, want string }{
		"drag":          {logEvents("mouseup", "e.type") + `<script>onmousedown = () => fetch('/cancel')</script>`, `input drag ` + far, "mouseup"},
		"drag and drop": {dragSource + dropZone + `<script>began = () => fetch('/cancel')</script>`, `input drag ` + far, "end"},
		"swipe":         {logEvents("touchcancel", "e.type") + `<script>addEventListener('touchstart', () => fetch('/cancel'))</script>`, `input swipe "durationMs": 25000, ` + far, "touchcancel"},
	} {
		t.Run(name, func(t *testing.T) {
			env := inputEnv(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			env.Mux.HandleFunc("/cancel", func(http.ResponseWriter, *http.Request) { cancel() })
			out := env.Start(ctx, t, runtest.Case{Page: c.page, Steps: []string{c.step},
				Fields: `"teardown": ` + runtest.Steps(`wait "timeoutMs": 5000, "expression": "log.join() == '`+c.want+`'"`)})
			assert.NotEqual(t, result.Pass, out.Verdict)
			assert.Len(t, out.Teardown, 1)
			assert.Empty(t, out.TeardownErrors)
		})
	}
}

func TestInputScroll(t *testing.T) {
	const box = `<div id=box style="height:200px;overflow:auto">` + spacer + `</div><div style="width:3000px;height:3000px"></div>`
	inputEnv(t).Check(t,
		inputOK("the page", box, `input scroll "deltaX": 40, "deltaY": 300, "selector": "#box"`, nowTrue(`scrollX == 40 && scrollY == 300`), `input scroll "deltaY": -100`, nowTrue(`scrollY == 200`)),
		inputOK("at a point", box, `input scroll "deltaY": 120, "x": 50, "y": 50`, nowTrue(`box.scrollTop == 120 && scrollY == 0`)),
		inputOK("where the mouse is", box, `input hover "selector": "#box"`, `input scroll "deltaY": 120`, nowTrue(`box.scrollTop == 120`)),
		inputOK("A2 a scroll handler's work", withLog+box+`<script>addEventListener('scroll', () => fetch('/late').then(() => log.push(1)), {once: true})</script>`, `input scroll "deltaY": 300`, logIs("1")),
		inputOK("A2 an endless list", withLog+spacer+`<p id=end>x</p><script>new IntersectionObserver(([e]) => e.isIntersecting && fetch('/late').then(() => log.push(1))).observe(end)</script>`,
			`input scroll "deltaY": 3000`, logIs("1")),
		inputFails("no delta", box, `input scroll "deltaY": 0`, "other than 0"),
		inputFails("outside", box, `input scroll "deltaY": 1, "x": -1, "y": 0`, "outside the viewport"),
	)
}

func TestInputTouch(t *testing.T) {
	const pad = `<div id=b style="position:fixed;left:100px;top:100px;width:100px;height:400px;touch-action:none"></div>`
	ends := pad + logEvents("touchstart touchend", "e.changedTouches[0].clientX + ' ' + e.changedTouches[0].clientY")
	const swipe = `input swipe "durationMs": 20, "steps": 2, `
	const phone = `"emulate": {"device": "Pixel 2"}`
	const fitted = `<meta name=viewport content="width=device-width">`
	inputEnv(t).Check(t,
		inputOK("tap", pad+logEvents("touchstart touchend click", "e.type"), `input tap "selector": "#b"`, logIs("touchstart,touchend,click")),
		inputOK("tap at a point", ends, `input tap "selector": "#b", "x": 5, "y": 6`, logIs("5 6,5 6")),
		inputOK("tap follows a link", `<a id=b href=/late>go</a>`, `input tap "selector": "#b"`, nowTrue(`location.pathname == '/late'`)),
		inputFails("tap on a disabled one", `<button id=b disabled>x</button>`, `input tap "selector": "#b"`+briefly, "is disabled"),
		inputFails("tap outside", pad, `input tap "x": 5, "y": 6000`, "outside the viewport"),
		inputOK("swipe between points", ends, swipe+`"from": {"x": 110, "y": 120}, "to": {"x": 190, "y": 220}`, logIs("110 120,190 220")),
		inputOK("swipe 60%", ends, swipe+`"selector": "#b", "direction": "left"`, logIs("150 300,90 300")),
		inputOK("swipe at most 96", ends, swipe+`"selector": "#b", "direction": "down"`, logIs("150 300,150 396")),
		inputOK("swipe stays inside", ends, swipe+`"selector": "#b", "direction": "up", "distance": 999`, logIs("150 300,150 1")),
		inputOK("swipe is paced", pad+logEvents("touchstart touchend", "e.timeStamp"), `input swipe "selector": "#b", "direction": "right"`, nowTrue(`log[1] - log[0] >= 290`)),
		inputOK("swipe scrolls", spacer, `input swipe "from": {"x": 99, "y": 500}, "to": {"x": 99, "y": 400}`, nowTrue(`scrollY > 50`)),
		inputOK("swipe does not go back", withLog+`<p>x`, `input swipe "from": {"x": 5, "y": 300}, "to": {"x": 900, "y": 300}`, logIs("")),
		inputFails("swipe with no direction", pad, `input swipe "selector": "#b"`, `"direction"`),
		inputOK("pinch reaches the page", `<body style="touch-action:none;height:100vh">`+logEvents("touchmove", "e.touches.length"), `input pinch "scaleFactor": 2`, nowTrue(`log.includes(2)`)),
		runtest.Case{Name: "pinch zooms", Fields: phone, Page: fitted + loggedButton, Steps: []string{`input pinch "scaleFactor": 2`, nowTrue(`log.push(visualViewport.scale) && Math.abs(log[0] - 2) < .5 && log.pop()`),
			clickB, logIs("b"), `input pinch "scaleFactor": 0.3, "x": 100, "y": 150`, nowTrue(`visualViewport.scale < 1.1`)}},
		runtest.Case{Name: "on a phone", Fields: phone, Page: fitted + spacer + loggedButton, Steps: []string{`input tap "selector": "#b"`, clickB, logIs("b,b")}},
		runtest.Case{Name: "on a phone, zoomed out", Fields: phone, Page: spacer + `<p align=right>` + loggedButton, Steps: []string{`input tap "selector": "#b"`, clickB, logIs("b,b")}},
		inputFails("pinch by nothing", pad, `input pinch "scaleFactor": 0`, "at least"),
	)
}
