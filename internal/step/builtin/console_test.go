package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestConsole_Reads(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Page("/worker.js", `console.log('from a worker'); postMessage(1)`)
	const page = `<script>console.log('one'); console.warn('Two'); console.error('three');
	const started = new Promise((resolve) => { window.worker = new Worker('/worker.js'); worker.onmessage = () => resolve() })</script>`
	call := openForReads(t, env, page)
	call(`inspect evaluateExpression "expression": "started"`)
	call(`inspect evaluateExpression "expression": "1", "target": "worker.js"`) // its messages come before its answer
	texts := func(short string) (texts []string) {
		for _, m := range call(short).Get("messages").Items() {
			texts = append(texts, m.Get("text").Str())
		}
		return texts
	}
	for short, want := range map[string][]string{
		`console list`:                                      {"one", "Two", "three", "from a worker"},
		`console list "offset": 1, "limit": 2`:              {"Two", "three"},
		`console list "offset": 9, "full": true`:            nil,
		`console list "type": "warning"`:                    {"Two"},
		`console list "target": "worker.js"`:                {"from a worker"},
		`console recent "count": 2`:                         {"three", "from a worker"},
		`console search "pattern": "^t(?!h)", "flags": "i"`: {"Two"},
		`console search "pattern": "e$", "type": "error"`:   {"three"},
	} {
		assert.Equal(t, want, texts(short), short)
	}
	call(`console clear "reason": "noise"`)
	assert.JSONEq(t, `{"total":0,"messages":[]}`, call(`console list`).String())

	env.Check(t,
		runtest.Case{Name: "G3 errors and no-ops pass", Page: page, Output: `"text":"three"`,
			Steps: []string{`console get "id": "console-9"`, `console setObjectDepth "depth": 3`, `console list`}},
		runtest.Case{Name: "G4 an invalid regex", Page: page, FailsAt: 1, Says: []string{"regex"}, Steps: []string{`console search "pattern": "("`}},
		runtest.Case{Name: "P7 no such worker", Page: page, FailsAt: 1, Says: []string{`0 workers match "x.js"`}, Steps: []string{`console list "target": "x.js"`}},
		runtest.Case{Name: "clear needs a reason", Page: page, FailsAt: 1, Says: []string{`"reason" is required`}, Steps: []string{`console clear`}},
	)
}
