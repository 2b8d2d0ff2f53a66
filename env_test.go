package seqtest_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

// A witness is an app that remembers who asked for each path.
type witness struct{ asked sync.Map }

func (a *witness) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	who := r.Header.Get("X-Key") + "|" + r.Header.Get("Cookie")
	a.asked.Store(r.URL.Path, who)
	w.Header().Set("Access-Control-Allow-Origin", "*")
	switch query := r.URL.Query(); {
	case query.Has("to"):
		http.Redirect(w, r, query.Get("to"), http.StatusFound)
	case query.Has("js"):
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, query.Get("js"))
	default:
		w.Header().Set("Content-Type", "text/html")
		_, _ = fmt.Fprintf(w, `<p>%s</p><i></i><a href="/popup" target="_blank">open</a>%s
			<script>document.querySelector('i').textContent = localStorage.token ?? 'none'</script>`, who, query.Get("html"))
	}
}

func (a *witness) saw(path string) any {
	who, _ := a.asked.Load(path)
	return who
}

func signedIn(app http.Handler) seqtest.Options {
	return seqtest.Options{Handler: app, Setup: func(_ *testing.T, env *seqtest.Env) {
		env.Cookies = append(env.Cookies, &http.Cookie{Name: "id", Value: "ada", HttpOnly: true})
		env.LocalStorage["token"] = "stored"
		env.Headers.Set("X-Key", "key")
	}}
}

const ada, nobody = "key|id=ada", "|"

// ENV-1
func TestSetupKnowsItsURLAndMayCallIt(t *testing.T) {
	var known string
	get := func(t *testing.T, url string) int {
		resp, err := http.Get(url)
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
		return resp.StatusCode
	}
	seqtest.Test(t, seqtest.Options{Setup: func(t *testing.T, env *seqtest.Env) {
		known = env.URL
		assert.Equal(t, http.StatusServiceUnavailable, get(t, env.URL))
		env.Handler = new(witness)
		assert.Equal(t, http.StatusOK, get(t, env.URL))
	}}, func(s *seqtest.Session) {
		s.Get("/").Status(200)
		assert.Equal(s, known, s.Env().BaseURL)
	})
}

func TestURLOfAnAppServedElsewhere(t *testing.T) {
	elsewhere := httptest.NewServer(new(witness))
	defer elsewhere.Close()
	seqtest.Test(t, seqtest.Options{BaseURL: elsewhere.URL, Setup: func(t *testing.T, env *seqtest.Env) {
		assert.Equal(t, elsewhere.URL, env.URL)
	}}, func(s *seqtest.Session) { s.Get("/").Status(200) })

	var offered string
	seqtest.Test(t, seqtest.Options{Setup: func(_ *testing.T, env *seqtest.Env) {
		offered = env.URL
		env.BaseURL = elsewhere.URL
	}}, func(s *seqtest.Session) {
		s.Get("/").Status(200)
		assert.Equal(s, elsewhere.URL, s.Env().URL)
		freed, err := net.Listen("tcp", strings.TrimPrefix(offered, "http://"))
		require.NoError(s, err)
		require.NoError(s, freed.Close())
	})
}

// ENV-2
func TestEnvSignsRequestsIn(t *testing.T) {
	app, other := new(witness), new(witness)
	elsewhere := httptest.NewServer(other)
	defer elsewhere.Close()
	seqtest.Test(t, signedIn(app), func(s *seqtest.Session) {
		s.Step("request", seqtest.Args{"url": "/hop?to=/plain", "cookies": "page"})
		s.Step("request", seqtest.Args{"url": "/away?to=" + elsewhere.URL + "/landed", "cookies": "page"})
		s.Step("request", seqtest.Args{"url": "/own", "headers": seqtest.Args{"x-key": "mine"}, "cookies": true})
	})
	assert.Equal(t, ada, app.saw("/plain"))
	assert.Equal(t, "mine|id=ada", app.saw("/own"))
	assert.Equal(t, "|id=ada", other.saw("/landed"), "cookies are for a host, whatever the port")
}

