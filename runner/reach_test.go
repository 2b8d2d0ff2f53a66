package runner_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/sys/proc"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func envWithFlags(t *testing.T, flags map[string][]string) *runtest.Env {
	t.Helper()
	settings, err := config.Load(config.Inputs{NoFile: true, Flags: flags})
	require.NoError(t, err)
	return runtest.New(t, runner.Options{Settings: settings})
}

// selfSigned serves the site over TLS too, and returns the options that make that the app.
func selfSigned(t *testing.T, e *runtest.Env) runner.RunOptions {
	t.Helper()
	e.Page("/home", "<h1>Home</h1>")
	server := httptest.NewUnstartedServer(e.Mux)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return runner.RunOptions{BaseURL: server.URL, KeepOrigins: []string{e.URL}}
}

// HTP-5
func TestAnUntrustedCertificateNamesTheOption(t *testing.T) {
	e := envWithFlags(t, nil)
	app := selfSigned(t, e)
	says := []string{"--ignore-https-errors"}
	e.Check(t,
		runtest.Case{Name: "request", Options: app, Steps: []string{`request "url": "/home"`}, FailsAt: 1, Says: says},
		runtest.Case{Name: "goto", Options: app, Steps: []string{`navigate goto "url": "/home"`}, FailsAt: 1, Says: says},
		runtest.Case{Name: "startUrl", Options: app, Fields: `"startUrl": "/home"`, Steps: []string{`navigate reload`}, Says: says},
		runtest.Case{Name: "from a page", Options: app, Page: "<p>", Steps: []string{`request "destination": "browser", "url": "` + app.BaseURL + `"`}, FailsAt: 1, Says: says},
	)
}

// HTP-5
func TestIgnoreHTTPSErrorsAcceptsASelfSignedCertificate(t *testing.T) {
	e := envWithFlags(t, map[string][]string{"ignore-https-errors": {"true"}})
	app := selfSigned(t, e)
	e.Page("/worker.js", "")
	e.Mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			defer func() { _ = conn.CloseNow() }()
			_, _, _ = conn.Read(r.Context())
		}
	})
	const visit = `navigate goto "url": "/home"`
	const atHome = `assert "selector": "h1", "condition": "text", "operator": "equals", "right": "Home"`
	e.Helper(t, "sign-in", "", `request "url": "/home", "expectStatus": 200`, visit)
	e.Check(t,
		runtest.Case{Name: "request", Options: app, Steps: []string{`request "url": "/home", "expectStatus": 200`}},
		runtest.Case{Name: "page", Options: app, Steps: []string{visit, atHome}},
		runtest.Case{Name: "a reused context", Options: app, Steps: []string{visit, atHome}},
		runtest.Case{Name: "auth", Options: app, Fields: `"auth": "sign-in"`, Steps: []string{visit, atHome}},
		runtest.Case{Name: "a socket and a service worker", Options: app, Steps: []string{visit,
			`wait "expression": "(window.socket ??= new WebSocket('/socket')).readyState === 1"`,
			`inspect evaluateExpression "expression": "navigator.serviceWorker.register('/worker.js').then(() => true)"`}},
	)
}

// A gateLog is the credentials that came with each request for /seen/{label}.
type gateLog struct {
	mu   sync.Mutex
	seen map[string]string
}

func watchGate(e *runtest.Env) *gateLog {
	l := &gateLog{seen: map[string]string{}}
	e.Mux.HandleFunc("/seen/{label}", func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		defer l.mu.Unlock()
		_, password, _ := r.BasicAuth()
		l.seen[r.PathValue("label")] = strings.TrimSpace(r.Header.Get("Gate-Key") + " " + password)
		fmt.Fprintf(w, "<p>%s %s", l.seen[r.PathValue("label")], r.Header.Get("Authorization"))
	})
	e.Mux.HandleFunc("/leave/{label}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, e.OtherURL+"/seen/"+r.PathValue("label"), http.StatusFound)
	})
	return l
}

func (l *gateLog) take() map[string]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	seen := l.seen
	l.seen = map[string]string{}
	return seen
}

func withPassword(e *runtest.Env) runner.RunOptions {
	return runner.RunOptions{BaseURL: strings.Replace(e.URL, "://", "://ci:p%40ssword@", 1), KeepOrigins: []string{e.OtherURL}}
}

var gateKey = map[string][]string{"header": {"gate-key=open-sesame"}}

const bothSent = "open-sesame p@ssword"

