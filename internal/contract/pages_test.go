package contract_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

const (
	done      = `document.body.insertAdjacentHTML('beforeend', '<p id=done>')`
	awaitDone = `assert "selector": "#done", "condition": "present"`
	fetchBad  = `fetch('/api/notes/bad')`
)

// OAS-1
func TestAPagesExchangesAreChecked(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	e.Page("/calls", "<script>"+fetchBad+"</script>")
	form := func(attributes string) string {
		return `<form method=post action=/api/notes/good ` + attributes + `><input name=n value=x><input type=file name=f><button id=b>Go</button></form>`
	}
	post := func(body string) string {
		return button(`await fetch('/api/notes/good', {method: 'POST', headers: {'Content-Type': 'application/json'}, body: ` + body + `})`)
	}
	e.Check(t,
		failing(passes("on load", "<script>"+fetchBad+"</script>", look), 0, badID),
		failing(passes("a fetch whose body is never read", button(fetchBad), look, click, look), 2, badID),
		failing(passes("an XHR", button(`const x = new XMLHttpRequest(); x.open('GET', '/api/notes/bad'); x.send()`), click), 1, badID),
		failing(passes("before the page leaves", button(`await `+fetchBad+`; location = '/fine'`), click), 1, badID),
		failing(passes("a navigation", "<p>", `navigate goto "url": "/api/notes/bad"`), 1, badID),
		failing(passes("a form", form(""), click), 1, "request.body.n is string"),
		failing(passes("a form with a file", form("enctype=multipart/form-data"), click), 1, "request.body.n is string"),
		failing(passes("a JSON request", post(`'{}'`), click), 1, "request.body.n is missing"),
		failing(passes("a request from a blob", post(`new Blob(['{}'])`), click), 1, "request.body.n is missing"),
		failing(passes("the first hop of a redirect", button(`fetch('/api/notes/moved')`), click), 1, "has no status 301"),
		failing(passes("the last hop", button(`fetch('/elsewhere')`), click), 1, badID),
		failing(passes("a frame", `<iframe src=/calls></iframe>`, look), 0, badID),
		failing(passes("a popup", button(`open('/calls')`), click+`, "popup": "tab"`), 1, badID),
		failing(passes("another connection", "<p>", `launchChrome "reference": "two", "forceNewInstance": true, "url": "/calls"`), 1, badID),
		failing(passes("a request step in the page", "<p>", get("bad")+`, "destination": "browser"`), 1, badID),
		failing(passes("beside a route", button(fetchBad), `network route "url": "/fine", "status": 200`, click), 2, badID),
		failing(passes("a body that is cut", button(`fetch('/api/notes/cut').catch(() => {})`), click), 1, "cut short"),
		failing(passes("a body that is too large", button(`fetch('/api/notes/huge')`), click), 1, "larger than the limit"),
		failing(with(passes("in teardown", button(fetchBad), look), `"teardown": `+runtest.Steps(hurry)), 0, "in teardown", badID),
		passes("not another origin's", button(`fetch('$OTHER/api/notes/bad')`), click),
	)
}

// OAS-1
func TestTheExchangesOfWorkersAndOtherSitesFramesAreChecked(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	e.Page("/worker.js", fetchBad+`.then(() => postMessage(1))`)
	e.Page("/shared.js", `onconnect = (e) => `+fetchBad+`.then(() => e.ports[0].postMessage(1))`)
	e.Page("/service.js", `oninstall = (e) => e.waitUntil(`+fetchBad+`)`)
	e.Page("/framed", `<script>fetch('$URL/api/notes/bad').then(() => top.postMessage(1, '*'))</script>`)
	for name, start := range map[string]string{
		"a worker":         `new Worker('/worker.js').onmessage = () => ` + done,
		"a shared worker":  `new SharedWorker('/shared.js').port.onmessage = () => ` + done,
		"a service worker": `navigator.serviceWorker.register('/service.js'); await navigator.serviceWorker.ready; ` + done,
		"a frame":          `onmessage = () => ` + done + `; document.body.append(Object.assign(document.createElement('iframe'), {src: '$OTHER/framed'}))`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, e.Start(t.Context(), t, passes("", button(start), click, awaitDone)).Error, badID)
		})
	}
}

