package runner_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func replayOf(name string) string { return `replay run "name": "` + name + `"` }

func TestATeardownThatCallsItselfWithoutEndFailsAndUnwinds(t *testing.T) {
	ring := map[string][]string{"h12": {replayOf("a")}, "a": {replayOf("h1"), replayOf("h1")}}
	for i := 1; i < 12; i++ {
		ring[fmt.Sprint("h", i)] = slices.Repeat([]string{replayOf(fmt.Sprint("h", i+1))}, 2)
	}
	loop := `forEach "in": [1, 2], "as": "x", "do": "a"`
	for name, teardowns := range map[string]map[string][]string{
		"directly":             {"a": {replayOf("a"), replayOf("a"), replayOf("a")}},
		"through others":       {"a": {replayOf("b"), replayOf("c")}, "b": {replayOf("a")}, "c": {replayOf("a")}},
		"in a loop":            {"a": {loop, loop}},
		"by a token":           {"a": {`forEach "in": ["a", "a"], "as": "x", "do": ` + runtest.Steps(replayOf("{{var:x}}"))}},
		"in a ring of several": ring,
	} {
		t.Run(name, func(t *testing.T) {
			env := runtest.New(t, runner.Options{})
			env.Helper(t, "clean", "", mark("cleaned"))
			for helper, steps := range teardowns {
				env.Helper(t, helper, `"teardown": `+runtest.Steps(append(steps, replayOf("clean"))...), mark("ran"))
			}
			env.Run(t, runtest.Case{Steps: []string{replayOf("a")}, Says: []string{"nested deeper than the limit of 10"}})
			marks := env.Marks()
			assert.Less(t, len(marks), 40)
			assert.Equal(t, "cleaned", marks[len(marks)-1], "the rest of each teardown still runs")
		})
	}
}

func TestATeardownMayCallItselfUntilItIsDone(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var asked atomic.Int64
	env.Mux.HandleFunc("/left", func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) < 5 {
			_, _ = io.WriteString(w, `{"rows": [1, 2]}`)
		} else {
			_, _ = io.WriteString(w, `{"rows": []}`)
		}
	})
	again := `forEach "in": "{{var:r.body.rows}}", "as": "x", "do": "drain", "allowEmpty": true`
	env.Helper(t, "drain", teardown(again), `request "url": "/left", "saveAs": "r"`)
	out := env.Run(t, runtest.Case{Fields: teardown(replayOf("drain")), Steps: []string{mark("step")}})
	assert.Empty(t, out.TeardownErrors)
	assert.EqualValues(t, 9, asked.Load())
}
