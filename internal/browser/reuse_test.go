package browser

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
)

// traces reads everything that an earlier sequence could have left.
const traces = `(async () => {
	const entries = async (all) => { const list = []; for await (const each of all) list.push(each); return list; };
	const script = document.createElement('script');
	await new Promise((done) => document.head.append(Object.assign(script, {src: '/cached.js', onload: done})));
	const permissions = {};
	for (const name of ['notifications', 'geolocation', 'camera', 'clipboard-read']) permissions[name] = (await navigator.permissions.query({name})).state;
	return {
		cookie: document.cookie, sent: await (await fetch('/sent')).text(), local: localStorage.length, session: sessionStorage.length,
		databases: await indexedDB.databases(), caches: await caches.keys(), buckets: await navigator.storageBuckets.keys(),
		files: await entries((await navigator.storage.getDirectory()).keys()), locks: (await navigator.locks.query()).held,
		workers: (await navigator.serviceWorker.getRegistrations()).length, permissions, name, history: history.length, state: history.state,
		entries: navigation.entries().length, referrer: document.referrer, opener, scrollY, global: window.left ?? null,
		field: document.querySelector('input').value, hovered: document.querySelectorAll('input:hover').length,
		activated: navigator.userActivation.hasBeenActive, size: [innerWidth, innerHeight], zone: new Date(0).getTimezoneOffset(),
		scriptFresh: window.served === +await (await fetch('/served')).text(),
		fetchFresh: await (await fetch('/cached.txt')).text() === await (await fetch('/served')).text(),
	};
})()`

type reuseSite struct {
	url, other string
	mux        *http.ServeMux
	unloads    atomic.Int64
}

func newReuseSite(t *testing.T) *reuseSite {
	mux := http.NewServeMux()
	site := &reuseSite{mux: mux}
	var served atomic.Int64
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><input><div style="height: 3000px"></div>`)
	})
	mux.HandleFunc("/{file}", func(w http.ResponseWriter, r *http.Request) {
		switch w.Header().Set("Access-Control-Allow-Origin", "*"); r.PathValue("file") {
		case "cached.js":
			w.Header().Set("Cache-Control", "max-age=3600")
			_, _ = fmt.Fprintf(w, "window.served = %d", served.Add(1))
		case "cached.txt":
			w.Header().Set("Cache-Control", "max-age=3600")
			_, _ = fmt.Fprint(w, served.Add(1))
		case "served":
			_, _ = fmt.Fprint(w, served.Load())
		case "sent":
			_, _ = fmt.Fprint(w, r.Header.Get("Cookie"), r.Header.Get("Authorization"))
		case "login":
			http.SetCookie(w, &http.Cookie{Name: "id", Value: "1", HttpOnly: true})
		case "basic":
			if _, _, ok := r.BasicAuth(); !ok {
				w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
				w.WriteHeader(http.StatusUnauthorized)
			}
		case "reporting":
			w.Header().Set("Content-Security-Policy", "img-src 'none'; report-uri /login")
			_, _ = fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,">`)
		case "never":
			_, _ = io.Copy(io.Discard, r.Body) // or the server does not notice that the browser has gone
			<-r.Context().Done()
		case "unload":
			site.unloads.Add(1)
		case "worker.js":
			w.Header().Set("Content-Type", "text/javascript")
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	site.url, site.other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return site
}

func openSite(t *testing.T, pool *Pool, url string) *Page {
	t.Helper()
	instance, err := pool.NewInstance(t.Context(), InstanceOptions{})
	require.NoError(t, err)
	page, err := instance.NewPage(t.Context())
	require.NoError(t, err)
	require.NoError(t, page.Goto(t.Context(), url, "load"))
	return page
}

// bounded makes a test fail, and not hang, on a request that something left behind holds for ever.
func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func evaluate(t *testing.T, page *Page, script string) string {
	t.Helper()
	value, err := page.Evaluate(bounded(t), script, "", true)
	require.NoError(t, err)
	return value.Value.String()
}

func eachBrowser(t *testing.T, test func(*testing.T, *Pool)) {
	if testing.Short() {
		t.Skip("needs a browser")
	}
	for name, headed := range map[string]bool{"fastest": false, "full": true} {
		t.Run(name, func(t *testing.T) {
			path, err := chromium.Find("", headed)
			require.NoError(t, err)
			pool := NewPool(Config{Path: path})
			pool.limits.wipe = time.Minute
			pool.limits.grace = 30 * time.Second
			t.Cleanup(pool.Close)
			test(t, pool)
		})
	}
}

