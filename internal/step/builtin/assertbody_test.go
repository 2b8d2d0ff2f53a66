package builtin_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestAWholeBodyEqualsAListOrAnObjectAsJSON(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("/say", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.FormValue("text")) })
	check := func(body, assertion string) []string {
		return []string{`request "url": "/say", "query": {"text": ` + body + `}, "saveAs": "r"`, `assert ` + assertion}
	}
	const whole = `"left": "{{var:r.body}}", `
	env.Check(t,
		runtest.Case{Name: "equal", Steps: check(`"[1, 2]\n"`, whole+`"operator": "equals", "right": [1, 2]`)},
		runtest.Case{Name: "unequal", Steps: check(`"[1, 3]"`, whole+`"operator": "equals", "right": [1, 2]`), FailsAt: 2, Says: []string{"[1,3]"}},
		runtest.Case{Name: "notEquals", Steps: check(`"{}"`, whole+`"operator": "notEquals", "right": {}`), FailsAt: 2},
		runtest.Case{Name: "not JSON", Steps: check(`"[1,"`, whole+`"operator": "equals", "right": [1]`), FailsAt: 2},
		runtest.Case{Name: "text stays text", Steps: check(`"[1]"`, whole+`"operator": "equals", "right": "[1]"`)},
		runtest.Case{Name: "no number", Steps: check(`"1"`, whole+`"operator": "equals", "right": 1`), FailsAt: 2},
		runtest.Case{Name: "encoded twice", Steps: check(`"{\"body\": \"[]\"}"`, `"left": "{{var:r.body.body}}", "operator": "equals", "right": []`), FailsAt: 2},
	)
}
