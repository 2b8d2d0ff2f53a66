package tools_test

import (
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/runtest"
)

// withLog starts a page whose scripts record what happens in the array log.
const withLog = `<script>var log = []</script>`

// pageRuns is a step that runs a script.
func pageRuns(script string) string {
	return `inspect evaluateExpression "expression": ` + jsonv.NewString(script).String()
}

// nowTrue is a step that fails unless an expression is true at once, so that it also proves the settling before it.
func nowTrue(expression string) string {
	return pageRuns(`if (!(` + expression + `)) throw new Error('it does not hold; log: ' + window.log)`)
}

func logIs(want string) string { return nowTrue(`log.join() === ` + jsonv.NewString(want).String()) }

// nowShows is a step that fails unless an element has a text at once.
func nowShows(selector, text string) string {
	return `assert "condition": "text", "operator": "equals", "timeoutMs": 0, "selector": ` + jsonv.NewString(selector).String() + `, "right": ` + jsonv.NewString(text).String()
}

func inputOK(name, page string, steps ...string) runtest.Case {
	return runtest.Case{Name: name, Page: page, Steps: steps}
}

func inputFails(name, page, step string, says ...string) runtest.Case {
	return runtest.Case{Name: name, Page: page, Steps: []string{step}, FailsAt: 1, Says: says}
}
