package builtin_test

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const latest = `"rules": 2`

// now is a check that is judged at once.
func now(selector, condition string) string {
	return fmt.Sprintf(`assert "selector": %q, "condition": %q, "timeoutMs": 0`, selector, condition)
}

func textNow(selector, operator, right string) string {
	return now(selector, "text") + fmt.Sprintf(`, "operator": %q, "right": %q`, operator, right)
}

func countNow(selector string, count int) string {
	return now(selector, "count") + `, "operator": "equals", "right": ` + strconv.Itoa(count)
}

// shadowed is a host with an open shadow root.
func shadowed(attributes, root, light string) string {
	return `<x-box ` + attributes + `><template shadowrootmode=open>` + root + `</template>` + light + `</x-box>`
}

// SEE-5, FIX-2
func TestVisibleAgreesWithAPerson(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	const x, shut = `<p id=x>Words</p>`, `height:0;overflow:hidden`
	for _, c := range []struct {
		name, page    string
		first, second bool // whether it is visible, by rule set
	}{
		{"plain", x, true, true},
		{"faded parent", `<div style="opacity:0">` + x + `</div>`, true, false},
		{"filtered parent", `<div style="filter:opacity(0)">` + x + `</div>`, true, false},
		{"faded host", shadowed(``, `<div style="opacity:0"><slot></slot></div>`, x), true, false},
		{"half faded", `<div style="opacity:.4">` + x + `</div>`, true, true},
		{"collapsed parent", `<div style="` + shut + `">` + x + `</div>`, true, false},
		{"collapsed scroller", `<div style="height:0;overflow:auto">` + x + `</div>`, true, false},
		{"collapsed grid row", `<div style="display:grid;grid-template-rows:0fr"><div style="overflow:hidden">` + x + `</div></div>`, true, false},
		{"scroller in a collapsed parent", `<div style="` + shut + `"><div style="height:90px;overflow:auto">` + x + `</div></div>`, true, false},
		{"absolute, past a static clip", `<div style="` + shut + `"><p id=x style="position:absolute">Words</p></div>`, true, true},
		{"absolute, in a positioned clip", `<div style="position:relative;` + shut + `"><p id=x style="position:absolute">Words</p></div>`, true, false},
		{"fixed, past a clip", `<div style="position:relative;` + shut + `"><p id=x style="position:fixed">Words</p></div>`, true, true},
		{"fixed, in a transformed clip", `<div style="transform:scale(1);` + shut + `"><p id=x style="position:fixed">Words</p></div>`, true, false},
		{"top layer", `<div style="opacity:0;transform:scale(1);` + shut + `"><dialog id=d>` + x + `</dialog></div><script>d.showModal()</script>`, true, true},
		{"other slide", `<div style="width:99px;overflow:hidden"><p id=x style="margin-left:99px;width:99px">Words</p></div>`, true, false},
		{"clip-path", `<div style="clip-path:inset(0 0 100%)">` + x + `</div>`, true, false},
		{"slight clip-path", `<div style="clip-path:inset(2px round 4px)">` + x + `</div>`, true, true},
		{"for screen readers", `<p id=x style="position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)">Words</p>`, true, false},
		{"left of the page", `<p id=x style="position:absolute;left:-9999px">Words</p>`, true, false},
		{"left of a right-to-left page", `<html dir=rtl><p id=x style="position:absolute;left:-999px">Words</p>`, true, true},
		{"closed drawer", `<nav style="position:fixed;right:0;width:200px;transform:translateX(100%)">` + x + `</nav>`, true, false},
		{"right of a page that cannot scroll there", `<body style="overflow-x:hidden"><p id=x style="position:absolute;left:110%">Words</p>`, true, false},
		{"below the fold", `<div style="height:3000px"></div>` + x, true, true},
		{"below a locked fold", `<body style="overflow:hidden"><div style="height:3000px"></div>` + x, true, false},
		{"below the fold, behind a dialog", `<body style="overflow:hidden"><div aria-modal=true style="height:3000px"></div>` + x, true, true},
		{"scrolled past", `<div id=s style="height:40px;overflow:auto">` + x + `<div style="height:900px"></div></div><script>s.scrollTop = 500</script>`, true, true},
		{"above in a reversed scroller", `<div style="height:40px;overflow:auto;display:flex;flex-direction:column-reverse"><div style="flex:0 0 900px"></div>` + x + `</div>`, true, true},
		{"before a scroller's start", `<div style="height:40px;overflow:auto;margin-top:200px"><p id=x style="margin-top:-99px">Words</p></div>`, true, false},
		{"at the end of a scroller that is cut off", `<body style="overflow:hidden;margin-top:100px"><main style="height:100vh;overflow:auto"><div style="height:2000px"></div>` + x + `</main>`, true, false},
		{"in a box that a script scrolls", `<div id=s style="height:40px;overflow:hidden"><div style="height:900px"></div>` + x + `</div><script>s.addEventListener('wheel', () => {})</script>`, true, true},
		{"skipped until it is near", `<div style="height:5000px"></div><div style="content-visibility:auto"><div style="height:900px"></div>` + x + `</div>`, true, true},
		{"below a lock that was left on", `<body style="overflow:hidden"><ul role=menu style="height:3000px"></ul>` + x, true, false},
		{"below the fold, behind a backdrop", `<body style="overflow:hidden"><div style="height:3000px"></div><div style="position:fixed;inset:0"></div>` + x, true, true},
		{"fixed, in the top layer", `<div style="transform:scale(1);` + shut + `"><dialog id=d><p id=x style="position:fixed">Words</p></dialog></div><script>d.showModal()</script>`, true, true},
		{"in an upturned scroller", `<div style="height:40px;overflow:auto;transform:scaleY(-1)"><div style="height:900px"></div>` + x + `</div>`, true, true},
		{"back of a card", `<div style="transform-style:preserve-3d"><div style="backface-visibility:hidden;transform:rotateY(180deg)">` + x + `</div></div>`, true, false},
		{"back of a turned card", `<div style="transform-style:preserve-3d;transform:rotateY(180deg)"><div style="backface-visibility:hidden;transform:rotateY(180deg)">` + x + `</div></div>`, true, true},
		{"flat polygon", `<div style="clip-path:polygon(0 0,100% 0,100% 0%,0 0%)">` + x + `</div>`, true, false},
		{"outside a clip-path", `<div style="clip-path:inset(0 0 50%)"><div style="height:200px"></div>` + x + `</div>`, true, false},
		{"outside its drawing", `<svg width=50 height=50><text id=x x=90 y=20>Words</text></svg>`, true, false},
		{"one pixel", `<p id=x style="position:absolute;width:1px;height:1px;overflow:hidden">Words</p>`, true, false},
		{"field that its component draws", shadowed(`id=h`, `<label>Name<div style="opacity:0"><input id=x></div></label>`, ``) + `<b id=x hidden></b>`, false, true},
		{"contents", `<div id=x style="display:contents">Words</div>`, true, true},
		{"empty contents", `<div id=x style="display:contents"><b hidden>Words</b></div>`, false, false},
		{"contents in closed details", `<details><div id=x style="display:contents">Words</div></details>`, false, false},
		{"wrapper of something fixed", `<div id=x><p style="position:fixed">Words</p></div>`, false, true},
		{"collapsed itself", `<div id=x style="` + shut + `">Words</div>`, false, false},
		{"transparent radio", `<label><input id=x type=radio style="opacity:0">Large</label>`, false, true},
		{"transparent radio in a faded parent", `<label style="opacity:0"><input id=x type=radio style="opacity:0">Large</label>`, false, false},
		{"clipped slider", `<p>Volume<input id=x type=range style="position:absolute;clip:rect(0,0,0,0)">`, true, true},
		{"transparent button", `<p><button id=x style="opacity:0">Go</button></p>`, false, false},
		{"unslotted", shadowed(``, `<b>Root</b>`, x), false, false},
	} {
		condition := map[bool]string{true: "visible", false: "hidden"}
		env.Check(t,
			runtest.Case{Name: c.name + "/1", Page: c.page, Steps: []string{now("#x", "present"), now("#x", condition[c.first])}},
			runtest.Case{Name: c.name + "/2", Page: c.page, Fields: latest, Steps: []string{now("#x", "present"), now("#x", condition[c.second])}},
		)
	}
	env.Check(t,
		runtest.Case{Name: "says what clips it", Page: `<div id=panel style="` + shut + `">` + x + `</div>`, Fields: latest,
			Steps: []string{now("#x", "visible")}, FailsAt: 1, Says: []string{`it is clipped away by <div id="panel">`}},
		runtest.Case{Name: "hittable does not scroll", Page: `<div style="height:3000px"></div>` + x, Fields: latest,
			Steps: []string{now("#x", "hittable")}, FailsAt: 1, Says: []string{"a check does not scroll"}},
	)
}

