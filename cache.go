package seqtest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/seqtest/seqtest/internal/config"
)

// preventCaching keeps go test from repeating this pass as "(cached)". The go
// command caches a result only if it can read the whole log of what the test opened.
func preventCaching(t *testing.T) {
	t.Helper()
	log := goFlag("testlogfile")
	if log == "" {
		return
	}
	if err := os.Remove(log); err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	// Windows will not remove an open file, but a log that does not end in a newline is no more use.
	const beyondAnyLog = 64 << 20
	if err := os.Truncate(log, beyondAnyLog); err != nil {
		t.Errorf("seqtest: cannot keep go test from caching this result; run it with -count=1: %v", err)
	}
}

// cacheable reports whether the options leave the result to what go test keeps
// track of: the test binary, variables, and files in the module.
func cacheable(c *config.Config) bool {
	return c.JUnit+c.Results+c.HTML+c.Connect == "" && c.WebServer == nil && len(c.KeepOrigins) == 0 &&
		!c.AllowCommands && !c.UpdateSnapshots && !c.Trace && c.Count == 1 &&
		inModule(c.Dir) && inModule(c.File) && inModule(c.Timings)
}

func inModule(path string) bool {
	abs, err := filepath.Abs(path)
	if err != nil {
		return false
	}
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			rel, err := filepath.Rel(dir, abs)
			return err == nil && filepath.IsLocal(rel)
		}
	}
	return false
}
