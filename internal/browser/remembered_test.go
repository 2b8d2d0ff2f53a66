package browser_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
)

// echoing serves /echo, which answers with the status, body and headers that its query names.
func echoing(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	w.Header().Set("Content-Type", "text/html")
	for name := range query {
		if name != "body" {
			w.Header().Set(name, query.Get(name))
		}
	}
	if query.Has("Location") {
		w.WriteHeader(http.StatusFound)
	}
	_, _ = io.WriteString(w, "<!doctype html>"+query.Get("body"))
}

// echo returns the path at which a page has a body and headers, given as names and values.
func echo(body string, headers ...string) string {
	escape := strings.NewReplacer("%", "%25", "&", "%26", "#", "%23", ";", "%3B", "+", "%2B", "'", "%27").Replace
	path := "/echo?body=" + escape(body)
	for i := 0; i < len(headers); i += 2 {
		path += "&" + headers[i] + "=" + escape(headers[i+1])
	}
	return path
}

func inWorker(script string) string {
	return fmt.Sprintf(`new Promise((done) => { new Worker(URL.createObjectURL(new Blob([%q]))).onmessage = () => done(); })`,
		"Promise.resolve("+script+").then(() => postMessage(1))")
}

func TestCredentialsInAnyURLDoNotSignTheNextSequenceIn(t *testing.T) {
	s := newSite(t)
	s.HandleFunc("/echo", echoing)
	var signedIn atomic.Bool
	s.HandleFunc("/guarded", func(w http.ResponseWriter, r *http.Request) {
		if _, _, ok := r.BasicAuth(); !ok {
			w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		signedIn.Store(true)
		http.Redirect(w, r, s.url+cmp.Or(r.URL.Query().Get("then"), "/"), http.StatusFound)
	})
	guarded := strings.Replace(s.url, "//", "//u:p@", 1) + "/guarded"
	redirect := s.url + echo("", "Location", guarded)
	socket := fmt.Sprintf(`new Promise((done) => { new WebSocket(%q).onclose = () => done(); })`, strings.Replace(guarded, "http", "ws", 1))
	// The browser may lose a shared worker's error event, so the server says when the redirects have ended too.
	var ends sync.Map
	end := func(r *http.Request) chan struct{} {
		c, _ := ends.LoadOrStore(r.URL.RawQuery, make(chan struct{}, 1))
		return c.(chan struct{})
	}
	s.HandleFunc("/last", func(w http.ResponseWriter, r *http.Request) {
		end(r) <- struct{}{}
		http.NotFound(w, r)
	})
	s.HandleFunc("/ended", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-end(r):
		case <-r.Context().Done():
		}
	})
	redirected := func(worker string) string {
		return fmt.Sprintf(`new Promise((done) => {
			const id = Math.random();
			new %s(%q + id).onerror = () => done();
			fetch('/ended?' + id).then(() => done());
		})`, worker, echo("", "Location", guarded+"?then=/last?"))
	}
	uses := map[string]struct{ path, script string }{
		"a worker's redirect":         {"/", redirected("Worker")},
		"a shared worker's redirect":  {"/", redirected("SharedWorker")},
		"a page's redirect":           {echo("", "Location", guarded), "1"},
		"a frame's redirect":          {echo(`<iframe src="` + redirect + `"></iframe>`), "1"},
		"an image's redirect":         {echo(`<img src="` + redirect + `">`), "1"},
		"a fetch's redirect":          {"/", fmt.Sprintf(`fetch(%q).then(() => 1, () => 1)`, redirect)},
		"a worker's fetch's redirect": {"/", inWorker(fmt.Sprintf(`fetch(%q).catch(() => 1)`, redirect))},
		"an image":                    {echo(`<img src="` + guarded + `">`), "1"},
		"a WebSocket":                 {"/", socket},
		"a worker's WebSocket":        {"/", inWorker(socket)},
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		for name, use := range uses {
			t.Run(name, func(t *testing.T) {
				page := newTab(t, pool, browser.InstanceOptions{})
				open(t, page, s.url+use.path)
				browser.Evaluate(t, page, use.script)
				page.Instance().Close()
				if signedIn.Swap(false) { // a browser may refuse to use them
					assert.Equal(t, "it had credentials in a URL", page.Instance().NotReused())
				}
				next := newTab(t, pool, browser.InstanceOptions{})
				defer next.Instance().Close()
				open(t, next, s.url)
				assert.Equal(t, `[""]`, browser.Evaluate(t, next, `fetch('/sent').then((r) => r.text()).then((text) => [text])`))
			})
		}
	})
}

