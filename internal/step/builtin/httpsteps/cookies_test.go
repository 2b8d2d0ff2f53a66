package httpsteps_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// cookieSite sets the cookies in the query's c, redirects to its to, and shows the cookies that it was sent.
func cookieSite(t *testing.T, options runner.Options) *runtest.Env {
	t.Helper()
	e := runtest.New(t, options)
	handle := func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = r.URL.Query()["c"]
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		fmt.Fprintf(w, "[%s]", r.Header.Get("Cookie"))
	}
	e.Mux.HandleFunc("/jar", handle)
	e.Mux.HandleFunc("/deep/jar", handle)
	return e
}

func withPageCookies(url string) string {
	return fmt.Sprintf(`request "url": %q, "cookies": "page", "saveAs": "r"`, url)
}

func bodyIs(text string) string {
	return fmt.Sprintf(`assert "left": "{{var:r.body}}", "operator": "equals", "right": %q`, text)
}

func pageShows(text string) string {
	return fmt.Sprintf(`assert "selector": "body", "condition": "text", "operator": "equals", "right": %q`, text)
}

// HTP-1. The same steps must hold before a page is open, and with one.
func TestRequestsKeepCookiesAsAPageDoes(t *testing.T) {
	jobs := map[string][]string{
		"a redirect's cookie":  {withPageCookies("/jar?c=a=1%3BHttpOnly&to=/jar"), bodyIs("[a=1]")},
		"the default path":     {withPageCookies("/deep/jar?c=a=1"), withPageCookies("/jar"), bodyIs("[]"), withPageCookies("/deep/jar"), bodyIs("[a=1]")},
		"longer paths first":   {withPageCookies("/jar?c=a=1&c=z=2%3BPath=/deep&to=/deep/jar"), bodyIs("[z=2; a=1]")},
		"deletion by age":      {withPageCookies("/jar?c=a=1"), withPageCookies("/jar?c=a=%3BMax-Age=0&to=/jar"), bodyIs("[]")},
		"deletion by date":     {withPageCookies("/jar?c=a=1"), withPageCookies("/jar?c=a=%3BExpires=Thu, 01 Jan 1970 00:00:00 GMT&to=/jar"), bodyIs("[]")},
		"an age":               {withPageCookies("/jar?c=a=1%3BMax-Age=600&to=/jar"), bodyIs("[a=1]")},
		"Secure on loopback":   {withPageCookies("/jar?c=a=1%3BSecure&to=/jar"), bodyIs("[a=1]")},
		"values as they came":  {withPageCookies(`/jar?c=a={"b": 1,"c":2}&c=q="x"&to=/jar`), bodyIs(`[a={"b": 1,"c":2}; q="x"]`)},
		"another's domain":     {withPageCookies("/jar?c=a=1%3BDomain=localhost&to=$OTHER/jar"), bodyIs("[]")},
		"its own domain":       {withPageCookies("/jar?c=a=1%3BDomain=127.0.0.1"), withPageCookies("$OTHER/jar?c=b=2%3BDomain=localhost&to=/jar"), bodyIs("[b=2]"), withPageCookies("/jar"), bodyIs("[a=1]")},
		"a redirect elsewhere": {withPageCookies("/jar?c=a=1&to=$OTHER/jar"), bodyIs("[]")},
		"a manual redirect": {
			`request "url": "/jar?c=a=1&to=/nowhere", "cookies": "page", "redirect": "manual", "expectStatus": 302`,
			withPageCookies("/jar"), bodyIs("[a=1]"),
		},
	}
	noBrowser := cookieSite(t, runner.Options{Browser: "no-such-browser"})
	e := cookieSite(t, runner.Options{})
	for name, steps := range jobs {
		noBrowser.Check(t, runtest.Case{Name: name + " with no page", Steps: steps})
		e.Check(t, runtest.Case{Name: name, Page: "<p>x", Steps: append(steps, pageShows("x"))})
	}
}

