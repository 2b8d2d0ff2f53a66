package guard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/testkit/runtest"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

const (
	throws    = `throw new Error('boom')`
	awaitDone = `assert "selector": "#done", "condition": "present"`
	done      = `document.body.insertAdjacentHTML('beforeend', '<p id=done>')`
)

// G2-1
func TestAnExceptionAnywhereFailsTheRun(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Page("/throws.js", throws)
		e.Check(t,
			failing(passes("on load", "<script>"+throws+"</script>", look), 0, "uncaught exception in the page: Error: boom"),
			failing(passes("on a key", `<input oninput="`+throws+`">`, look, `input type "selector": "input", "text": "abc"`, look), 2, "boom"),
			failing(passes("unsettled last step", `<input onkeydown="`+throws+`">`, `input press "selector": "input", "key": "a", "detectChanges": false`), 1, "boom"),
			failing(passes("in a cross-site frame", `<iframe src="$OTHER/throws"></iframe>`, look), 0, "on load"),
			failing(passes("in a named popup", button(`open('/throws')`), click+`, "popup": "tab"`, look), 1, "on load"),
			failing(passes("in a popup that no step names", `<a id=b target=_blank href=/throws>Go</a>`, click), 1, "on load"),
			failing(passes("in another connection", "<p>", `launchChrome "reference": "two", "forceNewInstance": true, "url": "/throws"`, look), 1, "on load"),
			allowing(failing(passes("in a flood", button(`for (let i = 0; i < 4100; i++) { reportError(i == 9 ? 'boom' : 'noise ' + i) }`), click), 1, "boom"),
				`{"exceptions": ["noise"]}`),
			failing(passes("behind another failure", button(throws), click+`, "response": {"url": "/x"}, "timeoutMs": 200`), 1, "no response came", "cause:", "boom"),
			failing(passes("that a script would catch", button(throws), `script "script": "try { await callTool('input', {action: 'click', selector: '#b'}) } catch {}"`), 1, "boom"),
			passes("not a ResizeObserver's notice", button(`new ResizeObserver(() => { if (b.offsetWidth < 300) b.style.width = b.offsetWidth + 90 + 'px'; else `+done+` }).observe(b)`), click, awaitDone),
		)
		inWorker := passes("", button(`new Worker('/throws.js').onerror = () => `+done), click, awaitDone)
		assert.Contains(t, e.Start(t.Context(), t, inWorker).Error, "boom")
	})
}

// G2-1, FIX-12
func TestAScriptThatFailsFailsTheRun(t *testing.T) {
	const policy = `<meta http-equiv=Content-Security-Policy content="script-src 'self'">`
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		e.Page("/imports.js", `import '/gone.js'`)
		add := func(attributes string) string {
			return button(`document.body.append(Object.assign(document.createElement('script'), {` + attributes + `, onerror() {` + done + `}}))`)
		}
		const abort = `network route "url": "/gone.js", "abort": true`
		e.Check(t,
			failing(passes("missing", `<script src=/gone.js></script>`, look), 0, "the script $URL/gone.js failed to load", "404"),
			failing(passes("missing on another site", `<script src=$OTHER/gone.js></script>`, look), 0, "$OTHER/gone.js failed to load"),
			failing(passes("a module's import", `<script type=module src=/imports.js></script>`, look), 0, "failed to load"),
			failing(passes("a module of the wrong type", `<script type=module src=/fine></script>`, look), 0, "MIME type"),
			failing(passes("a wrong digest", `<script src=/fine.js integrity="sha256-`+strings.Repeat("A", 43)+`="></script>`, look), 0, "integrity"),
			failing(passes("blocked by the policy", policy+`<script src=$OTHER/fine.js></script>`, look), 0, "Content Security Policy"),
			failing(passes("inline and blocked", policy+`<script>1</script>`, look), 0, "blocked an inline script"),
			passes("not an image", policy+`<img src=/gone.png><link rel=stylesheet href=/gone.css>`, look),
			passes("not a preload", `<link rel=preload as=script href=/gone.js><link rel=modulepreload href=/gone2.js>`, look),
			passes("not in a sandbox", `<iframe sandbox srcdoc="<script>1</script>"></iframe>`, look),
			passes("not one that a route aborts", add(`src: '/gone.js'`), abort, click, awaitDone),
			passes("nor its importer", add(`src: '/imports.js', type: 'module'`), abort, click, awaitDone),
			passes("nor its import()", button(`import('/gone.js').finally(() => `+done+`)`), abort, click, awaitDone),
			passes("nor a worklet's", button(`new AudioContext().audioWorklet.addModule('/gone.js').catch(() => `+done+`)`), abort, click, awaitDone),
			passes("not a worklet's that loads", button(`new AudioContext().audioWorklet.addModule('/fine.js').then(() => `+done+`)`), click, awaitDone),
			passes("not a worklet's cut short by leaving", button(`new AudioContext().audioWorklet.addModule('/never')`),
				click+`, "detectChanges": false`, `navigate goto "url": "/fine"`, look),
			passes("not one cut short by leaving", add(`src: '/never'`), click+`, "detectChanges": false`, `navigate goto "url": "/fine"`, look),
		)
		for name, start := range map[string]string{
			"an import() that is caught": `import('/gone.js').catch(() => ` + done + `)`,
			"an audio worklet's":         `new AudioContext().audioWorklet.addModule('/gone.js').catch(() => ` + done + `)`,
			"a paint worklet's":          `CSS.paintWorklet.addModule('/gone.js').catch(() => ` + done + `)`,
			"a worker's":                 `new Worker('/gone.js').onerror = () => ` + done,
		} {
			t.Run(name, func(t *testing.T) {
				assert.Contains(t, e.Start(t.Context(), t, passes("", button(start), click, awaitDone)).Error, "/gone.js failed to load")
			})
		}
	})
}

