package guard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const checksStatus = `assert "left": "{{var:r.status}}", "operator": "equals", "right": 500`

// G2-2
func TestARequestStepFailsOnAnUnexpected5xx(t *testing.T) {
	const (
		send  = `request "url": "/status/500"`
		saved = send + `, "saveAs": "r"`
		call  = `const r = await callTool('request', {url: '/status/500'}); `
	)
	e := newSite(t, runner.Options{})
	e.Helper(t, "checks", "", checksStatus)
	e.Check(t,
		failing(passes("bare", "", send), 1, "the app answered GET $URL/status/500 with 500", `"allow": {"serverErrors":["/status/500"]}`),
		failing(passes("after a redirect", "", `request "url": "/moved"`), 1, "/status/500"),
		passes("a 4xx", "", `request "url": "/status/404"`),
		passes("another origin", "", `request "url": "$OTHER/status/500"`),
		failing(passes("expected once", "", send+`, "expectStatus": 500`, send), 2, "500"),
		passes("checked later", "", saved, `wait "ms": 1`, checksStatus),
		passes("checked by a helper", "", saved, `replay run "name": "checks"`),
		passes("checked by a script", "", saved, `script "script": "assert.equal(ctx.r.status, 500)"`),
		failing(passes("only its body is checked", "", saved, `assert "left": "{{var:r.body}}", "operator": "exists"`), 1, "500"),
		failing(passes("replaced before the check", "", saved, saved, checksStatus), 1, "500"),
		passes("a script's own, checked", "", `script "script": "`+call+`assert.equal(r.status, 500)"`),
		failing(passes("a script's own, unchecked", "", `script "script": "`+call+`"`), 1, "500"),
		allowing(passes("allowed", "", send), `{"serverErrors": ["/status/*"]}`),
		allowing(passes("allowed on the recorded origin", "", `request "url": "http://localhost:3000/status/500"`), `{"serverErrors": ["http://localhost:3000/status/*"]}`),
		allowing(failing(passes("another is allowed", "", send), 1, "500"), `{"serverErrors": ["/status/503"]}`),
	)
}

// G2-2
func TestWithNoBaseURLTheFirstOriginIsTheApps(t *testing.T) {
	e := newSite(t, runner.Options{})
	e.Write(t, "a.json", runtest.File("a", second,
		`request "url": "$URL/fine"`, `request "url": "$OTHER/status/500"`, `request "url": "$URL/status/500"`))
	tree, seq := e.Load(t, "a")
	session := e.Engine.NewSession(false)
	defer session.Close()
	assert.Equal(t, 3, session.Run(t.Context(), tree, seq, runner.RunOptions{}).FailedStep)
}

// G2-2, NEW-3
func TestAPageFailsOnAnUnexpected5xx(t *testing.T) {
	posts := button(`fetch('/status/500', {method: 'POST'})`)
	const response = click + `, "response": {"url": "/status/", `
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Page("/fetches.js", `fetch('/status/502').then(() => postMessage(0))`)
		e.Check(t,
			failing(passes("a fetch", posts, click, look), 1, "POST $URL/status/500 with 500"),
			failing(passes("an image", `<img src=/status/503>`, look), 0, "$URL/status/503 with 503"),
			failing(passes("a frame", `<iframe src=/empty/500></iframe>`, look), 0, "$URL/empty/500"),
			failing(passes("a link", `<a id=b href=/moved>Go</a>`, click), 1, "$URL/status/500"),
			failing(passes("a popup", button(`open('/status/500')`), click+`, "popup": "tab"`), 1, "$URL/status/500"),
			failing(passes("a goto with no content", "", `navigate goto "url": "/empty/500"`), 1, "$URL/empty/500"),
			failing(passes("a request from the page", "<p>", `request "url": "/status/500", "destination": "browser"`), 1, "GET $URL/status/500"),
			passes("that is expected", "<p>", `request "url": "/status/500", "destination": "browser", "expectStatus": 500`, look),
			passes("another origin", button(`fetch('$OTHER/status/500')`), click),
			passes("a route's", posts, `network route "url": "/status/500", "status": 500`, click),
			passes("a route's document", "<p>", `network route "url": "/x", "status": 500, "body": "no"`, `navigate goto "url": "/x"`),
			passes("an expected document", "", `navigate goto "url": "/moved", "expectStatus": 500`, `navigate reload`),
			passes("an expected one with no content", "", `navigate goto "url": "/empty/503", "expectStatus": [502, 503]`),
			failing(passes("an expected response, once", posts, response+`"expectStatus": 500}`, look, click), 3, "500"),
			passes("a response that is checked later", posts, response+`"saveAs": "r"}`, checksStatus),
			failing(passes("one that is not", posts, response+`"saveAs": "r"}`, look), 1, "500"),
		)
		inWorker := passes("", button(`new Worker('/fetches.js').onmessage = () => `+done), click, awaitDone)
		assert.Contains(t, e.Start(t.Context(), t, inWorker).Error, "/status/502 with 502")
	})
}

