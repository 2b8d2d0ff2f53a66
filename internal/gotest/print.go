package gotest

import (
	"io"
	"os"
	"strings"
	"testing"
)

// PrintFailure prints the lines that package testing would for a failed subtest of t.
// Verbosity is the value of -test.v, and each line of body ends in a newline.
func PrintFailure(t *testing.T, verbosity, fullName, body string) {
	var indented string
	for line := range strings.Lines(body) {
		indented += "    " + line
	}
	verdict := "--- FAIL: " + fullName + " (0.00s)\n"
	if verbosity != "test2json" {
		_, _ = io.WriteString(t.Output(), verdict+indented)
		return
	}
	const mark = "\x16" // test2json makes events only of the lines that start with it
	lines := mark + "=== RUN   " + fullName + "\n" + indented + mark + verdict + mark + "=== NAME  " + t.Name() + "\n"
	_, _ = io.WriteString(os.Stdout, lines)
}

// PrintPanic prints, for test2json, the line by which tools know of a panic. One that reruns
// failures then stops. It would otherwise rerun only the failed subtests, and forget the failure of their parent.
func PrintPanic(verbosity, message string) {
	if verbosity == "test2json" {
		_, _ = io.WriteString(os.Stdout, "panic: "+message+"\n")
	}
}
