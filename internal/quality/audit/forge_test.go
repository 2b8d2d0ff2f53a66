package audit_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func send(method, path, body string, status int) string {
	return fmt.Sprintf(`request "method": %q, "url": %q, "json": %s, "expectStatus": %d, "saveAs": "r", "cookies": true`, method, path, body, status)
}

func get(path, saveAs string) string {
	return `request "url": "` + path + `", "expectStatus": 200, "cookies": true, "saveAs": "` + saveAs + `"`
}

// AUD-2
func TestAChangeIsNotTakenForASignInOrASignOut(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	answer := func(pattern, cookie string, status int, body string) {
		env.Mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Set-Cookie", cookie)
			w.WriteHeader(status)
			_, _ = fmt.Fprint(w, body)
		})
	}
	answer("POST /a", "csrf=abcdefgh", 201, `{"id": 7}`)
	answer("POST /b", "csrf=abcdefgh", 201, `{"token": "abcdefgh"}`)
	answer("GET /draft", "draft=1", 200, "")
	answer("DELETE /c", "draft=; Max-Age=0", 204, "")
	answer("GET /enter", "sid=1", 200, "")
	answer("DELETE /d", "sid=; Max-Age=0", 204, "")
	const password = `{"password": "correct horse"}`
	for name, steps := range map[string][]string{
		"sign-up":  {send("POST", "/a", password, 201)},
		"sign-in":  {send("POST", "/b", password, 201)},
		"delete":   {get("/draft", "r"), send("DELETE", "/c", "{}", 204)},
		"sign-out": {get("/enter", "r"), send("DELETE", "/d", "{}", 204)},
	} {
		env.Write(t, name+".json", runtest.File(name, "", steps...))
	}
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{
		"sign-up": {"write-lost POST /a: survived"},
		"delete":  {"write-lost DELETE /c: survived"},
	}, accused(report), text)
}

// AUD-1
func TestAnEarlierRunsCookieOrTimeDoesNotCatchALoss(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("GET /enter", func(w http.ResponseWriter, _ *http.Request) {
		id := rand.Text()
		w.Header().Set("Set-Cookie", "sid="+id)
		_, _ = fmt.Fprint(w, id)
	})
	env.Mux.HandleFunc("GET /me", func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.Header.Get("Cookie")) })
	env.Mux.HandleFunc("POST /renews", func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Set-Cookie", r.Header.Get("Cookie")) })
	env.Mux.HandleFunc("/time", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"id": 1, "at": %d}`, time.Now().UnixMilli())
	})
	env.Write(t, "cookie.json", runtest.File("cookie", "", get("/enter", "id"), send("POST", "/renews", "{}", 200), get("/me", "me"),
		`assert "left": "{{var:me.body}}", "operator": "contains", "right": "{{var:id.body}}"`))
	env.Write(t, "time.json", runtest.File("time", "", get("/time", "before"), send("POST", "/time", "{}", 200),
		`assert "left": "{{var:r.body.at}}", "operator": "gte", "right": "{{var:before.body.at}}"`))
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{
		"cookie": {"write-lost POST /renews: survived"},
		"time":   {"write-lost POST /time: survived"},
	}, accused(report), text)
}

// AUD-1
func TestAnAppsTimeIsTheRunsTimestampOnlyIfItWasSent(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var runs, at atomic.Int64
	answer := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"id": 1, "at": %d}`, at.Load())
	}
	// In the plain runs this app answers within the millisecond in which the run began, and afterwards later.
	env.Mux.HandleFunc("GET /clock", func(w http.ResponseWriter, r *http.Request) {
		later, _ := strconv.ParseInt(r.URL.RawQuery, 10, 64)
		at.Store(later - 1000)
		if runs.Add(1) > 2 {
			time.Sleep(2 * time.Millisecond)
			at.Store(time.Now().UnixMilli())
		}
		answer(w, r)
	})
	env.Mux.HandleFunc("POST /clock", answer)
	env.Mux.HandleFunc("GET /tell", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(2 * time.Millisecond)
		http.SetCookie(w, &http.Cookie{Name: "told", Value: r.URL.RawQuery})
	})
	env.Mux.HandleFunc("POST /told", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"id": 1, "at": %s}`, r.CookiesNamed("told")[0].Value)
	})
	env.Write(t, "chance.json", runtest.File("chance", "", get("/clock?{{timestamp+1000}}", "before"), send("POST", "/clock", "{}", 200),
		`assert "left": "{{var:r.body.at}}", "operator": "gte", "right": "{{var:before.body.at}}"`))
	env.Write(t, "sent.json", runtest.File("sent", "", get("/tell?{{timestamp}}", "before"), send("POST", "/told", "{}", 200),
		`assert "left": "{{var:r.body.at}}", "operator": "equals", "right": "{{timestamp}}"`))
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{
		"chance": {"write-lost POST /clock: survived"},
		"sent":   {"write-lost POST /told: survived"},
	}, accused(report), text)
}

// AUD-2
func TestAWriteIsSabotagedWithThoseThatSupersedeIt(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var values sync.Map
	env.Mux.HandleFunc("/v/{id}", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			value, _ := values.Load(r.URL.Path)
			_, _ = fmt.Fprint(w, value)
			return
		}
		body, _ := io.ReadAll(r.Body)
		values.Store(r.URL.Path, string(body))
	})
	for _, method := range []string{"PUT", "PATCH", "POST"} {
		path := "/v/" + method + "{{unique}}"
		env.Write(t, method+".json", runtest.File(method, "", send(method, path, `{"a": "one"}`, 200), send(method, path, `{"a": "two"}`, 200),
			get(path, "v"), `assert "left": "{{var:v.body}}", "operator": "contains", "right": "two"`))
	}
	put := send("PUT", "/v/same{{unique}}", `"one"`, 200)
	env.Write(t, "same.json", runtest.File("same", "", put, put, get("/v/same{{unique}}", "v"),
		`assert "left": "{{var:v.body}}", "operator": "contains", "right": "one"`))
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{"POST": {"write-lost POST /v/*: survived"}}, accused(report), text)
}

// AUD-1
func TestAnAnswerThatSeqtestSuppliedCanBeSaved(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	serveAccounts(env)
	env.Page("/page", `<button onclick="fetch('/g', {method: 'POST'}).then(r => r.json())">Go</button>`)
	env.Write(t, "a.json", runtest.File("a", `"startUrl": "/page"`,
		`input click "selector": "button", "response": {"url": "/g", "saveAs": "r"}`,
		`assert "left": "{{var:r.body.message}}", "operator": "equals", "right": "Saved"`))
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{"a": {"write-lost POST /g: survived"}}, accused(report), text)
}