// OAS-1
func TestALateAnswerFailsTheStepThatAskedForIt(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	asked, released := make(chan struct{}, 1), make(chan struct{}, 1)
	e.Mux.HandleFunc("/api/notes/held", func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-released
		answer(http.StatusOK, `{"id": "7"}`)(w, r)
	})
	e.Mux.HandleFunc("/asked", func(http.ResponseWriter, *http.Request) { <-asked })
	e.Mux.HandleFunc("/release", func(http.ResponseWriter, *http.Request) { released <- struct{}{} })
	page := button(`window.held = fetch('/api/notes/held'); await held; ` + done)
	const ask = `inspect evaluateExpression "expression": "b.click(), fetch('/asked').then(() => 1)"`
	const release = `request "url": "/release"`
	e.Run(t, failing(passes("", page, look, ask, release, awaitDone), 2, badID))
	e.Run(t, failing(passes("", page, ask, release), 1, badID))
}

// OAS-2
func TestWhatARouteAnswersIsNotTheApps(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	for _, body := range []string{`{"id": 1}`, `{"id": "7"}`} {
		out := e.Run(t, passes("", button(fetchBad), `network route "url": "/api/notes/bad", "json": `+body, click))
		assert.Empty(t, out.OpenAPI.Covered)
		assert.Empty(t, out.Warnings)
	}
	out := e.Run(t, passes("", button(`fetch('/api/notes/found')`), click))
	assert.Equal(t, []string{getNote + " 200", getNote + " 302"}, out.OpenAPI.Covered)
	assert.Empty(t, out.NotReused)
}

func TestWhatAPageNeverGetsIsAWarning(t *testing.T) {
	e := newSite(t, writeDocument(t, document), func(c *config.Config) { c.ExpectTimeout = 200 * time.Millisecond })
	const patient = `, "timeoutMs": 20000`
	out := e.Run(t, passes("", button(`fetch('/api/notes/never')`), hurry+patient))
	require.Len(t, out.Warnings, 1)
	assert.Contains(t, out.Warnings[0], "GET /api/notes/never: no whole answer came")
	assert.Equal(t, []string{getNote + " is unanswered"}, out.OpenAPI.Unchecked)

	out = e.Run(t, with(passes("", button(`fetch('/api/notes/never')`), hurry+patient), `"allow": {"openapi": ["`+getNote+` is unanswered"]}`))
	assert.Empty(t, out.Warnings)

	asked := make(chan struct{})
	e.Mux.HandleFunc("/api/notes/left", func(_ http.ResponseWriter, r *http.Request) { close(asked); <-r.Context().Done() })
	e.Mux.HandleFunc("/asked", func(http.ResponseWriter, *http.Request) { <-asked })
	out = e.Run(t, passes("", button(`fetch('/api/notes/left').catch(() => {})`), hurry+patient, `request "url": "/asked"`, `navigate goto "url": "/fine"`))
	assert.Empty(t, out.Warnings, "a request that is cancelled before any answer is only listed")
	assert.Equal(t, []string{getNote + " is unanswered"}, out.OpenAPI.Unchecked)

	for name, giveUp := range map[string]string{"cancelling": `stop.abort()`, "leaving": `location = '/fine'`} {
		t.Run(name, func(t *testing.T) {
			// More than the connection can hold is written, so the browser is reading the body when the page gives up.
			begun := make(chan struct{})
			e.Mux.HandleFunc("/api/notes/"+name, func(w http.ResponseWriter, r *http.Request) {
				answer(http.StatusOK, `{"id": 1}`+strings.Repeat(" ", 16<<20))(w, r)
				close(begun)
				<-r.Context().Done()
			})
			e.Mux.HandleFunc("/begun/"+name, func(http.ResponseWriter, *http.Request) { <-begun })
			page := button(`const stop = new AbortController(); fetch('/api/notes/` + name + `', stop).catch(() => {}); await fetch('/begun/` + name + `'); ` + giveUp + `;` + done)
			out := e.Run(t, passes("", page, click+patient, `assert "selector": "#done, h1", "condition": "present"`+patient))
			require.Len(t, out.Warnings, 1)
			assert.Contains(t, out.Warnings[0], "the page gave the request up")
			assert.Empty(t, out.OpenAPI.Covered)
		})
	}
}

