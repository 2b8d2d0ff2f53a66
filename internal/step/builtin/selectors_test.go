package builtin_test

import (
	"fmt"
	"testing"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

func TestSelectors(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	env.Page("/inner", `<button id=framed>In</button><iframe src="$URL/deep"></iframe>`)
	env.Page("/deep", `<i id=deep>deep</i>`)
	const page = `<title>Save</title><script>const unseen = 'Save'</script>
<table><tr id=ada><td>Ada <span hidden>Lovelace</span><td><button id=b1>Edit</button><tr id=bob><td>Bob<td><button id=b2>Edit</button></table>
<button id=icon aria-label="Close" title="Shut it"></button><button id=quote>Say "hi"</button><input id=valued value=Typed>
<button id=save> Save
   all </button><div id=fake role=button>Save</div><a id=link href="/">Home <img alt=page></a><a>Home</a>
<label>Email <input id=email></label><span id=l>Phone</span><input id=phone aria-labelledby=l><input id=zip aria-label=Zip>
<h2 id=h>Title</h2><p id=next data-testid=x>one <b id=bold>two</b></p><input type=submit id=submit value=Send>
<div id=host><u id=light></u></div><iframe id=same src=/inner></iframe><iframe id=cross src="$OTHER/inner"></iframe>
<iframe></iframe><iframe id=sandboxed sandbox srcdoc="<em id=inert></em>"></iframe><iframe loading=lazy hidden src=/deep></iframe>
<script>host.attachShadow({mode: 'open'}).innerHTML = '<u id=shadow></u><slot></slot>';
window.mutations = 0; onload = () => new MutationObserver(() => mutations++).observe(document, {subtree: true, attributes: true, childList: true})</script>`
	var steps []string
	for selector, ids := range map[string][]string{
		`button`:                                       {"b1", "b2", "icon", "quote", "save"}, // S1
		`tr:has-text("LOVELACE")`:                      {"ada"},                               // S2
		`button:has-text('close shut')`:                {"icon"},
		`button:text("Close")`:                         {"icon"},
		`button:text-is("close")`:                      {},
		`button:text("Save all")`:                      {},
		`button:text("Say \"hi\"")`:                    {"quote"},
		`input:has-text("Typed")`:                      {},
		`tr:has-text("Bob") button`:                    {"b2"}, // S3
		`tr:has-text("Ada") + tr > td > :text("Edit")`: {"b2"},
		`tr:not(:has-text("Ada")), h2:text("Title")`:   {"bob", "h"},
		`tr:has(td:text("Bob"))`:                       {"bob"},
		`role=button[name="Save"]`:                     {"fake"}, // S5
		`role=button[name="Save all"]`:                 {"save"},
		`role=button[name=save]`:                       {"save", "fake"},
		`role=button[name="Send"]`:                     {"submit"},
		`role=link[name="Home page"]`:                  {"link"},
		`role=heading`:                                 {"h"},
		`role=textbox[name="Email"]`:                   {"email"},
		`label=email`:                                  {"email"},
		`label="Phone"`:                                {"phone"},
		`label=Zip`:                                    {"zip"},
		`text="Save"`:                                  {"fake"},
		`text=two`:                                     {"bold"},
		`text="one two"`:                               {"next"},
		`testid=x`:                                     {"next"},
		`xpath=//tr[2]`:                                {"bob"},
		`#bob >> xpath=//button`:                       {"b2"},
		`#bob >> text=Edit`:                            {"b2"},
		`#host >> u`:                                   {"shadow", "light"},
		`#sandboxed >> em`:                             {"inert"},
		`#shadow`:                                      {},
		`iframe >> button`:                             {"framed", "framed"},
		`#cross >> iframe >> i`:                        {"deep"},
	} {
		steps = append(steps, fmt.Sprintf(`assert "selector": %q, "condition": "count", "operator": "equals", "right": %d`, selector, len(ids)))
		if len(ids) > 0 {
			steps = append(steps, fmt.Sprintf(`assert "selector": %q, "condition": "attribute", "attribute": "id", "operator": "equals", "right": %q`, selector, ids[0]))
		}
	}
	env.Run(t, runtest.Case{Page: page, Steps: append(steps, holds("mutations === 0"))}) // S4

	for _, selector := range []string{`p:nope`, `#gone >> p:nope`, `p:has-text(bare)`, `p:nope:has-text("x")`, `xpath=//[`, `xpath=count(//p)`, `p[a="b`} {
		t.Run("S4 "+selector, func(t *testing.T) {
			env.Run(t, runtest.Case{Page: "<p>", FailsAt: 1, Says: []string{"selector"}, Steps: []string{
				fmt.Sprintf(`wait "selectorGone": %q, "timeoutMs": 300000`, selector)}})
		})
	}
}
