package audit_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/demoapp"
	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// run audits a folder. Settling is given time enough for a loaded machine, so that checks need not wait.
func run(ctx context.Context, t *testing.T, dir, baseURL string, flags map[string][]string) (*audit.Report, string) {
	t.Helper()
	return runWith(ctx, t, dir, baseURL, flags, audit.Options{})
}

func runWith(ctx context.Context, t *testing.T, dir, baseURL string, flags map[string][]string, o audit.Options) (*audit.Report, string) {
	t.Helper()
	flags["dir"], flags["base-url"], flags["settle-timeout"], flags["artifacts"] = []string{dir}, []string{baseURL}, []string{"20s"}, []string{t.TempDir()}
	c, err := config.Load(config.Inputs{Flags: flags, NoFile: true})
	require.NoError(t, err)
	c.Browser = os.Getenv("SEQTEST_BROWSER")
	engine, err := runner.New(runner.Options{Settings: c})
	require.NoError(t, err)
	defer engine.Close()
	chosen, err := selection.Load(engine)
	require.NoError(t, err)
	var text strings.Builder
	report, err := audit.Run(ctx, chosen, nil, o, func(s *audit.Sequence) { text.WriteString(s.Text(false)) })
	require.NoError(t, err)
	return report, text.String() + report.Summary()
}

func verdicts(report *audit.Report) map[string][]string {
	all := map[string][]string{}
	for _, seq := range report.Sequences {
		name := strings.TrimSuffix(seq.Path, ".json")
		all[name] = nil
		for _, s := range seq.Sabotages {
			verdict := map[[2]bool]string{{true, false}: "caught", {false, true}: "inconclusive", {}: "survived"}[[2]bool{s.Caught, s.Inconclusive}]
			all[name] = append(all[name], fmt.Sprintf("%s %s: %s", s.Kind, s.Target, verdict))
		}
	}
	return all
}

func both(target, fails, lost string) []string {
	return []string{"write-fails " + target + ": " + fails, "write-lost " + target + ": " + lost}
}

func demoURL(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(demoapp.New())
	t.Cleanup(server.Close)
	return server.URL
}

func TestAU2_AU3_FindsTheWeakSequences(t *testing.T) {
	runtest.NeedsBrowser(t)
	report, text := run(t.Context(), t, "../../../testdata/audit", demoURL(t), map[string][]string{})
	const post = "POST /api/notes"
	assert.Equal(t, map[string][]string{
		"strong/reads-back":       both(post, "caught", "caught"),
		"strong/reloads":          append([]string{"no-input input steps: caught"}, both(post, "caught", "caught")...),
		"weak/checks-the-heading": append([]string{"no-input input steps: survived"}, both(post, "survived", "survived")...),
		"weak/ignores-the-status": both(post, "survived", "survived"),
		"weak/runs-once":          both("POST /api/users", "inconclusive", "inconclusive"),
		"weak/trusts-the-answer":  append(both(post, "caught", "caught"), both("PATCH /api/notes/*", "caught", "survived")...),
		"weak/trusts-the-page":    append([]string{"no-input input steps: caught"}, both(post, "caught", "survived")...),
	}, verdicts(report), text)
	assert.False(t, report.Passed())
	assert.Contains(t, text, "testdata/audit/weak/trusts-the-page.json:8: weak/trusts-the-page passes although POST /api/notes never reached the app: nothing reads")
	assert.Contains(t, text, "remedy: reload the page")
	assert.Contains(t, text, "it is not repeatable")
	assert.True(t, strings.HasSuffix(text, "\n10 of 17 sabotages caught\n"), text)
}

// "make audit" covers the sequences that use a browser too.
func TestAU2_DemoContractsCatchEverything(t *testing.T) {
	report, text := run(t.Context(), t, "../../../sequences", demoURL(t), map[string][]string{"tags": {"contract"}})
	assert.True(t, report.Passed(), text)
	assert.Greater(t, report.Caught, 20)
}

