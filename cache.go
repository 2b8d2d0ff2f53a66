package seqtest

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/sys/realpath"
)

// go test repeats a pass as "(cached)" until the test binary changes, or a variable or a file of the
// module that it read. So a pass may be cached only if it is known to rest on nothing else.

// cachingPrevented is set once this process's result will not be cached.
var cachingPrevented atomic.Bool

func mayBeCached() bool { return !cachingPrevented.Load() && goFlag("testlogfile") != "" }

// preventCaching keeps go test from caching this process's result. The go
// command does that only if it can read the whole log of what the test opened.
func preventCaching(t *testing.T) {
	t.Helper()
	if !mayBeCached() || cachingPrevented.Swap(true) {
		return
	}
	log := goFlag("testlogfile")
	if err := os.Remove(log); err == nil || errors.Is(err, fs.ErrNotExist) {
		return
	}
	// Windows will not remove an open file, but a log that does not end in a newline is no more use.
	const beyondAnyLog = 64 << 20
	if err := os.Truncate(log, beyondAnyLog); err != nil {
		t.Errorf("seqtest: cannot keep go test from caching this result; run it with -count=1: %v", err)
	}
}

// cacheableOptions may have any value. Every other option must have its default.
var cacheableOptions = []string{
	"dir", "config", "timings", "openapi", // each is checked to be in the module
	"baseUrl", // each sequence is checked to have a handler instead
	"browser", "artifacts", "settleTimeout", "ignoreHttpsErrors",
	"folders", "tags", "excludeTags", "shard",
	"rules", "headers", "vars", "args", "requireVars", "pace", "strict", "requireSockets",
	"expectTimeout", "stepTimeout", "totalTimeout", "teardownTimeout",
	"parallel", "isolation", "failFast", "retries", "failOnFlaky",
	"goSteps", "allow", "clickValidation", "replay", "$schema",
}

var defaultConfig = sync.OnceValue(config.Default)

// cacheable reports whether the options leave the result to what go test keeps track of.
func cacheable(c *config.Config) bool {
	given, usual := reflect.ValueOf(c).Elem(), reflect.ValueOf(defaultConfig()).Elem()
	for i, o := range config.Table() {
		if !slices.Contains(cacheableOptions, o.Name) && !reflect.DeepEqual(given.Field(i).Interface(), usual.Field(i).Interface()) {
			return false
		}
	}
	return inModule(c.Dir) && inModule(c.File) && inModule(c.Timings)
}

// packageDir is where go test starts the process. A test may move to another folder, and another module.
var packageDir, _ = os.Getwd()

// moduleDir is empty if the package is in no module.
var moduleDir = sync.OnceValue(func() string {
	for dir := packageDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return ""
})

// inModule reports whether a path is in the module under test, wherever its links lead.
func inModule(path string) bool { return moduleDir() != "" && realpath.Under(path, moduleDir()) }

// A cacheGuard prevents caching once an attempt leaves its handler or the module. It is a [harness.Bounds].
type cacheGuard struct {
	t    *testing.T
	host string // of the handler, with its port
}

func newCacheGuard(t *testing.T, handlerURL string) *cacheGuard {
	return &cacheGuard{t, strings.TrimPrefix(handlerURL, "http://")}
}

func (g *cacheGuard) MayLeave() { preventCaching(g.t) }

func (g *cacheGuard) Reaches(address string) {
	scheme, _, _ := strings.Cut(address, ":")
	if scheme == "about" || scheme == "data" || scheme == "blob" || scheme == "javascript" {
		return
	}
	if u, err := url.Parse(address); err != nil || u.Host != g.host {
		g.MayLeave()
	}
}

func (g *cacheGuard) Reads(path string) {
	if !cachingPrevented.Load() && !inModule(path) {
		g.MayLeave()
	}
}
