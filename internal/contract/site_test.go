package contract_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/openapi"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// document has the type of id on line 6, and the statuses of GET /notes/{kind} on line 11.
const document = `openapi: 3.0.3
info: {title: Notes}
components:
  schemas:
    Note: {type: object, required: [id], properties: {
      id: {type: integer}, tags: {type: array}, token: {type: string, maxLength: 3}, text: {type: string, maxLength: 3}}}
servers: [{url: /api}]
paths:
  /notes/{kind}:
    get:
      responses:
        200: &note {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
        302: {}
    post:
      requestBody:
        content:
          application/json: &body {schema: {required: [n], properties: {n: {type: integer}}}}
          application/x-www-form-urlencoded: *body
          multipart/form-data: *body
      responses: {200: *note, 400: {}}
  /events:
    get:
      responses:
        200: {content: {text/event-stream: {schema: {type: string}}}}
`

const (
	getNote = "GET /notes/{kind}"
	click   = `input click "selector": "#b"`
	hurry   = click + `, "detectChanges": false`
	look    = `assert "selector": "body", "condition": "present"`
	badID   = "body.id is string"
)

func writeDocument(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "openapi.yaml")
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// newSite serves an API whose answer to /api/notes/KIND is of that kind.
func newSite(t *testing.T, location string, change ...func(*config.Config)) *runtest.Env {
	t.Helper()
	settings := config.Default()
	settings.OpenAPI = location
	for _, apply := range change {
		apply(settings)
	}
	e := runtest.New(t, runner.Options{Settings: settings, OpenAPI: new(openapi.Loader)})
	for kind, body := range map[string]string{
		"good": `{"id": 1}`, "bad": `{"id": "7"}`, "nulls": `{"id": 1, "tags": null}`, "both": `{"id": "7", "tags": null}`,
	} {
		e.Mux.HandleFunc("/api/notes/"+kind, answer(http.StatusOK, body))
	}
	e.Mux.HandleFunc("/api/notes/teapot", answer(http.StatusTeapot, `{}`))
	e.Mux.HandleFunc("/api/notes/refused", answer(http.StatusBadRequest, `{}`))
	e.Mux.HandleFunc("/api/other", answer(http.StatusOK, `{}`))
	e.Mux.Handle("/api/notes/found", http.RedirectHandler("/api/notes/good", http.StatusFound))
	e.Mux.Handle("/api/notes/moved", http.RedirectHandler("/api/notes/good", http.StatusMovedPermanently))
	e.Mux.Handle("/elsewhere", http.RedirectHandler("/api/notes/bad", http.StatusFound))
	e.Mux.HandleFunc("/api/notes/cut", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "100")
		answer(http.StatusOK, `{"id": 1}`)(w, r)
	})
	e.Mux.HandleFunc("/api/notes/huge", func(w http.ResponseWriter, r *http.Request) {
		const size = 33 << 20
		w.Header().Set("Content-Length", strconv.Itoa(size))
		answer(http.StatusOK, `{"id": 1}`+strings.Repeat(" ", size-len(`{"id": 1}`)))(w, r)
	})
	e.Mux.HandleFunc("/api/notes/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	e.Page("/fine", "<h1>Fine</h1>")
	return e
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func get(kind string) string { return `request "url": "/api/notes/` + kind + `"` }

func button(onClick string) string {
	return `<button id=b>Go</button><script>b.onclick = async () => {` + onClick + `}</script>`
}

func passes(name, page string, steps ...string) runtest.Case {
	return runtest.Case{Name: name, Fields: `"rules": 2`, Page: page, Steps: steps}
}

func failing(c runtest.Case, at int, says ...string) runtest.Case {
	c.FailsAt = at
	c.Says = says
	return c
}

func with(c runtest.Case, fields string) runtest.Case {
	c.Fields += ", " + fields
	return c
}