// SEE-3, FIX-1
func TestTextIsWhatIsShown(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	for _, c := range []struct{ name, page, want string }{
		{"folded", "<p id=x>\n Name:&nbsp;\n\tGrace </p>", "Name: Grace"},
		{"blocks and cells", `<div id=x><p>One</p><p>Two<br>Three</p><table><tr><td>a<td>b</table></div>`, "One Two Three a b"},
		{"inline", `<p id=x>to<b>get</b>&shy;her&#8203;</p>`, "together"},
		{"flex items that touch", `<p id=x style="display:flex"><b>$</b><b>19</b>.99<b style="margin-left:9px">each</b></p>`, "$19.99 each"},
		{"flex items in a column", `<p id=x style="display:flex;flex-direction:column"><b>a</b><b>b</b></p>`, "a b"},
		{"around a hidden tooltip", `<p id=x>See terms<b style="position:absolute;opacity:0">Tip</b>. &#x2068;Ada&#x2069;</p>`, "See terms. Ada"},
		{"hidden parts", `<div id=x>A<b hidden>1</b><b style="visibility:hidden">2</b><b style="opacity:0">3</b><div style="height:0;overflow:hidden">4</div>` +
			`<b style="position:absolute;left:-999px">5</b><script>6</script><details><summary>B</summary>7</details></div>`, "A B"},
		{"shown in what is hidden", `<p id=x>A<b style="visibility:hidden">1<i style="visibility:visible">B</i></b></p>`, "AB"},
		{"shadow root", shadowed(`id=x`, `Dear <slot name=a></slot>, <slot>hello</slot>`, `<b slot=a>Ada</b><b slot=none>no</b>`), "Dear Ada, hello"},
		{"fields", `<div id=x>A <input value=1><textarea>2</textarea><select><option>3<option selected>B</select><input type=submit value=C></div>`, "A B C"},
		{"preformatted", "<pre id=x>if a {\n  b\n}\n</pre>", "if a {\n  b\n}"},
		{"an editor's lines", `<div id=x style="white-space:pre"><div>a</div><div><br></div><div>  b</div></div>`, "a\n\n  b"},
		{"source case", `<p id=x style="text-transform:uppercase">Save</p>`, "Save"},
		{"empty", `<p id=x></p>`, ""},
	} {
		exactly := textNow("#x", "matches", "^"+regexp.QuoteMeta(c.want)+"$")
		env.Check(t, runtest.Case{Name: c.name, Page: c.page, Fields: latest, Steps: []string{exactly, textNow("#x", "equals", c.want)}})
	}
	const markup = "<p id=x>A\n B<b hidden>C</b><style>D</style><noscript>E</noscript></p><script id=data type=application/json>[1]</script>"
	env.Check(t,
		runtest.Case{Name: "the expected text is folded too", Page: `<p id=x>a b</p>`, Fields: latest,
			Steps: []string{textNow("#x", "equals", " a\n\u00a0b"), textNow("#x", "notContains", "a  b")}, FailsAt: 2},
		runtest.Case{Name: "but not against preserved space", Page: `<pre id=x>a b</pre>`, Fields: latest, Steps: []string{textNow("#x", "equals", "a  b")}, FailsAt: 1},
		runtest.Case{Name: "what is hidden has no text to check", Page: `<p id=x hidden></p>`, Fields: latest,
			Steps: []string{textNow("#x", "notContains", "Error")}, FailsAt: 1, Says: []string{"its text cannot be seen: it has display: none"}},
		runtest.Case{Name: "nor has a hidden frame", Page: `<iframe style="opacity:0" srcdoc="<p>Hi"></iframe>`, Fields: latest,
			Steps: []string{textNow("iframe >> p", "equals", "Hi")}, FailsAt: 1, Says: []string{"its frame is not visible"}},
		runtest.Case{Name: "the first rule set reads the markup", Page: markup,
			Steps: []string{textNow("#x", "equals", "A\n BC"), countNow(`:has-text("[1]")`, 0), textNow("#data", "equals", "[1]"), countNow(`script:has-text("[1]")`, 1)}},
	)
}