func TestNoHeaderOfAServerReachesTheNextSequence(t *testing.T) {
	s := newSite(t)
	s.HandleFunc("/echo", echoing)
	var asked atomic.Int64
	s.HandleFunc("/once", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-CH-UA-Arch") == "" {
			w.Header().Set("Accept-CH", "Sec-CH-UA-Arch")
			w.Header().Set("Critical-CH", "Sec-CH-UA-Arch")
		}
		_, _ = io.WriteString(w, "<!doctype html>")
	})
	s.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		http.Redirect(w, r, "/plain", http.StatusPermanentRedirect)
	})
	s.HandleFunc("/open", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Methods", "PUT")
		w.Header().Set("Access-Control-Max-Age", "3600")
		if r.Method == http.MethodOptions {
			asked.Add(1)
		}
	})
	remembered := func(header string) string {
		return "a server answered with " + header + ", which the browser remembers"
	}
	uses := map[string]struct{ path, why string }{
		"Accept-CH":               {echo("", "Accept-CH", "Sec-CH-UA-Arch"), remembered("Accept-CH")},
		"Accept-CH in a redirect": {echo("", "Accept-CH", "Sec-CH-UA-Arch", "Location", "/"), remembered("Accept-CH")},
		"Critical-CH":             {"/once", remembered("Accept-CH")},
		"a cluster by site":       {echo("", "Origin-Agent-Cluster", "?0"), remembered("Origin-Agent-Cluster")},
		"reporting endpoints":     {echo("", "Reporting-Endpoints", `default="/login"`), remembered("Reporting-Endpoints")},
		"hints in the markup":     {echo(`<meta http-equiv="Accept-CH" content="Sec-CH-UA-Arch"><meta http-equiv="Delegate-CH" content="Sec-CH-UA-Model">`), ""},
		"hints for an image":      {echo(`<img src="` + echo("", "Accept-CH", "Sec-CH-UA-Arch") + `">`), ""},
		"the usual security headers": {echo("", "Origin-Agent-Cluster", "?1", "Strict-Transport-Security", "max-age=3600",
			"Alt-Svc", `h3=":443"`, "Cross-Origin-Opener-Policy", "same-origin", "Referrer-Policy", "no-referrer"), ""},
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		look := func(t *testing.T, page *browser.Page) []string {
			defer page.Instance().Close()
			open(t, page, s.url)
			asked.Store(0)
			seen := browser.Evaluate(t, page, fmt.Sprintf(
				`Promise.all([originAgentCluster, ...[['/headers'], ['/moved'], [%q, {method: 'PUT'}]].map((request) => fetch(...request).then((r) => r.text()))])`, s.other+"/open"))
			return []string{seen, fmt.Sprint("redirects and preflights: ", asked.Load())}
		}
		clean := look(t, newTab(t, pool, browser.InstanceOptions{}))
		require.Equal(t, "redirects and preflights: 2", clean[1])
		for name, use := range uses {
			t.Run(name, func(t *testing.T) {
				page := newTab(t, pool, browser.InstanceOptions{})
				open(t, page, s.url+use.path)
				page.Instance().Close()
				assert.Equal(t, use.why, page.Instance().NotReused())
				assert.Equal(t, clean, look(t, newTab(t, pool, browser.InstanceOptions{})))
			})
		}
	})
}

func TestStrictTransportSecurityIsWiped(t *testing.T) {
	secure := httptest.NewTLSServer(http.HandlerFunc(echoing))
	defer secure.Close()
	plain := httptest.NewServer(http.HandlerFunc(echoing))
	defer plain.Close()
	key := sha256.Sum256(secure.Certificate().RawSubjectPublicKeyInfo)
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		// The header counts only from a host that has a name and a certificate that is trusted.
		pool.AddArgs("--ignore-certificate-errors-spki-list="+base64.StdEncoding.EncodeToString(key[:]),
			fmt.Sprintf("--host-resolver-rules=MAP app.test:443 %s, MAP app.test:80 %s", secure.Listener.Addr(), plain.Listener.Addr()))
		page := newTab(t, pool, browser.InstanceOptions{})
		open(t, page, "https://app.test"+echo("", "Strict-Transport-Security", "max-age=3600"))
		next := reuse(t, pool, page, browser.InstanceOptions{})
		open(t, next, "http://app.test/")
		assert.Equal(t, "http://app.test/", next.URL())

		open(t, next, "https://app.test"+echo("", "Strict-Transport-Security", "max-age=3600"))
		open(t, next, "http://app.test/")
		assert.Equal(t, "https://app.test/", next.URL(), "the header had no effect, so this proves nothing")
	})
}

// A lateAnswer sets a cookie, once it is told to.
type lateAnswer struct {
	arrived, release chan struct{}
	first            sync.Once
	open             sync.WaitGroup // until the browser has read each answer, or has hung up
}

func (a *lateAnswer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	a.first.Do(func() {
		defer a.open.Done()
		close(a.arrived)
		<-a.release
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nSet-Cookie: late=1; Path=/\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
		_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
		_, _ = io.Copy(io.Discard, conn)
	})
}

