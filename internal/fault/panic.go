package fault

import (
	"fmt"
	"runtime"
	"strings"
)

// Panic describes a recovered value, with the stack from where it was raised up
// to the function that recovered it. That function's deferred literal must be the caller.
func Panic(who string, value any) *Error {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	deferred, more := frames.Next()
	var lines []string
	for more {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(deferred.Function, frame.Function+".") {
			break
		}
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "github.com/seqtest/seqtest.") {
			lines = append(lines, fmt.Sprintf("%s\n    %s:%d", frame.Function, frame.File, frame.Line))
		}
	}
	return New("%s panicked: %v", who, value).With("stack", strings.Join(lines, "\n"))
}
