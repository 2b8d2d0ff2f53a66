package seqtest_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
)

// A relay is an app that remembers each sequence's address, and whose each request under /late/ was taken to be.
// It holds /late/held and /late/socket open, and answers /begun once a request under /late/ has come.
type relay struct {
	http.ServeMux

	html string

	mu    sync.Mutex
	hosts map[string][]string // of the page loads, by the sequence's path
	late  map[string]bool     // the paths of the sequences
}

// newRelay returns one whose page /first has this HTML. Its other pages are empty.
func newRelay(html string) *relay {
	a := &relay{html: html, hosts: map[string][]string{}, late: map[string]bool{}}
	begun := make(chan struct{})
	begin := sync.OnceFunc(func() { close(begun) })
	a.HandleFunc("/favicon.ico", http.NotFound)
	a.HandleFunc("/{page}", a.page)
	a.HandleFunc("/script", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, r.FormValue("js"))
	})
	a.HandleFunc("/begun", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-begun:
		case <-r.Context().Done():
		}
	})
	a.HandleFunc("/late/{how}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		a.mu.Lock()
		a.late[seqtest.EnvOf(r.Context()).Path] = true
		a.mu.Unlock()
		begin()
		switch r.PathValue("how") {
		case "held":
			<-r.Context().Done()
		case "socket":
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				_, _, _ = socket.Read(r.Context())
				_ = socket.CloseNow()
			}
		}
	})
	return a
}

func (a *relay) page(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	path := seqtest.EnvOf(r.Context()).Path
	a.hosts[path] = append(a.hosts[path], r.Host)
	w.Header().Set("Content-Type", "text/html")
	if r.URL.Path == "/first" {
		w.Header().Set("Content-Security-Policy-Report-Only", "style-src 'none'; report-uri /late/held")
		_, _ = io.WriteString(w, a.html)
	}
}

// handedOn reports whether b.json had a port of a.json's.
func (a *relay) handedOn(t *testing.T) bool {
	t.Helper()
	require.NotEmpty(t, a.hosts["a.json"])
	require.NotEmpty(t, a.hosts["b.json"])
	return slices.Contains(a.hosts["a.json"], a.hosts["b.json"][0])
}

// visit returns a sequence file that opens a page and then takes these short steps.
func visit(page, fields string, steps ...string) string {
	return runtest.File(page, fields, append([]string{fmt.Sprintf(`navigate goto "url": "/%s"`, page)}, steps...)...)
}

const awaitLate = `request "url": "/begun"`

// inTurn runs a.json and then b.json against a new relay, and returns what a.json could not hand on.
// The options have the relay for their Handler, unless adjust changes that.
func inTurn(t *testing.T, html string, files map[string]string, adjust func(*relay, *seqtest.Options)) (app *relay, notReused string) {
	t.Helper()
	runtest.NeedsBrowser(t)
	app = newRelay(html)
	opts := seqtest.Options{Handler: app}
	files["b"] = visit("second", "", `request "url": "/script", "method": "POST", "body": "x"`, `navigate reload`)
	opts.Dir = tree(t, files)
	opts.Parallel = 1
	opts.SettleTimeout = 1 // some pages never come to rest
	opts.Results = filepath.Join(t.TempDir(), "results.json")
	if adjust != nil {
		adjust(app, &opts)
	}
	seqtest.Run(t, opts)
	data, err := os.ReadFile(opts.Results)
	require.NoError(t, err)
	var outcome result.Suite
	require.NoError(t, json.Unmarshal(data, &outcome))
	if bytes.Contains(data, []byte("which is the limit")) { // other tests had worn a browser context out
		return inTurn(t, html, files, adjust)
	}
	return app, strings.Join(outcome.Sequences[0].NotReused, "\n")
}

func TestAPagesLateRequestIsNeverTheNextSequences(t *testing.T) {
	const disposed = "its browser context, since "
	script := func(js string) string { return "<script>" + js + "</script>" }
	for _, c := range []struct{ name, html, notReused string }{
		{"timer", script(`setInterval(() => fetch('/late/now'), 5)`), ""},
		{"fetch loop", script(`(async () => { for (;;) await fetch('/late/now').catch(() => {}) })()`), ""},
		{"retry of a held fetch", script(`const again = () => fetch('/late/held').catch(again); again()`), ""},
		{"event source", script(`new EventSource('/late/held')`), ""},
		{"socket", script(`const again = () => { new WebSocket('/late/socket').onclose = again }; again()`), ""},
		{"worker", script(`new Worker("/script?js=setInterval(() => fetch('/late/now'), 5)")`), ""},
		{"shared worker", script(`new SharedWorker("/script?js=setInterval(() => fetch('/late/now'), 5)")`), ""},
		{"leaving", script(`fetch('/late/now'); onpagehide = onunload = document.onvisibilitychange = () => navigator.sendBeacon('/late/held')`), ""},
		{"beacon", script(`navigator.sendBeacon('/late/held')`), disposed + "its page used navigator.sendBeacon"},
		{"keepalive", script(`fetch('/late/held', {keepalive: true})`), disposed + "its page used a keepalive request"},
		{"prefetch", `<link rel="prefetch" href="/late/held">`, ""},
		{"ping of a detached link", script(`Object.assign(document.createElement('a'), {href: '#', ping: '/late/held'}).click()`), disposed + "its page used a link with a ping"},
		{"download with no answer", `<a href="/late/held" download></a>` + script(`document.querySelector('a').click()`), disposed + "its page used a link that downloads"},
		{"policy report", `<style>p {}</style>`, disposed + "its page used a Content-Security-Policy that sent a report"},
	} {
		t.Run(c.name, func(t *testing.T) {
			app, notReused := inTurn(t, c.html, map[string]string{"a": visit("first", "", awaitLate)}, nil)
			assert.Equal(t, c.notReused, notReused)
			assert.Equal(t, c.notReused == "", app.handedOn(t))
			assert.Equal(t, map[string]bool{"a.json": true}, app.late)
		})
	}
}

