package audit_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// accused returns what each sequence did not catch.
func accused(report *audit.Report) map[string][]string {
	all := verdicts(report)
	for name, list := range all {
		if all[name] = slices.DeleteFunc(list, func(v string) bool { return strings.HasSuffix(v, ": caught") }); len(all[name]) == 0 {
			delete(all, name)
		}
	}
	return all
}

// serveAccounts serves an app whose paths say nothing of what they are for.
func serveAccounts(env *runtest.Env) {
	var tokens sync.Map
	issue := func() string {
		token := rand.Text()
		tokens.Store(token, true)
		return token
	}
	answer := func(pattern, body string) {
		env.Mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprint(w, strings.ReplaceAll(body, "TOKEN", issue()))
		})
	}
	setCookie := func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "s", Value: issue(), Path: "/"})
		http.Redirect(w, r, "/me", http.StatusSeeOther)
	}
	env.Mux.HandleFunc("POST /a", setCookie)
	answer("POST /b", `{"key": "TOKEN"}`)
	answer("POST /c", `{"accessToken": "TOKEN", "user": {"id": 1}}`)
	answer("POST /d", `{"hits": [{"id": 1, "title": "Tea"}], "took": 3}`)
	answer("POST /e", `{"data": {"note": {"id": 1, "title": "Tea"}}}`)
	answer("POST /f", `{"valid": false, "why": "too short"}`)
	answer("POST /g", `{"id": 7, "title": "Tea", "message": "Saved"}`)
	answer("POST /h", `{"ok": true, "title": "Tea", "at": "TOKEN"}`)
	env.Mux.HandleFunc("GET /me", func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if cookie, err := r.Cookie("s"); err == nil {
			token = cookie.Value
		}
		if _, known := tokens.Load(token); !known {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprint(w, "<!doctype html><h1>Ada</h1>")
	})
	var mu sync.Mutex
	var items []string
	env.Mux.HandleFunc("/items", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		if r.Method == http.MethodPost {
			items = append(items, "Tea")
			_, _ = fmt.Fprint(w, `{"message": "Saved"}`)
			return
		}
		_ = json.NewEncoder(w).Encode(items)
	})
}

// AUD-2
func TestARequestWhoseAnswerIsWhatIsNeededIsNotAccused(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	serveAccounts(env)
	post := func(path, body string) string {
		return `request "method": "POST", "url": "` + path + `", "json": ` + body + `, "expectStatus": 200, "saveAs": "r", "cookies": true`
	}
	says := func(path, want string) string {
		return `assert "left": "{{var:r.body.` + path + `}}", "operator": "equals", "right": "` + want + `"`
	}
	const password, tea = `{"user": "ada", "password": "correct horse"}`, `{"title": "Tea"}`
	for name, steps := range map[string][]string{
		"cookie":       {post("/a", password)},
		"magic-link":   {post("/a", `{"code": "123"}`)},
		"used-token":   {post("/b", `{}`), `request "url": "/me", "headers": {"Authorization": "Bearer {{var:r.body.key}}"}, "expectStatus": 200`},
		"unused-token": {post("/c", password)},
		"search":       {post("/d", `{"q": "Tea"}`), says("hits.0.title", "Tea")},
		"graphql":      {post("/e", `{"query": "query Note { note { title } }"}`), says("data.note.title", "Tea")},
		"preview":      {post("/f", tea), says("why", "too short")},

		"mutation":    {post("/e", `{"query": "mutation { note { title } }"}`), says("data.note.title", "Tea")},
		"record":      {post("/g", tea), says("message", "Saved")},
		"echo":        {post("/h", tea), says("title", "Tea")},
		"can-be-read": {post("/items", tea), says("message", "Saved")},
	} {
		env.Write(t, name+".json", runtest.File(name, "", steps...))
	}
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{
		"mutation":    {"write-lost POST /e: survived"},
		"record":      {"write-lost POST /g: survived"},
		"echo":        {"write-lost POST /h: survived"},
		"can-be-read": {"write-lost POST /items: survived"},
	}, accused(report), text)
	assert.Contains(t, text, "\n11 of 15 sabotages caught\n")
	assert.Contains(t, report.Sequences[1].Text(true), "note: write-lost POST /a does not count: it signs in")
}

// AUD-2
func TestWhatAPageDoesForItselfIsNotAccused(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	serveAccounts(env)
	env.Mux.HandleFunc("GET /stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: {\"client\": %q}\n\n", rand.Text())
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	page := func(name, html string, steps ...string) {
		env.Page("/pages/"+name, html)
		env.Write(t, name+".json", runtest.File(name, `"startUrl": "/pages/`+name+`"`, steps...))
	}
	click := func(selector string) string { return `input click "selector": "` + selector + `", "timeoutMs": 300` }
	const heading = `assert "selector": "h1", "condition": "present", "timeoutMs": 300`
	page("form", `<form method=post action=/a><input type=password name=password><button>Go</button></form>`,
		`input fill "selector": "input", "text": "correct horse"`, click("button"), heading)
	page("refresh", `<h1>Ada</h1><script>fetch('/c', {method: 'POST', headers: {Authorization: 'Bearer old'}})</script>`, heading)
	page("subscribes", `<script>new EventSource('/stream').onmessage = e =>
		fetch('/mark/topics', {method: 'POST', body: e.data}).then(() => document.body.innerHTML = '<h1>Live</h1>')</script>`, `wait "selector": "h1"`)
	page("validates", `<input oninput="document.body.append(document.createElement('h1')); fetch('/f', {method: 'POST', body: value})">`,
		`input fill "selector": "input", "text": "x"`, heading)
	const dialog = `<h1>Notes</h1><button id=open onclick="ask.show()">Delete</button><dialog id=ask><button id=cancel onclick="ask.close()">No</button><a id=stay>Help</a></dialog>`
	page("cancels", dialog, click("#open"), click("#cancel"), heading)
	page("opens", dialog, click("#open"), click("#stay"), heading)

	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{"opens": {"no-input input steps: survived"}}, accused(report), text)
}