func TestEnvSignsPagesIn(t *testing.T) {
	runtest.NeedsBrowser(t)
	app, other := new(witness), new(witness)
	elsewhere := httptest.NewServer(other)
	defer elsewhere.Close()
	away := strings.Replace(elsewhere.URL, "127.0.0.1", "localhost", 1)
	seqtest.Test(t, signedIn(app), func(s *seqtest.Session) {
		s.Goto(`/first?html=<iframe src="/frame"></iframe>`)
		s.Find("i").Expect().Text("stored")
		s.Eval(`away => Promise.all([fetch('/hop?to=/fetched'), fetch('/away?to=' + away + '/landed'), fetch(away + '/direct'),
			fetch('/own', {headers: {'x-key': 'mine'}})]).then(() => 1)`, away)
		s.Eval(`new Promise(done => { new Worker("/w?js=fetch('/worker').then(() => postMessage(1))").onmessage = () => done(1) })`)
		s.Route("**/routed", seqtest.Route{Body: "canned"})
		assert.Equal(s, "canned", s.Eval(`fetch('/unrouted').then(() => fetch('/routed')).then(r => r.text())`).String())
		popup := s.Find("a").ClickForPopup()
		popup.Find("p").Expect().Text(ada)
		popup.Find("i").Expect().Text("stored")
		popup.Get("/of-popup").Status(200)

		bob := s.NewUser("bob")
		bob.Goto("/bob")
		bob.Find("i").Expect().Text("none")
		bob.Get("/of-bob").Status(200)

		s.Eval(`localStorage.clear()`)
		s.Reload()
		s.Find("i").Expect().Text("none")
	})
	for _, path := range []string{"/first", "/frame", "/fetched", "/worker", "/unrouted", "/of-popup"} {
		assert.Equal(t, ada, app.saw(path), path)
	}
	assert.Equal(t, "mine|id=ada", app.saw("/own"))
	assert.Nil(t, app.saw("/"), "no page is loaded for the storage")
	for _, who := range []any{app.saw("/bob"), app.saw("/of-bob"), other.saw("/landed"), other.saw("/direct")} {
		assert.Equal(t, nobody, who)
	}
}

func TestEnvLeavesNothingForTheNextTest(t *testing.T) {
	runtest.NeedsBrowser(t)
	server := httptest.NewServer(new(witness))
	defer server.Close()
	opts := signedIn(nil)
	opts.BaseURL = server.URL
	alone := seqtest.Sequence{Emulate: seqtest.Emulation{Width: 611, Height: 411}} // no other test's context fits
	var history [2]int
	alone.Test(t, opts, func(s *seqtest.Session) {
		s.Goto("/")
		s.Find("p").Expect().Text(ada)
		s.Eval("history.length").Decode(&history[0])
	})
	alone.Test(t, seqtest.Options{BaseURL: server.URL}, func(s *seqtest.Session) {
		s.Goto("/")
		s.Find("p").Expect().Text(nobody)
		s.Find("i").Expect().Text("none")
		s.Eval("history.length").Decode(&history[1])
	})
	assert.Equal(t, history[1], history[0])
}

// tree returns a folder with these sequence files.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".json"), []byte(content), 0o600))
	}
	return dir
}

func TestAuthRunsWithoutTheEnvAndGoesOnTopOfIt(t *testing.T) {
	runtest.NeedsBrowser(t)
	app := new(witness)
	opts := signedIn(app)
	opts.Dir = tree(t, map[string]string{"login": `{"name": "login", "commands": [
		{"tool": "navigate", "params": {"action": "goto", "url": "/login?html=<script>localStorage.token = 'of auth'</script>"}}]}`})
	seqtest.Sequence{Auth: "login"}.Test(t, opts, func(s *seqtest.Session) {
		s.Goto("/")
		s.Find("p").Expect().Text(ada)
		s.Find("i").Expect().Text("of auth")
	})
	assert.Equal(t, nobody, app.saw("/login"))
}

func TestEachSequenceInASharedTabHasItsOwnEnv(t *testing.T) {
	runtest.NeedsBrowser(t)
	file := func(name, who string) string {
		return fmt.Sprintf(`{"name": %q, "rules": 2, "startUrl": "/", "commands": [
			{"tool": "assert", "params": {"selector": "p", "condition": "text", "operator": "equals", "right": %q}},
			{"tool": "assert", "params": {"selector": "i", "condition": "text", "operator": "equals", "right": "%[1]s.json"}}]}`, name, who)
	}
	dir := tree(t, map[string]string{"a": file("a", "a.json|"), "b": file("b", "b.json|"), "c": file("c", nobody)})
	seqtest.Run(t, seqtest.Options{Dir: dir, Isolation: "none", Handler: new(witness), Setup: func(_ *testing.T, env *seqtest.Env) {
		env.LocalStorage["token"] = env.Path
		if env.Path != "c.json" {
			env.Headers.Set("X-Key", env.Path)
		}
	}})
}