func TestAStreamReachesItsPage(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	stream := func(contentType string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, "data: 1\n\n")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}
	e.Mux.HandleFunc("/api/events", stream("text/event-stream"))
	e.Mux.HandleFunc("/api/notes/stream", stream("application/json"))
	out := e.Run(t, passes("", button(`new EventSource('/api/events').onmessage = () => `+done), hurry, awaitDone))
	assert.Equal(t, []string{"GET /events 200"}, out.OpenAPI.Covered)

	reads := passes("", button(`await (await fetch('/api/notes/stream')).body.getReader().read(); `+done), hurry, awaitDone)
	out = e.Run(t, with(reads, `"allow": {"openapi": ["`+getNote+` 200 body is unchecked"]}`))
	assert.Empty(t, out.OpenAPI.Covered)
	assert.Len(t, out.OpenAPI.Allowed, 1)
}

func TestAStreamThatIsHeldSaysHowToLetItThrough(t *testing.T) {
	e := newSite(t, writeDocument(t, document), func(c *config.Config) { c.ExpectTimeout = 200 * time.Millisecond })
	begun := make(chan struct{}, 1)
	e.Mux.HandleFunc("/api/notes/stream", func(w http.ResponseWriter, r *http.Request) {
		answer(http.StatusOK, strings.Repeat(" ", 16<<20))(w, r) // more than the connection holds, so it is being read
		begun <- struct{}{}
		<-r.Context().Done()
	})
	e.Mux.HandleFunc("/begun", func(http.ResponseWriter, *http.Request) { <-begun })
	const entry, start, awaitBegun = getNote + " 200 body is unchecked", hurry + `, "timeoutMs": 20000`, `request "url": "/begun"`
	page := button(`await fetch('/api/notes/stream'); ` + done)
	e.Run(t, failing(passes("", page, start, awaitBegun, awaitDone), 3, "kept from its page", entry))

	out := e.Run(t, passes("", page, start, awaitBegun))
	require.Len(t, out.Warnings, 1)
	assert.Contains(t, out.Warnings[0], entry)
	assert.Equal(t, []string{entry}, out.OpenAPI.Unchecked)

	out = e.Run(t, with(passes("", page, start, awaitBegun), `"allow": {"openapi": ["`+getNote+` is unanswered"]}`))
	assert.Empty(t, out.Warnings)
	assert.Empty(t, out.OpenAPI.Unchecked)
}

// OAS-1
func TestABeaconIsAwaitedAfterItsPageHasGone(t *testing.T) {
	e := newSite(t, writeDocument(t, document))
	released := make(chan struct{}, 1)
	for kind, body := range map[string]string{"right": `{"id": 1}`, "wrong": `{"id": "7"}`} {
		e.Mux.HandleFunc("/api/notes/"+kind, func(w http.ResponseWriter, r *http.Request) {
			<-released
			time.Sleep(200 * time.Millisecond) // a slow app
			answer(http.StatusOK, body)(w, r)
		})
	}
	e.Mux.HandleFunc("/release", func(http.ResponseWriter, *http.Request) { released <- struct{}{} })
	sends := func(kind string) runtest.Case {
		page := button(`navigator.sendBeacon('/api/notes/` + kind + `', new URLSearchParams('n=1'))`)
		return passes("", page, hurry, `navigate goto "url": "/fine"`, `request "url": "/release"`)
	}
	assert.Contains(t, e.Start(t.Context(), t, sends("wrong")).Error, badID)
	out := e.Run(t, sends("right"))
	assert.Empty(t, out.Warnings)
	assert.Equal(t, []string{"POST /notes/{kind} 200"}, out.OpenAPI.Covered)
}

func TestPagesAndAssetsUnderTheRootAreNotTheAPI(t *testing.T) {
	e := newSite(t, writeDocument(t, strings.NewReplacer("/api", "/", "/notes/{kind}", "/{name}").Replace(document)))
	e.Page("/app.js", "")
	e.Mux.HandleFunc("/en.json/all.json", answer(http.StatusOK, `{}`))
	e.Mux.HandleFunc("/bad", answer(http.StatusOK, `{"id": "7"}`))
	out := e.Run(t, passes("", `<script src=/app.js></script><img src=/gone.png><iframe src=/fine></iframe>`+button(`fetch('/en.json/all.json')`), click))
	assert.Empty(t, out.Warnings)
	assert.Empty(t, out.OpenAPI.Covered)
	e.Run(t, failing(passes("", button(`fetch('/bad')`), click), 1, badID))
	e.Run(t, failing(passes("", button(`fetch('/fine')`), click), 1, "content-type is text/html"))
	assert.Len(t, e.Run(t, passes("", button(`fetch('/api/other')`), click)).Warnings, 1)
}
