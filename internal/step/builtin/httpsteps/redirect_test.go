package httpsteps_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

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
		runtest.Case{Name: "a bare percent sign", Steps: []string{`request "saveAs": "r", "url": "/uri/%2f100%"`, bodyIs("/uri/%2f100%25")}},
	)
}

// HTP-4
func TestRedirectsAddNoReferer(t *testing.T) {
	redirectSite(t).Run(t, runtest.Case{Steps: []string{
		`request "url": "/to?url=/referer", "saveAs": "r"`, bodyIs(""),
		`request "url": "/to?url=/referer", "saveAs": "r", "headers": {"Referer": "http://mine.test/"}`, bodyIs("http://mine.test/"),
	}})
}