func TestAPingFromAClosedShadowTreeKeepsThePort(t *testing.T) {
	const link = `<a href="#" ping="/late/held"><div>Go</div></a>`
	for html, want := range map[string]string{
		`<div id="host"></div><script>host.attachShadow({mode: 'closed'}).innerHTML = '` + link + `'</script>`: "its browser context, since its page used a link with a ping",
		// No script can see into this one, so only the network tells.
		`<div id="host"><template shadowrootmode="closed">` + link + `</template></div>`: "its browser context, since a request that the browser itself sent was still unanswered",
	} {
		app, notReused := inTurn(t, html, map[string]string{"a": visit("first", "", `input click "selector": "#host"`, awaitLate)}, nil)
		assert.Equal(t, want, notReused)
		assert.False(t, app.handedOn(t))
	}
}

func TestAnAuthSequencesBeaconKeepsThePort(t *testing.T) {
	app, notReused := inTurn(t, `<script>navigator.sendBeacon('/late/held')</script>`,
		map[string]string{"a": visit("own", `"auth": "first"`), "login": visit("first", "", awaitLate)}, nil)
	assert.Equal(t, `in auth "first", its browser context, since its page used navigator.sendBeacon`, notReused)
	assert.False(t, app.handedOn(t))
}

func TestABrowserThatWasOnlyAttachedToKeepsThePort(t *testing.T) {
	_, port, _ := strings.Cut(strings.TrimPrefix(runtest.StartBrowser(t, "about:blank"), "http://"), ":")
	app, notReused := inTurn(t, `<script>setInterval(() => fetch('/late/now'), 5)</script>`, map[string]string{"a": visit("own", "",
		`connectDebugger "reference": "outside", "host": "127.0.0.1", "port": `+port,
		`navigate goto "url": "/first", "connectionReason": "outside"`, awaitLate)}, nil)
	assert.Equal(t, "its port, since it attached to a program that goes on running", notReused)
	assert.False(t, app.handedOn(t))
	assert.Equal(t, map[string]bool{"a.json": true}, app.late)
}

func TestWhoIsGivenAUsedPort(t *testing.T) {
	const given = "its port, since Go code was given its address; see Options.ReusePorts"
	setup := func(*testing.T, *seqtest.Env) {}
	for name, c := range map[string]struct {
		adjust    func(*seqtest.Options)
		step      string
		notReused string
	}{
		"a bare handler":     {func(*seqtest.Options) {}, "listConnections", ""},
		"Setup":              {func(o *seqtest.Options) { o.Setup = setup }, "listConnections", given},
		"a step in Go":       {func(*seqtest.Options) {}, "own", given},
		"Setup that vouches": {func(o *seqtest.Options) { o.Setup, o.ReusePorts = setup, true }, "own", ""},
		"fresh isolation": {
			func(o *seqtest.Options) { o.Isolation, o.ReusePorts = "fresh", true }, "listConnections",
			"its browser context, since isolation is fresh",
		},
	} {
		t.Run(name, func(t *testing.T) {
			app, notReused := inTurn(t, "", map[string]string{"a": visit("first", "", c.step)}, func(_ *relay, o *seqtest.Options) {
				o.Steps = map[string]seqtest.StepFunc{"own": func(context.Context, map[string]any) (any, error) { return 1, nil }}
				c.adjust(o)
			})
			assert.Equal(t, c.notReused, notReused)
			assert.Equal(t, c.notReused == "", app.handedOn(t))
		})
	}
}