// FIX-12
func TestARejectionThatIsHandledLaterIsWithdrawn(t *testing.T) {
	e := newSite(t, runner.Options{})
	page := button(`window.p = Promise.reject(new Error('refused'))`) + `<button id=c onclick="p.catch(() => {})">Handle</button>`
	e.Helper(t, "press", "", look, click)
	const handle = `input click "selector": "#c"`
	for _, c := range []runtest.Case{
		passes("in a later step", page, click, look, handle),
		failing(passes("never", page, look, click, look), 2, "refused"),
		failing(passes("before another failure", page, click, `input click "selector": "#none", "timeoutMs": 50`), 1, "refused", "then:", "no element matches"),
		failing(passes("in a helper", page, look, `replay run "name": "press"`, look), 2, "step 2 of 3 > step 2", "refused"),
	} {
		e.Check(t, c, underFirst(c))
	}
	out := e.Run(t, underFirst(passes("", page, click, handle, `console list`)))
	assert.Contains(t, out.Steps[2].Output, `"total":0`)
	assert.Empty(t, out.Warnings)
}

// FIX-12
func TestTheConsoleHasWhatTheBrowserLogs(t *testing.T) {
	inBothBuilds(t, func(t *testing.T, e *runtest.Env) {
		blocked := `<meta http-equiv=Content-Security-Policy content="img-src 'none'">` + button(`new Image().src = '/a.png'; fetch('/fine')`)
		e.Run(t, underFirst(failing(passes("", blocked, click), 1, "the click logged an error", "Content Security Policy")))
		handled := underFirst(passes("", button(`fetch('/status/404')`)+`<iframe sandbox srcdoc="<p>"></iframe>`, click, `console list`))
		handled.Options.Strict, handled.Output = "warnings", `"total":0`
		e.Run(t, handled)
	})
}

// G2-3
func TestAllowExcusesWhatItNames(t *testing.T) {
	settings := config.Default()
	settings.Allow.Exceptions = make([]jsregex.Pattern, 1)
	require.NoError(t, settings.Allow.Exceptions[0].UnmarshalText([]byte("tracker")))
	e := newSite(t, runner.Options{Settings: settings})
	e.Helper(t, "allows", `"allow": {"exceptions": ["boom"]}`, click)
	e.Helper(t, "plain", "", click)
	e.Helper(t, "tidies", `"teardown": `+runtest.Steps(click), look)
	page := button(throws)
	e.Check(t,
		allowing(passes("in the file", page, click), `{"exceptions": ["^Error: boom$"]}`),
		allowing(failing(passes("nothing else", page, click), 1, "boom"), `{"exceptions": ["bang"]}`),
		passes("in the settings", button(`throw new Error('tracker')`), click),
		failing(passes("on one step", page, click+`, "allowConsoleErrors": ["boom"]`, click), 2, "boom"),
		failing(passes("in a helper, for its own steps", page, `replay run "name": "allows"`, click), 2, "boom"),
		allowing(passes("in a caller, for its helpers", page, `replay run "name": "plain"`), `{"exceptions": ["boom"]}`),
		passes("a helper's teardown has no say", page, `replay run "name": "tidies"`, look),
		runtest.Case{Name: "nor has the file's", Page: page, Fields: second + `, "teardown": ` + runtest.Steps(click), Steps: []string{look}},
		allowing(failing(passes("a bad regex", "", `wait "ms": 1`), 0, "invalid regex"), `{"exceptions": ["("]}`),
		allowing(failing(passes("a bad key", "", `wait "ms": 1`), 0, `unknown key "exception"`), `{"exception": []}`),
	)
}

