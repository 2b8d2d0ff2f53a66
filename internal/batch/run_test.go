package batch_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/batch"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

const app = `<meta charset="utf-8"><input id="qty" value="1"><input id="pw" type="password" value="hunter22">
<select id="size"><option value="s">Small<option value="l">Large</select>
<input id="gift" type="checkbox"><input id="stuck" type="checkbox" onclick="return false">
<input id="capped" maxlength="2">
<button id="save" onclick="fetch('/slow').then(() => state.textContent = 'Saved ' + qty.value)">Save</button><p id="state" data-k="v">New</p>
<button id="add" onclick="this.after(Object.assign(document.createElement('button'), {id: 'made', textContent: 'Made'}))">Add</button>
<button id="later" onclick="setTimeout(() => { off.disabled = false; state.hidden = true; gone.remove() }, 350)">Later</button>
<button id="off" disabled>Off</button><i id="gone">x</i>
<button class="twin">A</button><button class="twin" hidden>B</button>
<a id="link" href="/app?2">Next</a><a id="hash" href="#x">Hash</a>
<button id="push" onclick="history.pushState(0, '', '?p')">Push</button>
<button id="same" onclick="history.replaceState(1, '', location.href)">Same</button>
<button id="soon" onclick="setTimeout(() => { location.hash = 'y'; off.disabled = false }, 400)">Soon</button>
<button id="spin" onclick="for (const end = Date.now() + 4000; Date.now() < end;);">Spin</button>
<iframe srcdoc="<button id=inner>x</button>"></iframe><div id="host"><template shadowrootmode="open"><b id="deep">x</b></template></div>
<p id="long" hidden></p>
<script>
var seen = [];
for (const type of ['pointermove', 'mousedown', 'keydown', 'input', 'change', 'focusin']) addEventListener(type, (e) => seen.push(type + ':' + e.target.id), true);
</script>`

// An outside is somebody's browser, with the app open in it.
type outside struct {
	address, url string
	owner        *browser.Page
}

func startOutside(t *testing.T) outside {
	env := runtest.New(t, runner.Options{})
	env.Page("/app", app)
	env.Mux.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) {})
	o := outside{url: env.URL + "/app"}
	o.address = runtest.StartBrowser(t, "about:blank")
	o.owner = runtest.Attach(t, o.address, "about:blank")
	return o
}

func (o outside) reset(t *testing.T) {
	require.NoError(t, o.owner.Goto(t.Context(), o.url, "load"))
}

func (o outside) eval(t *testing.T, script string) string {
	v, err := o.owner.Evaluate(t.Context(), script, "", true)
	require.NoError(t, err)
	return v.Value.Text()
}

func (o outside) run(t *testing.T, timeout time.Duration, steps ...string) batch.Receipt {
	b, err := read(file(steps...))
	require.NoError(t, err)
	receipt, err := b.RunAt(t.Context(), o.address, "", cmp.Or(timeout, runtest.Patience), nil)
	require.NoError(t, err)
	return receipt
}

func do(action, selector string, members ...string) string {
	return fmt.Sprintf(`{"action":%q,"selector":%q%s}`, action, selector, strings.Join(append([]string{""}, members...), ","))
}

func TestAgainstAnOpenPage(t *testing.T) {
	o := startOutside(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, outside)
	}{
		{"BAT4_BAT10_EveryAction", everyAction}, {"Endings", endings}, {"BAT8_Limits", outputLimits},
		{"MaskedBeforeItIsCut", maskedBeforeItIsCut},
		{"BAT2_HundredSteps", hundredSteps}, {"BAT1_LeftAsFound", leftAsFound}, {"BAT1_Targets", targets},
	} {
		t.Run(test.name, func(t *testing.T) { o.reset(t); test.run(t, o) })
	}
}