func TestAU2_WhatIsSabotaged(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Mux.HandleFunc("POST /form", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "flash", Value: "saved", HttpOnly: true})
		http.Redirect(w, r, "/thanks", http.StatusSeeOther)
	})
	env.Mux.HandleFunc("/thanks", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("flash"); err == nil {
			_, _ = w.Write([]byte("<h1>Saved</h1>"))
		}
	})
	env.Mux.HandleFunc("/cors", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Access-Control-Allow-Origin", "*") })
	env.Mux.HandleFunc("/refuses", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	page := func(name, html, fields string, steps ...string) {
		env.Page("/pages/"+name, html)
		env.Write(t, name+".json", runtest.File(name, `"startUrl": "/pages/`+name+`"`+fields, steps...))
	}
	const click, fine = `input click "selector": "button"`, `assert "left": 1, "operator": "exists"`
	page("form", `<form method=post action=/form><button>Go</button></form>`, "", click, `assert "selector": "h1", "condition": "present", "timeoutMs": 100`)
	page("logs", `<button onclick="fetch('$OTHER/cors', {method: 'POST'}).then(r => r.ok || console.error('failed'))">Go</button>`, "", click, fine)
	page("on-load", `<script>fetch('/mark/load', {method: 'POST'})</script>`, "", `assert "selector": "body", "condition": "present"`)
	page("left-alone", `<script>go = () => Promise.all(['/mark/stats', '/stub'].map(url => fetch(url, {method: 'POST'})))</script>`,
		`, "auditIgnore": ["/mark/stats"], "teardown": `+runtest.Steps(`input press "key": "a"`, `request "method": "POST", "url": "/mark/teardown"`),
		`network route "url": "/stub"`, `inspect evaluateExpression "expression": "go()"`)
	env.Write(t, "refused.json", runtest.File("refused", "", `request "method": "PUT", "url": "/refuses", "expectStatus": 403`))
	env.Helper(t, "post", "", `request "method": "POST", "url": "/mark/{{var:item}}", "expectStatus": 200`)
	env.Write(t, "loop.json", runtest.File("loop", "", `forEach "in": ["a", "b"], "as": "item", "do": "post"`))
	t.Setenv("AUDIT_KEY", "hidden-key")
	env.Write(t, "secret.json", runtest.File("secret", "", `request "method": "POST", "url": "/mark/{{env:AUDIT_KEY}}"`))
	env.Write(t, "skipped.json", runtest.File("skipped", `"skip": "later"`, fine))

	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{"strict": {"errors"}})
	assert.Equal(t, map[string][]string{
		"form":       append([]string{"no-input input steps: caught"}, both("POST /form", "caught", "survived")...),
		"logs":       append([]string{"no-input input steps: survived"}, both("POST /cors", "survived", "survived")...),
		"on-load":    both("POST /mark/load", "survived", "survived"),
		"left-alone": nil,
		"refused":    {"write-fails PUT /refuses: caught"},
		"loop":       append(both("POST /mark/a", "caught", "survived"), both("POST /mark/b", "caught", "survived")...),
		"secret":     both("POST /mark/***", "survived", "survived"),
		"skipped":    nil,
	}, verdicts(report), text)
	assert.Contains(t, text, "SKIP skipped: later")

	reached := map[string]int{}
	for _, mark := range env.Marks() {
		reached[mark]++
	}
	// A write reaches the app in the two plain runs, and in those that sabotage another and get as far.
	assert.Equal(t, map[string]int{"load": 2, "stats": 2, "teardown": 2, "hidden-key": 2, "a": 4, "b": 3}, reached)
}

func TestAU3_Inconclusive(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	// Each list has an item for its first n readers only.
	var counts [3]atomic.Int32
	for i, n := range []int32{1, 2, 2} {
		env.Mux.HandleFunc(fmt.Sprintf("/items/%d", i), func(w http.ResponseWriter, _ *http.Request) {
			if counts[i].Add(1) <= n {
				_, _ = w.Write([]byte(`{"all": [1]}`))
			} else {
				_, _ = w.Write([]byte(`{"all": []}`))
			}
		})
	}
	const post, each = `request "method": "POST", "url": "/mark/a", "expectStatus": 200`, `forEach "in": "{{var:r.body.all}}", "as": "item", "do": "post"`
	env.Helper(t, "post", "", post)
	env.Write(t, "once.json", runtest.File("once", "", `request "url": "/items/0", "saveAs": "r"`, each))
	env.Write(t, "never-fires.json", runtest.File("never-fires", "", `request "url": "/items/1", "saveAs": "r"`, each))
	env.Write(t, "fails-first.json", runtest.File("fails-first", "", `request "url": "/items/2", "saveAs": "r"`,
		`assert "left": "{{var:r.body.all}}", "operator": "equals", "right": [1]`, post))
	env.Write(t, "red/fails.json", runtest.File("fails", "", `assert "left": 1, "operator": "equals", "right": 2`))
	env.Write(t, "red/broken.json", `{`)

	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	unknown := both("POST /mark/a", "inconclusive", "inconclusive")
	assert.Equal(t, map[string][]string{"once": unknown, "never-fires": unknown, "fails-first": unknown, "red/fails": nil, "red/broken": nil}, verdicts(report))
	for _, says := range []string{"only one of the two plain runs", "it never fired: this run", "the run failed before it", "0 of 0 sabotages caught"} {
		assert.Contains(t, text, says)
	}

	report, text = run(t.Context(), t, env.Dir, env.URL, map[string][]string{"folder": {"red"}})
	assert.False(t, report.Passed(), "with nothing to sabotage")
	assert.Equal(t, 2, strings.Count(text, "it does not pass as it is"), text)
}

