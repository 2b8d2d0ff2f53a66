package runner_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"image/png"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const failingStep = `assert "left": 1, "operator": "equals", "right": 2`

// evidenceOf returns each artifact's content by its label.
func evidenceOf(t *testing.T, out *result.Sequence) map[string]string {
	t.Helper()
	contents := map[string]string{}
	for _, a := range out.Artifacts {
		data, err := os.ReadFile(a.Path)
		require.NoError(t, err)
		contents[a.Label] = string(data)
	}
	return contents
}

func TestEV1_Evidence(t *testing.T) {
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/inner", "<p>framed</p>")

	t.Run("nothing for a pass", func(t *testing.T) {
		out := e.Run(t, runtest.Case{Page: "fine", Steps: []string{inPage("true")}})
		assert.Empty(t, out.Artifacts)
		assert.Empty(t, out.Steps[0].Picture)
		assert.NoDirExists(t, e.Engine.Options().Artifacts)
	})
	t.Run("everything, before teardown", func(t *testing.T) {
		got := evidenceOf(t, e.Run(t, runtest.Case{
			Page: `<h1>before</h1><input id="name"><p><template shadowrootmode="open"><b>shadow</b></template></p><iframe src="$OTHER/inner"></iframe>
				<script>console.warn('careful'); fetch('/mark/fine', {method: 'POST'}).then(() => fetch('/missing', {method: 'PUT'}))</script>`,
			Fields: `"teardown": ` + runtest.Steps(inPage(`document.body.innerHTML = 'after'`)), FailsAt: 3,
			Steps: []string{`input type "selector": "#name", "text": "Ada"`, `request "url": "$URL/inner", "saveAs": "answer"`, failingStep},
		}))
		_, err := png.Decode(strings.NewReader(got["screenshot"]))
		require.NoError(t, err)
		for _, part := range []string{"<h1>before</h1>", `<input id="name" value="Ada">`, `"open"><b>shadow</b>`, "<p>framed</p>"} {
			assert.Contains(t, got["DOM"], part)
		}
		assert.Contains(t, got["console"], "[warn] careful")
		assert.Regexp(t, `^404 +PUT +\S+/missing(?s:.*)200 .*/mark/fine(?s:.*)200 +GET +\S+/inner \(request step\)`, got["requests"])
		assert.Contains(t, got["variables"], `"status": 200`)
	})
	t.Run("before a helper's teardown too", func(t *testing.T) {
		e.Helper(t, "tidy", teardown(inPage(`document.body.innerHTML = 'after'`)), failingStep)
		got := evidenceOf(t, e.Run(t, runtest.Case{Page: "<h1>before</h1>", Steps: []string{`forEach "in": [1], "as": "x", "do": "tidy"`}, FailsAt: 1}))
		assert.Contains(t, got["DOM"], "<h1>before</h1>")
	})
	t.Run("after a cancellation", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		o := runner.RunOptions{Progress: func(int, *result.Step) { cancel() }}
		out := e.Start(ctx, t, runtest.Case{Page: `<script>console.log('last words')</script>`, Options: o, Steps: []string{inPage("true")}})
		assert.Contains(t, evidenceOf(t, out)["console"], "last words")
	})
	t.Run("each connection", func(t *testing.T) {
		got := evidenceOf(t, e.Run(t, runtest.Case{
			Page: "first", Options: runner.RunOptions{Connection: "a"}, FailsAt: 3,
			Steps: []string{inPage("true"), `tab create "reference": "b", "url": "$URL/inner"`, failingStep},
		}))
		assert.Contains(t, got["DOM of a"], "first")
		assert.Contains(t, got["DOM of b"], "framed")
		assert.NotEmpty(t, got["screenshot of a"])
		assert.NotEmpty(t, got["screenshot of b"])
	})
	t.Run("no browser", func(t *testing.T) {
		got := evidenceOf(t, e.Run(t, runtest.Case{Steps: []string{markStep("x"), `request "url": "$URL/no"`, failingStep}, FailsAt: 3}))
		assert.Len(t, got, 1)
		assert.Regexp(t, `^404 .*\n200 .*\n$`, got["requests"])
	})
	t.Run("a huge page", func(t *testing.T) {
		got := evidenceOf(t, e.Run(t, runtest.Case{
			Page: "x", FailsAt: 2, Steps: []string{inPage(`document.body.appendChild(new Comment('x'.repeat(2e7)))`), failingStep},
		}))
		assert.InDelta(t, 2<<20, len(got["DOM"]), 100)
	})
	for name, c := range map[string]runtest.Case{
		"does not answer": {Steps: []string{`inspect evaluateExpression "expression": "setTimeout(() => { for (;;); })"`, `wait "ms": 200`, failingStep}, FailsAt: 3},
		"crashed":         {Steps: []string{`navigate goto "url": "chrome://crash"`, inPage("true")}},
	} {
		t.Run(name, func(t *testing.T) {
			c.Page, c.Fields = `<script>console.log('last words')</script>`, `"teardown": `+runtest.Steps(markStep("down"))
			c.Steps = append([]string{inPage("true")}, c.Steps...)
			marks := len(e.Marks())
			out := e.Start(t.Context(), t, c)
			require.NotEqual(t, result.Pass, out.Verdict)
			assert.Contains(t, evidenceOf(t, out)["console"], "last words")
			assert.Contains(t, strings.Join(out.Notes, "\n"), "gave no screenshot")
			assert.Len(t, e.Marks(), marks+1)
		})
	}
}