func everyAction(t *testing.T, o outside) {
	receipt := o.run(t, 0,
		do("fill", "#qty", `"value":"3é"`), do("select", "#size", `"value":"l"`), do("check", "#gift"), do("check", "#gift"),
		do("press", "#qty", `"key":"End"`), `{"action":"press","key":"7"}`, do("click", "#save"),
		do("wait", "#state", `"text":"Saved"`), do("wait", "#qty", `"value":"3é7"`), `{"action":"checkpoint","name":"row-7"}`,
		do("read", "#state", `"name":"state"`), do("read", "#size", `"property":"value"`), do("read", "#gift", `"property":"checked"`),
		do("read", "#state", `"attribute":"data-k"`), do("read", "#state", `"attribute":"none"`),
		do("check", "#gift", `"checked":false`), do("read", "#gift", `"property":"checked"`), do("fill", "#pw", `"value":""`))
	receipt.DurationMs = 0
	assert.JSONEq(t, `{"status": "completed", "completedSteps": 18, "durationMs": 0, "checkpoints": [{"step": 10, "name": "row-7"}], "results": [
		{"step": 11, "name": "state", "value": "Saved 3é7", "truncated": false}, {"step": 12, "value": "l", "truncated": false},
		{"step": 13, "value": true, "truncated": false}, {"step": 14, "value": "v", "truncated": false},
		{"step": 15, "value": null, "truncated": false}, {"step": 17, "value": false, "truncated": false}]}`, receipt.JSON())
	seen := o.eval(t, "seen.join()")
	assert.Equal(t, 2, strings.Count(seen, "mousedown:gift"), "it clicks only if the state differs")
	assert.Contains(t, seen, "input:qty")
	assert.Contains(t, seen, "change:size")
}

