package httpsteps_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func lacksHeader(name string) string {
	return `assert "left": "{{var:r.headers['` + name + `']}}", "operator": "notExists"`
}

func hasHeader(name, value string) string {
	return saved("headers['"+name+"']", fmt.Sprintf("%q", value))
}

func get(url string) string { return fmt.Sprintf(`request "url": %q, "saveAs": "r"`, url) }

// HTP-3
func TestSavedHeadersAreTheOnesSent(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, "plain")
	require.NoError(t, packer.Close())
	e.Mux.HandleFunc("/packed", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("X-Accepted", r.Header.Get("Accept-Encoding"))
		_, _ = w.Write(packed.Bytes())
	})
	e.Mux.HandleFunc("/with", func(w http.ResponseWriter, r *http.Request) {
		for name, values := range r.URL.Query() {
			w.Header()[name] = values
		}
		if r.URL.Query().Has("Location") {
			w.WriteHeader(http.StatusFound)
		}
		w.(http.Flusher).Flush()
	})
	fromBoth(t, e,
		runtest.Case{Name: "packed", Steps: []string{
			get("/packed"), bodyIs("plain"), hasHeader("content-encoding", "gzip"), hasHeader("content-length", fmt.Sprint(packed.Len())),
			`assert "left": "{{var:r.headers['x-accepted']}}", "operator": "contains", "right": "gzip"`,
			get("/packed") + `, "method": "HEAD"`, bodyIs(""), hasHeader("content-encoding", "gzip")}},
		runtest.Case{Name: "Pragma alone", Steps: []string{get("/with?Pragma=no-cache"), hasHeader("pragma", "no-cache"), lacksHeader("cache-control")}},
		runtest.Case{Name: "Pragma and Cache-Control", Steps: []string{get("/with?Pragma=no-cache&Cache-Control=no-cache"), hasHeader("cache-control", "no-cache")}},
		runtest.Case{Name: "of the connection", Steps: []string{
			get("/with"), hasHeader("transfer-encoding", "chunked"), lacksHeader("connection"), get("/with?Connection=close"), hasHeader("connection", "close")}},
		runtest.Case{Name: "Set-Cookie", Steps: []string{
			get("/with?Set-Cookie=a=1%3B+HttpOnly&Set-Cookie=b=2"), hasHeader("set-cookie", "a=1; HttpOnly, b=2"),
			get("/with?Set-Cookie=a=1&Location=/with%3FSet-Cookie=b=2"), hasHeader("set-cookie", "b=2"),
			get("/with?Set-Cookie=a=1&Location=/with"), lacksHeader("set-cookie")}},
	)
}

// HTP-3
func TestAHeaderThatFetchForbidsIsRefused(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Mux.HandleFunc("/header/{name}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get(r.PathValue("name")))
	})
	for name, value := range map[string]string{"cookie": "a=b", "Origin": "http://a.test", "Sec-Mine": "mine", "User-Agent": "mine", "X-HTTP-Method": "trace"} {
		steps := []string{
			fmt.Sprintf(`request "destination": "browser", "url": "/header/%s", "headers": {%[1]q: %q}, "saveAs": "r"`, name, value),
			fmt.Sprintf(`assert "left": "{{var:r.body}}", "operator": "notEquals", "right": %q`, value), // the browser does drop it
		}
		out := e.Start(t.Context(), t, runtest.Case{Page: "<p>", Fields: rules2, Steps: steps})
		assert.Equal(t, result.Fail, out.Verdict)
		assert.Contains(t, out.Error, "a page may not set it")
		out = e.Run(t, runtest.Case{Page: "<p>", Steps: steps})
		assert.Contains(t, strings.Join(out.Warnings, ""), name, "rule set 1 warns")
	}
}

// HTP-4
func TestABodyIsReadInItsCharset(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	var cases []runtest.Case
	for name, c := range map[string]struct{ contentType, body string }{
		"meta":            {"text/html", "<meta charset=windows-1252>caf\xe9"},
		"http-equiv":      {"text/html", "<META content='text/html; charset=ISO-8859-1' http-equiv=\"Content-Type\">caf\xe9"},
		"odd-parameter":   {"text/plain; charset=latin1; odd", "caf\xe9"},
		"header-first":    {"text/html; charset=utf-8", "<meta charset=latin1>café"},
		"mark-first":      {"text/html; charset=latin1", "\ufeffcafé"},
		"utf-16":          {"text/plain", "\xff\xfec\x00a\x00f\x00\xe9\x00"},
		"not-html":        {"text/plain", "<meta charset=latin1>café"},
		"only-mentioned":  {"text/html", `<!-- <meta charset=latin1> --><meta name=a content="charset=latin1">café`},
		"unknown-charset": {"text/html", "<meta charset=klingon>café"},
	} {
		e.Mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			_, _ = io.WriteString(w, c.body)
		})
		cases = append(cases, runtest.Case{Name: name, Steps: []string{get("/" + name), `assert "left": "{{var:r.body}}", "operator": "matches", "right": "café$"`}})
	}
	fromBoth(t, e, cases...)
}

func TestAPagesRequestMayBeAnsweredByOthersThanTheServer(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Page("/worker.js", `onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(new Response('worker'))`)
	e.Mux.HandleFunc("/cached/{control}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", r.PathValue("control"))
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "a.txt", time.Time{}, strings.NewReader("kept"))
	})
	fetch := func(url string) string { return get(url) + `, "destination": "browser"` }
	e.Check(t,
		runtest.Case{Name: "a route", Page: "<p>", Steps: []string{`network route "url": "/x", "body": "route"`, fetch("/x"), bodyIs("route")}},
		runtest.Case{Name: "the cache", Page: "<p>", Steps: []string{
			fetch("/cached/max-age=60"), fetch("/cached/max-age=60"), bodyIs("kept"), fetch("/cached/no-cache"), fetch("/cached/no-cache"), bodyIs("kept")}},
		runtest.Case{Name: "a data URL", Page: "<p>", Steps: []string{fetch("data:,inline"), bodyIs("inline")}},
		runtest.Case{Name: "a service worker", Page: `<script>navigator.serviceWorker.register('/worker.js')</script>`, Steps: []string{
			`wait "expression": "navigator.serviceWorker.controller !== null"`, fetch("/x"), bodyIs("worker")}},
		runtest.Case{Name: "a URL that needs escapes", Page: `<meta charset=latin1><base href=/cached/>`, Steps: []string{fetch("a b?q=é'#top"), bodyIs("kept")}},
		runtest.Case{Name: "a page that is not in UTF-8", Steps: []string{
			`network route "url": "/old", "body": "<p>", "headers": {"Content-Type": "text/html; charset=windows-1252"}`,
			`navigate goto "url": "/old"`, fetch("/cached/x?q=é"), bodyIs("kept")}},
	)
}
