package devicesteps_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	click     = `input click "selector": "button"`
	read      = `clipboard read "saveAs": "copied"`
	paste     = `input press "selector": "#to", "key": "ControlOrMeta+v"`
	selectAll = `input press "selector": "#from", "key": "ControlOrMeta+a"`
	mayRead   = `"emulate": {"permissions": ["clipboard-read"]}`
)

func button(script string) string {
	return `<input id=from value="in a field"><input id=to><p id=out>on the page</p><button onclick="` + script + `">Go</button>`
}

func copies(text string) string { return button(`navigator.clipboard.writeText('` + text + `')`) }

func hasNow(selector, condition, want string) string {
	return fmt.Sprintf(`assert "selector": %q, "condition": %q, "operator": "equals", "right": %q, "timeoutMs": 0`, selector, condition, want)
}

func wasRead(want string) string {
	return fmt.Sprintf(`assert "left": "{{var:copied}}", "operator": "equals", "right": %q`, want)
}

// CLK-2.
func TestTheClipboardHasWhatThePageCopied(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	copied := func(name, script, want string, steps ...string) runtest.Case {
		return runtest.Case{Name: name, Fields: `"rules": 2`, Page: button(script), Steps: append(steps, read, wasRead(want), paste, hasNow("#to", "value", want))}
	}
	const gives = `e.clipboardData.setData('text/plain', 'given'); e.preventDefault()`
	e.Page("/framed", copies("framed"))
	e.Check(t,
		runtest.Case{Name: "a step, before any page or copy", Steps: []string{
			`clipboard write "text": "two\nlines"`, `navigate goto "url": "/framed"`, paste, hasNow("#to", "value", "two lines"),
		}},
		copied("writeText", `navigator.clipboard.writeText('100%s é')`, "100%s é", click),
		copied("write", `navigator.clipboard.write([new ClipboardItem({'text/plain': new Blob(['plain'], {type: 'text/plain'}), 'text/html': '<b>rich</b>'})])`, "plain", click),
		copied("a field that is there only to be copied", `const t = document.body.appendChild(document.createElement('textarea'));
			t.value = 'brief'; t.select(); document.execCommand('copy'); t.remove()`, "brief", click),
		copied("a selection", `getSelection().selectAllChildren(out); document.execCommand('copy')`, "on the page", click),
		copied("a handler", `document.oncopy = (e) => { `+gives+` }; document.execCommand('copy')`, "given", click),
		copied("a handler that stops the event", `from.oncopy = (e) => { e.stopImmediatePropagation(); `+gives+` }`, "given", click, selectAll, `input press "key": "ControlOrMeta+c"`),
		copied("the keys to cut", ``, "in a field", selectAll, `input press "key": "ControlOrMeta+x"`),
		copied("a copy that is cancelled", `document.oncopy = () => false`, "", click, selectAll, `input press "key": "ControlOrMeta+c"`),
		copied("an event that is made up", `from.select(); from.dispatchEvent(new ClipboardEvent('copy', {bubbles: true}))`, "", click),
		copied("a write that is refused", `navigator.clipboard.write([new ClipboardItem({'text/plain': 'no', 'a/b': 'c'})]).catch(() => {})`, "", click),
		copied("a cut from a field that cannot be changed", `from.readOnly = true; from.select(); document.execCommand('cut')`, "", click),
		copied("a cut of the page's text", `getSelection().selectAllChildren(out); document.execCommand('cut')`, "", click),
		copied("a field that is hidden", `from.hidden = true; from.select(); document.execCommand('copy')`, "", click),
		copied("a field keeps a space that does not break", `from.value = '1\xa0000'; from.select(); document.execCommand('copy')`, "1\u00a0000", click),
		copied("text as it is written, with that of images", `out.style.textTransform = 'uppercase'; out.innerHTML = 'Say <img alt=hi> <b>to</b> me';
			getSelection().selectAllChildren(out); document.execCommand('copy')`, "Say hi to me", click),
		copied("an item that a handler adds", `from.oncopy = (e) => { e.stopPropagation(); e.clipboardData.items.add('item', 'text/plain'); return false };
			from.select(); document.execCommand('copy')`, "item", click),
		copied("a step, before a navigation", ``, `</script>"'`, `clipboard write "text": "</script>\"'"`, `navigate reload`),
		runtest.Case{Name: "a selection keeps its markup", Page: `<div id=from contenteditable><b>bold</b></div><div id=to contenteditable></div>`, Steps: []string{
			selectAll, `input press "key": "ControlOrMeta+c"`, paste, hasNow("#to b", "text", "bold"), hasNow("#to", "text", "bold"),
		}},
		runtest.Case{Name: "a paste that the page cancels", Page: button(`to.onbeforeinput = () => false`), Steps: []string{
			click, `clipboard write "text": "refused"`, paste, hasNow("#to", "value", ""),
		}},
		runtest.Case{Name: "a paste into a password field", Page: `<input id=to type=password>`, Steps: []string{
			`clipboard write "text": "not shown"`, paste, hasNow("#to", "value", "not shown"),
		}},
		runtest.Case{Name: "a page that reads a paste too late", Page: button(`to.onpaste = ({clipboardData: d}) => setTimeout(() => out.append(d.getData('text'), '.'))`), Steps: []string{
			click, `clipboard write "text": "gone"`, paste, hasNow("#out", "text", "on the page."),
		}},
		runtest.Case{Name: "a frame that was written", Steps: []string{click, read, wasRead("written")}, Page: `<iframe></iframe>` + button(`const d = frames[0].document;
			d.write('<input value=written>'); d.close(); d.body.firstChild.select(); d.execCommand('copy')`)},
		runtest.Case{Name: "a long text", Page: button(`navigator.clipboard.writeText('x'.repeat(1e5) + 'end')`), Steps: []string{
			click, `assert "condition": "clipboard", "operator": "matches", "right": "^x{100000}end$"`,
		}},
		runtest.Case{Name: "a frame of another site", Page: `<iframe allow=clipboard-write src=$OTHER/framed></iframe>`, Steps: []string{
			`input click "selector": "iframe >> button"`, `assert "condition": "clipboard", "operator": "equals", "right": "framed"`,
		}},
		runtest.Case{Name: "another user of the run", Page: copies("shared"), Steps: []string{
			click, `launchChrome "reference": "guest", "forceNewInstance": true, "url": "$URL/framed"`,
			paste + `, "connection": "guest"`, hasNow("#to", "value", "shared") + `, "connection": "guest"`,
		}},
		runtest.Case{Name: "a check waits", Page: button(`setTimeout(() => navigator.clipboard.writeText('late'), 400)`), Steps: []string{
			click, `assert "condition": "clipboard", "operator": "equals", "right": "late"`,
		}},
		runtest.Case{Name: "a check fails", Page: copies("one"), FailsAt: 2, Says: []string{"the clipboard is not as expected", `"one"`}, Steps: []string{
			click, `assert "condition": "clipboard", "operator": "equals", "right": "two", "timeoutMs": 0`,
		}},
	)
}

