package step

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser/capture"
	"github.com/seqtest/seqtest/internal/browser/clipboard"
	"github.com/seqtest/seqtest/internal/browser/debug"
	"github.com/seqtest/seqtest/internal/sys/devserver"
	"github.com/seqtest/seqtest/result"
)

// A State is what the steps of one run share.
type State struct {
	Table    *Table
	Servers  *devserver.Manager // the engine's, which outlive the run
	Env      any                // the root package's Env, for steps written in Go
	Jar      http.CookieJar     // of the requests that ask for cookies
	Debugger debug.Owner        // stands for the run, in the pauses that it asks for
	Files    atomic.Int64       // how many files have been given a number; live calls overlap
	Scenario *Scenario
	// Pictures are those that the run has saved. Live calls have none, since each hands its picture over at once.
	Pictures *capture.Album
	// Clipboard is the one that the run's pages share.
	Clipboard clipboard.Board
	// Baselines gives, for each outline's file that the run has brought up to date, the path of the step that did.
	Baselines map[string][]int
	// HeldBeforeSettling is the path of a check that held while the input before it was still settling.
	HeldBeforeSettling []int
}

// A Scenario is what one run remembers of its scripts and agent steps.
type Scenario struct {
	// RefreshAll ignores every cache, and Refresh those of these steps, until the agent has resumed them.
	RefreshAll bool
	Refresh    []string

	Assertions *result.Assertions // nil until a script has made one
	Soft       []error            // the soft assertions that failed
	SoftFailed atomic.Bool        // the steps all passed, and those then failed the run

	Realized map[string]bool  // by step
	Spent    map[string]bool  // the irreversible realizations that have run
	Drifted  map[string]error // by script

	cached, replaced sync.Map
}

// NewScenario returns that of a run which has yet to start.
func NewScenario() *Scenario {
	return &Scenario{Realized: map[string]bool{}, Spent: map[string]bool{}, Drifted: map[string]error{}}
}

// Counts returns the Assertions, to add to.
func (s *Scenario) Counts() *result.Assertions {
	if s.Assertions == nil {
		s.Assertions = &result.Assertions{}
	}
	return s.Assertions
}

// Mark returns a function that takes back the assertions which were counted since.
func (s *Scenario) Mark() (rewind func()) {
	if s.Assertions == nil {
		return func() { s.Assertions = nil }
	}
	counts := *s.Assertions
	return func() { *s.Assertions = counts }
}

// SetCached notes whether the step at a path was last run from its cache.
func (s *Scenario) SetCached(path []int, cached bool) { s.cached.Store(fmt.Sprint(path), cached) }

// Cached returns what SetCached noted. It may be asked while the run goes on.
func (s *Scenario) Cached(path []int) bool {
	cached, _ := s.cached.Load(fmt.Sprint(path))
	return cached == true
}

// SetReplaced notes why the script of the step at a path took another's place.
func (s *Scenario) SetReplaced(path []int, why string) { s.replaced.Store(fmt.Sprint(path), why) }

// Replaced returns what SetReplaced noted, or "". It may be asked while the run goes on.
func (s *Scenario) Replaced(path []int) string {
	noted, _ := s.replaced.Load(fmt.Sprint(path))
	why, _ := noted.(string)
	return why
}
