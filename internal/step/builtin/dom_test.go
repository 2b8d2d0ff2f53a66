package builtin_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// openForReads loads a page, and returns a function that runs a short step on it and gives its whole output.
func openForReads(t *testing.T, env *runtest.Env, html string) func(short string) jsonv.Value {
	t.Helper()
	session := env.Engine.NewSession(false)
	t.Cleanup(session.Close)
	call := func(short string) jsonv.Value {
		t.Helper()
		steps, err := jsonv.Parse(env.Expand(runtest.Steps(short)))
		require.NoError(t, err)
		called := session.Call(t.Context(), steps.Items()[0].Get("tool").Str(), steps.Items()[0].Get("params"))
		require.NoError(t, called.Err, short)
		return called.Output
	}
	env.Page("/read", html)
	call(`navigate goto "url": "$URL/read"`)
	return call
}

func selectorsIn(output jsonv.Value) (selectors []string) {
	for line := range strings.Lines(output.Get("outline").Str()) {
		if _, selector, ok := strings.Cut(strings.TrimSpace(line), " -> "); ok {
			selectors = append(selectors, selector)
		}
	}
	return selectors
}

func selectorParam(selector string) string {
	return `"strict": true, "selector": ` + jsonv.NewString(selector).String()
}

func TestDOM_Reads(t *testing.T) {
	const page = `<body style="margin:0"><p id=p class=a style="margin:0;width:100px;height:20px"> Hi </p><p>two</p>
	<input id=name value=old><input id=pw type=password value=hunter22>
	<div style="position:relative"><button>Under</button><div id=veil style="position:absolute;inset:0"></div></div><button>Free</button>
	<iframe style="position:absolute;left:300px;top:200px;border:0" src="$OTHER/inner"></iframe>
	<script>document.getElementById('name').value = 'new'</script>`
	env := runtest.New(t, runner.Options{})
	env.Page("/inner", `<body style="margin:0"><div style="width:10px;height:10px"></div>`)
	reads := func(name, step, output string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: []string{step}, Output: output}
	}
	fails := func(name, step, says string) runtest.Case {
		return runtest.Case{Name: name, Page: page, Steps: []string{step}, FailsAt: 1, Says: []string{says}}
	}
	env.Check(t,
		reads("S1 the first match", `dom querySelector "selector": "p"`,
			`{"count":2,"tag":"p","box":{"x":0,"y":0,"width":100,"height":20},"visible":true,"text":"Hi","attributes":{"class":"a","id":"p"`),
		reads("S5 a box in a frame", `dom querySelector "selector": "iframe >> div"`, `"box":{"x":300,"y":200,"width":10,"height":10}`),
		reads("the live value", `dom getProperties "selector": "#name"`, `"role":"textbox","value":"new","enabled":true`),
		reads("CK-6 no password", `dom getProperties "selector": "#pw"`, `"attributes":{"id":"pw","type":"password"},"role":"textbox","enabled":true`),
		reads("covered passes", `dom hitTest "selector": "button"`, `"hittable":false,"why":"it is covered","coveredBy":"<div id=\"veil\">"`),
		reads("each match", `dom hitTest "selector": "button"`, `Free</button>","hittable":true`),
		fails("querySelector with no match", `dom querySelector "selector": "#none"`, "no element matches"),
		fails("getProperties with no match", `dom getProperties "selector": "#none"`, "no element matches"),
		fails("hitTest with no match", `dom hitTest "selector": "#none"`, "no element matches"),
		fails("S1 strict", `dom querySelector "selector": "p", "strict": true`, "2 elements match"),
		fails("S4 invalid", `dom querySelector "selector": "p:nonsense"`, "invalid selector"),
	)
}

func TestDOM_Snapshot(t *testing.T) {
	runtest.NeedsBrowser(t)
	env := runtest.New(t, runner.Options{})
	env.Page("/inner", `<button id=pay>Pay</button>`)
	call := openForReads(t, env, `<title>Shop</title><nav aria-label=Top><a href="/home">Home</a></nav><ul></ul>
	<main><h1>Sign <em>in</em></h1><div><div><p>Some <b>bold</b> text</p></div></div><p hidden>Gone</p>
	<form><label>Email <input name=email type=email required value=a@b.c></label>
	<label for=pw>Password</label><input id=pw type=password value=hunter22>
	<label id=terms><input type=checkbox checked hidden>Terms</label>
	<select aria-label=Size><option>S<option selected>M</select><button disabled>Go</button></form>
	<table><tr><td>Ada<td>36<td><span class=edit style="cursor:pointer">Edit</span></table>
	<details><summary>More</summary>Folded</details>
	<x-card><template shadowrootmode=open><button><slot></slot></button></template>Slotted</x-card>
	<iframe title=Card src="$OTHER/inner"></iframe></main>`)

	out := call(`dom snapshot`)
	assert.Equal(t, "Shop", out.Get("title").Str())
	assert.Equal(t, `navigation "Top"
  link "Home" -> a[href="/home"]
main
  heading "Sign in" [level=1]
  text "Some bold text"
  form
    textbox "Email" [type=email] [value="a@b.c"] [required] -> input[name="email"]
    textbox "Password" [password] -> #pw
    checkbox "Terms" [checked] -> #terms
    combobox "Size" [value="M"] [options="S", "M"] -> select[aria-label="Size"]
    button "Go" [disabled] -> button:has-text("Go")
  table
    row
      text "Ada | 36"
      clickable "Edit" -> span:has-text("Edit")
  group
    button "More" -> summary:has-text("More")
  button "Slotted" -> body > main > x-card >> role=button[name="Slotted"]
  iframe "Card" -> body > main > iframe
    button "Pay" -> body > main > iframe >> #pay`, out.Get("outline").Str())
	assert.False(t, out.Get("truncated").Bool())
	for _, selector := range selectorsIn(out) {
		call(`dom querySelector ` + selectorParam(selector))
	}

	out = call(`dom snapshot "maxDepth": 1`)
	assert.Equal(t, "navigation \"Top\"\nmain", out.Get("outline").Str())
	assert.True(t, out.Get("truncated").Bool())
}