func TestAU3_AnInterruptedRunIsNotCaught(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var runs atomic.Int32
	env.Mux.HandleFunc("/after", func(_ http.ResponseWriter, r *http.Request) {
		if runs.Add(1) == 3 {
			cancel()
			<-r.Context().Done()
		}
	})
	env.Write(t, "cut.json", runtest.File("cut", "", `request "method": "POST", "url": "/mark/a"`, `request "url": "/after"`))
	report, _ := run(ctx, t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, both("POST /mark/a", "inconclusive", "inconclusive"), verdicts(report)["cut"])
}

func TestAWriteBelongsToItsStepThoughATokenGaveTheAction(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Page("/page", `<button onclick="fetch('/mark/saved', {method: 'POST'})">Go</button>`)
	env.Write(t, "a.json", runtest.File("a", `"startUrl": "/page"`, `input "action": "{{var:how}}", "selector": "button"`))
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{"var": {"how=click"}})
	require.Len(t, report.Sequences[0].Sabotages, 3, text)
	for _, s := range report.Sequences[0].Sabotages {
		assert.Equal(t, 2, s.Line, s.Kind)
	}
}

// HTP-1. The app packs its answers, and the lost write must still get one that can be read.
func TestExpectBodyCatchesSabotage(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var titles sync.Map
	env.Mux.HandleFunc("/docs", func(w http.ResponseWriter, r *http.Request) {
		title := r.FormValue("title")
		if r.Method == http.MethodPut {
			titles.Store(title, true)
		}
		_, stored := titles.Load(title)
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		defer packer.Close()
		fmt.Fprintf(packer, `{"title": %q, "stored": %t}`, title, stored)
	})
	const put = `request "url": "/docs", "method": "PUT", "multipart": {"title": "{{unique}}"}, "expectBody": {"title": "{{unique}}", "stored": true}`
	env.Write(t, "weak.json", runtest.File("weak", "", put))
	env.Write(t, "strong.json", runtest.File("strong", "", put, `request "url": "/docs", "query": {"title": "{{unique}}"}, "expectBody": {"stored": true}`))
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{
		"weak":   both("PUT /docs", "caught", "survived"),
		"strong": both("PUT /docs", "caught", "caught"),
	}, verdicts(report), text)
}

// LST-3.
func TestHasItemOnAListThatIsReadBackCatchesALostWrite(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	var last atomic.Value
	last.Store("")
	env.Mux.HandleFunc("POST /items", func(_ http.ResponseWriter, r *http.Request) { last.Store(r.FormValue("name")) })
	env.Mux.HandleFunc("GET /items", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `[{"name": "old"}, {"name": %q}]`, last.Load())
	})
	for name, item := range map[string]string{"strong": "{{unique}}", "weak": "old"} {
		env.Write(t, name+".json", runtest.File(name, `"locks": ["items"]`,
			`request "method": "POST", "url": "/items", "form": {"name": "{{unique}}"}, "expectStatus": 200`,
			`request "url": "/items", "expectStatus": 200, "saveAs": "list"`,
			`assert "left": "{{var:list.body}}", "operator": "hasItem", "right": {"name": "`+item+`"}`))
	}
	report, text := run(t.Context(), t, env.Dir, env.URL, map[string][]string{})
	assert.Equal(t, map[string][]string{
		"strong": both("POST /items", "caught", "caught"),
		"weak":   both("POST /items", "caught", "survived"),
	}, verdicts(report), text)
}
