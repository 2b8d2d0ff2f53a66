package builtin_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

// networkEval and networkGot run a script in the page and compare what it gave.
func networkEval(expression string) string {
	return `inspect evaluateExpression "saveAs": "got", "expression": "` + expression + `"`
}

func networkGot(want string) string {
	return `assert "left": "{{var:got}}", "operator": "equals", "right": ` + want
}

func TestNetworkReads(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/one.txt", "1")
	env.Mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			<-conn.CloseRead(t.Context()).Done()
		}
	})
	const page = `<link rel=icon href="data:,"><script>(async () => {
		for (const [url, method] of [['/one.txt'], ['/Missing'], ['/mark/a', 'POST']]) await (await fetch(url, {method})).text();
		new WebSocket('/socket').onopen = () => window.ready = true;
	})()</script>`
	read := func(name, step, output string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: []string{`wait "expression": "window.ready"`, step}, Output: output}
	}
	bad := func(name, step, says string) runtest.Case {
		return runtest.Case{Name: name, Steps: []string{step}, FailsAt: 1, Says: []string{says}}
	}
	env.Check(t,
		read("G3 list has what came before the step", `network list`, `"id":1,"method":"GET","url":"$URL/case-1","resourceType":"Document","status":200`),
		read("list by type, limit and offset", `network list "resourceType": "fetch", "offset": 1, "limit": 1`,
			`{"total":3,"requests":[{"id":3,"method":"GET","url":"$URL/Missing","resourceType":"Fetch","status":404,"done":true}]}`),
		read("G3 an offset past the end is empty", `network list "offset": 99`, `"requests":[]`),
		read("G4 search with lookbehind and flags", `network search "pattern": "(?<=/)missing", "flags": "i"`, `{"total":1,"requests":[{"id":3,`),
		read("search by class of status", `network search "pattern": ".", "statusCode": "4xx"`, `{"total":1,"requests":[{"id":3,`),
		read("search by method and status", `network search "pattern": ".", "method": "post", "statusCode": 200`, `{"total":1,"requests":[{"id":4,`),
		read("G3 no match passes", `network search "pattern": "nowhere"`, `{"total":0,"requests":[]}`),
		read("sockets", `network sockets`, `/socket","state":"open"`),
		bad("an invalid regex", `network search "pattern": "("`, "("),
		bad("a bad status", `network search "pattern": ".", "statusCode": "4x"`, `"statusCode" must be`),
		bad("an unknown preset", `network setConditions "preset": "5g"`, "must be one of"),
	)
	t.Run("no-ops are ignored", func(t *testing.T) {
		out := env.Run(t, runtest.Case{Steps: []string{`network enable`, `network get "id": "7", "includeBody": true`, `network disable "connectionReason": "x"`}})
		for _, s := range out.Steps {
			assert.Equal(t, result.StepIgnored, s.Status)
		}
	})
	t.Run("CK6 credentials that the page sends are masked", func(t *testing.T) {
		out := env.Run(t, runtest.Case{
			Page: `<p>x</p><script>document.cookie = 'sid=cookie-secret-1';
				fetch('/one.txt?key=bearer-secret-2&sid=cookie-secret-1', {headers: {Authorization: 'Bearer bearer-secret-2'}})
					.then(() => document.querySelector('p').textContent = 'cookie-secret-1 bearer-secret-2')</script>`,
			Steps: []string{
				`wait "expression": "document.querySelector('p').textContent != 'x'"`, `network list`,
				`assert "selector": "p", "condition": "text", "operator": "equals", "right": "y", "timeoutMs": 100`,
			},
			FailsAt: 3, Says: []string{"*** ***"},
		})
		assert.Contains(t, out.Steps[1].Output, "key=***&")
		assert.NotContains(t, out.Steps[1].Output+out.Error, "-secret-")
	})
}

func TestNetworkSetConditions(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/one.txt", "1")
	reach := networkEval(`fetch('/one.txt').then(() => 'reached', () => 'cut').then(r => [r, navigator.onLine])`)
	env.Check(t,
		runtest.Case{Name: "offline lasts until changed", Page: "<p>", Steps: []string{
			`network setConditions "preset": "offline"`, reach, networkGot(`["cut", false]`),
			`network setConditions "preset": "online"`, reach, networkGot(`["reached", true]`),
		}},
		runtest.Case{Name: "P1 offline fails a navigation", Page: "<p>", FailsAt: 2, Says: []string{"ERR_INTERNET_DISCONNECTED"}, Steps: []string{
			`network setConditions "preset": "offline"`, `navigate goto "url": "/one.txt"`,
		}},
	)
	// Each file takes half a second at its preset's rate. A busy machine only makes a fetch slower.
	for preset, c := range map[string]struct{ latency, bytes int }{"slow-3g": {2000, 3200}, "fast-3g": {562, 104_858}, "fast-4g": {170, 262_144}} {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			env.Page("/"+preset+".txt", strings.Repeat("x", c.bytes))
			env.Run(t, runtest.Case{Page: "<link rel=icon href=data:,>", Steps: []string{
				`network setConditions "preset": "` + preset + `"`,
				networkEval(`(async () => { const t = performance.now(), r = await fetch('/` + preset + `.txt'), head = performance.now() - t; await r.text(); return [head, performance.now() - t] })()`),
				fmt.Sprintf(`assert "left": "{{var:got.0}}", "operator": "gt", "right": %d`, c.latency-20),
				fmt.Sprintf(`assert "left": "{{var:got.1}}", "operator": "gt", "right": %d`, c.latency+400),
			}})
		})
	}
}
