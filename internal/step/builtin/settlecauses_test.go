package builtin_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// causeEnv is an inputEnv whose /slow/PATH answers late, and whose /chunks sends its body in two parts.
func causeEnv(t *testing.T) *runtest.Env {
	env := inputEnv(t)
	env.Mux.HandleFunc("/slow/", func(w http.ResponseWriter, r *http.Request) {
		<-time.After(60 * time.Millisecond)
		w.Header().Set("Cache-Control", "no-store")
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/slow")
		env.Mux.ServeHTTP(w, r)
	})
	env.Mux.HandleFunc("/chunks", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		_, _ = io.WriteString(w, strings.Repeat(" ", 2000))
		_ = http.NewResponseController(w).Flush()
		if r.FormValue("endless") != "" {
			<-r.Context().Done()
			return
		}
		<-time.After(100 * time.Millisecond)
		_, _ = io.WriteString(w, "window.then?.()")
	})
	env.Page("/chunk.js", `import './a.js'; export const name = 'chunk'`)
	env.Page("/a.js", `import './b.js'`)
	env.Page("/b.js", `import './c.js'`)
	env.Page("/c.js", ``)
	env.Page("/acts.js", `next()`)
	env.Page("/first.css", `p { color: blue }`)
	env.Page("/look.css", `p { color: red }`)
	return env
}

// In causePage, next() logs only after a request, and so in time only if it is called with the input's cause.
const causePage = `<script>
const next = () => { fetch('/late').then(() => log.push('done')) };
const add = (tag, properties) => document.head.appendChild(Object.assign(document.createElement(tag), properties));
</script>`

func keepsCause(name, script string) runtest.Case {
	return inputOK(name, buttonThat(script)+causePage, clickB, logIs("done"))
}

// FIX-8
func TestSettlingKeepsTheCauseThroughScriptsAndStyles(t *testing.T) {
	env := causeEnv(t)
	env.Page("/framed", buttonThat(`import('/slow/chunk.js').then(() => fetch('/late')).then(() => parent.log.push('done'))`))
	twice := func(name, script string) runtest.Case {
		return inputOK(name, buttonThat(script)+causePage, clickB, clickB, logIs("done,done"))
	}
	env.Check(t,
		keepsCause("import", `import('/slow/chunk.js').then(next)`),
		keepsCause("a quick import", `import('/chunk.js').then(next)`),
		keepsCause("a module's own code", `import('/slow/acts.js#part')`),
		keepsCause("an import after a request", `fetch('/late').then(() => import('/slow/chunk.js')).then(next)`),
		keepsCause("an import that fails", `import('/slow/missing.js').catch(next)`),
		keepsCause("a module that arrives in parts", `import('/chunks?type=text/javascript').then(next)`),
		keepsCause("a preloaded module", `add('link', {rel: 'modulepreload', href: '/slow/c.js'}); import('/slow/c.js').then(next)`),
		twice("a module that is loaded already", `import('/slow/chunk.js').then(next)`),
		twice("a script's own code", `add('script', {src: '/slow/acts.js'})`),
		keepsCause("a script's load event", `add('script', {src: '/slow/c.js', onload: next})`),
		keepsCause("a style sheet", `add('link', {rel: 'stylesheet', href: '/slow/look.css', onload: next})`),
		inputOK("a missing style sheet", buttonThat(`add('link', {rel: 'stylesheet', href: '/slow/missing.css', onerror: next})`)+causePage,
			clickB+`, "allowConsoleErrors": ["MIME"]`, logIs("done")),
		inputOK("an import at load", withLog+causePage+`<script>onload = () => import('/slow/chunk.js').then(next)</script>`, logIs("done")),
		inputOK("an import in a frame", withLog+`<iframe src=/framed></iframe>`, `input click "selector": "iframe >> #b"`, logIs("done")),
		runtest.Case{Name: "running out names the script", Page: buttonThat(`import('/never')`),
			Steps: []string{clickB + `, "settleTimeout": 200`, nowShows("#b", "Saved")}, FailsAt: 2, Says: []string{"pending", "GET $URL/never"}},
	)
}

