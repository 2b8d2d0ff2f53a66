// Package selection chooses the sequences that are to run, by names, filters, the
// last failures and shards, in the one way that go test and the command line share.
package selection

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// A Selection is the sequences that are to run, with what runs them.
type Selection struct {
	Config    *config.Config // the engine's
	Engine    *runner.Engine
	Tree      *suite.Suite
	Sequences []*suite.Sequence // in path order
	Shard     *result.Shard
	Patterns  Patterns // the front applies them

	whole []*suite.Sequence // of all the shards
	inGo  bool
}

// Load loads the engine's tree and selects from it by its settings and the names, if any are given.
func Load(engine *runner.Engine, names ...string) (*Selection, error) {
	tree, err := engine.Load()
	if err != nil {
		return nil, err
	}
	return From(engine, tree, engine.Options().Settings.Filter(names...))
}

// From is [Load] for a tree that is loaded and a filter of the caller's.
// Only a shard may be empty.
func From(engine *runner.Engine, tree *suite.Suite, filter suite.Filter) (*Selection, error) {
	c := engine.Options().Settings
	filter.Names = slices.Clone(filter.Names)
	for i, name := range filter.Names {
		filter.Names[i] = NameIn(tree, c.Dir, name)
	}
	selected, err := tree.Select(filter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Dir, err)
	}
	s := &Selection{Config: c, Engine: engine, Tree: tree, Sequences: selected}
	if err := s.checkVariables(); err != nil {
		return nil, err
	}
	if c.LastFailed {
		if err := s.keepLastFailed(); err != nil {
			return nil, err
		}
	}
	if c.Shard.Count > 0 {
		durations, err := readTimings(c.Timings)
		if err != nil {
			return nil, err
		}
		s.Shard = &result.Shard{Index: c.Shard.Index, Count: c.Shard.Count}
		s.whole = s.Sequences
		s.Sequences, s.Shard.Selection = suite.Shard(s.Sequences, c.Shard.Index, c.Shard.Count, durations)
	}
	return s, nil
}

// NameIn returns what the tree in dir calls a sequence that someone named,
// perhaps by its path from the working directory, as a shell completes it.
func NameIn(tree *suite.Suite, dir, name string) string {
	if _, err := tree.FindCase(name); err == nil {
		return name
	}
	if rel := pathIn(tree, dir, name); rel != "" {
		return rel
	}
	file, caseName := gotest.CutCase(name)
	if rel := pathIn(tree, dir, file); rel != "" && caseName != "" {
		return rel + "/" + caseName
	}
	return name
}

// pathIn returns the path in the tree of a file that is named from the working directory, or "".
func pathIn(tree *suite.Suite, dir, name string) string {
	root, _ := filepath.Abs(dir) // without a working directory, Rel fails
	file, _ := filepath.Abs(name)
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		if seq, err := tree.Find(filepath.ToSlash(rel)); err == nil && path.Dir(seq.Path) == path.Dir(filepath.ToSlash(rel)) {
			return filepath.ToSlash(rel)
		}
	}
	return ""
}

// checkVariables refuses a key that a flag gave and the selection does not use.
// The other sources outlast one selection, so what they give may go unused.
func (s *Selection) checkVariables() error {
	var o runner.RunOptions
	o.Variables, o.ArgTexts = s.Config.FlagPairs("vars"), s.Config.FlagPairs("args")
	return s.Engine.CheckVariables(s.Tree, s.Sequences, o)
}

func readTimings(file string) (map[string]time.Duration, error) {
	if file == "" {
		return nil, nil
	}
	earlier, err := reporters.ReadResults(file)
	if err != nil {
		return nil, fmt.Errorf("timings: %w", err)
	}
	durations := map[string]time.Duration{}
	for i := range earlier.Sequences {
		if seq := &earlier.Sequences[i]; seq.Verdict != result.Skip {
			durations[gotest.ID(seq.Path, seq.Case)] = seq.DurationMs.Duration()
		}
	}
	return durations, nil
}

// Keep leaves out the sequences that wanted refuses.
func (s *Selection) Keep(wanted func(*suite.Sequence) bool) {
	s.Sequences = slices.DeleteFunc(slices.Clone(s.Sequences), func(seq *suite.Sequence) bool { return !wanted(seq) })
}

// Run runs the selection.
func (s *Selection) Run(ctx context.Context, o runner.SuiteOptions) *result.Suite {
	fingerprints := s.Fingerprints() // first, since the run reads the files as they are now
	outcome := s.Engine.RunSuite(ctx, s.Tree, s.Sequences, o)
	outcome.Shard = s.Shard
	outcome.Fingerprints = fingerprints
	return outcome
}

// Warm starts the browser in the background if a selected sequence needs it.
func (s *Selection) Warm() {
	if slices.ContainsFunc(s.Sequences, func(seq *suite.Sequence) bool { return s.Engine.NeedsBrowser(s.Tree, seq) }) {
		s.Engine.Browsers().Warm()
	}
}

// IsNoMatch reports whether err says that a filter selects nothing.
func IsNoMatch(err error) bool {
	_, ok := errors.AsType[*suite.NoMatchError](err)
	return ok
}
