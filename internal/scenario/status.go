package scenario

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seqtest/seqtest/suite"
)

// A Freshness says whether a cached script is likely to fit the app still.
type Freshness string

// The states of an agent step.
const (
	Fresh        Freshness = "fresh"
	Unknown      Freshness = "unknown"
	Uncached     Freshness = "uncached"
	StaticGuess  Freshness = "stale [static guess]"
	ReplayFailed Freshness = "stale [replay failed]"
)

// Stale reports whether f is one of the stale states.
func (f Freshness) Stale() bool { return f == StaticGuess || f == ReplayFailed }

func (f Freshness) rank() int {
	return slices.Index([]Freshness{Fresh, Unknown, Uncached, StaticGuess, ReplayFailed}, f)
}

// A Status is the state of one file's agent steps, those that it reaches in other files included.
type Status struct {
	Name  string       `json:"name"`
	Path  string       `json:"path"`
	State Freshness    `json:"state"` // the worst of its steps'
	Steps []StepStatus `json:"steps"`
}

// A StepStatus is the state of one agent step.
type StepStatus struct {
	Name    string    `json:"name"`
	Path    string    `json:"path"` // of the file that holds it
	State   Freshness `json:"state"`
	Reason  string    `json:"reason,omitempty"`
	Changed []string  `json:"changedFiles,omitempty"`
}

// Statuses gives the state of each file under dir that has an agent step, and
// the files that could not be read. It runs nothing.
func Statuses(ctx context.Context, tree *suite.Suite, dir, notesDir string) (all []Status, problems []error) {
	all = []Status{}
	history := openHistory(ctx, dir)
	own := map[*suite.Sequence][]StepStatus{}
	for _, seq := range tree.Sequences {
		if len(seq.Errors) > 0 {
			problems = append(problems, fmt.Errorf("%s:%d: %s", filepath.Join(dir, seq.Path), seq.Errors[0].Line, seq.Errors[0].Message))
		}
		for _, s := range AgentSteps(seq) {
			status := StepStatus{Name: s.Name, Path: seq.Path, State: Uncached}
			cached, whyNot, err := cacheOf(filepath.Join(dir, seq.Path)).find(s.Name, s.Params.Get("intent").Str())
			if status.Reason = whyNot; err != nil {
				status.State, status.Reason, problems = Unknown, err.Error(), append(problems, err)
			} else if cached != nil {
				status.judge(ctx, cached, history, notes(notesDir))
			}
			own[seq] = append(own[seq], status)
		}
	}
	for _, seq := range tree.Sequences {
		status := Status{Name: seq.Name, Path: seq.Path}
		for _, reached := range tree.Reach(seq) {
			status.Steps = append(status.Steps, own[reached]...)
		}
		if len(status.Steps) > 0 {
			status.State = slices.MaxFunc(status.Steps, func(a, b StepStatus) int { return a.State.rank() - b.State.rank() }).State
			all = append(all, status)
		}
	}
	return all, slices.CompactFunc(problems, func(a, b error) bool { return a.Error() == b.Error() })
}

// AgentSteps returns the llm-action steps of one file.
func AgentSteps(seq *suite.Sequence) []suite.Step {
	return slices.DeleteFunc(slices.Concat(seq.Steps, seq.Teardown), func(s suite.Step) bool { return s.Tool != "llm-action" })
}

func (s *StepStatus) judge(ctx context.Context, cached *Realization, history *history, notes notes) {
	var err error
	switch s.Changed, err = cached.changes(ctx, history); {
	case err != nil:
		s.State, s.Reason = Unknown, err.Error()
	case len(s.Changed) > 0:
		s.State = StaticGuess
	default:
		s.State = Fresh
	}
	if failure, noted := notes.find(cached.Script); noted {
		s.State, s.Reason = ReplayFailed, failure
	}
}

// changes returns the covered files that have changed. A folder covers all that is in it.
func (r *Realization) changes(ctx context.Context, history *history) (covered []string, err error) {
	if r.ResolvedCommit == "" || len(r.CoveredPaths) == 0 {
		return nil, errors.New("it has no baseline: resolvedCommit and coveredPaths")
	}
	var globs []string
	for _, glob := range r.CoveredPaths {
		if !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("coveredPaths: %q is not a glob", glob)
		}
		globs = append(globs, path.Join(".", glob))
		if !strings.ContainsAny(glob, "*?") {
			globs = append(globs, path.Join(".", glob, "**"))
		}
	}
	files, err := history.since(ctx, r.ResolvedCommit)
	for _, file := range files {
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) }) {
			covered = append(covered, file)
		}
	}
	return covered, err
}