// FIX-8
func TestSettlingKeepsTheCauseThroughAnyStyleSheet(t *testing.T) {
	const nested = `const d = document.createElement('div'); d.innerHTML = '<p><link rel=stylesheet href=/slow/look.css>';
		d.querySelector('link').onload = next; `
	const rows = `Array.from({length: 300}, () => document.createElement('p'))`
	changes := func(name, markup, script string) runtest.Case {
		return inputOK(name, buttonThat(`l.onload = next; `+script)+causePage+markup, clickB, logIs("done"))
	}
	ignores := func(name, markup, script string) runtest.Case {
		return inputOK(name, buttonThat(script+`; log.push('b')`)+causePage+markup, clickB, logIs("b"))
	}
	const loaded = `<div id=box><link id=l rel=stylesheet href=/first.css></div>`
	causeEnv(t).Check(t,
		keepsCause("within added markup", nested+`document.body.append(d)`),
		keepsCause("among many nodes", nested+`document.body.append(...`+rows+`, d)`),
		keepsCause("among many insertions", nested+`for (const el of [...`+rows+`, d]) document.body.append(el)`),
		keepsCause("an import", `add('style', {textContent: '@layer a; @import url(/slow/look.css);', onload: next})`),
		changes("an import in added text", `<style id=l>@layer a;</style>`, `l.append('@import url(/slow/look.css);')`),
		changes("another href", loaded, `l.href = '/slow/look.css'`),
		changes("another rel", `<link id=l href=/slow/look.css>`, `l.rel = 'stylesheet'`),
		changes("enabled", `<link id=l rel=stylesheet disabled href=/slow/look.css>`, `l.disabled = false`),
		ignores("the same href", loaded, `l.href = l.href; l.rel = 'stylesheet'`),
		ignores("disabled and enabled", loaded, `l.disabled = true; setTimeout(() => l.disabled = false, 10)`),
		ignores("moved", loaded, `document.body.prepend(box)`),
		ignores("an href that is taken back", loaded, `l.href = '/never'; setTimeout(() => l.removeAttribute('href'), 20)`),
		ignores("an import that is taken back", ``, `const s = add('style', {textContent: '@import url(/never);'}); setTimeout(() => s.textContent = '', 20)`),
		ignores("an import that does not apply", ``, `add('style', {textContent: '@import url(/never) supports(no: such);'})`),
	)
}

// FIX-8
func TestSettlingKeepsTheCauseThroughTheBrowsersServices(t *testing.T) {
	const body = `(await fetch('/chunks?type=text/plain')).body`
	async := func(name, script string) runtest.Case {
		return keepsCause(name, `(async () => { `+script+`; next() })()`)
	}
	causeEnv(t).Check(t,
		keepsCause("opening a database", `indexedDB.open('d').onsuccess = next`),
		keepsCause("a transaction", `const o = indexedDB.open('e'); o.onupgradeneeded = () => o.result.createObjectStore('s');
			o.onsuccess = () => { const s = o.result.transaction('s', 'readwrite').objectStore('s'); s.put(1, 1).onsuccess = () => s.get(1).onsuccess = next }`),
		async("many transactions in turn", `const done = (r) => new Promise((resolve) => r.onsuccess = () => resolve(r.result));
			const o = indexedDB.open('f'); o.onupgradeneeded = () => o.result.createObjectStore('s'); const db = await done(o);
			for (let i = 0; i < 100; i++) await done(db.transaction('s', 'readwrite').objectStore('s').put(i, i))`),
		async("many reads in turn", `for (let i = 0; i < 100; i++) await crypto.subtle.digest('SHA-1', await new Blob(['a']).arrayBuffer())`),
		keepsCause("FileReader", `const r = new FileReader(); r.onload = next; r.readAsText(new Blob([new Uint8Array(5e6)]))`),
		async("a blob", `await new Blob([new Uint8Array(5e6)]).text()`),
		async("a reader", `const r = `+body+`.getReader(); while (!(await r.read()).done);`),
		async("iteration", `for await (const _ of `+body+`.pipeThrough(new TextDecoderStream()));`),
		async("a pipe", `await `+body+`.pipeTo(new WritableStream())`),
		keepsCause("postTask", `scheduler.postTask(next, {delay: 50, priority: 'background'})`),
		async("yield", `await scheduler.yield()`),
		keepsCause("an idle callback", `requestIdleCallback(next)`),
		keepsCause("a view transition", `document.startViewTransition(next)`),
		async("the end of a view transition", `await document.startViewTransition({update() {}}).finished`),
		keepsCause("messages to the window", `onmessage = (e) => e.data < 9 ? postMessage(e.data + 1) : next(); postMessage(0)`),
		async("a key", `await crypto.subtle.generateKey({name: 'ECDSA', namedCurve: 'P-521'}, true, ['sign'])`),
		async("a cache", `await (await caches.open('c')).add('/late')`),
		async("a picture", `await Object.assign(new Image(), {src: '/late'}).decode().catch(() => {})`),
	)
}

