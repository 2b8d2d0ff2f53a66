package devicesteps_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/runner"
)

// CLK-2.
func TestNoWayOfPastingGetsWhatAnotherSequenceCopied(t *testing.T) {
	runtest.NeedsBrowser(t)
	press := func(selector, key string) string {
		return `input press "selector": "` + selector + `", "key": "` + key + `"`
	}
	middleClick := func(selector string) string { return `input click "selector": "` + selector + `", "button": "middle"` }
	const (
		editor   = `<div id=editor contenteditable></div>`
		listens  = `<script>addEventListener('paste', (e) => out.textContent = 'got ' + [...e.clipboardData.types].map((type) => e.clipboardData.getData(type)))</script>`
		noScript = `<iframe sandbox srcdoc="<input>"></iframe>`
		inFrame  = "iframe >> input"
	)
	empty := hasNow("#to", "value", "")
	pastes := []runtest.Case{
		{Name: "the shortcut", Steps: []string{paste, empty}},
		{Name: "as plain text", Steps: []string{press("#to", "ControlOrMeta+Shift+V"), empty}},
		{Name: "Shift+Insert", Steps: []string{press("#to", "Shift+Insert"), empty}},
		{Name: "markup", Page: editor, Steps: []string{press("#editor", "ControlOrMeta+v"), hasNow("#editor", "text", "")}},
		{Name: "the event", Page: listens, Steps: []string{paste, hasNow("#out", "text", "got")}},
		{Name: "execCommand", Fields: mayRead, Page: `<a onclick="to.focus(); document.execCommand('paste')">Paste</a>`, Steps: []string{`input click "selector": "a"`, empty}},
		{Name: "a middle click", Steps: []string{middleClick("#to"), empty}},
		{Name: "a middle click on an editor", Page: editor, Steps: []string{middleClick("#editor"), hasNow("#editor", "text", "")}},
		{Name: "a middle click's event", Page: listens + `<script>out.textContent = 'got'</script>`, Steps: []string{middleClick("#to"), hasNow("#out", "text", "got")}},
		{Name: "a frame without scripts", Page: noScript, Steps: []string{press(inFrame, "ControlOrMeta+v"), hasNow(inFrame, "value", "")}},
		{Name: "its own text, in such a frame", Page: noScript, Steps: []string{`clipboard write "text": "own"`, press(inFrame, "ControlOrMeta+v"), hasNow(inFrame, "value", "own")}},
		{Name: "a middle click in such a frame", Page: noScript, Steps: []string{middleClick(inFrame), hasNow(inFrame, "value", "")}},
	}
	if runtime.GOOS == "linux" {
		own := hasNow("#to", "value", "in a field")
		pastes = append(pastes,
			runtest.Case{Name: "its own selection by keys", Steps: []string{selectAll, middleClick("#to"), own}},
			runtest.Case{Name: "its own selection by mouse", Page: editor, Steps: []string{
				`input click "selector": "#from", "clickCount": 3`, middleClick("#editor"), hasNow("#editor", "text", "in a field"),
			}},
			runtest.Case{Name: "not on a button", Steps: []string{selectAll, middleClick("button"), empty, hasNow("#from", "value", "in a field")}},
		)
	}
	for name, full := range map[string]bool{"fastest": false, "full": true} {
		t.Run(name, func(t *testing.T) {
			path, err := chromium.Find("", full)
			require.NoError(t, err)
			e := runtest.New(t, runner.Options{Browser: path})
			for _, c := range pastes {
				c.Page = button("") + c.Page
				e.Run(t, runtest.Case{Page: "<p>left over</p>", Steps: []string{`input press "key": "ControlOrMeta+a"`, `input press "key": "ControlOrMeta+c"`}})
				t.Run(c.Name, func(t *testing.T) { e.Run(t, c) })
			}
		})
	}
}
