package builtin_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func fetchedText(arguments string) string {
	return networkEval(`fetch(` + arguments + `).then(async r => r.status + ' ' + await r.text(), () => 'failed')`)
}

func TestCK5_Route(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/real.txt", "real")
	env.Page("/frame", `<script>fetch('/data').then(r => r.text()).then(text => (opener ?? parent).postMessage(text, '*'))</script>`)
	env.Page("/worker.js", `onmessage = () => fetch('/data').then(r => r.text()).then(postMessage); postMessage('up')`)
	env.Page("/shared.js", `onconnect = ({ports: [port]}) => fetch('/data').then(r => r.text()).then(text => port.postMessage(text))`)
	env.Page("/service.js", `onmessage = (e) => e.waitUntil(fetch('/data').then(r => r.text()).then(text => e.source.postMessage(text)))`)
	env.Mux.HandleFunc("/cached.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = w.Write([]byte(`window.from = 'real'`))
	})
	env.Write(t, "_data/logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>`)
	const stub = `network route "url": "**/data", "body": "stub"`
	passes := func(name string, steps ...string) runtest.Case {
		return runtest.Case{Name: name, Page: "<p>", Steps: steps}
	}
	hears := func(name, script string) runtest.Case {
		return passes(name, stub, networkEval(`new Promise(done => { onmessage = e => done(e.data); `+script+` })`), networkGot(`"stub"`))
	}
	env.Check(t,
		passes("json, status and headers", `network route "url": "/api/*", "status": 299, "json": {"n": [1]}, "headers": {"X-Id": "7"}`,
			networkEval(`fetch('/api/a?q=1').then(async r => [r.status, r.headers.get('x-id'), r.headers.get('content-type'), await r.json()])`),
			networkGot(`[299, "7", "application/json", {"n": [1]}]`)),
		passes("other URLs and methods reach the app", `network route "url": "real.txt", "method": "post", "status": 503`,
			fetchedText(`'/real.txt'`), networkGot(`"200 real"`), fetchedText(`'/real.txt', {method: 'POST'}`), networkGot(`"503 "`)),
		passes("a file, typed by its name", `network route "url": "*.svg", "file": "_data/logo.svg"`,
			networkEval(`(async () => { const i = new Image; i.src = '/a/b.svg'; await i.decode(); return i.naturalWidth })()`), networkGot("7")),
		passes("abort", `network route "url": "/real.txt", "abort": true`, fetchedText(`'/real.txt'`), networkGot(`"failed"`)),
		passes("R3 the URL is retargeted", `network route "url": "http://localhost:1/{a,b}/**", "body": "stub"`, fetchedText(`'/b/c/d'`), networkGot(`"200 stub"`)),
		passes("the later route wins", stub, fetchedText(`'/data'`), `network route "url": "/data", "body": "later"`,
			fetchedText(`'/data'`), networkGot(`"200 later"`)),
		passes("a preflight is allowed", `network route "url": "$OTHER/data", "method": "PUT", "body": "stub"`,
			fetchedText(`'$OTHER/data', {method: 'PUT', credentials: 'include', headers: {'X-Key': 'k'}}`), networkGot(`"200 stub"`)),
		passes("its own CORS headers stand", `network route "url": "$OTHER/data", "headers": {"Access-Control-Allow-Origin": "http://else.test"}`,
			fetchedText(`'$OTHER/data'`), networkGot(`"failed"`)),
		passes("optional", `network route "url": "/never", "optional": true`),
		passes("a request step from seqtest is not the page's", `network route "url": "/real.txt", "status": 500, "optional": true`,
			`request "url": "/real.txt", "expectStatus": 200`),
		hears("a frame", `document.body.innerHTML = '<iframe src=/frame></iframe>'`),
		hears("a cross-site frame", `document.body.innerHTML = '<iframe src=$OTHER/frame></iframe>'`),
		hears("a popup", `open('$OTHER/frame')`),
		hears("a worker", `const w = new Worker('/worker.js'); w.onmessage = e => e.data == 'up' ? w.postMessage(0) : done(e.data)`),
		hears("a shared worker", `new SharedWorker('/shared.js').port.onmessage = onmessage`),
		hears("a service worker", `const s = navigator.serviceWorker; s.onmessage = onmessage; s.register('/service.js'); s.ready.then(r => r.active.postMessage(0))`),
		passes("a popup's first document", `network route "url": "/popup", "body": "<script>opener.postMessage('stub', '*')</script>"`,
			networkEval(`new Promise(done => { onmessage = e => done(e.data); open('/popup') })`), networkGot(`"stub"`)),
		passes("a link's new tab", `network route "url": "/popup", "body": "<script>new BroadcastChannel('c').postMessage('stub')</script>"`,
			networkEval(`new Promise(done => { (window.c = new BroadcastChannel('c')).onmessage = e => done(e.data); document.body.innerHTML = '<a href=/popup target=_blank>a</a>'; document.links[0].click() })`),
			networkGot(`"stub"`)),
		passes("a worker that was already running",
			networkEval(`new Promise(done => { (window.w = new Worker('/worker.js')).onmessage = () => done(1) })`), stub,
			networkEval(`new Promise(done => { w.onmessage = e => done(e.data); w.postMessage(0) })`), networkGot(`"stub"`)),
		runtest.Case{Name: "what was cached", Page: `<script src="/cached.js"></script>`, Steps: []string{
			`network route "url": "/cached.js", "body": "window.from = 'stub'"`, `navigate goto "url": "/cached"`,
			networkEval(`new Promise(done => document.body.append(Object.assign(document.createElement('script'), {src: '/cached.js', onload: () => done(from)})))`),
			networkGot(`"stub"`),
		}},
	)

	t.Run("R2 as the first step it catches the goto, and startUrl is not opened", func(t *testing.T) {
		var loads atomic.Int32
		env.Mux.HandleFunc("/start", func(http.ResponseWriter, *http.Request) { loads.Add(1) })
		env.Run(t, runtest.Case{Fields: `"startUrl": "$URL/start"`, Steps: []string{
			`network route "url": "/start", "body": "<h1>stub</h1>"`, `navigate goto "url": "/start"`,
			`assert "selector": "h1", "condition": "text", "operator": "equals", "right": "stub"`,
		}})
		assert.Zero(t, loads.Load())
	})

	t.Run("it ends with its run", func(t *testing.T) {
		runtest.NeedsBrowser(t)
		env.Page("/lasting", "<p>")
		env.Write(t, "first.json", runtest.File("first", `"startUrl": "$URL/lasting"`,
			`network route "url": "/real.txt", "body": "stub"`, fetchedText(`'/real.txt'`), networkGot(`"200 stub"`)))
		env.Write(t, "second.json", runtest.File("second", "", fetchedText(`'/real.txt'`), networkGot(`"200 real"`)))
		session := env.Engine.NewSession(true)
		defer session.Close()
		for _, name := range []string{"first", "second", "first"} {
			tree, seq := env.Load(t, name)
			out := session.Run(t.Context(), tree, seq, runner.RunOptions{Connection: "tab"})
			require.Equal(t, result.Pass, out.Verdict, out.Error)
		}
	})
}

