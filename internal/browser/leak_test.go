package browser_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/clock"
	"github.com/seqtest/seqtest/internal/browser/emulation"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/browser/storage"
)

// surroundings reads, in any document, what the settings of a tab decide.
const surroundings = `({
	online: navigator.onLine,
	size: [innerWidth, innerHeight, outerWidth, outerHeight, screen.width, screen.height, devicePixelRatio, visualViewport.scale],
	media: ['max-width: 500px', 'orientation: portrait', 'prefers-color-scheme: dark', 'hover: hover', 'pointer: coarse'].map((q) => matchMedia('(' + q + ')').matches),
	touch: [navigator.maxTouchPoints, 'ontouchstart' in window], agent: navigator.userAgent, languages: navigator.languages,
	intl: Intl.DateTimeFormat().resolvedOptions(), year: new Date().getFullYear() > 2001,
	focus: [document.hasFocus(), document.visibilityState], history: history.length,
	clock: 'clock' in __seqtest, globals: Object.getOwnPropertyNames(window).length,
})`

// answers reads what the site answers, and with which headers it is asked.
const answers = `Promise.all([['/plain'], ['/headers'], [%q, {method: 'PUT'}]].map((request) => fetch(...request).then((r) => r.text(), () => 'failed')))`

type site struct {
	*http.ServeMux
	url, other string
}

func newSite(t *testing.T) site {
	var s site
	s.ServeMux, s.url, s.other = browser.NewSite(t)
	s.serve("/plain", "text/plain", "from the server")
	s.HandleFunc("/closed", func(http.ResponseWriter, *http.Request) {}) // to other origins
	s.HandleFunc("/headers", func(w http.ResponseWriter, r *http.Request) { _ = r.Header.Write(w) })
	return s
}

func (s site) serve(path, contentType, body string) {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	})
}

func newTab(t *testing.T, pool *browser.Pool, options browser.InstanceOptions) *browser.Page {
	t.Helper()
	instance, err := pool.NewInstance(t.Context(), options)
	require.NoError(t, err)
	page, err := instance.NewPage(t.Context())
	require.NoError(t, err)
	return page
}

// reuse closes the page's instance, and returns the same tab as the next sequence gets it.
func reuse(t *testing.T, pool *browser.Pool, page *browser.Page, options browser.InstanceOptions) *browser.Page {
	t.Helper()
	page.Instance().Close()
	require.Empty(t, page.Instance().NotReused())
	next := newTab(t, pool, options)
	require.Equal(t, page.Top().ID, next.Top().ID, "the tab was not reused, so this proves nothing")
	return next
}

func open(t *testing.T, page *browser.Page, url string) {
	t.Helper()
	require.NoError(t, page.Goto(browser.Bounded(t), url, browser.Loaded))
}

// look opens the site in a blank tab, and returns all that a sequence could tell of earlier ones.
func (s site) look(t *testing.T, page *browser.Page) []string {
	t.Helper()
	seen := []string{fmt.Sprint("unopened: ", page.Unopened(), ", console: ", page.Console()), browser.Evaluate(t, page, surroundings)}
	open(t, page, s.url)
	for _, script := range []string{surroundings, fmt.Sprintf(answers, s.other+"/closed"), browser.Traces} {
		seen = append(seen, browser.Evaluate(t, page, script))
	}
	return seen
}

func route(t *testing.T, page *browser.Page, path string, ruling network.Ruling) {
	t.Helper()
	_, err := network.Intercept(t.Context(), page, func(r network.HeldRequest) *network.Ruling {
		if strings.HasSuffix(r.URL, path) {
			return &ruling
		}
		return nil
	})
	require.NoError(t, err)
}

func answer(status int, body string, headers ...[2]string) network.Ruling {
	return network.Ruling{Answer: &network.Response{Status: status, Body: body, Headers: headers}}
}