// CLK-2.
func TestAPasteIsTheBrowsersOwn(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	const logs = `<input id=from value=copied><p id=out></p><script>
		for (const type of ['beforecopy', 'copy', 'paste', 'beforeinput', 'input']) {
			addEventListener(type, (e) => e.target === to && out.append([type, e.inputType].join(' ').trim(), ' '), true);
		}</script>`
	for name, target := range map[string]string{"a field": `<textarea id=to></textarea>`, "an editor": `<div id=to contenteditable></div>`} {
		pasted := hasNow("#out", "text", "paste beforeinput insertFromPaste input insertFromPaste")
		e.Check(t,
			runtest.Case{Name: name + ", after a step", Page: target + logs, Steps: []string{`clipboard write "text": "two\nlines"`, paste, pasted}},
			runtest.Case{Name: name + ", after a copy", Page: target + logs, Steps: []string{selectAll, `input press "key": "ControlOrMeta+c"`, paste, pasted}},
		)
	}
}

// CLK-2.
func TestTheClipboardDoesNotReachTheNextSequence(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	e.Run(t, runtest.Case{Page: copies("left over"), Steps: []string{click}})
	e.Run(t, runtest.Case{Page: button(""), Steps: []string{read, wasRead(""), paste, hasNow("#to", "value", "")}})
	reads := button(`navigator.clipboard.readText().then(async (text) => out.textContent = text + (await navigator.clipboard.read()).length)`)
	e.Run(t, runtest.Case{Fields: mayRead, Page: reads, Steps: []string{
		click, hasNow("#out", "text", "0"), `clipboard write "text": "own"`, click, hasNow("#out", "text", "own1"),
	}})

	// Nor in a tab that both borrow, where live calls have one of their own.
	e.Page("/copies", copies("borrowed"))
	e.Helper(t, "copies", "", `navigate goto "url": "$URL/copies"`, click)
	e.Helper(t, "follows", "", read, wasRead(""), paste, hasNow("#to", "value", ""))
	session := e.Engine.NewSession(true)
	defer session.Close()
	call := func(tool, params string) jsonv.Value {
		parsed, err := jsonv.Parse(params)
		require.NoError(t, err)
		called := session.Call(t.Context(), tool, parsed)
		require.NoError(t, called.Err)
		return called.Output
	}
	call("launchChrome", `{"reference": "shared"}`)
	for _, name := range []string{"copies", "follows"} {
		tree, seq := e.Load(t, name)
		out := session.Run(t.Context(), tree, seq, runner.RunOptions{Connection: "shared"})
		require.Equal(t, result.Pass, out.Verdict, out.Error)
	}
	call("input", `{"action": "click", "selector": "button"}`)
	assert.Equal(t, "borrowed", call("clipboard", `{"action": "read"}`).Get("text").Str())
}

