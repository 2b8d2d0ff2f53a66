package httpsteps_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func requestSite(t *testing.T) *runtest.Env {
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header()["X-Twice"] = []string{"a", "b"}
		_ = json.NewEncoder(w).Encode(map[string]string{
			"method": r.Method, "body": string(body), "type": r.Header.Get("Content-Type"), "cookie": r.Header.Get("Cookie"),
			"authorization": r.Header.Get("Authorization"), "q": r.URL.Query().Get("q"),
		})
	})
	env.Mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "id", Value: "s3ss10n-value", HttpOnly: true})
	})
	env.Mux.HandleFunc("/hops/{n}", func(w http.ResponseWriter, r *http.Request) {
		if n, _ := strconv.Atoi(r.PathValue("n")); n > 0 {
			http.Redirect(w, r, strconv.Itoa(n-1), http.StatusFound)
		}
	})
	env.Mux.HandleFunc("/stall", func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	env.Mux.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") })
	env.Mux.HandleFunc("/size/{n}", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		_, _ = io.WriteString(w, strings.Repeat("x", n-1)+"!")
	})
	env.Mux.HandleFunc("/latin", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=iso-8859-1")
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write([]byte("caf\xe9"))
		_ = packed.Close()
	})
	return env
}

func saved(path, right string) string {
	return `assert "left": "{{var:r.` + path + `}}", "operator": "equals", "right": ` + right
}

func TestRequest(t *testing.T) {
	env := requestSite(t)
	for _, from := range []string{"node", "browser"} {
		t.Run(from, func(t *testing.T) {
			request := func(more string) string {
				return `request "saveAs": "r", "destination": "` + from + `", "url": ` + more
			}
			cases := []runtest.Case{
				{Name: "P5 any status passes", Steps: []string{request(`"/nope"`), saved("status", "404"), saved("ok", "false"), saved("statusText", `"Not Found"`)}},
				{Name: "P5 twenty redirects", Steps: []string{request(`"/hops/19"`), saved("ok", "true"), request(`"/hops/21"`)}, FailsAt: 3},
				{Name: "P5 a cut body", Steps: []string{request(`"/cut"`)}, FailsAt: 1},
				{Name: "the timeout covers the body", Steps: []string{request(`"/stall", "timeoutMs": 200`)}, FailsAt: 1, Says: []string{"within 200ms"}},
				{Name: "P6 headers and a whole body", Steps: []string{
					request(`"/echo?q=a é"`), saved("headers['x-twice']", `"a, b"`), saved("body.q", `"a é"`),
					request(`"/latin", "headers": {"accept-encoding": "gzip"}`), saved("body", `"café"`),
					request(`"/size/300000"`), `assert "left": "{{var:r.body}}", "operator": "matches", "right": "^x{299999}!$"`}},
				{Name: "a raw body", Steps: []string{
					request(`"/echo", "method": "PUT", "body": "é"`), saved("body.body", `"é"`), saved("body.type", `"text/plain;charset=UTF-8"`),
					request(`"/echo", "method": "POST", "body": "", "headers": {"content-type": "a/b"}`), saved("body.type", `"a/b"`)}},
				{Name: "no body with GET", Steps: []string{request(`"/echo", "body": "x"`)}, FailsAt: 1, Says: []string{"cannot have a body"}},
				{Name: "a header stays one header", Steps: []string{request(`"/echo", "headers": {"a": "b\r\nc: d"}`)}, FailsAt: 1, Says: []string{"does not allow"}},
				{Name: "CK-3 json", Options: runner.RunOptions{Variables: map[string]string{"v": `a"b`}}, Steps: []string{
					request(`"/echo", "method": "POST", "json": {"k": ["{{var:v}}"]}`), saved("body.body.k.0", `"a\"b"`), saved("body.type", `"application/json"`)}},
				{Name: "CK-3 form", Steps: []string{request(`"/echo", "method": "POST", "form": {"a b": "&", "n": [1, 2]}`), saved("body.body", `"a+b=%26&n=1&n=2"`)}},
				{Name: "CK-3 a null status does not drop the check", FailsAt: 1, Says: []string{`"expectStatus" must be`, "not null"}, Steps: []string{
					request(`"/nope", "expectStatus": null`)}},
				{Name: "CK-3 expectStatus", FailsAt: 2, Says: []string{"got:     404 Not Found", "want:    200", "404 page not found"}, Steps: []string{
					request(`"/nope", "expectStatus": [200, 404]`), request(`"/nope", "expectStatus": 200`)}},
				{Name: "the limit on a body", Steps: []string{request(`"/size/67108865"`)}, FailsAt: 1, Says: []string{"64 MiB"}},
			}
			for i := range cases {
				cases[i].Page = "<p>"
			}
			env.Check(t, cases...)
		})
	}
	env.Check(t,
		runtest.Case{Name: "CK-3 cookies only where asked", Steps: []string{
			`request "url": "/login", "cookies": true`, `request "url": "/echo", "saveAs": "r"`, saved("body.cookie", `""`),
			`request "url": "/echo", "saveAs": "r", "cookies": true`, saved("body.cookie", `"id=s3ss10n-value"`)}},
		runtest.Case{Name: "the jar is the run's own", Steps: []string{`request "url": "/echo", "saveAs": "r", "cookies": true`, saved("body.cookie", `""`)}},
		runtest.Case{Name: "the page's cookies and CORS", Page: "<p>", FailsAt: 4, Says: []string{"CORS"}, Steps: []string{
			`request "url": "login", "destination": "browser"`, `request "url": "/echo", "destination": "browser", "saveAs": "r"`,
			saved("body.cookie", `"id=s3ss10n-value"`), `request "url": "$OTHER/echo", "destination": "browser"`}},
	)
}

func TestCK6HeaderSecretsReachNoResult(t *testing.T) {
	out := requestSite(t).Run(t, runtest.Case{FailsAt: 3, Steps: []string{
		`request "url": "/login", "cookies": true`,
		`request "url": "/echo", "saveAs": "r", "cookies": true, "headers": {"Authorization": "Bearer t0ken-value"}`, saved("body", `""`)}})
	data, err := json.Marshal(out)
	assert.NoError(t, err)
	assert.Contains(t, out.Error, "***")
	assert.NotContains(t, string(data), "t0ken-value")
	assert.NotContains(t, string(data), "s3ss10n-value")
}

func TestP6_ABodyThatCannotBeUnpackedPassesNoCheck(t *testing.T) {
	env := requestSite(t)
	env.Mux.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "br")
		_, _ = io.WriteString(w, "\x1b\x04\x00")
	})
	out := env.Run(t, runtest.Case{FailsAt: 3, Steps: []string{
		`request "url": "/packed", "saveAs": "r"`, saved("status", "200"), `assert "left": "{{var:r.body}}", "operator": "notContains", "right": "error"`,
	}})
	assert.Contains(t, strings.Join(out.Warnings, ""), "br cannot be unpacked")
}