var (
	forAnHour = [2]string{"Cache-Control", "max-age=3600"}
	asHTML    = [2]string{"Content-Type", "text/html"}
)

func TestAReusedTabIsLikeANewOne(t *testing.T) {
	s := newSite(t)
	ask := fmt.Sprintf(answers, s.other+"/closed")
	uses := map[string]func(*testing.T, *browser.Page){
		"answers that may be cached": func(t *testing.T, p *browser.Page) {
			route(t, p, "/plain", answer(200, "mocked", forAnHour, [2]string{"Set-Cookie", "mocked=1"}))
			route(t, p, "/headers", answer(301, "", forAnHour, [2]string{"Location", "/plain"}))
			route(t, p, "/closed", answer(200, "mocked", forAnHour))
			route(t, p, "/cached.js", answer(200, "served = -1", forAnHour))
			require.Equal(t, `["mocked","mocked","mocked"]`, browser.Evaluate(t, p, ask))
			browser.Evaluate(t, p, browser.Traces)
		},
		"an aborted request and errors": func(t *testing.T, p *browser.Page) {
			route(t, p, "/plain", network.Ruling{Abort: true})
			browser.Evaluate(t, p, `console.error('left'); Promise.reject(new Error('left')); `+ask)
			require.NotEmpty(t, p.Console())
		},
		"headers": func(t *testing.T, p *browser.Page) {
			_, err := network.AddHeaders(t.Context(), p, &network.Headers{Origin: s.url, Values: http.Header{"Authorization": {"Basic dTpw"}}})
			require.NoError(t, err)
			open(t, p, s.url+"/basic")
			require.Contains(t, browser.Evaluate(t, p, ask), "Basic dTpw")
		},
		"being offline": func(t *testing.T, p *browser.Page) {
			require.NoError(t, network.SetConditions(t.Context(), p, network.Conditions{Offline: true}))
			require.Equal(t, "false", browser.Evaluate(t, p, "navigator.onLine"))
		},
		"a slow connection": func(t *testing.T, p *browser.Page) {
			require.NoError(t, network.SetConditions(t.Context(), p, network.Conditions{DownKbit: 1, UpKbit: 1, LatencyMs: 3_600_000}))
			require.NotEqual(t, "true", browser.Evaluate(t, p, "navigator.connection.rtt < 2000"))
		},
		"logs of requests, sockets and writes": func(t *testing.T, p *browser.Page) {
			require.NoError(t, network.WatchSockets(t.Context(), p))
			require.NoError(t, network.CountWrites(t.Context(), p))
			browser.Evaluate(t, p, ask)
		},
		"a paused clock": func(t *testing.T, p *browser.Page) {
			c, err := clock.Of(t.Context(), p)
			require.NoError(t, err)
			require.NoError(t, c.Set(t.Context(), p, time.Unix(0, 0)))
			require.NoError(t, c.Pause(t.Context(), p))
		},
		"a viewport": func(t *testing.T, p *browser.Page) {
			require.NoError(t, p.SetViewport(t.Context(), 400, 900))
		},
		"screenshots": func(t *testing.T, p *browser.Page) {
			for _, shot := range []capture.Shot{{}, {FullPage: true}} {
				_, err := capture.Screenshot(t.Context(), p, shot)
				require.NoError(t, err)
			}
		},
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		clean := s.look(t, newTab(t, pool, browser.InstanceOptions{}))
		for name, use := range uses {
			t.Run(name, func(t *testing.T) {
				page := newTab(t, pool, browser.InstanceOptions{})
				open(t, page, s.url)
				use(t, page)
				next := reuse(t, pool, page, browser.InstanceOptions{})
				require.Equal(t, "true", browser.Evaluate(t, next, "navigator.onLine && navigator.connection.rtt < 2000"))
				assert.Equal(t, clean, s.look(t, next))
				next.Instance().Close()
			})
		}
	})
}