func TestEV1_UnwritableFolderKeepsTheFailure(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	e := runtest.New(t, runner.Options{Artifacts: file})
	out := e.Run(t, runtest.Case{Steps: []string{markStep("x"), failingStep}, FailsAt: 2})
	assert.Contains(t, strings.Join(out.Warnings, ""), "cannot save the requests")
}

func TestCK6_NoSecretInEvidence(t *testing.T) {
	const typed, token, cookie, prefilled = `p@ss w0rd&<"é>-and-a-rather-long-tail`, "token/from+env=1", "cookie-value-9", "prefilled-pw"
	t.Setenv("EVIDENCE_TOKEN", token)
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Authorization")) })
	e.Mux.HandleFunc("/cookie", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "sid="+cookie+"; HttpOnly")
		fmt.Fprint(w, cookie)
	})
	out := e.Run(t, runtest.Case{
		Page: `<input type="password" id="pw" oninput="this.setAttribute('value', this.value)"><input type="password" id="old" value="` + prefilled + `"><script>
			async function echo(text) {
				const all = [text, encodeURIComponent(text), btoa(String.fromCharCode(...new TextEncoder().encode(text)))];
				for (const form of all) document.body.append(Object.assign(document.createElement('button'), {className: 'echo', textContent: form, title: form}));
				console.error(...all, {text});
				return await fetch('/missing?' + new URLSearchParams({text})) && all;
			}</script>`,
		Steps: []string{
			`input type "selector": "#pw", "text": ` + jsonv.NewString(typed).String(),
			`request "url": "$URL/echo?t={{env:EVIDENCE_TOKEN}}", "headers": {"Authorization": "Bearer {{env:EVIDENCE_TOKEN}}"}, "saveAs": "answer"`,
			`inspect evaluateExpression "saveAs": "echoed", "expression": "fetch('/cookie').then(r => r.text()).then(c => Promise.all([pw.value, '{{env:EVIDENCE_TOKEN}}', c].map(echo)))"`,
			`input click "selector": "button.ecko", "timeoutMs": 0`,
		},
		FailsAt: 4,
	})
	texts := evidenceOf(t, out)
	delete(texts, "screenshot")
	whole, err := json.Marshal(out)
	require.NoError(t, err)
	texts["result"] = string(whole)
	require.Len(t, texts, 5)
	for label, text := range texts {
		assert.Contains(t, text, "***", label)
		for _, secret := range []string{typed, token, cookie, prefilled} {
			for _, form := range []string{secret, url.QueryEscape(secret), base64.StdEncoding.EncodeToString([]byte(secret))} {
				assert.NotContains(t, text, form[:8], label)
			}
		}
	}
}

func TestEV2_Trace(t *testing.T) {
	e := runtest.New(t, runner.Options{Trace: true, Browser: os.Getenv("SEQTEST_BROWSER")})
	out := e.Run(t, runtest.Case{Page: "x", FailsAt: 3, Steps: []string{inPage(`document.body.style.background = 'black'`), markStep("x"), inPage(`!(document.body.style.background = 'white')`)}})
	assert.Empty(t, out.Steps[1].Picture)
	for step, bright := range map[int]bool{0: false, 2: true} {
		data, err := os.ReadFile(out.Steps[step].Picture)
		require.NoError(t, err)
		picture, err := jpeg.Decode(bytes.NewReader(data))
		require.NoError(t, err)
		red, _, _, _ := picture.At(300, 300).RGBA()
		assert.Equal(t, bright, red > 0x8000)
	}
}

