package pagejs_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// findTarget is the element #t, in whatever shadow root.
const findTarget = `(function find(root) {
	return root.getElementById('t') ??
		[...root.querySelectorAll('*')].map((el) => el.shadowRoot && find(el.shadowRoot)).find(Boolean);
})(document)`

// A snippetPage shows one piece of HTML after another.
type snippetPage struct {
	*browser.Page
	t   *testing.T
	url string
}

func openSnippets(t *testing.T) snippetPage {
	page := openPage(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/i.svg" {
			w.Header().Set("Content-Type", "image/svg+xml")
			_, _ = io.WriteString(w, `<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>`)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html><body>"+r.FormValue("html"))
	}))
	t.Cleanup(server.Close)
	require.NoError(t, page.Goto(t.Context(), server.URL, "load"))
	return snippetPage{page, t, server.URL}
}

func (p snippetPage) show(html string) {
	if strings.Contains(html, "<script>") || strings.Contains(html, "/i.svg") {
		require.NoError(p.t, p.Goto(p.t.Context(), p.url+"/?html="+url.QueryEscape(html), "load"))
		return
	}
	// With nothing to run or fetch, this is the same and much quicker.
	require.NoError(p.t, p.Top().Run(p.t.Context(), "(api, html) => document.body.setHTMLUnsafe(html)", nil, html))
}

// ask evaluates an expression in the scope of the modules, with t as the element #t.
func (p snippetPage) ask(expression string, out any) {
	script := fmt.Sprintf("() => { %s\nconst t = %s; return %s; }", pagejs.LinkModules(), findTarget, expression)
	require.NoError(p.t, p.Read(p.t.Context(), script, out))
}

// chromiumSays returns the role and name of #t in Chromium's accessibility tree.
func (p snippetPage) chromiumSays() string {
	var found struct {
		Result struct{ ObjectID proto.RuntimeRemoteObjectID }
	}
	require.NoError(p.t, p.Session().Call(p.t.Context(), proto.RuntimeEvaluate{Expression: findTarget}, &found))
	var tree struct {
		Nodes []struct{ Role, Name struct{ Value string } }
	}
	request := proto.AccessibilityGetPartialAXTree{ObjectID: found.Result.ObjectID}
	require.NoError(p.t, p.Session().Call(p.t.Context(), request, &tree))
	require.NotEmpty(p.t, tree.Nodes)
	return spell(tree.Nodes[0].Role.Value, tree.Nodes[0].Name.Value)
}

// spell writes a role and a name, with one word for each set of synonyms.
func spell(role, name string) string {
	switch role {
	case "", "generic", "none", "presentation":
		return "none"
	case "image":
		role = "img"
	case "MathMLMath":
		role = "math"
	}
	return fmt.Sprintf("%s %q", role, strings.Join(strings.Fields(name), " "))
}

// FIX-4
func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	page := openSnippets(t)
	snippets, err := os.ReadFile("testdata/roles.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(snippets)) {
		if !strings.HasPrefix(line, "<") {
			continue
		}
		html, want, differs := strings.Cut(strings.TrimSpace(line), " => ")
		page.show(html)
		if !differs {
			want = page.chromiumSays()
		} else if page.chromiumSays() == want {
			t.Logf("this Chromium agrees about %s", html)
		}
		var got [3]string
		page.ask("[roleOf(t), nameOf(t), String(!roleOf(t) || t.matches(couldHaveRole(roleOf(t))))]", &got)
		assert.Equal(t, "true", got[2], "a query for its role would pass it over: %s", html)
		if spelt := spell(got[0], got[1]); spelt != want {
			t.Errorf("%s\ngot %s, want %s", html, spelt, want)
		}
	}
}

func TestAHiddenElementIsNamedAsIfShown(t *testing.T) {
	page := openSnippets(t)
	for _, hiding := range []string{"hidden", "style=visibility:hidden", "aria-hidden=true", "inert"} {
		for _, html := range []string{
			`<button id=t>Save <b>all</b> <b hidden>wrong</b></button>`,
			`<style>b::after{content:" all"}</style><button id=t><b>Save</b></button>`,
			`<label>Save all <b hidden>wrong</b><input id=t></label>`,
			`<p id=a>Save all <b hidden>wrong</b></p><input id=t aria-labelledby=a>`,
		} {
			page.show("<div " + hiding + ">" + html + "</div>")
			var name string
			page.ask("nameOf(t)", &name)
			assert.Equal(t, "Save all", name, "%s: %s", hiding, html)
		}
	}
}