func endings(t *testing.T, o outside) {
	save := do("click", "#save")
	for _, c := range []struct {
		name      string
		steps     []string
		timeout   time.Duration
		says      string // "" if it completes
		at        int
		unknown   bool
		untouched string // is in no event that the page saw
	}{
		{name: "BAT5 syntax that only the browser refuses", steps: []string{save, do("wait", "p:nope")}, says: "step 2: invalid selector", untouched: ":"},
		{name: "BAT5 broken syntax", steps: []string{save, do("click", "a[")}, says: "step 2: invalid selector", untouched: ":"},
		{name: "BAT5 no text filter", steps: []string{save, do("click", `a:has-text("Next")`)}, says: "plain CSS", untouched: ":"},
		{name: "BAT5 no hop", steps: []string{save, do("click", "iframe >> #inner")}, says: "plain CSS", untouched: ":"},
		{name: "BAT5 frames are out of reach", steps: []string{do("click", "#inner")}, says: "no element matches", at: 1},
		{name: "BAT5 so are shadow roots", steps: []string{do("read", "#deep")}, says: "no element matches", at: 1},
		{name: "BAT6 made by an earlier step", steps: []string{do("click", "#add"), do("click", "#made")}},
		{name: "BAT6 a hidden match counts", steps: []string{do("click", ".twin")}, says: "2 elements match", at: 1, untouched: ":"},
		{name: "BAT6 several in a wait", steps: []string{do("wait", ".twin")}, says: "2 elements match", at: 1},
		{name: "BAT6 several in a read", steps: []string{do("read", ".twin")}, says: "2 elements match", at: 1},
		{name: "BAT6 actionability", steps: []string{do("click", "#later"), do("click", "#off")}},
		{name: "BAT4 hidden and absent", steps: []string{
			do("click", "#later"), do("wait", "#gone", `"state":"absent"`), do("wait", "#state", `"state":"hidden"`), do("wait", "#none", `"state":"hidden"`),
		}},
		{name: "BAT3 a wait ends at the deadline", steps: []string{do("wait", "#state", `"text":"Saved"`)}, timeout: 2 * time.Second,
			says: `the text "New" does not contain "Saved", and the batch's deadline of 2000 ms passed`, at: 1},
		{name: "BAT3 hidden is not absent", steps: []string{do("wait", "#long", `"state":"absent"`)}, timeout: 2 * time.Second, says: "is not absent", at: 1},
		{name: "BAT4 a value is equal, not contained", steps: []string{do("wait", "#qty", `"value":""`)}, timeout: 2 * time.Second, says: `is "1", not ""`, at: 1},
		{name: "BAT4 a label is no value", steps: []string{do("select", "#size", `"value":"Large"`)}, says: `no option "Large"`, at: 1, untouched: "change"},
		{name: "BAT7 a new document", steps: []string{do("click", "#link"), save}, says: "navigated", at: 2, untouched: "save"},
		{name: "BAT7 a hash", steps: []string{do("click", "#hash"), checkpoint}, says: "navigated", at: 2},
		{name: "BAT7 pushState", steps: []string{do("click", "#push"), do("read", "#state")}, says: "navigated", at: 2},
		{name: "BAT7 while a step waits", steps: []string{do("click", "#soon"), do("click", "#off")}, says: "navigated", at: 2, untouched: "off"},
		{name: "BAT7 after the last step", steps: []string{checkpoint, do("click", "#link")}},
		{name: "BAT7 the same URL", steps: []string{do("click", "#same"), save}},
		{name: "BAT8 a password", steps: []string{do("read", "#pw", `"property":"value"`)}, says: "never read", at: 1},
		{name: "BAT8 its attribute", steps: []string{do("read", "#pw", `"attribute":"VALUE"`)}, says: "never read", at: 1},
		{name: "BAT8 a guess at it", steps: []string{do("wait", "#pw", `"value":"x"`)}, says: "never read", at: 1},
		{name: "BAT4 no such property", steps: []string{do("read", "#state", `"property":"checked"`)}, says: "not a checkbox", at: 1},
		{name: "BAT9 the first failure stops it", steps: []string{do("check", "#gift"), do("click", "#none"), save}, says: "no element matches", at: 2, untouched: "save"},
		{name: "BAT12 never ready", steps: []string{do("click", "#off")}, timeout: 2 * time.Second, says: "element is disabled", at: 1, untouched: ":"},
		{name: "BAT12 typed and refused", steps: []string{do("fill", "#capped", `"value":"abc"`)}, says: "does not hold what was typed", at: 1, unknown: true},
		{name: "BAT11 a long error", steps: []string{do("fill", "#capped", `"value":"`+strings.Repeat("é", 300)+`"`)}, says: "does not hold", at: 1, unknown: true},
		{name: "BAT12 the deadline passes in a click", steps: []string{do("click", "#spin")}, timeout: 2 * time.Second, says: "deadline", at: 1, unknown: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			o.reset(t)
			receipt := o.run(t, c.timeout, c.steps...)
			if c.says == "" {
				require.Nil(t, receipt.Failure)
				assert.Equal(t, len(c.steps), receipt.CompletedSteps)
				return
			}
			require.NotNil(t, receipt.Failure)
			assert.Equal(t, "failed", receipt.Status)
			assert.Contains(t, receipt.Error, c.says)
			assert.Equal(t, batch.Failure{FailedStep: c.at, Error: receipt.Error, OutcomeUnknown: c.unknown}, *receipt.Failure)
			assert.Equal(t, max(0, c.at-1), receipt.CompletedSteps)
			assert.True(t, len(receipt.Error) <= 500 && utf8.ValidString(receipt.Error), receipt.Error)
			assert.NotContains(t, receipt.JSON(), "hunter22")
			if c.untouched != "" {
				assert.NotContains(t, o.eval(t, "seen.join()"), c.untouched)
			}
		})
	}
	t.Run("BAT9 nothing is rolled back or sent again", func(t *testing.T) {
		o.reset(t)
		receipt := o.run(t, 0, do("fill", "#qty", `"value":"9"`), do("read", "#state"), checkpoint, do("check", "#stuck"))
		require.NotNil(t, receipt.Failure)
		assert.True(t, receipt.OutcomeUnknown)
		assert.Len(t, receipt.Results, 1, "BAT-11")
		assert.Len(t, receipt.Checkpoints, 1)
		assert.Equal(t, "9", o.eval(t, "qty.value"))
		assert.Equal(t, 1, strings.Count(o.eval(t, "seen.join()"), "mousedown:stuck"))
	})
}

func outputLimits(t *testing.T, o outside) {
	for _, c := range []struct {
		text string
		kept int
	}{{strings.Repeat("a", 2000), 2000}, {strings.Repeat("a", 2001), 2000}, {strings.Repeat("a", 1997) + "😀", 1997}} {
		o.eval(t, fmt.Sprintf("long.textContent = '%s'", c.text))
		got := o.run(t, 0, do("read", "#long")).Results[0]
		assert.Equal(t, c.text[:c.kept], got.Value.Str())
		assert.Equal(t, c.kept < len(c.text), got.Truncated)
	}

	o.eval(t, "long.textContent = '<é'.repeat(600)")
	size := func(r batch.Receipt) int {
		doc, err := jsonv.Parse(r.JSON())
		require.NoError(t, err)
		return len(doc.Get("results").String()) + len(doc.Get("checkpoints").String())
	}
	filled := func(nameLength int) batch.Receipt {
		long := do("read", "#long")
		return o.run(t, 0, long, long, long, long, long, long, `{"action":"checkpoint","name":"`+strings.Repeat("n", nameLength)+`"}`)
	}
	room := 1 + 12000 - size(filled(1))
	full := filled(room)
	assert.Nil(t, full.Failure)
	assert.Equal(t, 12000, size(full))
	over := filled(room + 1)
	require.NotNil(t, over.Failure)
	assert.Equal(t, 7, over.FailedStep)
	assert.Contains(t, over.Error, "12001 bytes")
	assert.Len(t, over.Results, 6)
	assert.Empty(t, over.Checkpoints)
}

