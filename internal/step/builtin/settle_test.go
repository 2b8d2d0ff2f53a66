package builtin_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

func TestA2_WaitsForWhatItStarted(t *testing.T) {
	waits := func(name, script string) runtest.Case {
		return inputOK(name, buttonThat(script)+`<script>const done = () => log.push('done'), late = () => fetch('/late')</script>`, clickB, logIs("done"))
	}
	env := inputEnv(t)
	env.Page("/draws", withLog+`<script>onload = () => fetch('/late').then(() => log.push('drawn'))</script>`)
	env.Page("/forwards", `<script>setTimeout(() => location = '$OTHER/draws', 50)</script>`)
	env.Check(t,
		waits("fetch", `late().then((r) => r.text()).then(done)`),
		waits("async functions", `(async () => { await (await late()).text(); await null; await late(); done() })()`),
		waits("XHR", `const x = new XMLHttpRequest(); x.open('GET', '/late'); x.onload = () => setTimeout(done, 30); x.send()`),
		waits("a timer of 300 ms", `setTimeout(done, 300)`),
		waits("five links", `setTimeout(() => late().then(() => setTimeout(() => late().then(() => setTimeout(done, 50)))))`),
		waits("a frame", `requestAnimationFrame(() => late().then(done))`),
		waits("a scheduler's message", `const c = new MessageChannel(); c.port1.onmessage = () => late().then(done); c.port2.postMessage(0)`),
		waits("a cleared timer", `clearTimeout(setTimeout(done, 200)); done()`),
		waits("an aborted request", `const a = new AbortController(); fetch('/never', {signal: a.signal}).catch(done); setTimeout(() => a.abort(), 20)`),
		waits("a hash route", `onhashchange = () => late().then(done); location.hash = 'x'`),
		inputOK("a navigation, and that page's work", `<a id=b href=/draws>go</a>`, clickB, logIs("drawn")),
		inputOK("a page that forwards", buttonThat(`fetch('/late').then(() => location = '/forwards')`), clickB, logIs("drawn")),
		inputOK("debounced typing", withLog+`<input id=i oninput="clearTimeout(window.t); t = setTimeout(() => fetch('/late').then(() => log.push(value)), 250)">`,
			`input type "selector": "#i", "text": "abc"`, nowTrue(`log.at(-1) == 'abc'`)),
		inputOK("hover", withLog+`<p id=b onmouseenter="setTimeout(() => log.push(1), 100)">x`, `input hover "selector": "#b"`, logIs("1")),
		inputOK("focus", withLog+`<input id=b onfocus="setTimeout(() => log.push(1), 100)">`, `input focus "selector": "#b"`, logIs("1")),
	)
}

func TestA2_WaitsForNothingElse(t *testing.T) {
	env := inputEnv(t)
	env.Mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: 1\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	env.Mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	ignores := func(name, script string) runtest.Case {
		return inputOK(name, buttonThat(script+`; log.push('b')`), clickB, logIs("b"))
	}
	// Each click starts a short timer, so that the earlier work goes on while it settles.
	earlier := func(name, script string) runtest.Case {
		return inputOK(name, buttonThat(`setTimeout(() => log.push('b'), 100)`), pageRuns(script+"; 0"), clickB, logIs("b"))
	}
	env.Check(t,
		ignores("a sixth link", `let n = 0; const next = () => ++n > 5 ? fetch('/never') : setTimeout(next); next()`),
		ignores("a timer of 301 ms", `setTimeout(() => fetch('/never'), 301)`),
		ignores("an interval", `const i = setInterval(async () => { clearInterval(i); await null; fetch('/never') }); setTimeout(() => {}, 50)`),
		ignores("polling", `const poll = () => fetch('/late').then(poll); poll()`),
		ignores("an animation", `const draw = () => requestAnimationFrame(draw); draw()`),
		ignores("streams", `new EventSource('/stream'); fetch('/stream').then((r) => r.text())`),
		ignores("a navigation that comes to nothing", `location = '/nothing'`),
		ignores("a navigation that is prevented", `navigation.onnavigate = (e) => e.preventDefault(); location = '/late'`),
		earlier("an earlier request", `fetch('/never')`),
		earlier("what earlier work starts", `const tick = () => { window.a?.abort(); a = new AbortController(); fetch('/never', a).catch(() => {}); setTimeout(tick, 5) }; tick()`),
		inputOK("detectChanges false", buttonThat(`fetch('/never')`)+`<p>x`, clickB+`, "detectChanges": false`, `input click "selector": "p"`),
		runtest.Case{Name: "running out is named in a later failure", Page: buttonThat(`fetch('/never', {method: 'POST'})`),
			Steps: []string{clickB + `, "settleTimeout": 300`, nowShows("#b", "Saved")}, FailsAt: 2, Says: []string{"pending", "POST $URL/never"}},
	)
}