func TestEV4_NearMisses(t *testing.T) {
	e := runtest.New(t, runner.Options{Browser: os.Getenv("SEQTEST_BROWSER")})
	e.Page("/inner", `<button id="framed">In a frame</button>`)
	e.Page("/shop", `<nav><a href="/help">Help</a></nav><button id="submit-order"><span>Place order</span></button>
		<label>Email address <input name="mail"></label><i data-testid="cart-total">3</i>
		<ul id="list"><li class="row">1<li class="row">2<li class="row">3<li class="row">4</ul>
		<p id="host"><template shadowrootmode="open"><b id="deep">deep</b></template></p><iframe id="pay" src="$OTHER/inner"></iframe>`)
	detail := func(out *result.Sequence, label string) string {
		for _, d := range out.Failure.Details {
			if d.Label == label {
				return d.Text
			}
		}
		return ""
	}
	on := func(path, selector string) runtest.Case {
		return runtest.Case{Fields: `"startUrl": "$URL` + path + `"`, Steps: []string{
			`assert "condition": "present", "timeoutMs": 0, "selector": ` + jsonv.NewString(selector).String(),
		}}
	}
	const order, framed = `role=button[name="Place order"]`, `#pay >> role=button[name="In a frame"]`
	listed := on("/shop", "body")
	for _, c := range []struct {
		selector, first string
		count           int
		hint            bool
	}{
		{"#submitOrder", order, 1, false},
		{"form #submit-order", order, 1, false},
		{"nav #submit-order", order, 1, false},
		{`button:has-text("Plcae order")`, order, 1, false},
		{`role=link[name="Place order"]`, order, 1, false},
		{`label="E-mail"`, `role=textbox[name="Email address"]`, 1, false},
		{"testid=cart-totals", `[data-testid="cart-total"]`, 1, false},
		{"#lst li", "#list", 1, false},
		{".rows", `text="1"`, 3, false},
		{"#deep", "#host >> #deep", 1, true},
		{"#framed", "#pay >> #framed", 1, true},
		{"iframe >> #fraimed", framed, 1, false},
		{"#place-order-btn", order, 1, false}, // SEL-4
		{`role=button[name="Order the goods"]`, order, 1, false},
		{"#email_address_54", `role=textbox[name="Email address"]`, 1, false},
		{"#nothing-alike", "", 0, false},
	} {
		t.Run(c.selector, func(t *testing.T) {
			failing := on("/shop", c.selector)
			failing.FailsAt = 1
			out := e.Run(t, failing)
			var selectors []string
			for line := range strings.Lines(detail(out, "near")) {
				selector, _, _ := strings.Cut(line, "  <")
				selectors = append(selectors, selector)
				listed.Steps = append(listed.Steps, on("", selector).Steps...)
			}
			assert.Equal(t, c.hint, detail(out, "hint") != "", out.Error)
			if require.Len(t, selectors, c.count, out.Error); c.count > 0 {
				assert.Equal(t, c.first, selectors[0], out.Error)
			}
		})
	}
	e.Run(t, listed)
	missing := on("/no-such-page", "#x")
	missing.FailsAt, missing.Says = 1, []string{"served with status 404"}
	e.Run(t, missing)
}

func TestASecretWhereALongBodyIsCutIsNotInTheEvidence(t *testing.T) {
	const token = "zq81-secret-token-value"
	env := runtest.New(t, runner.Options{})
	env.Page("/long", strings.Repeat(token+strings.Repeat(" ", 1000), 6<<10))
	out := env.Run(t, runtest.Case{FailsAt: 2, Says: []string{"the start of "}, Steps: []string{
		`request "url": "/long", "saveAs": "r", "headers": {"Authorization": "Bearer ` + token + `"}`,
		`assert "left": "{{var:r.body}}", "operator": "equals", "right": "short"`,
	}})
	require.NotEmpty(t, out.Artifacts)
	for _, artifact := range out.Artifacts {
		data, err := os.ReadFile(artifact.Path)
		require.NoError(t, err)
		assert.False(t, strings.Contains(string(data), token[:2]), artifact.Label)
		assert.False(t, strings.Contains(string(data), " more bytes"), "the cut is out of sight")
	}
}