func TestALateAnswerSetsNoCookieForTheNextSequence(t *testing.T) {
	const blocked = `<img src="/plain">`
	add := func(tag, properties string) string {
		return fmt.Sprintf(`void document.head.append(Object.assign(document.createElement('%s'), %s))`, tag, properties)
	}
	const unheardPing = `document.open(); document.write('<label for=b></label><a href=#a ping=/late><button id=b>'); document.close(); document.querySelector('label').click()`
	const unheardReport = `document.open(); document.write('` + blocked + `'); document.close()`
	reporting := echo("", "Content-Security-Policy", "img-src 'none'; report-uri /late")
	senders := map[string]struct {
		path, script string
		fullOnly     bool // the headless shell sends no such request
		leaves       bool // the sequence goes to another page before it ends
	}{
		"an icon":                              {path: echo(`<link rel="icon" href="/late">`), fullOnly: true},
		"a prefetch":                           {script: add("link", `{rel: 'prefetch', href: '/late'}`)},
		"a prefetch by header":                 {path: echo("", "Link", "</late>; rel=prefetch")},
		"a speculation":                        {script: add("script", `{type: 'speculationrules', text: '{"prefetch": [{"urls": ["/late"]}]}'}`), fullOnly: true},
		"a prerender":                          {script: add("script", `{type: 'speculationrules', text: '{"prerender": [{"urls": ["/late"]}]}'}`), fullOnly: true},
		"a dictionary":                         {script: add("link", `{rel: 'compression-dictionary', href: '/late'}`), fullOnly: true},
		"a preload":                            {script: add("link", `{rel: 'preload', as: 'fetch', href: '/late'}`)},
		"an image":                             {script: `void (new Image().src = '/late')`},
		"a fetch":                              {script: `void fetch('/late')`},
		"a keepalive fetch":                    {script: `void fetch('/late', {keepalive: true})`},
		"a beacon":                             {script: `navigator.sendBeacon('/late')`},
		"a ping":                               {script: `Object.assign(document.createElement('a'), {href: '#a', ping: '/late'}).click()`},
		"a download":                           {script: `Object.assign(document.createElement('a'), {href: '/late', download: ''}).click()`},
		"a WebSocket":                          {script: `void new WebSocket('/late')`},
		"a policy's report":                    {path: echo(blocked, "Content-Security-Policy", "img-src 'none'; report-uri /late")},
		"a framed page's report":               {path: echo(`<iframe src="` + echo("", "Content-Security-Policy", "frame-ancestors 'none'; report-uri /late") + `"></iframe>`)},
		"a report that no script hears of":     {path: reporting, script: unheardReport},
		"a ping that no script hears of":       {script: unheardPing},
		"a report from a page that is left":    {path: reporting, script: unheardReport, leaves: true},
		"a ping from a page that is left":      {script: unheardPing, leaves: true},
		"an icon of a page that is left":       {path: echo(`<link rel="icon" href="/late">`), fullOnly: true, leaves: true},
		"a speculation of a page that is left": {script: add("script", `{type: 'speculationrules', text: '{"prefetch": [{"urls": ["/late"]}]}'}`), fullOnly: true, leaves: true},
		"a prefetch of a page":                 {script: add("link", `{rel: 'prefetch', as: 'document', href: '/late'}`)},
		"a worker's report":                    {script: `void new Worker('/reporting.js')`},
		"a worker's script":                    {script: `void new Worker('/late')`},
	}
	browser.EachBrowser(t, func(t *testing.T, pool *browser.Pool) {
		pool.SetGrace(0)
		for name, sender := range senders {
			if sender.fullOnly && !strings.HasSuffix(t.Name(), "/full") {
				continue
			}
			t.Run(name, func(t *testing.T) {
				s := newSite(t)
				late := &lateAnswer{arrived: make(chan struct{}), release: make(chan struct{})}
				late.open.Add(1)
				s.Handle("/late", late)
				s.HandleFunc("/echo", echoing)
				s.HandleFunc("/reporting.js", func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", "text/javascript")
					w.Header().Set("Content-Security-Policy", "connect-src 'none'; report-uri /late")
					_, _ = io.WriteString(w, `fetch('/plain').catch(() => {})`)
				})
				page := newTab(t, pool, browser.InstanceOptions{})
				open(t, page, s.url+sender.path)
				browser.Evaluate(t, page, sender.script+";1")
				select {
				case <-late.arrived:
				case <-time.After(30 * time.Second):
					page.Instance().Close()
					t.Fatal("nothing was sent")
				}
				if sender.leaves {
					open(t, page, s.url+"/?next")
				}
				page.Instance().Close()
				next := newTab(t, pool, browser.InstanceOptions{})
				defer next.Instance().Close()
				close(late.release)
				late.open.Wait()
				open(t, next, s.url)
				assert.Equal(t, `[""]`, browser.Evaluate(t, next, `[document.cookie]`))
			})
		}
	})
}