func TestAReusedTabKeepsItsEmulation(t *testing.T) {
	s := newSite(t)
	options := browser.InstanceOptions{Emulation: emulation.Settings{Device: "iPhone X", Locale: "de-DE", Timezone: "Asia/Tokyo", ColorScheme: "dark"}}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, options)
		clean := s.look(t, page)
		require.Contains(t, clean[2], "Asia/Tokyo")
		require.NoError(t, page.SetViewport(t.Context(), 900, 400))
		assert.Equal(t, clean[2:], s.look(t, reuse(t, pool, page, options))[2:], "a new tab's blank page is older than its emulation")
	})
}

func TestAReusedTabLogsOnlyItsOwnRequests(t *testing.T) {
	s := newSite(t)
	options := browser.InstanceOptions{Features: []func(*browser.Page) browser.Feature{network.RequestLog, network.SocketLog}}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, options)
		s.look(t, page)
		next := reuse(t, pool, page, options)
		requests, _ := network.Requests(next)
		assert.Empty(t, requests)
		open(t, next, s.url+"/plain")
		requests, _ = network.Requests(next)
		require.NotEmpty(t, requests)
		assert.Equal(t, s.url+"/plain", requests[0].URL)
	})
}

func TestAHeldRequestEndsWithItsSequence(t *testing.T) {
	s := newSite(t)
	var arrived atomic.Int64
	s.HandleFunc("/held", func(w http.ResponseWriter, _ *http.Request) {
		arrived.Add(1)
		w.Header().Set("Set-Cookie", "late=1")
	})
	senders := map[string]string{
		"fetch":  `void fetch('/held', {method: 'POST'})`,
		"worker": `void new Worker(URL.createObjectURL(new Blob(['fetch(origin + "/held")'])))`,
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		clean := s.look(t, newTab(t, pool, browser.InstanceOptions{}))
		for name, script := range senders {
			t.Run(name, func(t *testing.T) {
				arrived.Store(0)
				page := newTab(t, pool, browser.InstanceOptions{})
				open(t, page, s.url)
				held := make(chan struct{}, 8)
				route(t, page, "/held", network.Ruling{BeforeSend: func(ctx context.Context) {
					held <- struct{}{}
					<-ctx.Done()
				}})
				browser.Evaluate(t, page, script)
				select {
				case <-held:
				case <-time.After(30 * time.Second):
					t.Fatal("no request was held")
				}
				next := reuse(t, pool, page, browser.InstanceOptions{})
				assert.Equal(t, clean, s.look(t, next))
				assert.Zero(t, arrived.Load())
				next.Instance().Close()
			})
		}
	})
}

func TestAMockedHeaderThatTheBrowserRemembersIsADoubt(t *testing.T) {
	s := newSite(t)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, browser.InstanceOptions{})
		clean := s.look(t, page)
		route(t, page, "/hints", answer(200, "<p>", asHTML, [2]string{"Accept-CH", "Device-Memory, Sec-CH-UA-Arch"}))
		open(t, page, s.url+"/hints")
		page.Instance().Close()
		assert.Equal(t, "a route answered with Accept-CH, which the browser remembers", page.Instance().NotReused())
		assert.Equal(t, clean, s.look(t, newTab(t, pool, browser.InstanceOptions{})))
	})
}

// restless is a worker that never stops writing. It says when it has begun.
const restless = `
const begun = new BroadcastChannel('begun');
const write = () => Promise.all([caches.open('left'), fetch(origin + '/login'), new Promise((done) => { indexedDB.open('left').onsuccess = done; })]);
write().then(() => {
	begun.postMessage(1);
	setInterval(write, 1);
});
`