// G2-3
func TestTheSuggestedLineExcusesTheFailure(t *testing.T) {
	e := newSite(t, runner.Options{})
	const typePassword = `input type "selector": "input", "text": "pa$$.w0rd-7"`
	for name, onClick := range map[string]string{
		"an exception":   done + `; throw new Error('no "a.b[0]" (\\ for ' + field.value + ') at ' + location.origin + '/x?t=1')`,
		"a script":       `import('/gone.js?v=3').finally(() => ` + done + `)`,
		"a server error": `fetch('/status/503/a*' + field.value + '?t=1'); ` + done,
	} {
		t.Run(name, func(t *testing.T) {
			c := passes("", `<input id=field type=password>`+button(onClick), typePassword, click, awaitDone)
			out := e.Start(t.Context(), t, c)
			require.Equal(t, result.Fail, out.Verdict)
			assert.NotContains(t, out.Error, "w0rd")
			_, line, found := strings.Cut(out.Error, `"allow": `)
			require.True(t, found, out.Error)
			e.Run(t, allowing(c, line))
		})
	}
}

// G2-4
func TestAConsoleErrorOnlyWarns(t *testing.T) {
	logs := passes("", button(`console.error('slow')`), click)
	e := newSite(t, runner.Options{})
	out := e.Run(t, logs)
	require.Len(t, out.Warnings, 1)
	assert.Contains(t, out.Warnings[0], "the click logged an error: slow")
	e.Run(t, underFirst(failing(logs, 1, "slow")))
	strict := failing(logs, 0, "strict", "slow")
	strict.Options.Strict = "errors"
	e.Run(t, strict)

	settings := config.Default()
	settings.Click.ConsoleErrorsFailMode = "error"
	newSite(t, runner.Options{Settings: settings}).Run(t, failing(logs, 1, "slow"))
}

// RS-3
func TestTheFirstRuleSetWarns(t *testing.T) {
	e := newSite(t, runner.Options{})
	for says, c := range map[string]runtest.Case{
		"Error: boom":          passes("", "<script>"+throws+"</script>", look),
		"failed to load":       passes("", `<script src=/gone.js></script>`, look),
		"/status/500 with 500": passes("", button(`fetch('/status/500')`), click, click),
		"/status/502 with 502": passes("", "", `request "url": "/status/502"`),
	} {
		out := e.Run(t, underFirst(c))
		require.Len(t, out.Warnings, 1)
		assert.Contains(t, out.Warnings[0], "rule set 2 would fail this")
		assert.Contains(t, out.Warnings[0], says)
		assert.True(t, out.Lenient)
	}
	assert.False(t, e.Run(t, underFirst(passes("", "<p>", look))).Lenient, "the context is used again, and brings nothing along")
}

// G2-1
func TestALivePageIsNotBlamedForItsPast(t *testing.T) {
	runtest.NeedsBrowser(t)
	e := newSite(t, runner.Options{})
	e.Page("/live", button(throws)+"<script>"+throws+"</script>")
	e.Write(t, "opens.json", runtest.File("opens", `"startUrl": "$URL/live"`, look))
	e.Write(t, "looks.json", runtest.File("looks", second, look))
	e.Write(t, "clicks.json", runtest.File("clicks", second, click))
	session := e.Engine.NewSession(true)
	defer session.Close()
	run := func(name, connection string) string {
		tree, seq := e.Load(t, name)
		return session.Run(t.Context(), tree, seq, runner.RunOptions{Connection: connection}).Error
	}
	require.Empty(t, run("opens", ""))
	assert.Empty(t, run("looks", "opens"))
	assert.Contains(t, run("clicks", "opens"), "boom")
}