// HTP-5
func TestRequestsSendHeadersAndCredentialsToTheAppOnly(t *testing.T) {
	e := envWithFlags(t, gateKey)
	seen := watchGate(e)
	e.Helper(t, "sign-in", "", `request "url": "/seen/auth"`)
	e.Run(t, runtest.Case{Options: withPassword(e), Fields: `"auth": "sign-in"`, Steps: []string{
		`request "url": "/seen/app"`, `request "url": "$OTHER/seen/other"`, `request "url": "/leave/redirected"`,
		`request "url": "/seen/own", "headers": {"Gate-Key": "mine", "Authorization": "Bearer mine"}`,
	}})
	assert.Equal(t, map[string]string{"auth": bothSent, "app": bothSent, "other": "", "redirected": "", "own": "mine"}, seen.take())
}

// HTP-5
func TestPagesSendHeadersAndCredentialsToTheAppOnly(t *testing.T) {
	e := envWithFlags(t, gateKey)
	seen := watchGate(e)
	e.Helper(t, "sign-in", "", `navigate goto "url": "/seen/auth"`)
	e.Run(t, runtest.Case{
		Options: withPassword(e), Fields: `"auth": "sign-in", "requiredConnections": [{"reference": "bob", "url": "/seen/bob"}]`,
		Page: `<img src=/seen/image><img src=$OTHER/seen/other><img src=/leave/redirected><a href=/seen/popup target=_blank>open</a>`,
		Steps: []string{
			`request "url": "/seen/fetch", "destination": "browser"`, `input click "selector": "a", "popup": "new"`, `navigate goto "url": "/leave/left"`,
		},
	})
	assert.Equal(t, map[string]string{
		"auth": bothSent, "bob": bothSent, "image": bothSent, "fetch": bothSent, "popup": bothSent, "other": "", "redirected": "", "left": "",
	}, seen.take())

	e.Run(t, runtest.Case{Options: withPassword(e), Steps: []string{`navigate goto "url": "/seen/first"`}})
	e.Run(t, runtest.Case{Options: runner.RunOptions{BaseURL: e.OtherURL, KeepOrigins: []string{e.URL}}, Steps: []string{`navigate goto "url": "$URL/seen/next"`}})
	assert.Equal(t, map[string]string{"first": bothSent, "next": ""}, seen.take(), "a reused context keeps none")
}

// HTP-5
func TestHeadersAndCredentialsReachNoResult(t *testing.T) {
	e := envWithFlags(t, gateKey)
	watchGate(e)
	out := e.Run(t, runtest.Case{Options: withPassword(e), Steps: []string{`request "url": "/seen/app", "expectStatus": 201`}, FailsAt: 1, Says: []string{"<p>*** *** ***"}})
	data, err := json.Marshal(out)
	require.NoError(t, err)
	assert.NotRegexp(t, "open-sesame|ssword|Y2k6", string(data))
}

// HTP-5
func TestHeadersWithNoKnownAppAreNotSent(t *testing.T) {
	e := envWithFlags(t, gateKey)
	seen := watchGate(e)
	e.Write(t, "lost.json", runtest.File("lost", "", `request "url": "$URL/seen/lost"`))
	e.Write(t, "started.json", runtest.File("started", `"startUrl": "$URL"`, `request "url": "/seen/started"`))
	session := e.Engine.NewSession(false)
	defer session.Close()
	warnings := func(name string) string {
		tree, seq := e.Load(t, name)
		return strings.Join(session.Run(t.Context(), tree, seq, runner.RunOptions{}).Warnings, "")
	}
	assert.Contains(t, warnings("lost"), `"headers" is not sent`)
	assert.Empty(t, warnings("started"))
	assert.Equal(t, map[string]string{"lost": "", "started": "open-sesame"}, seen.take())
}

// HTP-5
func TestARemoteBrowserAcceptsASelfSignedCertificate(t *testing.T) {
	runtest.NeedsBrowser(t)
	path, err := chromium.Find(os.Getenv("SEQTEST_BROWSER"), false)
	require.NoError(t, err)
	profile := t.TempDir()
	remote, err := proc.StartTied(exec.Command(path, "--headless", "--no-sandbox", "--disable-background-networking",
		"--disable-component-update", "--no-first-run", "--remote-debugging-port=0", "--user-data-dir="+profile, "about:blank"))
	require.NoError(t, err)
	t.Cleanup(func() { remote.Stop(time.Second) })
	var address string
	require.Eventually(t, func() bool {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, whole := strings.Cut(string(written), "\n")
		address = "http://127.0.0.1:" + port
		return whole
	}, time.Minute, 20*time.Millisecond)
	e := envWithFlags(t, map[string][]string{"ignore-https-errors": {"true"}, "connect": {address}})
	e.Run(t, runtest.Case{Options: selfSigned(t, e), Steps: []string{`navigate goto "url": "/home", "expectStatus": 200`}})
}
