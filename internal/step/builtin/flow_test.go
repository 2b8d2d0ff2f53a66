package builtin_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func TestConditional(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "nothing", "", `assert "left": 1, "operator": "exists"`)
	env.Helper(t, "breaks", "", `wait "ms": 1`, `assert "left": 1, "operator": "equals", "right": 2`)
	const page = `<p id=unseen hidden></p><script>
document.cookie = 'session=1'; localStorage.empty = '';
const opening = indexedDB.open('db');
opening.onupgradeneeded = () => {
	opening.result.createObjectStore('none');
	const store = opening.result.createObjectStore('s');
	store.put(new Blob(['x']), 'a/b'); store.put(1, 42);
};
opening.onsuccess = () => window.ready = true</script>`
	conditions := map[string]bool{
		"selector:#unseen": true, "selector:text=nope": false, "url:contains:/case-": true, `url:matches:case-(?=\\d)`: true, "url:/case": false,
		"cookie:session": true, "cookie:sess": false, "localStorage:empty": true, "localStorage:nope": false,
		"indexedDB:db/s": true, "indexedDB:db/none": false, "indexedDB:db/s/a/b": true, "indexedDB:db/s/42": true, // C3
		"indexedDB:db/s/43": false, "indexedDB:db/nope": false, "indexedDB:nope/s/k": false,
	}
	steps, want := []string{`wait "expression": "window.ready"`}, []bool{false}
	for text, holds := range conditions {
		steps = append(steps, `conditional "then": "nothing", "if": "{{`+text+`}}"`, `conditional "then": "nothing", "if": "{{!`+text+`}}"`)
		want = append(want, holds, !holds)
	}
	out := env.Run(t, runtest.Case{Page: page, Steps: append(steps, holds(`(await indexedDB.databases()).length === 1`))})
	for i, ran := range want { // C1
		assert.Equal(t, ran, len(out.Steps[i].Steps) == 1, steps[i])
	}

	env.Run(t, runtest.Case{Page: "<p>", Steps: []string{`conditional "if": "{{selector:p}}", "then": "breaks"`}, FailsAt: 1, // C1, R6
		Says: []string{"_helpers/breaks.json:3: step 1 of 1 > step 2: assert 1 equals 2", "in:      " + env.Dir + "/case-"}})
	for _, text := range []string{"selector:p", "{{!nope:x}}", "{{!selector:p:nope}}", "{{!url:matches:(}}", "{{!indexedDB:db/}}", fmt.Sprintf("{{!url:matches:%0501d}}", 0)} {
		t.Run(fmt.Sprintf("C2 %.30s", text), func(t *testing.T) {
			env.Run(t, runtest.Case{Page: "<p>", Steps: []string{`conditional "then": "nothing", "if": "` + text + `"`}, FailsAt: 1})
		})
	}
	env.Run(t, runtest.Case{Steps: []string{`conditional "then": "nothing", "if": "{{!localStorage:k}}"`}, FailsAt: 1, Says: []string{"cannot be evaluated"}})
}

func TestForEach(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Helper(t, "mark", "", `request "method": "POST", "url": "/mark/{{var:xIndex}}-{{var:x}}", "saveAs": "last"`)
	env.Helper(t, "not-b", "", `assert "left": "{{var:x}}", "operator": "notEquals", "right": "b"`)
	loop := func(more string) string { return `forEach "as": "x", "do": "mark", ` + more }
	out := env.Run(t, runtest.Case{Page: "<p>", Steps: []string{
		loop(`"in": ["a", "b", "c", "d", "e"], "where": "item !== 'b' && index < 9 // a comment", "maxItems": 2`), // E3, E4
		`assert "left": "{{var:x}} {{var:last.status}}", "operator": "equals", "right": "c 200"`,                  // E2
		loop(`"in": []`),
	}})
	assert.Equal(t, []string{"0-a", "2-c"}, env.Marks())
	assert.Equal(t, `{"found":5,"run":2,"skipped":1,"left":2}`, out.Steps[0].Output)
	env.Check(t,
		runtest.Case{Name: "E1 elements", Page: `<a class="k" href="x"> A </a><input class=k id=i value=v>`, Steps: []string{
			`forEach "as": "x", "do": "not-b", "in": "{{selectorAll:.k}}", "maxItems": 1`,
			`assert "left": "{{var:x}}", "operator": "equals", "right": {"index": 0, "text": "A", "id": null, "className": "k", "href": "x"}`,
			`forEach "as": "x", "do": "not-b", "in": "{{selectorAll:.k}}"`,
			`assert "left": "{{var:x}}", "operator": "equals", "right": {"index": 1, "text": "", "id": "i", "className": "k", "href": null, "value": "v"}`}},
		runtest.Case{Name: "E1 a string of JSON", Steps: []string{loop(`"in": "[1]"`)}, FailsAt: 1, Says: []string{"must be an array"}},
		runtest.Case{Name: "E1 a bad selector", Page: "<p>", Steps: []string{loop(`"in": "{{selectorAll:p:nope}}"`)}, FailsAt: 1, Says: []string{"invalid selector"}},
		runtest.Case{Name: "E3 a typo", Steps: []string{loop(`"in": [1], "where": "itme"`)}, FailsAt: 1, Says: []string{"itme is not defined"}},
		runtest.Case{Name: "E3 a promise", Steps: []string{loop(`"in": [1], "where": "Promise.resolve(false)"`)}, FailsAt: 1, Says: []string{"Promise"}},
		runtest.Case{Name: "E5", Steps: []string{`forEach "as": "x", "do": "not-b", "in": ["a", "b", "c"]`}, FailsAt: 1, Says: []string{"item 2/3", "not-b.json:2", "> step 1"}},
	)
}

func TestHousekeeping(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	out := env.Run(t, runtest.Case{Steps: []string{`getChromeStatus`, `server list`, `config show "any": 1`, `replay history`, `issues list`}})
	for _, s := range out.Steps {
		assert.Equal(t, result.StepIgnored, s.Status, s.Summary)
	}
	for _, refused := range []string{`loadSourceMaps`, `server monitorPort`, `config reset`, `replay create`, `issues resolve`, `message send`,
		`replay run "name": "x", "wait": false`} { // G3, F3, N5
		env.Run(t, runtest.Case{Steps: []string{`request "method": "POST", "url": "/mark/ran"`, refused}, Says: []string{":3: step 2", "refused"}})
	}
	assert.Empty(t, env.Marks())
}
