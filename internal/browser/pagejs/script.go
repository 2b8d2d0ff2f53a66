// Package pagejs is the JavaScript that runs in pages: the page script, which
// every document gets before its own scripts, and the scripts that are sent when
// a step needs them. It builds source text and sends nothing.
//
// Go calls a function of the page script only through a [Func], and a test checks
// that each one exists.
package pagejs

import (
	"regexp"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/browser/js"
)

const scriptURL = "seqtest://page.js"

// Script returns the page script: the typed modules, and then the parts that build on them.
// All share one scope, and api holds what Go and other scripts may call.
// It is put together when first asked for, so that a run with no browser does not pay for that.
var Script = sync.OnceValue(func() string {
	return "(() => { 'use strict'; if ({}.hasOwnProperty.call(window, '__seqtest')) return; const api = {};\n" +
		linkModules() + source("settle.js", "element.js", "action.js", "doubt.js", "credentials.js") +
		"watchScripts(signal); tellOfLoads(signal); api.timers = pageTimers; Object.assign(api, watchClipboard(signal));\n" +
		"Object.assign(api, {measureText, screenOf});\n" +
		"api.lent = () => ({" + lentNames() + "});\n" +
		"shareBuiltins({" + builtinNames() + "}); api.builtins = () => builtins;\n" +
		"Object.defineProperty(window, '__seqtest', {value: api}); })();\n//# sourceURL=" + scriptURL
})

// Each of these is an expression that gives a function. Those that are sent other than by [Call] are shielded.
var (
	Describe     = source("describe.js")
	Evidence     = shielded(source("evidence.js"))
	Fetch        = source("fetch.js")
	Files        = shielded(source("files.js"))
	Logpoint     = shielded(source("logpoint.js"))
	Modals       = source("modals.js")
	Outline      = source("outline.js")
	Overlay      = shielded(source("overlay.js"))
	Recorder     = shielded(source("recorder.js"))
	Select       = source("select.js")
	Serialize    = shielded(source("serialize.js"))
	StateRestore = source("staterestore.js")
	StateSave    = source("statesave.js")
	Still        = source("still.js")
	Storage      = source("storage.js")
	Text         = source("text.js")
)

// Each of these is a whole script, for the start of a document.
var (
	Sockets = shielded(source("sockets.js"))
	Submits = shielded(source("submits.js"))
)

// Worker is a whole script, for the start of a worker.
var Worker = source("worker.js") + "const __seqtestClose = close.bind(self);"

// CloseWorker ends a worker that has run [Worker], whatever its own script has made of close.
const CloseWorker = "__seqtestClose()"

func source(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		data, err := js.Files.ReadFile(name)
		if err != nil {
			panic(err) // a misspelt name, which stops every test
		}
		joined.Write(data)
	}
	return joined.String()
}

// shielded returns an expression in which the names of built-ins mean what they did before the page ran.
// A worker has no page script, and so only its own.
func shielded(expression string) string {
	return "(() => { with (typeof __seqtest === 'object' ? __seqtest.builtins() : {}) return " + Operand(expression) + "; })()"
}

// Trim drops the semicolon and space that end a script, so that it can be part of an expression.
func Trim(script string) string { return strings.TrimRight(script, "; \r\n") }

// Operand returns an expression in parentheses. It may start or end with a comment.
func Operand(script string) string { return "(\n" + Trim(script) + "\n)" }

var ownFrames = regexp.MustCompile(`\n    at [^\n]*` + regexp.QuoteMeta(scriptURL) + `[^\n]*`)

// WithoutOwnFrames drops the lines of a stack that the page script's wrappers add.
func WithoutOwnFrames(stack string) string { return ownFrames.ReplaceAllString(stack, "") }
