package builtin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const teaList = `<ul><li>Tea  for
two<li hidden>Secret<li style="opacity: 0">Faint<li>Milk<span hidden>!</span></ul>`

// lateItem gets its item from work that the click starts, and that settling is told not to wait for.
const (
	lateItem   = `<button onclick="setTimeout(() => document.body.append(Object.assign(document.createElement('li'), {textContent: 'Late'})), 250)">Add</button>`
	hastyClick = `input click "selector": "button", "detectChanges": false`
)

// LST-2.
func TestTextsAreWhatAPersonSees(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Page("/frame", "<li>Framed")
	texts := func(selector, operator, right string) string {
		return fmt.Sprintf(`assert "selector": %q, "condition": "texts", "operator": %q, "right": %s, "timeoutMs": 0`, selector, operator, right)
	}
	for _, rules := range []string{`"rules": 1`, `"rules": 2`} {
		e.Check(t,
			runtest.Case{Name: "holds", Fields: rules, Page: teaList + `<select><option>A<option>B</select><table><td>1<td></table>`, Steps: []string{
				texts("li", "equals", `["Tea for two", " Milk"]`), texts("li", "contains", `"Tea  for two"`),
				texts("li", "notContains", `"Tea"`), texts("li", "notContains", `"Secret"`),
				texts("option", "equals", `["A", "B"]`), texts("td", "equals", `["1", ""]`), texts("dd", "equals", `[]`),
			}},
			runtest.Case{
				Name: "order", Fields: rules, Page: teaList, Steps: []string{texts("li", "equals", `["Milk", "Tea for two"]`)},
				FailsAt: 1, Says: []string{`["Tea for two","Milk"]`, `["Milk","Tea for two"]`, "2 of the 4 matches"},
			},
			runtest.Case{Name: "frames", Fields: rules, Page: `<iframe src=/frame></iframe><iframe src=/frame hidden></iframe><iframe src=$OTHER/frame></iframe>`, Steps: []string{
				texts("iframe >> li", "equals", `["Framed", "Framed"]`),
			}},
			runtest.Case{Name: "an empty list waits for pending work", Fields: rules, Page: lateItem, FailsAt: 2, Says: []string{"Late"}, Steps: []string{
				hastyClick, `assert "selector": "li", "condition": "texts", "operator": "equals", "right": [], "timeoutMs": 600`,
			}},
		)
	}
	e.Check(t,
		runtest.Case{Name: "polled", Page: lateItem, Steps: []string{hastyClick, `assert "selector": "li", "condition": "texts", "operator": "contains", "right": "Late"`}},
		runtest.Case{Name: "no match", Page: teaList, Steps: []string{texts("dd", "notContains", `"Tea"`)}, FailsAt: 1, Says: []string{"no element matches"}},
		runtest.Case{Name: "a number", Page: teaList, Steps: []string{texts("li", "notContains", `5`)}, FailsAt: 1, Says: []string{"must be a string"}},
		runtest.Case{Name: "no list", Page: teaList, Steps: []string{texts("li", "equals", `"Milk"`)}, FailsAt: 1, Says: []string{"list of strings"}},
		runtest.Case{Name: "another operator", Page: teaList, Steps: []string{texts("li", "matches", `"Milk"`)}, FailsAt: 1, Says: []string{"equals, contains or notContains"}},
	)
}

func TestReadGivesWhatAnAssertWouldCompare(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Mux.HandleFunc("/invalid", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprint(w, "<p class=error>Too short")
	})
	read := func(selector, what string) string {
		return fmt.Sprintf(`dom read "selector": %q, "what": %q`, selector, what)
	}
	const rules2, once = `"rules": 2`, `, "timeoutMs": 0`
	const submit = `input click "selector": "a"`
	e.Check(t,
		runtest.Case{Name: "text", Page: lateItem, Steps: []string{hastyClick, read("li", "text")}, Output: `{"value":"Late"}`},
		runtest.Case{Name: "count", Page: lateItem, Steps: []string{hastyClick, read("li", "count")}, Output: `{"value":1}`},
		runtest.Case{Name: "texts", Page: teaList, Steps: []string{read("li", "texts")}, Output: `{"value":["Tea for two","Milk"]}`},
		runtest.Case{Name: "no texts", Page: teaList, Steps: []string{read("dd", "texts")}, Output: `{"value":[]}`},
		runtest.Case{Name: "saved", Page: `<input value=7>`, Steps: []string{
			read("input", "value") + `, "saveAs": "v"`, `assert "left": "{{var:v}}", "operator": "equals", "right": "7"`,
		}},
		runtest.Case{
			Name: "a late attribute", Page: `<button onclick="setTimeout(() => this.title = 'x', 100)">Go</button>`,
			Steps: []string{hastyClick, read("button", "attribute") + `, "attribute": "title"`}, Output: `{"value":"x"}`,
		},
		runtest.Case{Name: "no attribute", Page: `<p>x`, Steps: []string{read("p", "attribute") + `, "attribute": "id"` + once}, FailsAt: 1, Says: []string{`has no attribute "id"`}},
		runtest.Case{Name: "no element", Page: `<p>x`, Steps: []string{read("dd", "text") + once}, FailsAt: 1, Says: []string{"no element matches"}},
		runtest.Case{Name: "several", Fields: rules2, Page: teaList, Steps: []string{read("li", "text") + once}, FailsAt: 1, Says: []string{"exactly one must"}},
		runtest.Case{Name: "the first", Fields: rules2, Page: teaList, Steps: []string{read("li", "text") + `, "strict": false`}, Output: "Tea for two"},
		runtest.Case{Name: "what an error page has", Fields: rules2, Page: `<a href=/invalid>Go</a>`, Steps: []string{submit, read(".error", "count")}, Output: `{"value":1}`},
		runtest.Case{Name: "what it lacks", Fields: rules2, Page: `<a href=/invalid>Go</a>`, Steps: []string{submit, read("li", "count") + once}, FailsAt: 2, Says: []string{"status 422"}},
	)
	for _, step := range []string{read("input", "value"), read("input", "attribute") + `, "attribute": "value"`} {
		out := e.Run(t, runtest.Case{Page: `<input type=password value=correct-horse>`, Steps: []string{step}, Output: `"value"`})
		assert.NotContains(t, out.Steps[0].Output, "correct-horse")
	}
}
