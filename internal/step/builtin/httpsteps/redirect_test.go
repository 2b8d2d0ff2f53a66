package httpsteps_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const rules2 = `"rules": 2`

func redirectSite(t *testing.T) *runtest.Env {
	t.Helper()
	e := runtest.New(t, runner.Options{})
	e.Page("/sign-in", "<p>")
	e.Mux.Handle("/old", http.RedirectHandler("/account", http.StatusMovedPermanently))
	e.Mux.Handle("/account", http.RedirectHandler("/sign-in", http.StatusFound))
	e.Mux.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.Query().Get("url"))
		w.WriteHeader(http.StatusFound)
	})
	e.Mux.HandleFunc("/uri/", showURI)
	e.Mux.HandleFunc("/referer", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Referer()) })
	return e
}

// HTP-2
func TestARedirectCanBeTheAnswer(t *testing.T) {
	redirectSite(t).Check(t,
		runtest.Case{Name: "only 3xx", Steps: []string{
			`request "url": "/old", "expectStatus": [301, 308], "saveAs": "r"`,
			saved("headers.location", `"/account"`), saved("url", `"$URL/old"`), saved("redirected", "false")}},
		runtest.Case{Name: "another 3xx", Steps: []string{`request "url": "/old", "expectStatus": 302`}, FailsAt: 1, Says: []string{"301 Moved", "/account"}},
		runtest.Case{Name: "a bad Location", Steps: []string{
			`request "url": "/to", "query": {"url": "http://a b/%"}, "redirect": "manual", "saveAs": "r"`, saved("headers.location", `"http://a b/%"`)}},
		runtest.Case{Name: "follow wins", Steps: []string{`request "url": "/old", "expectStatus": 301, "redirect": "follow"`}, FailsAt: 1, Says: []string{"200 OK"}},
		runtest.Case{Name: "not from a page", Page: "<p>", FailsAt: 1, Says: []string{"cannot read a redirect", `"cookies": "page"`}, Steps: []string{
			`request "url": "/old", "expectStatus": 301, "destination": "browser"`}},
	)
}

// HTP-2
func TestAFollowedRedirectShows(t *testing.T) {
	e := redirectSite(t)
	hops := []string{"301 $URL/old", "302 $URL/account", "200 $URL/sign-in"}
	fromBoth(t, e,
		runtest.Case{Name: "saved", Fields: rules2, Steps: []string{
			`request "url": "/old#top", "saveAs": "r"`, saved("url", `"$URL/sign-in"`), saved("redirected", "true")}},
		runtest.Case{Name: "in a status failure", Steps: []string{`request "url": "/old", "expectStatus": 204`}, FailsAt: 1, Says: hops},
		runtest.Case{Name: "unasked", Fields: rules2, Steps: []string{`request "url": "/old", "expectStatus": 200`}, FailsAt: 1, Says: append(hops, `"redirect": "follow"`)},
		runtest.Case{Name: "asked", Fields: rules2, Steps: []string{`request "url": "/old", "expectStatus": 200, "redirect": "follow"`}},
		runtest.Case{Name: "listed", Fields: rules2, Steps: []string{`request "url": "/old", "expectStatus": [200, 301]`}},
	)
	out := e.Run(t, runtest.Case{Steps: []string{`request "url": "/old", "expectStatus": 200`}})
	assert.Contains(t, strings.Join(out.Warnings, ""), "301 redirect", "rule set 1 warns")
}

// HTP-4
func TestURLsKeepTheirEscapesOnEveryHop(t *testing.T) {
	const written, sent = `/uri/a%2Fb c/é?q=a b&r=%26é`, `/uri/a%2Fb%20c/%C3%A9?q=a%20b&r=%26%C3%A9`
	redirectSite(t).Check(t,
		runtest.Case{Name: "relative", Steps: []string{`request "saveAs": "r", "url": "` + written + `"`, bodyIs(sent)}},
		runtest.Case{Name: "absolute", Steps: []string{`request "saveAs": "r", "url": "$URL` + written + `"`, bodyIs(sent)}},
		runtest.Case{Name: "redirected", Steps: []string{`request "saveAs": "r", "url": "/to", "query": {"url": "` + written + `"}`, bodyIs(sent)}},
		runtest.Case{Name: "in a navigation", Steps: []string{`navigate goto "url": "/uri/a%2Fb c"`, `assert "selector": "body", "condition": "text", "operator": "equals", "right": "/uri/a%2Fb%20c"`}},
	)
}

// HTP-4
func TestRedirectsAddNoReferer(t *testing.T) {
	redirectSite(t).Run(t, runtest.Case{Steps: []string{
		`request "url": "/to?url=/referer", "saveAs": "r"`, bodyIs(""),
		`request "url": "/to?url=/referer", "saveAs": "r", "headers": {"Referer": "http://mine.test/"}`, bodyIs("http://mine.test/"),
	}})
}

// HTP-2
func TestRuleSet1LetsA304ComeThroughARedirect(t *testing.T) {
	e := redirectSite(t)
	e.Mux.HandleFunc("/unchanged", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotModified) })
	steps := []string{`request "url": "/to?url=/unchanged", "expectStatus": 304`}
	out := e.Run(t, runtest.Case{Steps: steps})
	assert.Contains(t, strings.Join(out.Warnings, ""), "302 redirect")
	e.Run(t, runtest.Case{Fields: rules2, Steps: steps, FailsAt: 1, Says: []string{"302 Found"}})
}

// rawSite shows each request's target, even one that package http would refuse. /to?LOCATION redirects.
func rawSite(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	serve := func(conn net.Conn) {
		defer conn.Close()
		lines := textproto.NewReader(bufio.NewReader(conn))
		first, _ := lines.ReadLine()
		if _, err := lines.ReadMIMEHeader(); err != nil {
			return
		}
		target := strings.Fields(first)[1]
		if location, ok := strings.CutPrefix(target, "/to?"); ok {
			fmt.Fprintf(conn, "HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n", location)
		} else {
			fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\n", target)
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return "http://" + listener.Addr().String()
}

// HTP-4
func TestAnOddURLIsSentAsABrowserSendsIt(t *testing.T) {
	site := rawSite(t)
	var cases []runtest.Case
	for written, sent := range map[string]string{
		"/a%2f100%":           "/a%2f100%",
		"/to?/100%":           "/100%",
		"/to?a%2Fb%zz?q=5%25": "/a%2Fb%zz?q=5%25",
		`/to?\a\b?c\d`:        `/a/b?c\d`,
		"/to?2024:a":          "/2024:a",
	} {
		cases = append(cases, runtest.Case{Name: written, Options: runner.RunOptions{BaseURL: site}, Steps: []string{
			get(written), saved("body", strconv.Quote(sent)), saved("url", strconv.Quote(site+sent))}})
	}
	runtest.New(t, runner.Options{}).Check(t, cases...)
}

func TestARedirectThatLeadsNowhereListsTheHops(t *testing.T) {
	e := redirectSite(t)
	e.Mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	e.Check(t,
		runtest.Case{Name: "a loop", Steps: []string{get("/loop")}, FailsAt: 1, Says: []string{"more than 20", "302 $URL/loop"}},
		runtest.Case{Name: "another scheme", Steps: []string{get("/to?url=app:back")}, FailsAt: 1, Says: []string{`"app:back"`, "302 $URL/to", `"redirect": "manual"`}},
	)
}