func TestAWipedContextHoldsNothing(t *testing.T) {
	site := newReuseSite(t)
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		page := openSite(t, pool, site.url)
		clean := evaluate(t, page, traces)
		require.Contains(t, clean, `"scriptFresh":true,"fetchFresh":true`)

		field, err := ParseSelector("input")
		require.NoError(t, err)
		require.NoError(t, page.Goto(t.Context(), site.url+"/?second", "load"))
		_, err = page.Type(t.Context(), Target{Selector: field, Timeout: time.Minute}, Typing{Text: "left"}, nil)
		require.NoError(t, err)
		_, err = page.Click(t.Context(), Target{Selector: field, Timeout: time.Minute}, Click{})
		require.NoError(t, err)
		evaluate(t, page, `(async () => {
			document.cookie = 'a=1; max-age=3600';
			await fetch('/login');
			localStorage.a = sessionStorage.a = name = window.left = 'left';
			await new Promise((done) => { indexedDB.open('still open').onsuccess = (e) => done(window.db = e.target.result); });
			await (await caches.open('c')).add('/');
			await (await (await navigator.storageBuckets.open('b')).caches.open('c')).add('/');
			await (await navigator.storage.getDirectory()).getFileHandle('f', {create: true});
			await new Promise((held) => navigator.locks.request('l', () => new Promise(held)));
			history.pushState({a: 1}, '', '/?third');
			setInterval(() => { localStorage.b = sessionStorage.b = name = document.cookie = 'b=1'; }, 1);
			for (const type of ['pagehide', 'visibilitychange', 'beforeunload']) {
				addEventListener(type, () => { localStorage.c = sessionStorage.c = name = 'c'; navigator.sendBeacon('/unload'); }, true);
			}
			(async () => { for (;;) { await fetch('/'); localStorage.d = sessionStorage.d = name = document.cookie = 'd=1'; } })();
			console.error('left');
		})()`)
		require.NotEqual(t, clean, evaluate(t, page, traces))
		page.Instance().Close()

		next := openSite(t, pool, site.url)
		require.Equal(t, page.id(), next.id(), "the tab was not reused, so this proves nothing")
		assert.Equal(t, clean, evaluate(t, next, traces))
		assert.Empty(t, next.Console())
		assert.ErrorContains(t, next.Go(t.Context(), -1), "no such page")
		assert.Zero(t, site.unloads.Load(), "the old page's code ran after its sequence")
		_, err = page.Evaluate(t.Context(), "1", "", true)
		assert.ErrorIs(t, err, cdp.ErrDetached, "the old page must not reach the new")
	})
}

func TestSessionStorageIsWipedHoweverItWasReached(t *testing.T) {
	site := newReuseSite(t)
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		for _, script := range []string{
			`name = 'left'`,
			`name = document.body.appendChild(document.createElement('iframe')).contentWindow.sessionStorage.a = 1`,
		} {
			page := openSite(t, pool, site.url)
			evaluate(t, page, script)
			page.Instance().Close()
			next := openSite(t, pool, site.url)
			require.Equal(t, page.id(), next.id())
			assert.Equal(t, `["",0,1,2]`, evaluate(t, next, `[name, sessionStorage.length, navigation.entries().length, history.length]`))
			assert.Equal(t, "true", evaluate(t, next, `!!document.createElement('canvas').getContext('webgl')`), "software drawing includes WebGL")
			next.Instance().Close()
		}
	})
}

