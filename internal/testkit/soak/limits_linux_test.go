//go:build soak

package soak

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
)

const passes = `assert "left": 1, "operator": "equals", "right": 1`

// A shape is JSON of any size: a piece that repeats between a start and an end. A # in the piece is its number.
type shape struct{ start, piece, end string }

var shapes = map[string]shape{
	"numbers":   {"[", "0,", "0]"},
	"exponents": {"[", "1e20,", "0]"},
	"arrays":    {"[", "[],", "[]]"},
	"objects":   {"[", "{},", "{}]"},
	"records":   {"[", `{"id":#,"name":"an item","tags":["a","b"]},`, `{"id":-1}]`},
	"deep":      {"[", strings.Repeat("[", 190) + strings.Repeat("]", 190) + ",", "[]]"},
	"keys":      {"{", `"#":0,`, `"":0}`},
	"words":     {`"`, "a ", `"`},
	"string":    {`"`, `\"`, `"`},
}

// serveShapes answers /json/SHAPE?BYTES with {"ok": true, "data": …}, and never holds it whole.
func serveShapes(a *app) {
	a.HandleFunc("GET /json/{shape}", func(w http.ResponseWriter, r *http.Request) {
		s := shapes[r.PathValue("shape")]
		size, _ := strconv.Atoi(r.URL.RawQuery)
		w.Header().Set("Content-Type", "application/json")
		out := bufio.NewWriterSize(w, 1<<16)
		_, _ = out.WriteString(`{"ok":true,"data":` + s.start)
		before, after, numbered := strings.Cut(s.piece, "#")
		for i := 0; size > 0; i++ {
			piece := before
			if numbered {
				piece += strconv.Itoa(i) + after
			}
			_, _ = out.WriteString(piece)
			size -= len(piece)
		}
		_, _ = out.WriteString(s.end + "}")
		_ = out.Flush()
	})
}

const anyData = `openapi: 3.1.0
paths:
  /json/{shape}:
    get:
      responses:
        200:
          content:
            application/json: {schema: {properties: {data: {items: {type: [object, array]}}}}}`

func TestScaleJSON(t *testing.T) {
	a := newApp(t)
	serveShapes(a)
	const data = `assert "left": "{{var:r.body.data}}", "operator": `
	for name, use := range map[string]struct {
		size  int
		steps []string // the last one fails, so that there are messages and evidence
		flags []string
	}{
		"tokens": {size: 6 << 20, steps: []string{
			`forEach "in": ["{{var:r.body.data}}"], "as": "x", "do": ` + runtest.Steps(passes),
			`assert "left": "{{var:r.body.data.*}}", "operator": "equals", "right": [1]`,
		}},
		"script":  {size: 6 << 20, steps: []string{`script "script": "assert.fail()"`}},
		"text":    {size: 6 << 20, steps: []string{`assert "left": "{{var:r.body}}", "operator": "equals", "right": "other text"`}},
		"schema":  {size: 6 << 20, steps: []string{data + `"schema", "right": {"items": {}, "unevaluatedProperties": {}, "not": {}}`}},
		"openapi": {size: 3 << 20, steps: []string{data + `"notExists"`}, flags: []string{"--openapi", "api.yaml"}},
	} {
		for shape := range shapes {
			t.Run(name+"/"+shape, func(t *testing.T) {
				large := assertLinear(t, use.size, func(size int) cost {
					p := newProject(t)
					require.NoError(t, os.WriteFile(filepath.Join(p.dir, "api.yaml"), []byte(anyData), 0o644))
					get := fmt.Sprintf(`request "url": "/json/%s?%d", "saveAs": "r", "expectBody": {"ok": true}, "timeoutMs": 600000`, shape, size)
					get += `, "headers": {"Authorization": "Bearer something-to-mask"}`
					p.write(t, "a", "", append([]string{get}, use.steps...)...)
					run := p.run(t, a, append(use.flags, "--html", "report.html", "--step-timeout", "10m", "--total-timeout", "20m")...)
					require.Equal(t, 1, run.exitCode(), &run.output)
					if use.flags == nil {
						require.Equal(t, 1+len(use.steps), run.results(t).Sequences[0].FailedStep, &run.output)
					}
					return run.cost()
				})
				assert.Less(t, float64(large.peak)/float64(10*use.size), 15.0, "times the answer's size")
			})
		}
	}
}