// SEE-1, SEE-2, SEE-6, NEW-1
func TestSelectorsFindWhatIsShown(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	page := `<a>Inbox <b>3</b></a><p>Gone <b hidden>Secret</b><b style="opacity:0">Faded</b></p><button aria-label=Close>x</button>
		<h1>One</h1><h2>Two</h2><h2 hidden>Three</h2><img alt="A cat" title=Tom><input placeholder="Your name"><p>/a+/</p>
		<input type=checkbox checked><div role=checkbox aria-checked=mixed>All</div><button disabled aria-pressed=true aria-expanded=false>B</button>
		<ul><li>a<li>b<li>c</ul><main aria-hidden=true><button>Behind</button></main><p>Pay<b hidden>x</b><i>me</i>nt</p>
		<section class=card>` + shadowed(`id=host placeholder=Inner`, `<div role=dialog><em data-testid=in>Deep</em><input placeholder=Inner><slot></slot></div>`, `<button>Given</button>`) + `</section>`
	var first, second []string
	for selector, want := range map[string][2]int{
		`em`: {0, 1}, `.card em`: {0, 1}, `#host > div`: {0, 1}, `.card:has(em)`: {0, 1}, `.card:not(:has(em))`: {1, 0}, `testid=in`: {0, 1},
		`text=Deep`: {0, 1}, `.card:has-text("Deep")`: {0, 1}, `xpath=//em`: {0, 0}, `#host >> em`: {1, 1}, `#host >> :host > div`: {1, 1},
		`#host >> role=dialog >> role=button`: {0, 1}, `placeholder=Inner`: {1, 1}, `.card >> :scope > *`: {1, 1},
		`text=Payment`: {0, 1}, `p:has-text("Payment")`: {0, 1}, `#host >> :is(input, button) >> nth=-1 >> text=Given`: {1, 1},
		`text="Inbox"`: {0, 1}, `a:text-is("Inbox")`: {0, 1}, `text="Inbox 3"`: {1, 1}, `text=Secret`: {1, 0}, `text=Faded`: {1, 0},
		`p:has-text("Secret")`: {1, 0}, `button:has-text("Close")`: {1, 0},
		`role=button[name=Behind]`: {1, 0}, `role=heading`: {3, 2}, `role=heading[include-hidden]`: {3, 3}, `role=heading[level=2][include-hidden=false]`: {1, 1},
		`role=checkbox[checked]`: {1, 1}, `role=checkbox[checked=mixed]`: {1, 1}, `role=checkbox[checked=false]`: {0, 0},
		`role=button[disabled][pressed][expanded=false]`: {1, 1}, `role=listitem:has-text("B")`: {1, 1}, `role=listitem:not(:text("b"))`: {2, 2},
		`li >> nth=2`: {1, 1}, `li >> nth=3`: {0, 0}, `li >> nth=-3 >> text=a`: {1, 1}, `li >> nth=-1 >> text=a`: {0, 0},
		`alt=cat`: {1, 1}, `alt="cat"`: {0, 0}, `title=Tom`: {1, 1}, `placeholder=your`: {1, 1},
		`text=/^(one|two)$/i`: {0, 2}, `text=/a+/ >> xpath=self::p[.="/a+/"]`: {1, 1}, `role=heading[name=/^T/]`: {0, 1}, `label=/^Cl/`: {0, 1}, `placeholder=/name$/`: {0, 1},
	} {
		first = append(first, countNow(selector, want[0]))
		second = append(second, countNow(selector, want[1]))
	}
	env.Check(t,
		runtest.Case{Name: "1", Page: page, Steps: first},
		runtest.Case{Name: "2", Page: page, Fields: latest, Steps: second},
		runtest.Case{Name: "a bad regex", Page: page, Fields: latest, Steps: []string{now(`nav >> text=/(/`, "absent")}, FailsAt: 1, Says: []string{"invalid selector"}},
		runtest.Case{Name: "a regex that is no text", Page: page, Steps: []string{now(`role=link[name=/[a-z]/]`, "absent")}, FailsAt: 1, Says: []string{`needs "rules": 2`}},
		runtest.Case{Name: "a hidden match is named", Page: page, Fields: latest, Steps: []string{now(`text=Faded`, "visible")}, FailsAt: 1,
			Says: []string{"<b>Faded</b>: it has opacity: 0"}},
		runtest.Case{Name: "nth across frames", Page: `<iframe srcdoc="<p>a"></iframe><iframe srcdoc="<p>b"></iframe>`,
			Steps: []string{countNow("iframe >> nth=1 >> p", 1), now("iframe >> p >> nth=1", "absent")}, FailsAt: 2, Says: []string{"pick one frame first"}},
	)
}