// NEW-3, FIX-13
func TestGotoAndResponseCheckAStatus(t *testing.T) {
	goTo := func(path, more string) string { return `navigate goto "url": "` + path + `"` + more }
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		for _, c := range []runtest.Case{
			passes("200", "", goTo("/fine", `, "expectStatus": 200`)),
			failing(passes("404", "", goTo("/status/404", `, "expectStatus": 200`)), 1, "404 Not Found"),
			failing(passes("an error that does not come", "", goTo("/fine", `, "expectStatus": 404`)), 1, "200 OK"),
			failing(passes("a response", button(`fetch('/status/422')`), click+`, "response": {"url": "/status", "expectStatus": 201}`), 1, "422"),
			failing(passes("no status", "", goTo("/fine", `, "expectStatus": 7`)), 1, "must hold HTTP statuses"),
			failing(passes("a fragment", "", goTo("/fine", ""), goTo("/fine#a", `, "expectStatus": 200`)), 2, "nothing was requested"),
			passes("a challenge", "", goTo("/status/401", ""), goTo("/empty/401", `, "expectStatus": 401`), `navigate reload`),
			passes("no content", "<p id=done>", look, goTo("/empty/204", ""), goTo("/empty/204", `, "expectStatus": 204`), awaitDone),
			failing(passes("no content, unexpected", "<p>", look, goTo("/empty/204", `, "expectStatus": 200`)), 2, "no document came"),
		} {
			e.Check(t, underFirst(c))
		}
		for _, path := range []string{"/status/401", "/empty/204"} {
			e.Run(t, runtest.Case{Fields: `"startUrl": "$URL` + path + `"`, Steps: []string{`navigate info`}})
		}
	})
}

// FIX-13
func TestAClickMayCopy(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		for range 2 { // the second has the first's context
			e.Run(t, passes("", button(`navigator.clipboard.writeText('AB12').then(() => `+done+`)`), click, awaitDone))
		}
	})
}

// SEE-8
func TestAPageKnowsAStatusThatNoStepExpected(t *testing.T) {
	runtest.NeedsBrowser(t)
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Page("/links", `<a id=b href=/status/403>Go</a>`)
		for _, c := range []struct {
			want  int
			steps []string
		}{
			{404, []string{`navigate goto "url": "$URL/status/404"`}},
			{410, []string{`navigate goto "url": "$URL/empty/410"`}},
			{0, []string{`navigate goto "url": "$URL/status/404#a", "expectStatus": 404`, `navigate reload`}},
			{0, []string{`navigate goto "url": "$URL/status/404"`, `navigate goto "url": "$URL/fine"`}},
			{403, []string{`navigate goto "url": "$URL/links"`, click}},
			{0, []string{`navigate goto "url": "$URL/links"`, click + `, "response": {"url": "/status", "expectStatus": 403}`}},
		} {
			e.Write(t, "a.json", runtest.File("a", second, c.steps...))
			tree, seq := e.Load(t, "a")
			session := e.Engine.NewSession(true)
			require.Empty(t, session.Run(t.Context(), tree, seq, runner.RunOptions{}).Error)
			page, err := session.Page("a")
			require.NoError(t, err)
			status, err := page.UnexpectedStatus(t.Context())
			require.NoError(t, err)
			assert.Equal(t, c.want, status, c.steps)
			session.Close()
		}
	})
}
