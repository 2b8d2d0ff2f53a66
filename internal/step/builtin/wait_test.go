package builtin_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestP2Wait(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/next", `<p id=arrived hidden>`)
	env.Mux.HandleFunc("/half", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><p id=first>")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	env.Mux.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	const later = `<p id=spinner hidden></p><script>setTimeout(() => { spinner.id = 'done'; window.app = {ready: 1} }, 400)</script>`
	env.Check(t,
		runtest.Case{Name: "selector", Page: later, Steps: []string{`wait "selector": "#done"`, holds("window.app")}},
		runtest.Case{Name: "selectorGone", Page: later, Steps: []string{`wait "selectorGone": "#spinner"`, holds("window.app")}},
		runtest.Case{Name: "an exception means not yet", Page: later, Steps: []string{`wait "expression": "app.ready"`, holds("window.app")}},
		runtest.Case{Name: "survives navigation", Page: `<script>setTimeout(() => location = '/next', 400)</script>`, Steps: []string{`wait "selector": "#arrived"`}},
		runtest.Case{Name: "needs no page timer", Steps: []string{`wait "expression": "(window.n = (window.n ?? 0) + 1) > 2"`},
			Page: `<script>setTimeout = setInterval = requestAnimationFrame = () => {}</script>`},
		runtest.Case{Name: "a hidden one still matches", Page: `<p hidden>`, Steps: []string{`wait "selectorGone": "p", "timeoutMs": 50`}, FailsAt: 1, Says: []string{"still there", "50ms"}},
		runtest.Case{Name: "no match", Page: `<p>`, Steps: []string{`wait "selector": "#x", "timeoutMs": 50`}, FailsAt: 1, Says: []string{"no element matches"}},
		runtest.Case{Name: "quotes the last exception", Page: `<p>`, Steps: []string{`wait "expression": "nope.x", "timeoutMs": 50`}, FailsAt: 1, Says: []string{"nope is not defined"}},
		runtest.Case{Name: "quotes the last value", Page: `<p>`, Steps: []string{`wait "expression": "''", "timeoutMs": 50`}, FailsAt: 1, Says: []string{`got:     ""`}},
		runtest.Case{Name: "a promise", Page: `<p>`, Steps: []string{`wait "expression": "Promise.resolve(true)"`}, FailsAt: 1, Says: []string{"Promise"}},
		runtest.Case{Name: "a function", Page: `<p>`, Steps: []string{`wait "expression": "() => false"`}, FailsAt: 1, Says: []string{"without being called"}},
		runtest.Case{Name: "a function of the page's", Page: `<script>function ready() {}</script>`, Steps: []string{`wait "expression": "window.ready"`}},
		runtest.Case{Name: "no form", Page: `<p>`, Steps: []string{`wait "timeoutMs": 5`}, FailsAt: 1, Says: []string{"exactly one"}},
		runtest.Case{Name: "two forms", Steps: []string{`wait "ms": 5, "selector": "p"`}, FailsAt: 1, Says: []string{"exactly one"}},
		runtest.Case{Name: "ms is bounded", Steps: []string{`wait "ms": 300001`}, FailsAt: 1, Says: []string{"at most 300000"}},
		runtest.Case{Name: "nothing is gone from half a page", Page: `<script>setTimeout(() => location = '/half', 400)</script>`, FailsAt: 2, Says: []string{"still loading"},
			Steps: []string{`wait "selector": "#first"`, `wait "selectorGone": "#error", "timeoutMs": 50`}},
		runtest.Case{Name: "nor from a frame that has no document yet", Page: `<p>`, FailsAt: 2, Says: []string{"still loading"}, Steps: []string{
			`inspect evaluateExpression "expression": "document.body.innerHTML = '<iframe src=/hang></iframe>'"`,
			`wait "selectorGone": "iframe >> #error", "timeoutMs": 50`}},
		runtest.Case{Name: "a hung page", Page: `<p>`, FailsAt: 1, Says: []string{"does not answer"}, Steps: []string{
			`wait "expression": "for (;;);", "timeoutMs": 50`}},
	)
}
