package journal

import (
	"fmt"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

const maxFrames = 20

// A frame is one call of a Go stack.
type frame struct{ function, position string }

func (f frame) isPanic() bool { return f.function == "panic" || f.function == "runtime.gopanic" }

var (
	goroutineLine = regexp.MustCompile(`goroutine \d+ .*\[.*\]:\r?\n`)
	printedFrame  = regexp.MustCompile(`(?m)^(\S+?)(?:\([^()]*\))?\r?\n\t(.+\.go:\d+)`)
)

// cutStack returns text up to a Go stack that it quotes, and that stack.
func cutStack(text string) (before string, stack []frame) {
	if !strings.Contains(text, "\n\t") {
		return text, nil
	}
	const enough = 200
	found := printedFrame.FindAllStringSubmatchIndex(text, enough)
	if found == nil {
		return text, nil
	}
	for _, at := range found {
		stack = append(stack, frame{strings.Clone(text[at[2]:at[3]]), strings.Clone(text[at[4]:at[5]])})
	}
	before = text[:found[0][0]]
	if at := goroutineLine.FindStringIndex(before); at != nil {
		before = before[:at[0]]
	}
	return strings.TrimSpace(before), fromPanic(stack)
}

// panicUnderWay returns the stack of a panic whose deferred calls the caller is in, recovered or not, or else nil.
func panicUnderWay() []frame {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	var stack []frame
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		stack = append(stack, frame{f.Function, fmt.Sprintf("%s:%d", f.File, f.Line)})
	}
	if !slices.ContainsFunc(stack, frame.isPanic) {
		return nil
	}
	return fromPanic(stack)
}

// fromPanic leaves out the code that recovered, and the runtime's own, so that the place of the fault comes first.
func fromPanic(stack []frame) []frame {
	for i, f := range slices.Backward(stack) {
		if f.isPanic() {
			stack = stack[i+1:]
			break
		}
	}
	stack = slices.DeleteFunc(stack, func(f frame) bool {
		return strings.HasPrefix(f.function, "runtime.") || strings.HasPrefix(f.function, "runtime/")
	})
	return stack[:min(len(stack), maxFrames)]
}

func stackText(stack []frame) string {
	lines := make([]string, len(stack))
	for i, f := range stack {
		lines[i] = f.function + "\n    " + f.position
	}
	return strings.Join(lines, "\n")
}

// place returns a line for each of the first calls, since the very first may be a library's.
func place(stack []frame) (lines string) {
	const shown = 3
	for _, f := range stack[:min(len(stack), shown)] {
		lines += fmt.Sprintf("\n  at %s (%s)", path.Base(f.function), path.Base(f.position))
	}
	return lines
}