func TestWorkersEndBeforeTheWipe(t *testing.T) {
	s := newSite(t)
	var noticed atomic.Int64
	s.HandleFunc("/noticed", func(http.ResponseWriter, *http.Request) { noticed.Add(1) })
	s.serve("/restless.js", "text/javascript", restless)
	s.serve("/parent.js", "text/javascript", `new Worker('/restless.js')`)
	s.serve("/closes.js", "text/javascript", restless+`function close() { fetch('/noticed'); }`)
	workers := map[string]string{
		"dedicated":             `new Worker('/restless.js')`,
		"module":                `new Worker('/restless.js', {type: 'module'})`,
		"blob":                  fmt.Sprintf(`new Worker(URL.createObjectURL(new Blob([%q])))`, restless),
		"nested":                `new Worker('/parent.js')`,
		"shared":                `new SharedWorker('/restless.js')`,
		"shared, to outlive it": `new SharedWorker('/restless.js', {extendedLifetime: true})`,
		"with its own close":    `new Worker('/closes.js')`,
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		clean := s.look(t, newTab(t, pool, browser.InstanceOptions{}))
		for name, worker := range workers {
			t.Run(name, func(t *testing.T) {
				page := newTab(t, pool, browser.InstanceOptions{})
				open(t, page, s.url)
				browser.Evaluate(t, page, `new Promise((done) => { (window.begun = new BroadcastChannel('begun')).onmessage = () => done(); window.worker = `+worker+` })`)
				next := reuse(t, pool, page, browser.InstanceOptions{})
				assert.Equal(t, clean, s.look(t, next))
				assert.Empty(t, next.Workers())
				assert.Zero(t, noticed.Load(), "the worker's code was called")
				next.Instance().Close()
			})
		}
	})
}

func TestASignInDoesNotOutlastItsSequence(t *testing.T) {
	s := newSite(t)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, browser.InstanceOptions{})
		clean := s.look(t, page)
		browser.Evaluate(t, page, `localStorage.user = 'ann'; fetch('/login')`)
		simple, err := storage.SaveSignIn(t.Context(), page)
		require.NoError(t, err)
		browser.Evaluate(t, page, `new Promise((done) => { indexedDB.open('ann').onsuccess = () => done(); })`)
		withDatabase, err := storage.SaveSignIn(t.Context(), page)
		require.NoError(t, err)

		for _, signIn := range []*storage.SignIn{simple, withDatabase} {
			for _, opens := range []bool{true, false} {
				page = reuse(t, pool, page, browser.InstanceOptions{})
				require.NoError(t, storage.RestoreSignIn(t.Context(), page, signIn))
				if opens {
					open(t, page, s.url)
					require.Equal(t, `["ann","id=1"]`, browser.Evaluate(t, page, `(async () => [localStorage.user, await (await fetch('/sent')).text()])()`))
				}
				page = reuse(t, pool, page, browser.InstanceOptions{})
				assert.Equal(t, clean, s.look(t, page))
			}
		}

		for _, user := range []string{"ann", "bob"} {
			page = reuse(t, pool, page, browser.InstanceOptions{})
			require.NoError(t, storage.SeedLocal(t.Context(), page, s.url, map[string]string{user: "1"}))
			open(t, page, s.url)
			assert.Equal(t, `["`+user+`"]`, browser.Evaluate(t, page, `Object.keys(localStorage)`))
		}
	})
}

func TestAReusedTabRunsNoScriptOfAnEarlierLog(t *testing.T) {
	s := newSite(t)
	signals := func(t *testing.T, page *browser.Page) int64 {
		var count atomic.Int64
		defer page.Listen(func(_ *cdp.Session, e *cdp.Event) {
			if e.Method == "seqtest.socket" {
				count.Add(1)
			}
		})()
		browser.Evaluate(t, page, `new WebSocket('/plain').close()`)
		return count.Load()
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		page := newTab(t, pool, browser.InstanceOptions{Features: []func(*browser.Page) browser.Feature{network.SocketLog}})
		open(t, page, s.url)
		require.NotZero(t, signals(t, page))
		next := reuse(t, pool, page, browser.InstanceOptions{})
		open(t, next, s.url)
		assert.Zero(t, signals(t, next))
	})
}