func TestCK5_RouteFails(t *testing.T) {
	settings := config.Default()
	settings.SettleTimeout = 100 * time.Millisecond
	env := runtest.New(t, runner.Options{Settings: settings})
	bad := func(name, params, says string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{`network route ` + params}, FailsAt: 1, Says: []string{says}}
	}
	env.Check(t,
		runtest.Case{
			Name: "nothing hit it", Page: "<p>", Steps: []string{`network route "url": "/api/note", "method": "GET"`, fetchedText(`'/api/notes'`)},
			Says: []string{"case-1.json:2", "no request hit the route", "GET $URL/api/note\n", "GET $URL/api/notes", `"optional"`},
		},
		runtest.Case{
			Name: "it came too late", Page: "<p>", Steps: []string{fetchedText(`'/data'`), `network route "url": "/data"`},
			Says: []string{"before the route was set"},
		},
		runtest.Case{
			Name: "B3 it belongs to its connection", Page: "<p>", Says: []string{"no request hit the route"},
			Fields: `"requiredConnections": [{"reference": "other", "forceNewInstance": false}]`,
			Steps:  []string{`network route "url": "/data", "connectionReason": "other"`, fetchedText(`'/data'`)},
		},
		bad("two answers", `"url": "/a", "body": "", "abort": true`, "only one of"),
		bad("a status for an abort", `"url": "/a", "status": 500, "abort": true`, "aborted"),
		bad("a missing file", `"url": "/a", "file": "gone.json"`, "gone.json"),
		bad("a bad glob", `"url": "/{a"`, "never closed"),
		bad("a bad method", `"url": "/a", "method": "GET POST"`, "HTTP method"),
		bad("a header that is two", `"url": "/a", "headers": {"A": "b\r\nC: d"}`, "does not allow"),
	)
}
