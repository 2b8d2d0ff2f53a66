package fault

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// Panic describes a recovered value, with the stack from where it was raised.
// It must be called by the deferred function that recovered it.
func Panic(who string, value any) *Error {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	var lines []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		lines = append(lines, fmt.Sprintf("%s\n    %s:%d", frame.Function, frame.File, frame.Line))
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "runtime.") })
	return New("%s panicked: %v", who, value).With("stack", strings.Join(lines, "\n"))
}
