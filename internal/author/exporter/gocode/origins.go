package gocode

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// Recorded origins are moved to appOrigin, as to a base URL. The code has the app's address in its place.
const (
	appHost   = "app.seqtest.invalid"
	appOrigin = "http://" + appHost
)

// findOrigins decides which origins are the app's: all that the base URL would move or, with none, the first.
func (g *generator) findOrigins() {
	g.at("startUrl")
	g.baseURL = webclient.WithoutUser(g.Settings.BaseURL)
	if g.baseURL != g.Settings.BaseURL {
		g.warn("the user name and password of the base URL are not written; run the test with SEQTEST_BASE_URL")
	}
	if g.Settings.Source("headers") > config.FromFile {
		g.warn("the option headers is not written; run the test with SEQTEST_HEADER")
	}
	g.kept = slices.Clone(g.Settings.KeepOrigins)
	urls := append([]string{g.Sequence.StartURL}, g.program.URLs()...)
	for _, seq := range g.program.AllSequences {
		urls = append(urls, seq.StartURL)
	}
	for _, s := range g.program.AllSteps {
		urls = append(urls, s.Texts(param.URL)...)
	}
	if g.Settings.BaseURL == "" {
		g.chooseBaseURL(urls)
	}
	var err error
	if g.urls, err = retarget.New(appOrigin, g.kept); err != nil {
		g.refuse("%v", err)
	}
	for _, url := range g.program.URLs() {
		g.urls.Learn(url)
	}
}

func (g *generator) chooseBaseURL(urls []string) {
	for _, url := range urls {
		written, _, _ := strings.Cut(url, "{{")
		origin := browser.WebOrigin(written)
		moves, err := retarget.New(appOrigin, g.kept)
		switch {
		case err != nil || origin == "" || origin == g.baseURL || moves.URL(url) == url:
		case g.baseURL == "":
			g.baseURL = origin
		default:
			g.kept = append(g.kept, origin)
			g.warn("%s is taken for the app, and %s is left as it is; export with --base-url to move both", g.baseURL, origin)
		}
	}
}

// relative returns a URL of the app as a path, if that resolves to the same.
func relative(url string) string {
	rest, ofApp := strings.CutPrefix(url, appOrigin)
	switch {
	case !ofApp || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/{{") || strings.HasPrefix(rest, "{{"):
		return url
	case strings.HasPrefix(rest, "/"):
		return rest
	}
	return "/" + rest
}

// globs makes relative those that start with a recorded origin of the app.
func (g *generator) globs(written []string) (globs []string) {
	for _, glob := range written {
		if moved := relative(g.urls.Text(glob)); !strings.Contains(moved, appHost) {
			glob = moved
		}
		globs = append(globs, glob)
	}
	return globs
}

// retargeted returns a step's parameters with the app's origins moved.
func (g *generator) retargeted(s *plan.Step, params jsonv.Value) jsonv.Value {
	moved := g.urls.Params(params, s.Keys(param.URL))
	if s.Tool == "network" || params.Get("destination").Str() == "browser" { // a path is a glob there, or the page's
		return moved
	}
	for _, key := range s.Keys(param.URL) {
		if url := moved.Get(key); url.Kind() == jsonv.String {
			moved = moved.With(key, jsonv.NewString(relative(url.Str())))
		}
	}
	return moved
}
