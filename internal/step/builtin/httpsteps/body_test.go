package httpsteps_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// fromBoth checks the cases with their requests sent by seqtest, and then by a page.
func fromBoth(t *testing.T, e *runtest.Env, cases ...runtest.Case) {
	t.Helper()
	e.Check(t, cases...)
	for _, c := range cases {
		c.Name += " from the browser"
		c.Page = "<p>"
		c.Steps = append([]string{}, c.Steps...)
		for i, s := range c.Steps {
			if strings.HasPrefix(s, "request") {
				c.Steps[i] += `, "destination": "browser"`
			}
		}
		e.Check(t, c)
	}
}

// showURI answers with the request's target as it came.
func showURI(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) }

// HTP-1
func TestQueryIsEncodedAndAdded(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Mux.HandleFunc("/uri", showURI)
	fromBoth(t, e,
		runtest.Case{Name: "encoded", Steps: []string{
			`request "url": "/uri", "query": {"q": "a&b é", "n": [1, true]}, "saveAs": "r"`, bodyIs("/uri?q=a%26b+%C3%A9&n=1&n=true")}},
		runtest.Case{Name: "after the URL's own", Steps: []string{`request "url": "/uri?a=1#top", "query": {"a": 2}, "saveAs": "r"`, bodyIs("/uri?a=1&a=2")}},
		runtest.Case{Name: "an object", Steps: []string{`request "url": "/uri", "query": {"a": {}}`}, FailsAt: 1, Says: []string{`"query.a" must be text`}},
	)
}

// HTP-1
func TestMultipartSendsTextAndFiles(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Write(t, "_data/logo.png", "\x89PNG\x00\xff")
	e.Mux.HandleFunc("/parts", func(w http.ResponseWriter, r *http.Request) {
		parts, err := r.MultipartReader()
		for err == nil {
			part, next := parts.NextPart()
			if err = next; err == nil {
				content, _ := io.ReadAll(part)
				fmt.Fprintf(w, "%s|%s|%s|%+q;", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), content)
			}
		}
	})
	post := func(fields string) string {
		return `request "url": "/parts", "method": "POST", "saveAs": "r", "multipart": ` + fields
	}
	sends := func(name, fields, want string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{post(fields), bodyIs(want)}}
	}
	refuses := func(name, fields, why string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{post(fields)}, FailsAt: 1, Says: []string{why}}
	}
	fromBoth(t, e,
		sends("a file", `{"n": [1, "b"], "logo": {"file": "_data/logo.png"}}`, `n|||"1";n|||"b";logo|logo.png|image/png|"\x89PNG\x00\xff";`),
		sends("text as a file", `{"a": {"text": "x", "filename": "a.csv", "contentType": "text/csv"}}`, `a|a.csv|text/csv|"x";`),
		sends("a name stays one name", `{"a\"\r\nb\\": ""}`, `a%22%0D%0Ab\|||"";`),
		sends("a Content-Type with no boundary", `{"a": "x"}, "headers": {"content-type": "multipart/form-data"}`, `a|||"x";`),
	)
	e.Check(t,
		refuses("a missing file", `{"a": {"file": "gone.txt"}}`, "gone.txt"),
		refuses("a mistyped key", `{"a": {"flie": "x"}}`, `"flie"`),
		refuses("no content", `{"a": {"filename": "x"}}`, `either "file" or "text"`),
		refuses("null", `{"a": null}`, `the multipart field "a"`),
		refuses("two bodies", `{"a": "x"}, "json": 1`, "give only one of"),
		refuses("another Content-Type", `{"a": "x"}, "headers": {"Content-Type": "application/json"}`, "leave that header out"),
	)
}

// HTP-1
func TestExpectBodyChecksASubset(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Page("/html", "<p>")
	e.Mux.HandleFunc("/doc/{status}", func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("status") == "500" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_ = json.NewEncoder(w).Encode(json.RawMessage(`{"title": "Plan", "owner": {"id": 7, "name": "Ada"}}`))
	})
	expect := func(url, subset string) []string {
		return []string{fmt.Sprintf(`request "url": %q, "expectBody": %s`, url, subset)}
	}
	fromBoth(t, e,
		runtest.Case{Name: "it holds", Steps: expect("/doc/200", `{"owner": {"id": 7}}`)},
		runtest.Case{Name: "it differs", Steps: expect("/doc/200", `{"owner": {"id": 8}}`), FailsAt: 1, Says: []string{"the body is not as expected", "owner.id", "200 OK"}},
	)
	e.Check(t,
		runtest.Case{Name: "not JSON", Steps: expect("/html", `{}`), FailsAt: 1, Says: []string{"not JSON"}},
		runtest.Case{Name: "null does not drop the check", Steps: expect("/doc/200", `null`), FailsAt: 1, Says: []string{`"expectBody" must be`}},
		runtest.Case{Name: "it excuses no 5xx", Fields: rules2, Steps: expect("/doc/500", `{"title": "Plan"}`), FailsAt: 1, Says: []string{"500"}},
	)
}
