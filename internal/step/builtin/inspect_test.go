package builtin_test

import (
	"fmt"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestEvaluate(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/one.js", `self.which = 'one'; postMessage(0)`)
	env.Page("/two.js", `self.which = 'two'; postMessage(0)`)
	const workers = `<script>let up = 0; for (const url of ['/one.js', '/two.js']) new Worker(url).onmessage = () => up++</script>`
	eval := func(expression, more string) string {
		return fmt.Sprintf(`inspect evaluateExpression "saveAs": "r", "expression": %q%s`, expression, more)
	}
	is := func(right string) string {
		return `assert "left": "{{var:r}}", "operator": "equals", "right": ` + right
	}
	env.Check(t,
		runtest.Case{Name: "P7 a script in the page's scope", Page: `<script>let own = 2</script>`, Steps: []string{eval(`var a = own; a + 1`, ""), is("3"), eval("false", ""), is("false")}},
		runtest.Case{Name: "P7 a promise is awaited", Page: "<p>", Steps: []string{
			eval(`Promise.resolve({a: 1})`, ""), is(`{"a": 1}`), eval(`new Promise(() => {})`, `, "awaitPromise": false`), is(`"Promise"`)}},
		runtest.Case{Name: "P7 a throw", Page: "<p>", Steps: []string{eval(`nope`, "")}, FailsAt: 1, Says: []string{"ReferenceError: nope is not defined"}},
		runtest.Case{Name: "P7 a rejection", Page: "<p>", Steps: []string{eval(`Promise.reject('no')`, "")}, FailsAt: 1, Says: []string{"it threw no"}},
		runtest.Case{Name: "P7 no answer", Page: "<p>", Steps: []string{eval(`new Promise((keep) => window.keep = keep)`, "")}, FailsAt: 1, Says: []string{"within 10s"}},
		runtest.Case{Name: "P7 a worker", Page: workers, FailsAt: 4, Says: []string{"2 workers match"}, Steps: []string{
			`wait "expression": "up === 2"`, eval("which", `, "target": "two.js"`), is(`"two"`), eval("which", `, "target": ".js"`)}},
		runtest.Case{Name: "P7 no such worker", Page: "<p>", Steps: []string{eval("1", `, "target": "x"`)}, FailsAt: 1, Says: []string{"0 workers"}},
		runtest.Case{Name: "listTargets", Page: workers, Steps: []string{`wait "expression": "up === 2"`, `inspect listTargets`}, Output: "$URL/two.js"},
		runtest.Case{Name: "P8 exact at any depth", Page: "<p id=a class=b>", Steps: []string{
			eval(`({z: {a: {b: {c: [1, null, 'é']}}}, node: a, f() {}, map: new Map, nan: NaN})`, ""),
			is(`{"z": {"a": {"b": {"c": [1, null, "é"]}}}, "node": "p#a.b", "f": "function f", "map": "Map(0)", "nan": "NaN"}`),
			eval("null", ""), is("null"), eval(`const o = {}; o.o = o; o`, ""), is(`{"o": "[Circular]"}`)}},
		runtest.Case{Name: "P8 maxDepth shapes the output", Page: "<p>", Steps: []string{eval(`({a: {b: {c: 1}}})`, "")}, Output: `{"a":{"b":"[object]"}}`},
		runtest.Case{Name: "P8 undefined cannot be read", Page: "<p>", Steps: []string{eval("1", ""), eval("undefined", ""), is("1")}, FailsAt: 3, Says: []string{"undefined"}},
		runtest.Case{Name: "P8 G1 saveAs on another action", Page: "<p>", Steps: []string{`inspect listTargets "saveAs": "r"`}, FailsAt: 1, Says: []string{`"saveAs" only in a file with "rules": 2`}},
		runtest.Case{Name: "G1 another action's param", Page: "<p>", Steps: []string{`inspect listTargets "maxDepth": 1`}},
		runtest.Case{Name: "I8 a name that no token could read", Page: "<p>", Steps: []string{`inspect evaluateExpression "expression": "1", "saveAs": "a.b"`}, FailsAt: 1, Says: []string{"saveAs"}},
	)
}