func TestREC6_SelectorOrder(t *testing.T) {
	runtest.NeedsBrowser(t)
	controls := [][2]string{
		{`<button data-testid=t id=a name=a>x</button>`, `[data-testid="t"]`},
		{`<button data-testid=twice data-cy=c>x</button>`, `[data-cy="c"]`},
		{`<button data-testid=twice id=save name=b>x</button>`, `#save`},
		{`<button id="1 a.b">x</button>`, `#\31 \ a\.b`},
		{`<input id=":r1:" name=city aria-label=City>`, `input[name="city"]`},
		{`<input type=radio name=size value=s>`, `input[name="size"][value="s"]`},
		{`<input type=radio name=size value=m id=ember12>`, `input[name="size"][value="m"]`},
		{`<a id=f47ac10b-58cc aria-label='Say "hi" \ >> bye' href=/a>x</a>`, `a[aria-label="Say \"hi\" \\ >> bye"]`},
		{`<a href=/b>Unique text</a>`, `a[href="/b"]`},
		{`<button class=buy>Buy "it" now and pay for all of it later</button>`, `button:has-text("Buy \"it\" now and pay for all o")`},
		{`<button>Save all</button>`, `button:has-text("Save all")`},
		{`<button class=one>Save</button>`, `role=button[name="Save"]`},
		{`<label>Zip <input class=zip></label>`, `role=textbox[name="Zip"]`},
		{`<button class="css-1x2y3z Button_root__a1B2c active close">x</button>`, `button.close`},
		{`<button class=token>{&#123;env:HOME}}</button>`, `button.token`},
		{`<p id=row><button>x</button></p>`, `#row > button`},
		{`<button class="sc-bdVaJa kQxYzA">x</button>`, `body > button:nth-of-type(10)`},
		{`<x-a id=host><template shadowrootmode=open><x-b><template shadowrootmode=open><button id=inner>x</button></template></x-b></template></x-a>`,
			`#host >> :host > x-b >> #inner`},
		{`<button id=inner name=outer>x</button>`, `button[name="outer"]`}, // the id would match the other too, through the shadow roots
	}
	var html string
	var want []string
	for _, c := range controls {
		html, want = html+c[0], append(want, c[1])
	}
	call := openForReads(t, runtest.New(t, runner.Options{}), html)
	got := selectorsIn(call(`content findInteractive`))
	assert.Equal(t, want, got)
	for _, selector := range got {
		call(`dom querySelector ` + selectorParam(selector))
	}
}

func TestReads_StayBoundedOnAHugePage(t *testing.T) {
	runtest.NeedsBrowser(t)
	call := openForReads(t, runtest.New(t, runner.Options{}), `<body><script>
	document.body.innerHTML = Array.from({length: 5000}, (_, i) => '<div><span>Row ' + i + '</span><button><b>Open ' + i + '</b></button>' + '<i></i>'.repeat(16) + '</div>').join('');
	</script>`)
	for _, short := range []string{
		`dom snapshot`, `content findInteractive`, `content extractText "mode": "full"`, `dom querySelector "selector": "body"`, `dom hitTest "selector": "button"`,
	} {
		assert.Less(t, len(call(short).String()), 40_000, short)
	}
	assert.Contains(t, call(`content findInteractive`).String(), `{"truncated":true,`, "too many to count")
	out := call(`content findInteractive "search": "open 499"`)
	assert.InDelta(t, 11, out.Get("total").Num(), 0)
	last := selectorsIn(out)[10]
	assert.Equal(t, "Open 4999", call(`dom querySelector `+selectorParam(last)).Get("text").Str())
	assert.InDelta(t, 1, call(`dom querySelector "selector": "role=button[name=\"Open 7\"]"`).Get("count").Num(), 0)
}
