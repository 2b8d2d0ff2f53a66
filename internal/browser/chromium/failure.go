package chromium

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/wording"
)

// A StartError is one program's failure to start.
type StartError struct {
	Path string

	err    error
	said   string // the line of its output that names the cause, or else the end of it
	remedy string // empty if the cause is not known
}

func newStartError(path string, headed bool, err error, output string) *StartError {
	for line := range strings.Lines(output) {
		if remedy := remedyFor(line, headed); remedy != "" {
			return &StartError{Path: path, err: err, said: strings.TrimSpace(line), remedy: remedy}
		}
	}
	return &StartError{Path: path, err: err, said: strings.TrimSpace(output[max(0, len(output)-shownOutput):])}
}

func (e *StartError) Error() string {
	return fmt.Sprintf("the browser %s did not start: %v", e.Path, e.err)
}

func (e *StartError) Unwrap() error { return e.err }

// Summary gives the program and the cause in one line.
func (e *StartError) Summary() string {
	if e.said == "" {
		return fmt.Sprintf("%s: %v", e.Path, e.err)
	}
	lastLine := e.said[strings.LastIndex(e.said, "\n")+1:]
	return fmt.Sprintf("%s: %v: %s", e.Path, e.err, wording.Clip(lastLine, 200))
}

// remedyFor returns what to do about the cause that a line of a browser's output names, or "".
func remedyFor(line string, headed bool) string {
	says := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(line, text) })
	}
	switch {
	case says("No usable sandbox", "Failed to move to new namespace", "SUID sandbox helper binary"):
		return "allow the sandbox (Ubuntu: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0)\n" +
			"or, for an app that you trust, set " + noSandboxVariable + "=1"
	case says("error while loading shared libraries"):
		return "install the missing library; a packaged browser brings its own: " + installHint(headed)
	case says("snap to be installed", "snap-confine", "is not a snap cgroup"):
		return "Ubuntu's Chromium is a snap, which needs snapd and so fails in a container; " + installHint(headed)
	}
	return ""
}

// explain gives the cause of each failure, and each remedy once.
func explain(failures []*StartError) error {
	var e *fault.Error
	if len(failures) == 1 {
		e = fault.From(failures[0]).With("output", failures[0].said)
	} else {
		e = fault.New("the %d browsers that are installed did not start", len(failures))
		for _, f := range failures {
			e = e.With("browser", fmt.Sprintf("%s: %v", f.Path, f.err)).With("output", f.said)
		}
	}
	var remedies []string
	for _, f := range failures {
		remedy := cmp.Or(f.remedy, `run "seqtest doctor", or name another browser with --browser or SEQTEST_BROWSER`)
		if !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	return e.OfKind(fault.Infrastructure).With("hint", strings.Join(remedies, "\n"))
}

// How many bytes of a browser's output are kept, and shown. A long stack trace may follow the cause.
const (
	keptOutput  = 32 << 10
	shownOutput = 2000
)

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-keptOutput):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}
