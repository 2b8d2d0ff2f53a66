package guard_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const (
	second = `"rules": 2`
	click  = `input click "selector": "#b"`
	look   = `assert "selector": "body", "condition": "present"`
)

// newSite answers /status/N with that status and a page, and /empty/N with no content. /never is never answered.
func newSite(t *testing.T, options runner.Options) *runtest.Env {
	e := runtest.New(t, options)
	answer := func(content string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			status, _ := strconv.Atoi(r.PathValue("n"))
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Access-Control-Allow-Origin", "*")
			if status == http.StatusUnauthorized {
				w.Header().Set("WWW-Authenticate", `Basic realm="shop"`)
			}
			w.WriteHeader(status)
			fmt.Fprint(w, content)
		}
	}
	e.Mux.Handle("/status/{n}", answer("<h1>Sorry</h1>"))
	e.Mux.Handle("/status/{n}/{more}", answer("<h1>Sorry</h1>"))
	e.Mux.Handle("/empty/{n}", answer(""))
	e.Mux.Handle("/moved", http.RedirectHandler("/status/500", http.StatusFound))
	e.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	e.Page("/fine", "<h1>Fine</h1>")
	e.Page("/fine.js", "")
	e.Page("/throws", "<h1>Shop</h1><script>throw new Error('on load')</script>")
	return e
}

// inBothBuilds runs a test in the default browser and in full Chromium.
func inBothBuilds(t *testing.T, test func(*testing.T, *runtest.Env)) {
	for _, build := range []string{"", "chromium"} {
		t.Run("browser="+build, func(t *testing.T) {
			if _, err := exec.LookPath(build); build != "" && err != nil {
				t.Skip("full Chromium is not installed")
			}
			test(t, newSite(t, runner.Options{Browser: build}))
		})
	}
}

func button(onClick string) string {
	return `<button id=b>Go</button><script>b.onclick = () => {` + onClick + `}</script>`
}

func passes(name, page string, s ...string) runtest.Case {
	return runtest.Case{Name: name, Fields: second, Page: page, Steps: s}
}

func failing(c runtest.Case, at int, says ...string) runtest.Case {
	c.FailsAt, c.Says = at, says
	return c
}

func allowing(c runtest.Case, allow string) runtest.Case {
	c.Fields += `, "allow": ` + allow
	return c
}

func underFirst(c runtest.Case) runtest.Case {
	c.Fields = `"rules": 1`
	return c
}
