package builtin_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// holds is a step that fails unless a JavaScript expression is true right now.
func holds(expression string) string {
	return fmt.Sprintf(`inspect evaluateExpression "expression": %q`,
		fmt.Sprintf("(async () => { if (!(%s)) throw new Error('it does not hold'); })()", expression))
}

func TestNavigate(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/a", `<title>A</title>`)
	env.Page("/link", `<a href="/reset">x</a>`)
	env.Page("/b", `<title>B</title>`)
	env.Page("/late", `<script>onload = () => setTimeout(async () => { await fetch('/a'); document.title = 'drawn' }, 50)</script>`)
	env.Page("/moves", `<script>onload = () => setTimeout(() => location.replace('/late'), 20)</script>`)
	env.Page("/stalls", `<title>S</title><img src="/hang">`)
	env.Page("/polls", `<script>fetch('/hang')</script>`)
	env.Page("/cached", `<script src="/count.js"></script>`)
	env.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	env.Mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	env.Mux.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	env.Mux.HandleFunc("/reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	env.Mux.Handle("/redirect", http.RedirectHandler("/b", http.StatusFound))
	var count atomic.Int64
	env.Mux.HandleFunc("/count.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = fmt.Fprintf(w, "window.count = %d", count.Add(1))
	})
	quick := runner.RunOptions{StepTimeout: 1500 * time.Millisecond}
	env.Check(t,
		runtest.Case{Name: "reports where the page is", Steps: []string{`navigate goto "url": "/redirect"`}, Output: `{"url":"$URL/b","title":"B"}`},
		runtest.Case{Name: "info", Steps: []string{`navigate goto "url": "/a"`, `navigate info`}, Output: `{"url":"$URL/a","title":"A"}`},
		runtest.Case{Name: "P1 an error status passes", Steps: []string{`navigate goto "url": "/missing"`, `navigate goto "url": "/empty"`}},
		runtest.Case{Name: "P1 nothing is absent from the error page", FailsAt: 3, Says: []string{"error page"}, Steps: []string{
			`navigate goto "url": "/link"`, `input press "selector": "a", "key": "Enter", "settleTimeout": 20000`, `assert "selector": "#x", "condition": "absent", "timeoutMs": 0`}},
		runtest.Case{Name: "P1 a network error fails", Steps: []string{`navigate goto "url": "/reset"`}, FailsAt: 1, Says: []string{"net::ERR_"}},
		runtest.Case{Name: "P1 an answer with no content passes", Steps: []string{`navigate goto "url": "/nothing"`}},
		runtest.Case{Name: "P1 a timeout fails", Steps: []string{`navigate goto "url": "/stalls"`}, Options: quick, FailsAt: 1, Says: []string{"step timeout of 1.5s"}},
		runtest.Case{Name: "a stalled server is named", Steps: []string{`navigate goto "url": "/hang"`}, Options: quick, FailsAt: 1, Says: []string{"has not answered"}},
		runtest.Case{Name: "P1 within the document", Steps: []string{
			`navigate goto "url": "/a"`, `navigate goto "url": "/a#x"`, holds(`location.hash === '#x'`),
			`navigate back`, holds(`location.hash === ''`), `navigate forward`}, Output: "/a#x"},
		runtest.Case{Name: "history", Steps: []string{
			`navigate goto "url": "/a"`, `navigate goto "url": "/b"`, `navigate back`, holds(`document.title === 'A'`),
			`navigate forward`, holds(`document.title === 'B'`), `navigate forward`}, FailsAt: 7, Says: []string{"no such page"}},
		runtest.Case{Name: "nothing to go back to", Steps: []string{`navigate goto "url": "/a"`, `navigate back`}, FailsAt: 2},
		runtest.Case{Name: "A2 loading settles", Steps: []string{`navigate goto "url": "/moves"`, holds(`document.title === 'drawn'`)}},
		runtest.Case{Name: "domcontentloaded", Steps: []string{`navigate goto "url": "/stalls", "waitUntil": "domcontentloaded"`}, Output: `"S"`},
		runtest.Case{Name: "networkidle2 allows an open request", Steps: []string{`navigate goto "url": "/polls", "waitUntil": "networkidle2"`}},
		runtest.Case{Name: "networkidle0", Steps: []string{`navigate goto "url": "/a", "waitUntil": "networkidle0"`}},
		runtest.Case{Name: "networkidle0 allows none", Steps: []string{`navigate goto "url": "/polls", "waitUntil": "networkidle0"`}, Options: quick, FailsAt: 1},
		runtest.Case{Name: "reload", Steps: []string{
			`navigate goto "url": "/cached"`, `inspect evaluateExpression "expression": "window.old = sessionStorage.count = count"`,
			`navigate reload`, holds(`!window.old && count == sessionStorage.count`),
			`navigate reload "ignoreCache": true`, holds(`count > sessionStorage.count`)}},
		runtest.Case{Name: "reload's timeout", FailsAt: 2, Says: []string{"did not load within 100ms"}, Steps: []string{
			`navigate goto "url": "/stalls", "waitUntil": "domcontentloaded"`, `navigate reload "timeout": 100`}},
		runtest.Case{Name: "G2 a crashed page", Page: "<p>", FailsAt: 1, Steps: []string{`navigate goto "url": "chrome://crash"`}},
	)
}

func TestP1_HistoryOfAFrame(t *testing.T) {
	env := inputEnv(t)
	env.Page("/one", `<a href=/two>one</a>`)
	env.Page("/two", `<a>two</a>`)
	for _, origin := range []string{"$URL", "$OTHER"} {
		env.Run(t, inputOK("", `<iframe src=`+origin+`/one></iframe>`, `input click "selector": "iframe >> a"`, nowShows("iframe >> a", "two"),
			`navigate back`, nowShows("iframe >> a", "one"), `navigate forward`, nowShows("iframe >> a", "two")))
	}
}

func TestP1_AnEmptyErrorStatusPassesHoweverItIsReached(t *testing.T) {
	env := inputEnv(t)
	env.Mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	env.Run(t, inputOK("", `<p>`, `navigate info`, `navigate goto "url": "/empty"`, `navigate reload`, `navigate back`, `navigate forward`))
	env.Run(t, runtest.Case{Page: `<p>`, FailsAt: 3, Says: []string{"error page"}, Steps: []string{
		`navigate goto "url": "/late"`, `network setConditions "preset": "offline"`, `navigate reload`,
	}})
}