// FIX-8
func TestSettlingDoesNotWaitForWhatNeverEnds(t *testing.T) {
	ignores := func(name, script string) runtest.Case {
		return inputOK(name, buttonThat(script+`; log.push('b')`)+causePage, clickB, logIs("b"))
	}
	reads := func(kind string) runtest.Case {
		return ignores(kind, `fetch('/chunks?endless=1&type=`+kind+`').then(async (r) => { for await (const _ of r.body); })`)
	}
	causeEnv(t).Check(t,
		reads("text/event-stream"),
		reads("application/x-ndjson"),
		ignores("a stream of the page's own", `new ReadableStream().getReader().read()`),
		ignores("a script that is not run", `add('script', {type: 'text/template', src: '/never'})`),
		inputOK("a script that is blocked", buttonThat(`add('meta', {httpEquiv: 'Content-Security-Policy', content: 'script-src-elem data:'}); import('/never').catch(() => {})`)+causePage,
			clickB+`, "allowConsoleErrors": ["Content Security Policy"]`),
		ignores("a style sheet that is removed", `const l = add('link', {rel: 'stylesheet', href: '/never'}); setTimeout(() => l.remove(), 20)`),
		ignores("an aborted task", `const a = new AbortController(); scheduler.postTask(next, {delay: 200, signal: a.signal}).catch(() => {}); a.abort()`),
		ignores("a blocked upgrade", `indexedDB.open('b', 1).onsuccess = (e) => { window.held = e.target.result; indexedDB.open('b', 2) }`),
		ignores("reads without end", `(async () => { for (;;) await new Blob(['a']).text() })()`),
		ignores("messages without end", `onmessage = () => postMessage(0); postMessage(0)`),
		inputOK("a script that no input added", buttonThat(``)+causePage, pageRuns(`add('script', {src: '/never'}); 0`), clickB),
		inputOK("an earlier input's import", buttonThat(`import('/never')`)+`<p>x`, clickB+`, "settleTimeout": 50`, `input click "selector": "p"`),
	)
}

// FIX-7
func TestInputWaitsForTheTimersThatWireNewContent(t *testing.T) {
	const page = withLog + `<div id=host></div><script>
const draw = (parent = host, wiring = 200) => {
	parent.innerHTML = '<p><button id=b>go</button></p>';
	const button = parent.querySelector('button');
	return setTimeout(() => button.onclick = () => log.push('b'), wiring);
};
</script>`
	waits := func(name, script string) runtest.Case {
		return inputOK(name, page, pageRuns(script+"; 0"), clickB, logIs("b"))
	}
	goesOn := func(name, script string) runtest.Case {
		return inputOK(name, page, pageRuns(script+"; 0"), `input focus "selector": "#b", "detectChanges": false`)
	}
	inputEnv(t).Check(t,
		waits("after a long timer", `setTimeout(draw, 320)`),
		waits("after a poll", `const i = setInterval(() => { clearInterval(i); fetch('/late').then(() => draw()) }, 10)`),
		inputOK("in a shadow root", page, pageRuns(`const root = host.attachShadow({mode: 'open'}); setTimeout(() => draw(root), 50)`),
			`input click "selector": "#host >> #b"`, logIs("b")),
		goesOn("a cleared timer", `clearTimeout(draw())`),
		goesOn("a long timer", `draw(host, 1e6)`),
		goesOn("timers without end", `draw(); const tick = () => setTimeout(tick, 5); tick()`),
		goesOn("drawing without end", `draw(); const p = host.firstChild; setInterval(() => { host.append(p); setTimeout(() => {}, 100) }, 20)`),
	)
}