// SEE-4, RS-3
func TestSeveralMatches(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	const page = `<button hidden>Go</button><button id=one>Go</button><div><button>Go</button></div><p hidden>a</p><p>b</p>`
	const click = `input click "selector": "button", "timeoutMs": 0`
	env.Check(t,
		runtest.Case{Name: "input", Page: page, Fields: latest, Steps: []string{click}, FailsAt: 1,
			Says: []string{"3 elements match", `#one  <button id="one">`, "button >> nth=2  <button>Go", `"strict": false`}},
		runtest.Case{Name: "a check", Page: page, Fields: latest, Steps: []string{now("button", "enabled")}, FailsAt: 1, Says: []string{"button >> nth=2"}},
		runtest.Case{Name: "across frames", Page: `<iframe id=a srcdoc="<p id=p>a"></iframe><iframe id=b srcdoc="<p id=p>a"></iframe>`, Fields: latest,
			Steps: []string{now("iframe >> p", "visible")}, FailsAt: 1, Says: []string{"#a >> #p", "#b >> #p"}},
		runtest.Case{Name: "none is shown", Page: `<input type=file hidden><input type=file hidden>`, Fields: latest,
			Steps: []string{`input upload "selector": "input", "files": [], "timeoutMs": 0`}, FailsAt: 1, Says: []string{"2 elements match"}},
		runtest.Case{Name: "hidden ones do not count", Page: page, Fields: latest, Steps: []string{textNow("p", "equals", "b"), `input click "selector": "p"`}},
		runtest.Case{Name: "about all matches", Page: page, Fields: latest, Steps: []string{now("button", "present"), countNow("button", 3), `wait "selector": "button"`}},
		runtest.Case{Name: "the first on request", Page: page, Fields: latest, Steps: []string{click + `, "strict": false`}, Output: `id=\"one\"`},
		runtest.Case{Name: "after the usual wait", Page: page + `<script>setTimeout(() => one.remove(), 400)</script>`, Fields: latest,
			Steps: []string{`input click "selector": "button"`}},
	)
	for step, lenient := range map[string]bool{click: true, now("button", "visible"): true, click + `, "strict": false`: false, now("p", "visible"): false} {
		out := env.Run(t, runtest.Case{Page: page, Steps: []string{step}})
		assert.Equal(t, lenient, out.Lenient, step)
	}
}