func TestScaleLoopOverAnAnswer(t *testing.T) {
	a := newApp(t)
	serveShapes(a)
	body := runtest.Steps(
		`assert "left": "{{var:xIndex}}", "operator": "lt", "right": "{{var:r.body.data.length}}"`,
		`assert "left": "{{var:r.body.data[id=7].name}}", "operator": "exists"`,
		`assert "left": "{{var:r.body}}", "operator": "includes", "right": {"ok": true}`)
	assertLinear(t, 1000, func(items int) cost {
		p := newProject(t)
		p.write(t, "a", "", fmt.Sprintf(`request "url": "/json/records?%d", "saveAs": "r"`, 46*items),
			`forEach "in": "{{var:r.body.data}}", "as": "x", "maxItems": 100000, "do": `+body)
		run := p.run(t, a)
		require.Zero(t, run.exitCode(), &run.output)
		return run.cost()
	})
}

func TestScaleManyFiles(t *testing.T) {
	a := newApp(t)
	trees := map[int]project{}
	for _, count := range []int{500, 5000} {
		p := newProject(t)
		require.NoError(t, os.Mkdir(filepath.Join(p.dir, "sequences", "_helpers"), 0o755))
		for i := range count {
			p.write(t, fmt.Sprint("_helpers/h", i), "", passes)
			p.write(t, fmt.Sprint("s", i), "", fmt.Sprintf(`replay run "name": "_helpers/h%d"`, i))
		}
		for _, shard := range []string{"1", "2"} {
			run := p.start(t, binary, "run", "--base-url", a.url, "--shard", shard+"/2", "--results", shard+".json")
			require.Zero(t, run.exitCode(), &run.output)
		}
		trees[count] = p
	}
	for _, command := range []string{"check", "list", "run", "merge 1.json 2.json"} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			assertLinear(t, 500, func(count int) cost {
				run := trees[count].start(t, binary, strings.Fields(command)...)
				require.Zero(t, run.exitCode(), &run.output)
				return run.cost()
			})
		})
	}
	t.Run("check with missing helpers", func(t *testing.T) {
		assertLinear(t, 500, func(count int) cost {
			p := trees[count]
			require.NoError(t, os.RemoveAll(filepath.Join(p.dir, "sequences", "_helpers")))
			run := p.start(t, binary, "check")
			require.NotZero(t, run.exitCode())
			return run.cost()
		})
	})
}

func TestScaleTeardownThatCallsItself(t *testing.T) {
	a := newApp(t)
	assertLinear(t, 10, func(depth int) cost {
		p := newProject(t)
		const again = `replay run "name": "a"`
		p.write(t, "a", `"teardown": `+runtest.Steps(again, again, again), passes)
		settings := fmt.Sprintf(`{"replay": {"maxConditionalDepth": %d}}`, depth)
		require.NoError(t, os.WriteFile(filepath.Join(p.dir, "seqtest.json"), []byte(settings), 0o644))
		run := p.run(t, a)
		require.Equal(t, 1, run.exitCode(), &run.output)
		require.Contains(t, run.output.String(), fmt.Sprint("deeper than the limit of ", depth))
		return run.cost()
	})
}

func TestScaleHTMLReport(t *testing.T) {
	a := newApp(t)
	serveShapes(a)
	assertLinear(t, 100, func(count int) cost {
		p := newProject(t)
		for i := range count {
			p.write(t, fmt.Sprint("s", i), "", `request "url": "/json/records?100000", "saveAs": "r", "expectStatus": 201`)
		}
		run := p.run(t, a, "--html", "report.html")
		require.Equal(t, 1, run.exitCode())
		page, err := os.Stat(filepath.Join(p.dir, "report.html"))
		require.NoError(t, err)
		t.Logf("%d failures: a page of %d MiB", count, page.Size()>>20)
		assert.LessOrEqual(t, page.Size(), int64(48<<20))
		return run.cost()
	})
}