func TestADoubtfulContextIsNotReused(t *testing.T) {
	site := newReuseSite(t)
	secondPort := newReuseSite(t).url
	frame := func(url string) string {
		return fmt.Sprintf(`new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), {src: %q, onload})))`, url)
	}
	inWorker := func(script string) string {
		return fmt.Sprintf(`new Promise((done) => { new Worker(URL.createObjectURL(new Blob([%q]))).onmessage = () => done(); })`, script+"; postMessage(1)")
	}
	const withCredentials = `const x = new XMLHttpRequest(); x.open('GET', origin + '/basic', false, 'u', 'p'); x.send()`
	scripts := []struct{ script, why string }{
		{frame(site.other), "its page had a frame of another site, or a sandboxed one|it had a document of a second origin, .*"},
		{frame(secondPort), "it had a document of a second origin, " + secondPort},
		{`navigator.serviceWorker.register('/worker.js').then(() => 1)`, "its page used a service worker"},
		{`new Promise((done) => { open('/').onload = () => done(); })`, "it opened a second tab"},
		{`navigator.sendBeacon('/login')`, "its page used navigator.sendBeacon"},
		{`Object.assign(document.createElement('a'), {href: '#a', ping: '/never'}).click()`, "its page used a link with a ping"},
		{`Object.assign(document.createElement('a'), {href: '#a', ping: '/never'}).dispatchEvent(new MouseEvent('click'))`, "its page used a link with a ping"},
		{`Object.assign(document.createElement('a'), {href: '#a', ping: '/never'}).appendChild(document.createElement('b')).click()`, "its page used a link with a ping"},
		{`Object.assign(document.body.appendChild(document.createElement('iframe')).contentDocument.createElement('a'), {href: origin + '/never', download: ''}).click()`, "its page used a link that downloads"},
		{`Object.assign(document.createElement('a'), {href: '/never', download: ''}).click()`, "its page used a link that downloads"},
		{`void fetch('/login', {keepalive: true})`, "its page used a keepalive request"},
		{inWorker(`fetch(origin + '/login', {keepalive: true})`), "its page used a keepalive request"},
		{`void Notification.requestPermission()`, "its page used Notification.requestPermission"},
		{`navigator.geolocation.getCurrentPosition(() => {})`, "its page used navigator.geolocation"},
		{withCredentials, "its page used credentials in an XMLHttpRequest"},
		{inWorker(withCredentials), "its page used credentials in an XMLHttpRequest"},
	}
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		page := openSite(t, pool, site.url)
		clean := evaluate(t, page, traces)
		check := func(why string) {
			page.Instance().Close()
			assert.Regexp(t, "^("+why+")$", page.Instance().NotReused())
			next := openSite(t, pool, site.url)
			assert.NotEqual(t, page.Instance().contextID, next.Instance().contextID, why)
			assert.Equal(t, clean, evaluate(t, next, traces), why)
			page = next
		}
		for _, c := range scripts {
			evaluate(t, page, c.script)
			check(c.why)
		}
		require.NoError(t, page.Goto(t.Context(), site.other, "load"))
		check("it had a document of a second origin, " + site.other)
		require.NoError(t, page.Goto(t.Context(), strings.Replace(site.url, "//", "//u:p@", 1)+"/basic", "load"))
		check("it had credentials in a URL")
		require.NoError(t, page.main.Call(t.Context(), proto.EmulationSetCPUThrottlingRate{Rate: 1}, nil))
		check(`a step made a call that is not known to leave no trace \(Emulation.setCPUThrottlingRate\)`)
		require.NoError(t, page.Goto(t.Context(), site.url+"/reporting", "load"))
		evaluate(t, page, `new Promise((done) => { onsecuritypolicyviolation = () => done(); new Image().src = '/'; })`)
		check("its page used a Content-Security-Policy that sent a report")
		require.NoError(t, page.Close(t.Context()))
		check("it closed a tab")
	})
}

func TestNotReusedSaysWhatKeptAContextFromBeingWiped(t *testing.T) {
	site := newReuseSite(t)
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		why := func(use func(*Page)) string {
			page := openSite(t, pool, site.url)
			use(page)
			assert.Empty(t, page.Instance().NotReused(), "it is still open")
			page.Instance().Close()
			return page.Instance().NotReused()
		}
		assert.Empty(t, why(func(*Page) {}))
		assert.Equal(t, "it has served 31 sequences, which is the limit", why(func(p *Page) { p.instance.uses = maxUses }))
		assert.Equal(t, "its tab was gone", why(func(p *Page) { p.main.End(cdp.ErrCrashed) }))
		assert.Equal(t, "a page was still loading, or had failed to", why(func(p *Page) {
			evaluate(t, p, `void document.body.append(Object.assign(document.createElement('iframe'), {src: '/never'}))`)
		}))
		assert.Equal(t, "there are enough spare ones", why(func(*Page) { pool.spares = make([]spare, maxSpares) }))
		pool.spares = nil

		pool.limits.wipe = 200 * time.Millisecond
		assert.Contains(t, why(func(p *Page) {
			evaluate(t, p, `new Promise((done) => { new Worker(URL.createObjectURL(new Blob(['postMessage(1); for (;;);']))).onmessage = () => done(); })`)
		}), "it could not be wiped: ")

		pool.config.NoReuse = true
		assert.Equal(t, "isolation is fresh", why(func(*Page) {}))
	})
}

func TestNotReusedSaysWhatKindOfBrowserRulesItOut(t *testing.T) {
	assert.Equal(t, "the browser has a window", NewPool(Config{Headed: true}).whyNoReuse())
	assert.Equal(t, "the browser is remote", NewPool(Config{Connect: "ws://browser.test"}).whyNoReuse())
	own := &Instance{closed: func() {}}
	own.Close()
	assert.Equal(t, "it had a browser of its own", own.NotReused())
}