func TestALabelCountsAsSpokenAndAsWritten(t *testing.T) {
	page := openSnippets(t)
	for html, want := range map[string][]string{
		`<input id=t placeholder=Hint title=Tip>`:                                          {},
		`<input id=t aria-label=Name>`:                                                     {"Name"},
		`<label>Size <select id=t><option>Big</select></label>`:                            {"Size"},
		`<label for=t>First</label><label for=t>name</label><input id=t>`:                  {"First", "name", "First name"},
		`<label aria-label=Surname>Name <input id=t></label>`:                              {"Surname", "Name"},
		`<style>label::after{content:"*"}</style><label>Name <input id=t></label>`:         {"Name *", "Name"},
		`<p id=a>A</p><label>C <input id=t aria-labelledby=a aria-label=B></label>`:        {"A", "B", "C"},
		`<p><template shadowrootmode=open><label><slot></slot><input id=t></template>Task`: {"Task"},
	} {
		page.show(html)
		var labels []string
		page.ask("labelsOf(t)", &labels)
		assert.Equal(t, want, labels, html)
	}
}

// SEE-2
func TestWhatIsHiddenFromAScreenReader(t *testing.T) {
	page := openSnippets(t)
	const button = `<button id=t>x</button>`
	shadow := func(inside, light string) string {
		return "<div><template shadowrootmode=open>" + inside + "</template>" + light + "</div>"
	}
	modal := func(id, inside string) string { return "<dialog id=" + id + ">" + inside + "</dialog>" }
	const openA, openB = "<script>a.showModal()</script>", "<script>b.showModal()</script>"
	hidden := []string{
		`<p hidden>` + button,
		`<p style=visibility:hidden>` + button,
		`<p aria-hidden=true><b aria-hidden=false>` + button,
		`<p inert>` + button,
		`<details>` + button,
		`<select hidden><option id=t>x`,
		`<img hidden src=/i.svg usemap=#m><map name=m><area id=t href=/x></map>`,
		`<div aria-hidden=true>` + shadow(button, ""),
		shadow(`<p aria-hidden=true><slot></slot>`, button),
		shadow(`<p inert><slot></slot>`, button),
		shadow(`no slot`, button),
		modal("a", button),
		button + modal("a", "x") + openA,
		modal("a", button) + modal("b", "x") + openA + openB,
		modal("b", "x") + modal("a", button) + openA + openB,
		modal("a", button+modal("b", "x")) + openA + openB,
		button + shadow("<dialog>x</dialog>", "") + `<script>document.querySelector('div').shadowRoot.firstChild.showModal()</script>`,
	}
	shown := []string{
		button,
		`<p style=opacity:0>` + button,
		`<p style=visibility:hidden><b style=visibility:visible>` + button,
		`<button id=t style=display:contents>x</button>`,
		`<details><summary id=t>x`,
		`<select><option>x<option id=t>y`,
		`<img src=/i.svg usemap=#m><map name=m><area id=t href=/x></map>`,
		button + `<dialog open>x</dialog>`,
		`<div inert>` + modal("a", button) + `</div>` + openA,
		modal("b", button) + modal("a", "x") + openA + openB + `<script>document.activeElement.blur()</script>`,
		modal("a", modal("b", button)) + openA + openB,
		shadow("<dialog><slot></slot></dialog>", button) + `<script>t.parentNode.shadowRoot.firstChild.showModal()</script>`,
	}
	for want, snippets := range map[bool][]string{true: hidden, false: shown} {
		for _, html := range snippets {
			page.show(html)
			var got bool
			page.ask("isAriaHidden(t)", &got)
			assert.Equal(t, want, got, html)
		}
	}
}

// NEW-1
func TestStatesOfRoles(t *testing.T) {
	page := openSnippets(t)
	for _, c := range []struct {
		html, state string
		want        any
	}{
		{`<select><option>a<option id=t selected>b`, "selected", true},
		{`<select><option>a<option id=t>b`, "selected", false},
		{`<p id=t role=tab aria-selected=true>`, "selected", true},
		{`<table><tr id=t><td>`, "selected", false},
		{`<button id=t aria-selected=true>`, "selected", nil},
		{`<button id=t aria-expanded=true>`, "expanded", true},
		{`<button id=t aria-expanded=false>`, "expanded", false},
		{`<button id=t>`, "expanded", nil},
		{`<details open><summary id=t>`, "expanded", true},
		{`<details id=t>`, "expanded", false},
		{`<button id=t popovertarget=a></button><p id=a popover>`, "expanded", false},
		{`<button id=t aria-pressed=true>`, "pressed", true},
		{`<button id=t aria-pressed=mixed>`, "pressed", "mixed"},
		{`<button id=t>`, "pressed", false},
		{`<a id=t href=/ aria-pressed=true>`, "pressed", nil},
		{`<h3 id=t>`, "level", 3.0},
		{`<h3 id=t aria-level=5>`, "level", 5.0},
		{`<h3 id=t aria-level=0>`, "level", 3.0},
		{`<p id=t role=heading>`, "level", 2.0},
		{`<p id=t role=treeitem aria-level=4>`, "level", 4.0},
		{`<h3 id=t role=tab>`, "level", nil},
	} {
		page.show(c.html)
		var got any
		page.ask(fmt.Sprintf("ariaState(t, %q)", c.state), &got)
		assert.Equal(t, c.want, got, "%s: %s", c.state, c.html)
	}
}