func hundredSteps(t *testing.T, o outside) {
	var steps []string
	for i := range 100 {
		steps = append(steps, do("fill", "#qty", fmt.Sprintf(`"value":"%d"`, i)))
	}
	assert.Equal(t, 100, o.run(t, 2*time.Minute, steps...).CompletedSteps)
	assert.Equal(t, "99", o.eval(t, "qty.value"))
}

func leftAsFound(t *testing.T, o outside) {
	const surroundings = `JSON.stringify([performance.timeOrigin, location.href, history.length, innerWidth, innerHeight,
		navigator.userAgent, Intl.DateTimeFormat().resolvedOptions(), document.querySelectorAll('*').length])`
	before := o.eval(t, surroundings)
	o.eval(t, `save.onclick = () => { window.during = `+surroundings+` }; 0`)
	require.Nil(t, o.run(t, 0, do("click", "#save")).Failure)
	assert.Equal(t, before, o.eval(t, "during"))
	assert.Equal(t, before, o.eval(t, surroundings))
	assert.NotContains(t, before, "1280,720")
}

func targets(t *testing.T, o outside) {
	o.eval(t, "window.open('/app?second', '', 'noopener'); 0")
	second := runtest.Attach(t, o.address, "?second")
	runtest.Person{T: t, Page: second}.Type("#qty", "2")
	var id string
	_, err := browser.Attach(t.Context(), o.address, browser.InstanceOptions{}, func(tabs []browser.Tab) (browser.Tab, error) {
		for _, tab := range tabs {
			if strings.HasSuffix(tab.URL, "?second") {
				id = tab.ID
			}
		}
		return browser.Tab{}, assert.AnError
	})
	require.ErrorIs(t, err, assert.AnError)

	b, err := read(file(do("read", "#qty", `"property":"value"`)))
	require.NoError(t, err)
	for _, target := range []string{id, id[:12], "?second"} {
		receipt, err := b.RunAt(t.Context(), o.address, target, runtest.Patience, nil)
		require.NoError(t, err, target)
		assert.Equal(t, "2", receipt.Results[0].Value.Str())
	}
	for target, says := range map[string]string{"": "2 pages are open", "/app": "2 pages fit", "nowhere": "no page fits"} {
		_, err := b.RunAt(t.Context(), o.address, target, runtest.Patience, nil)
		assert.ErrorContains(t, err, says)
		assert.ErrorContains(t, err, id[:8]+` "`+o.url+`?second"`)
	}
}

func TestBAT13_NotABrowser(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	b, err := read(file(checkpoint))
	require.NoError(t, err)
	_, err = b.RunAt(t.Context(), server.URL, "", time.Second, nil)
	assert.ErrorContains(t, err, "cannot connect to the browser at "+server.URL)
}

// Each limit falls after the secret's third character, which is too little to know it by.
func maskedBeforeItIsCut(t *testing.T, o outside) {
	const key = "Zq7xKp9wMv3Rt8Yb"
	secrets := secret.New()
	secrets.Add(key)
	o.eval(t, fmt.Sprintf(`state.textContent = '.'.repeat(1997) + %[1]q; save.onclick = () => alert('.'.repeat(197) + %[1]q); 0`, key))
	b, err := read(file(do("read", "#state"), do("click", "#save"), do("click", "#"+strings.Repeat("x", 76)+key)))
	require.NoError(t, err)
	receipt, err := b.RunAt(t.Context(), o.address, "", runtest.Patience, secrets)
	require.NoError(t, err)
	assert.Equal(t, 3, strings.Count(receipt.JSON(), "***"), receipt.JSON())
	assert.NotContains(t, receipt.JSON(), key[:3])
}
