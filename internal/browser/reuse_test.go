package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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
	unloads    atomic.Int64
}

func newReuseSite(t *testing.T) *reuseSite {
	site, mux := &reuseSite{}, http.NewServeMux()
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

func evaluate(t *testing.T, page *Page, script string) string {
	t.Helper()
	value, err := page.Evaluate(t.Context(), script, "", true)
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
			pool.patience = time.Minute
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
	frame := func(url string) string {
		return fmt.Sprintf(`new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), {src: %q, onload})))`, url)
	}
	doubts := map[string]string{
		"a frame of another site":   frame(site.other),
		"a frame of another port":   frame(newReuseSite(t).url),
		"a service worker":          `navigator.serviceWorker.register('/worker.js').then(() => 1)`,
		"a popup":                   `new Promise((done) => { open('/').onload = () => done(); })`,
		"a beacon":                  `navigator.sendBeacon('/login')`,
		"a keepalive request":       `void fetch('/login', {keepalive: true})`,
		"a request for permission":  `void Notification.requestPermission()`,
		"a request for the place":   `navigator.geolocation.getCurrentPosition(() => {})`,
		"credentials for a request": `new Promise((done) => { const x = new XMLHttpRequest(); x.open('GET', '/basic', true, 'u', 'p'); x.onloadend = () => done(); x.send(); })`,
	}
	eachBrowser(t, func(t *testing.T, pool *Pool) {
		page := openSite(t, pool, site.url)
		clean := evaluate(t, page, traces)
		check := func(name string) {
			page.Instance().Close()
			next := openSite(t, pool, site.url)
			assert.NotEqual(t, page.Instance().contextID, next.Instance().contextID, name)
			assert.Equal(t, clean, evaluate(t, next, traces), name)
			page = next
		}
		for name, script := range doubts {
			evaluate(t, page, script)
			check(name)
		}
		require.NoError(t, page.Goto(t.Context(), site.other, "load"))
		check("another origin")
		require.NoError(t, page.Goto(t.Context(), strings.Replace(site.url, "//", "//u:p@", 1)+"/basic", "load"))
		check("credentials in a URL")
		require.NoError(t, page.SetViewport(t.Context(), 400, 300))
		check("another viewport")
		require.NoError(t, page.BringToFront(t.Context()))
		check("a call that is not known to be harmless")
	})
}