// FIX-3
func TestStatesOfControls(t *testing.T) {
	env := runtest.New(t, runner.Options{})
	page := `<div aria-disabled=true><button id=in>A</button></div><button disabled><span>Save</span></button><input id=some type=checkbox>
		<label><input type=checkbox checked> <b>Wrap</b></label><script>some.indeterminate = true</script>` + shadowed(`id=host`, `<input value=v disabled>`, ``)
	env.Check(t,
		runtest.Case{Name: "an ancestor disables", Page: page, Steps: []string{now("#in", "disabled")}},
		runtest.Case{Name: "mixed is not unchecked", Page: page, Steps: []string{now("#some", "unchecked")}, FailsAt: 1, Says: []string{"it is mixed"}},
		runtest.Case{Name: "a form is not its one field", Page: shadowed(``, `<input disabled><button>Save</button>`, ``), Fields: latest, Steps: []string{now("x-box", "enabled")}},
		runtest.Case{Name: "mixed can be checked", Page: page, Steps: []string{`input check "selector": "#some"`, now("#some", "checked")}},
		runtest.Case{Name: "a part stands for its control", Page: page, Fields: latest, Steps: []string{
			now("text=Save", "disabled"), now("text=Wrap", "checked"), now("#host", "disabled"), now("#host", "value") + `, "operator": "equals", "right": "v"`,
		}},
	)
}
