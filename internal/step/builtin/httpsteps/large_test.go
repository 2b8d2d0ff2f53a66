package httpsteps_test

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func serveList(env *runtest.Env, path, item string, count int) {
	body := `{"ok": true, "list": [` + strings.Repeat(item+",", count-1) + item + `]}`
	env.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

func bytesAllocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestALargeAnswerIsNeverMadeIntoATree(t *testing.T) {
	const count = 500_000
	env := runtest.New(t, runner.Options{})
	serveList(env, "/list", "0", count)
	const list = `assert "left": "{{var:r.body.list}}", "operator": `
	for step, says := range map[string]string{
		`assert "left": "{{var:r.body.list.-1}}", "operator": "equals", "right": 0`: "",
		`assert "left": "{{var:r.body.list[id=1]}}", "operator": "exists"`:          "has no item with the key",
		`request "url": "/list", "expectBody": {"ok": true}`:                        "",
		`request "url": "/list", "expectBody": {"list": [1]}`:                       "list.length: got 500000, want 1",
		list + `"equals", "right": [0]`:                                             "length: got 500000, want 1",
		list + `"contains", "right": 1`:                                             "got",
		list + `"hasItem", "right": {"id": 1}`:                                      "none of its items is an object",
		list + `"schema", "right": {"uniqueItems": true}`:                           "items 0 and 1 are equal",
		`forEach "in": "{{var:r.body.list}}", "as": "x", "maxItems": 2, "do": ` + runtest.Steps(`assert "left": "{{var:x}}", "operator": "exists"`): "",
	} {
		c := runtest.Case{Steps: []string{`request "url": "/list", "saveAs": "r"`, step}}
		if says != "" {
			c.FailsAt = 2
			c.Says = []string{says}
		}
		// A tree would take about a hundred bytes for each item, and five times that as it grew.
		assert.Less(t, bytesAllocatedBy(func() { env.Run(t, c) }), 90*count, step)
	}
}

func TestOnlyAHugeAnswerIsRefusedWhereItMustBeWhole(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	serveList(env, "/large", "0", jsonv.MaxUnfolded+1)
	serveList(env, "/huge", "0", jsonv.MaxTree+1)
	for step, says := range map[string]string{
		`request "url": "/large", "method": "POST", "form": {"id": "{{var:r.body.list}}"}`: "is too large: it holds more than 5000000 values",
		`assert "left": "{{var:r.body.list}}", "operator": "matches", "right": "0,0"`:      "too large to match as text",
	} {
		env.Run(t, runtest.Case{Steps: []string{`request "url": "/large", "saveAs": "r"`, step}})
		env.Run(t, runtest.Case{Steps: []string{`request "url": "/huge", "saveAs": "r"`, step}, FailsAt: 2, Says: []string{says}})
	}
}

func TestAFailureAboutALongTextMakesNoListOfItsWords(t *testing.T) {
	const size = 2 << 20
	env := runtest.New(t, runner.Options{})
	cost := func(path, piece string) int {
		env.Page(path, strings.Repeat(piece, size/len(piece))+"é")
		return bytesAllocatedBy(func() {
			env.Run(t, runtest.Case{FailsAt: 2, Steps: []string{
				`request "url": "` + path + `", "saveAs": "r"`,
				`assert "left": "{{var:r.body}}", "operator": "equals", "right": "short"`,
			}})
		})
	}
	assert.Less(t, cost("/words", "a "), cost("/word", "aa")+8*size)
}

func TestALoopParsesItsAnswerOnce(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	cost := func(count int) int {
		path := fmt.Sprint("/list", count)
		serveList(env, path, `{"id": 1, "name": "an item", "tags": ["a", "b"]}`, count)
		body := runtest.Steps(
			`assert "left": "{{var:xIndex}}", "operator": "lt", "right": "{{var:r.body.list.length}}"`,
			`assert "left": "{{var:r.body}}", "operator": "includes", "right": {"ok": true}`)
		return bytesAllocatedBy(func() {
			env.Run(t, runtest.Case{Steps: []string{
				`request "url": "` + path + `", "saveAs": "r"`,
				`forEach "in": "{{var:r.body.list}}", "as": "x", "maxItems": 1000, "do": ` + body,
			}})
		})
	}
	assert.Less(t, cost(1000), 20*cost(100))
}
