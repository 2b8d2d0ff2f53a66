package scenario

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Where a step's actions came from.
const (
	FromCache = "cache"
	Live      = "live"
)

// A State is what one run remembers of its scripts and agent steps. To set or
// read it from outside, give the run [State.Kept].
type State struct {
	// RefreshAll ignores every cache, and Refresh those of these steps, until the agent has resumed them.
	RefreshAll bool
	Refresh    []string

	soft       []error
	softFailed atomic.Bool
	cached     sync.Map // whether the step at a path was last run from its cache

	realized map[string]bool  // by step
	spent    map[string]bool  // the irreversible realizations that have run
	drifted  map[string]error // by script
}

// Kept returns the value for a run's option of that name.
func (s *State) Kept() map[any]any { return map[any]any{(*State)(nil): s} }

// SoftFailed reports whether the run's steps all passed, and soft assertions then failed it.
func (s *State) SoftFailed() bool { return s.softFailed.Load() }

// Source returns [FromCache] or [Live] for the step at a path.
func (s *State) Source(path []int) string {
	if cached, _ := s.cached.Load(fmt.Sprint(path)); cached == true {
		return FromCache
	}
	return Live
}

func (s *State) prepare() *State {
	if s.realized == nil {
		s.realized, s.spent, s.drifted = map[string]bool{}, map[string]bool{}, map[string]error{}
	}
	return s
}

func (s *State) refreshes(name string) bool { return s.RefreshAll || slices.Contains(s.Refresh, name) }