// CLK-2.
func TestSequencesSideBySideHaveTheirOwnClipboards(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := runtest.New(t, runner.Options{})
	names := []string{"ada", "grace"}
	var arrived sync.WaitGroup
	arrived.Add(len(names))
	e.Mux.HandleFunc("/meet", func(http.ResponseWriter, *http.Request) {
		arrived.Done()
		arrived.Wait()
	})
	const more = `<div id=editor contenteditable onpaste="out.textContent = event.isTrusted + event.clipboardData.getData('text')"></div>
		<a href=# onclick="navigator.clipboard.readText().then((text) => out.textContent = text)">Paste</a>`
	var done sync.WaitGroup
	for _, name := range names {
		done.Go(func() {
			out := e.Start(t.Context(), t, runtest.Case{Fields: mayRead, Page: copies(name) + more, Steps: []string{
				click, `request "url": "/meet"`, // by now both have copied
				read, wasRead(name), paste, hasNow("#to", "value", name),
				strings.Replace(paste, "#to", "#editor", 1), hasNow("#editor", "text", name), hasNow("#out", "text", "true"+name),
				`input click "selector": "a"`, hasNow("#out", "text", name),
			}})
			assert.Equal(t, result.Pass, out.Verdict, out.Error)
		})
	}
	done.Wait()
}

func TestACopyInAFrameWithoutScriptsIsPastedButNotRead(t *testing.T) {
	e := runtest.New(t, runner.Options{})
	page := copies("earlier") + `<iframe sandbox srcdoc="<input value=framed>"></iframe>`
	inFrame := func(key string) string { return `input press "selector": "iframe >> input", "key": "` + key + `"` }
	e.Run(t, runtest.Case{Page: page, Steps: []string{
		click, inFrame("ControlOrMeta+a"), inFrame("ControlOrMeta+c"), paste, hasNow("#to", "value", "framed"), read,
	}, FailsAt: 6, Says: []string{"can be pasted but not read"}})
}
