package guard_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func adds(html string) string {
	return button("document.body.insertAdjacentHTML('beforeend', `" + html + "`)")
}

// G2-1, G2-2
func TestTheLastStepsFramesAreWaitedFor(t *testing.T) {
	settings := config.Default()
	settings.SettleTimeout = time.Hour // so that a needless wait cannot pass
	e := newSite(t, runner.Options{Settings: settings})
	e.Mux.HandleFunc("/slow/{path...}", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(150 * time.Millisecond)
		http.Redirect(w, r, "/"+r.PathValue("path"), http.StatusFound)
	})
	e.Page("/fetches", `<script>fetch('/slow/status/503')</script>`)
	e.Check(t,
		failing(passes("a 5xx", adds(`<iframe src=/slow/status/500></iframe>`), click), 1, "/status/500"),
		failing(passes("an exception", adds(`<iframe src=/slow/throws></iframe>`), click, look), 2, "on load"),
		failing(passes("its request", adds(`<iframe src=/fetches></iframe>`), click), 1, "/status/503"),
		failing(passes("a link's target", `<a id=b target=f href=/slow/throws>Go</a><iframe name=f></iframe>`, click), 1, "on load"),
		passes("not another origin's", adds(`<iframe src=$OTHER/never></iframe>`), click),
		passes("not a lazy one", adds(`<iframe loading=lazy style="margin-top: 20000px" src=/never></iframe>`), click),
		passes("one with no scripts", adds(`<iframe sandbox src=/fine></iframe><iframe sandbox=allow-same-origin srcdoc=a></iframe>`), click),
		passes("one with no content", adds(`<iframe src=/empty/204></iframe>`), click),
		passes("one that is blocked", `<meta http-equiv=Content-Security-Policy content="frame-src 'none'">`+adds(`<iframe src=/fine></iframe>`), click),
		passes("one that is removed", `<iframe id=f></iframe>`+button(`f.src = '/never'; setTimeout(() => f.remove(), 20)`), click),
		passes("one that moves to a fragment", `<iframe id=f src=/fine></iframe>`+button(`f.src = '/fine#a'`), click),
	)
}

// G2-2
func TestOnlyTheTabsIconMayFail(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Check(t,
			failing(passes("a request that is named like one", button(`fetch('/status/500/favicon.ico')`), click), 1, "favicon.ico with 500"),
			passes("the icon", `<link rel="shortcut icon" href=/status/500/logo.png>`+button(`fetch('/fine')`), click, click),
		)
	})
}

// G2-2
func TestA5xxToAHandshakeFailsTheRun(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := newSite(t, runner.Options{})
	c := passes("", button(`new WebSocket('/status/502').onerror = () => `+done), click, awaitDone)
	assert.Contains(t, e.Start(t.Context(), t, c).Error, e.URL+"/status/502 with 502")
	e.Run(t, allowing(c, `{"serverErrors": ["/status/502"]}`))
}

// G2-1
func TestAScriptFailsHoweverItIsLost(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Mux.HandleFunc("/reset.js", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		e.Page("/imports.js", `import '/reset.js'`)
		rewrites := func(html string) string {
			return button(`document.open(); document.write('` + html + `<\/script>'); document.close()`)
		}
		e.Check(t,
			failing(passes("a caught import", button(`import('/reset.js').catch(() => {})`), click), 1, "/reset.js failed to load"),
			failing(passes("beside a route", button(`fetch('/api').then(() => import('/imports.js'))`), `network route "url": "/api", "status": 404`, click), 2, "/reset.js"),
			failing(passes("in a rewritten document", rewrites(`<script src=/reset.js>`), click), 1, "/reset.js failed to load"),
			failing(passes("refused in one", rewrites(`<script src=/fine.js integrity=sha256-AAAA>`), click), 1, "/fine.js failed to load"),
			passes("not one whose status is hidden", `<script src=$OTHER/fine.js></script>`, look),
			passes("not an exception that the page cancels", `<script>onerror = () => true</script><script>`+throws+`</script>`, look),
		)
	})
}

// FIX-12
func TestTheBrowsersAdviceFailsNothing(t *testing.T) {
	e := newSite(t, runner.Options{})
	for says, page := range map[string]string{
		"CORS":      button(`fetch('$OTHER/fine').catch(() => {})`),
		"NaN":       adds(`<svg><rect width=NaN /></svg>`),
		"passive":   `<script>addEventListener('mousedown', (e) => e.preventDefault(), {passive: true})</script>` + button(""),
		"focusable": `<form><input required hidden name=a><button id=b>Go</button></form>`,
	} {
		c := underFirst(passes(says, page, click, `console list`))
		c.Options.Strict, c.Output = "warnings", says
		e.Check(t, c)
	}
	e.Check(t, underFirst(failing(passes("but a refused module does", button(`import('/fine').catch(() => {})`), click), 1, "the click logged an error", "MIME type")))
}

// FIX-9
func TestWrappedClassesAreTheirOwnConstructors(t *testing.T) {
	const all = `[Worker, SharedWorker, MessageChannel, IntersectionObserver, FileReader, RTCPeerConnection, webkitRTCPeerConnection].every((c) => c.prototype.constructor === c)`
	newSite(t, runner.Options{}).Check(t, passes("all", "<p>", `wait "expression": "`+all+`", "timeoutMs": 200`))
}

// NEW-3
func TestGotoJudgesItsOwnAnswer(t *testing.T) {
	goTo := func(status, expected int) string {
		return fmt.Sprintf(`navigate goto "url": "/leaves/%d", "expectStatus": %d`, status, expected)
	}
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Mux.HandleFunc("/leaves/{n}", func(w http.ResponseWriter, r *http.Request) {
			status, _ := strconv.Atoi(r.PathValue("n"))
			w.WriteHeader(status)
			fmt.Fprint(w, `<script>location = '/status/202'</script>`)
		})
		e.Check(t,
			failing(passes("not the next page's", "", goTo(404, 202)), 1, "404 Not Found"),
			passes("200", "", goTo(200, 200)),
			passes("203", "", goTo(203, 203)),
			passes("403", "", goTo(403, 403)),
			passes("503", "", goTo(503, 503)),
		)
	})
}