func TestRequestsShareThePagesCookies(t *testing.T) {
	e := cookieSite(t, runner.Options{})
	const visit = `navigate goto "url": "/jar"`
	e.Helper(t, "by-page", "", `navigate goto "url": "/jar?c=who=ada%3BHttpOnly"`)
	e.Helper(t, "by-request", "", withPageCookies("/jar?c=who=bob"))
	e.Check(t,
		runtest.Case{Name: "to the page", Steps: []string{
			withPageCookies("/jar?c=a=1%3BHttpOnly"), visit, pageShows("[a=1]"), `wait "expression": "document.cookie === ''"`,
		}},
		runtest.Case{Name: "from the page", Steps: []string{`navigate goto "url": "/jar?c=a=1%3BHttpOnly"`, withPageCookies("/jar"), bodyIs("[a=1]")}},
		runtest.Case{Name: "true stays apart", Steps: []string{`request "url": "/jar?c=a=1", "cookies": true`, visit, pageShows("[]")}},
		runtest.Case{Name: "a sign-in by page, with no page", Fields: `"auth": "by-page"`, Steps: []string{
			withPageCookies("/jar"), bodyIs("[who=ada]"),
			`request "url": "/jar", "cookies": true, "saveAs": "r"`, bodyIs("[]"),
			withPageCookies("/jar?c=who=%3BMax-Age=0&to=/jar"), bodyIs("[]"),
		}},
		runtest.Case{Name: "a sign-in by request", Fields: `"auth": "by-request"`, Steps: []string{visit, pageShows("[who=bob]")}},
		runtest.Case{Name: "another connection", Fields: `"requiredConnections": [{"reference": "bob", "auth": "by-request"}]`, Steps: []string{
			withPageCookies("/jar") + `, "connectionReason": "bob"`, bodyIs("[who=bob]"), withPageCookies("/jar"), bodyIs("[]"),
		}},
		runtest.Case{Name: "no such connection", Steps: []string{withPageCookies("/jar") + `, "connectionReason": "eve"`}, FailsAt: 1, Says: []string{`"eve"`}},
		runtest.Case{Name: "another word", Steps: []string{`request "url": "/jar", "cookies": "tab"`}, FailsAt: 1, Says: []string{`true, false or "page"`}},
		runtest.Case{Name: "manual from a page", Page: "<p>", Steps: []string{`request "url": "/jar", "destination": "browser", "redirect": "manual"`}, FailsAt: 1, Says: []string{"cannot read a redirect"}},
	)
}

func TestAPageThatOpensLaterGetsTheCookies(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := cookieSite(t, runner.Options{})
	session := e.Engine.NewSession(true)
	defer session.Close()
	call := func(tool, params string) {
		t.Helper()
		parsed, err := jsonv.Parse(e.Expand(params))
		require.NoError(t, err)
		require.NoError(t, session.Call(t.Context(), tool, parsed).Err)
	}
	call("request", `{"url": "$URL/jar?c=a=1&c=b=2", "cookies": "page"}`)
	call("request", `{"url": "$URL/jar?c=b=%3BMax-Age=0", "cookies": "page"}`)
	require.Empty(t, session.Connections())
	call("navigate", `{"action": "goto", "url": "$URL/jar"}`)
	call("assert", `{"selector": "body", "condition": "text", "operator": "equals", "right": "[a=1]"}`)
}

func TestABodyIsSentByteForByte(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	got := make(chan string, 1)
	e.Mux.HandleFunc("/bytes", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got <- string(body)
	})
	session := e.Engine.NewSession(false)
	defer session.Close()
	const body = "\x89PNG\r\n\x00\xff\xfe"
	params := jsonv.NewObject().With("url", jsonv.NewString(e.URL+"/bytes")).With("method", jsonv.NewString("POST")).With("body", jsonv.NewString(body))
	require.NoError(t, session.Call(t.Context(), "request", params).Err)
	assert.Equal(t, body, <-got)
}

// HTP-4
func TestTheRunsJarReturnsValuesAsTheyCame(t *testing.T) {
	withJar := func(url string) string { return get(url) + `, "cookies": true` }
	cookieSite(t, runner.Options{}).Check(t,
		runtest.Case{Name: "JSON, commas, spaces and quotes", Steps: []string{
			withJar(`/jar?c=a={"b":1}&c=c=1,2&c=s=x y&c=q="x"`), withJar("/jar"), bodyIs(`[a={"b":1}; c=1,2; s=x y; q="x"]`)}},
		runtest.Case{Name: "one that a browser would refuse", Steps: []string{withJar("/jar?c=a=1%3BSameSite=None&to=/jar"), bodyIs("[a=1]")}},
		runtest.Case{Name: "a redirect replaces the step's own", Steps: []string{
			withJar("/jar?c=a=new&to=/jar") + `, "headers": {"Cookie": "a=old; b=2"}`, bodyIs("[b=2; a=new]")}},
	)
}