func TestAnAppPerSequenceGetsNoRequestOfAnothersPage(t *testing.T) {
	for html, handedOn := range map[string]bool{
		`<script>const again = () => fetch('/late/held').catch(again); again()</script>`: true,
		`<a href="/late/held" download></a><script>document.links[0].click()</script>`:   false,
	} {
		var second *relay
		first, _ := inTurn(t, html, map[string]string{"a": visit("first", "", awaitLate)}, func(first *relay, o *seqtest.Options) {
			second = newRelay("")
			o.ReusePorts = true
			o.Setup = func(_ *testing.T, env *seqtest.Env) {
				env.Handler = map[string]*relay{"a.json": first, "b.json": second}[env.Path]
			}
		})
		assert.Equal(t, handedOn, first.hosts["a.json"][0] == second.hosts["b.json"][0], html)
		assert.Empty(t, second.late, html)
	}
}

func TestGoTestsShareAPortOnlyIfTheyVouch(t *testing.T) {
	runtest.NeedsBrowser(t)
	for _, vouch := range []bool{false, true} {
		urls := map[string]bool{}
		for range 3 { // one may wear its browser context out
			seqtest.Test(t, seqtest.Options{Handler: new(witness), ReusePorts: vouch}, func(s *seqtest.Session) {
				urls[s.Env().URL] = true
				s.Goto("/")
				s.Find("p").Expect().Text(nobody)
				s.Find("i").Expect().Text("none")
				s.Eval(`localStorage.token = document.cookie = 'left=1'`)
			})
		}
		assert.Equal(t, vouch, len(urls) < 3)
	}
}

// callLater has /arm leave something that asks for /late/now on its own port, which the page /second sets off and waits for.
func callLater(leave func(call func()) (fire func())) func(*relay, *seqtest.Options) {
	return func(app *relay, _ *seqtest.Options) {
		armed, called := make(chan func(), 1), make(chan struct{})
		app.HandleFunc("/arm", func(_ http.ResponseWriter, r *http.Request) {
			url := "http://" + r.Host + "/late/now"
			armed <- leave(func() {
				defer close(called)
				if resp, err := http.Get(url); err == nil {
					_ = resp.Body.Close()
				}
			})
		})
		fire := sync.OnceFunc(func() {
			(<-armed)()
			<-called
		})
		app.HandleFunc("/second", func(w http.ResponseWriter, r *http.Request) {
			fire()
			app.page(w, r)
		})
	}
}

func TestAGoroutineOfTheAppsKeepsThePort(t *testing.T) {
	app, notReused := inTurn(t, "", map[string]string{"a": visit("first", "", `request "url": "/arm"`)}, callLater(func(call func()) func() {
		fired := make(chan struct{})
		go func() {
			<-fired
			call()
		}()
		return func() { close(fired) }
	}))
	assert.Equal(t, "its port, since a goroutine that the handler started was still running", notReused)
	assert.False(t, app.handedOn(t))
	assert.Empty(t, app.late)
}

func TestATimerOfTheAppsIsPutDownToNoSequence(t *testing.T) {
	app, notReused := inTurn(t, "", map[string]string{"a": visit("first", "", `request "url": "/arm"`)}, callLater(func(call func()) func() {
		timer := time.AfterFunc(time.Hour, call)
		return func() { timer.Reset(0) }
	}))
	assert.Empty(t, notReused)
	assert.True(t, app.handedOn(t))
	assert.Equal(t, map[string]bool{"": true}, app.late)
}

func TestStepsReachTheirOwnSequenceOverUsedPorts(t *testing.T) {
	runtest.NeedsBrowser(t)
	var hosts sync.Map
	app := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hosts.Store(r.Host, true)
		if path := seqtest.EnvOf(r.Context()).Path; r.URL.Path != "/favicon.ico" && "/"+path != r.URL.Path+".json" {
			panic("it was taken for " + path)
		}
		_, _ = io.WriteString(w, "hello")
	})
	files := map[string]string{}
	for _, name := range []string{"a", "b", "c", "d"} {
		post := fmt.Sprintf(`request "url": "/%s", "method": "POST", "body": "x"`, name)
		files[name] = runtest.File(name, "", post, fmt.Sprintf(`navigate goto "url": "/%s"`, name), post)
	}
	seqtest.Run(t, seqtest.Options{Handler: app, Dir: tree(t, files), Parallel: 2, Count: 3})
	ports := 0
	for range hosts.Range {
		ports++
	}
	assert.Less(t, ports, 12)
}

// An audit reads from the app by itself, and may still be doing so when a run ends.
func TestEachRunOfAnAuditHasAPortOfItsOwn(t *testing.T) {
	runtest.NeedsBrowser(t)
	t.Setenv("SEQTEST_AUDIT", "1")
	const shows = `assert "selector": "p", "condition": "text", "operator": "equals", "right": "hello"`
	dir := tree(t, map[string]string{"a": visit("first", "", shows), "b": strings.Replace(visit("first", "", shows), "first", "b", 1)})
	for _, vouch := range []bool{false, true} {
		app := newRelay("<p>hello")
		seqtest.Run(t, seqtest.Options{Handler: app, Dir: dir, Parallel: 1, ReusePorts: vouch})
		assert.False(t, app.handedOn(t))
	}
}
