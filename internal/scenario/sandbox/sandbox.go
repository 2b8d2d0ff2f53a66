package sandbox

import (
	_ "embed" // the sandbox's globals
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

//go:embed globals.js
var globals string

//go:embed assert.js
var assertions string

const (
	maxDepth   = 5000
	maxReports = 200      // of logs, and of failed assertions
	maxText    = 64 << 10 // well past what a report shows, so that a secret is masked before it is cut
)

// A sandbox is a worker's runtime.
type sandbox struct {
	vm       *goja.Runtime
	requests <-chan request
	write    func(report)

	passed, failed, softFailed atomic.Int64
	lastLine                   atomic.Int64 // of the latest call
	logs                       int
	keepGoing                  bool
	rejected                   []*goja.Promise // that nothing has handled
}

func newSandbox(requests <-chan request, write func(report)) *sandbox {
	b := &sandbox{vm: goja.New(), requests: requests, write: write}
	b.vm.SetParserOptions(parser.WithDisableSourceMaps)
	b.vm.SetMaxCallStackSize(maxDepth)
	b.vm.SetPromiseRejectionTracker(func(p *goja.Promise, op goja.PromiseRejectionOperation) {
		if op == goja.PromiseRejectionReject {
			b.rejected = append(b.rejected, p)
		} else if i := slices.Index(b.rejected, p); i >= 0 {
			b.rejected = slices.Delete(b.rejected, i, i+1)
		}
	})
	return b
}

func (b *sandbox) send(m report) {
	m.Passed, m.Failed, m.SoftFailed = int(b.passed.Load()), int(b.failed.Load()), int(b.softFailed.Load())
	for _, text := range []*string{&m.Text, &m.Got, &m.Want} {
		*text = strings.ToValidUTF8((*text)[:min(len(*text), maxText)], "")
	}
	b.write(m)
}

// abandon ends the worker while the script is inside a built-in. Reading the
// stack from this goroutine is unsynchronised, but an interrupted runtime runs
// no more of the script, and a bad read costs only the line.
func (b *sandbox) abandon(m report) {
	defer func() {
		_ = recover()
		b.send(m)
		os.Exit(0)
	}()
	m.Line = b.Line()
}

func (b *sandbox) run() {
	defer func() {
		if p := recover(); p != nil {
			b.send(report{Kind: kindFailed, Line: b.Line(), Text: fmt.Sprintf("the script cannot go on: %v", p)})
		}
	}()
	m, err := b.play(<-b.requests)
	if interrupted, ok := errors.AsType[*goja.InterruptedError](err); ok {
		m, _ = interrupted.Value().(report)
		m.Line = lineOf(interrupted.Stack())
	} else if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		m = report{Kind: kindFailed, Text: tooDeep, Line: lineOf(overflow.Stack())}
	} else if syntax, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntax.File != nil {
		m = report{Kind: kindFailed, Text: "syntax error: " + syntax.Message, Line: syntax.File.Position(syntax.Offset).Line}
	} else if err != nil {
		m = report{Kind: kindFailed, Text: err.Error()}
	}
	if m.Kind == kindStopped && m.Line == 0 {
		m.Line = int(b.lastLine.Load())
	}
	b.send(m)
}

// play runs the script, and its calls one by one whenever it has nothing else to do.
func (b *sandbox) play(first request) (report, error) {
	b.keepGoing = first.KeepGoing
	tree, err := parse(first.Source)
	if err != nil {
		return report{}, err
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil || first.CompileOnly {
		return report{Kind: kindDone}, err
	}
	body, err := b.vm.RunProgram(program)
	if err != nil {
		return report{}, err
	}
	makeAssert, err := b.vm.RunScript("assert.js", assertions)
	if err != nil {
		return report{}, err
	}
	setUp, err := b.vm.RunScript("globals.js", globals)
	if err != nil {
		return report{}, err
	}
	turn, err := b.invoke(setUp, b, makeAssert, body, first.Args, first.Vars)
	for err == nil {
		var next goja.Value
		if next, err = b.invoke(turn); err == nil && next.ToBoolean() {
			var m report
			return m, b.vm.ExportTo(next, &m)
		}
	}
	return report{}, err
}

func (b *sandbox) invoke(function goja.Value, args ...any) (goja.Value, error) {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = b.vm.ToValue(arg)
	}
	call, _ := goja.AssertFunction(function) // our own scripts are functions
	return call(goja.Undefined(), values...)
}

func lineOf(stack []goja.StackFrame) int {
	for _, frame := range stack {
		if frame.SrcName() == sourceName {
			return frame.Position().Line
		}
	}
	return 0
}

// The exported methods are for globals.js and assert.js. A script cannot reach them.

// Line returns the line that the script is on, or 0.
func (b *sandbox) Line() int { return lineOf(b.vm.CaptureCallStack(50, nil)) }

// Call waits for the outcome of a call.
func (b *sandbox) Call(m report) request {
	b.lastLine.Store(int64(m.Line))
	b.send(m)
	return <-b.requests
}

// Variable returns a variable as JSON. One may hold a large answer, so a script is sent only those that it reads.
func (b *sandbox) Variable(name string) string {
	b.send(report{Kind: kindVariable, Text: name})
	return (<-b.requests).Output
}

// Log passes on a line of console.log.
func (b *sandbox) Log(text string) {
	if b.logs++; b.logs <= maxReports {
		b.send(report{Kind: kindLog, Text: text})
	} else if b.logs == maxReports+1 {
		b.send(report{Kind: kindLog, Text: "later lines of console.log are left out"})
	}
}

// Pass counts an assertion that held.
func (b *sandbox) Pass() { b.passed.Add(1) }

// Fail passes on an assertion that did not.
func (b *sandbox) Fail(m report) {
	count := &b.failed
	if m.Soft {
		count = &b.softFailed
	}
	if m.Kind, m.Line = kindAssertion, b.Line(); count.Add(1) <= maxReports {
		b.send(m)
	}
}

// KeepsGoing reports whether the script goes on past a failed assertion.
func (b *sandbox) KeepsGoing() bool { return b.keepGoing }

// Unhandled returns the reasons of the rejected promises that nothing has handled.
func (b *sandbox) Unhandled() *goja.Object {
	var reasons []any
	for _, p := range b.rejected {
		reasons = append(reasons, p.Result())
	}
	return b.vm.NewArray(reasons...)
}

// MaxData is the size of the largest value that may leave the script.
func (b *sandbox) MaxData() int { return maxData }
