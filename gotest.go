package seqtest

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// A goTest is the one sequence of a call of Test.
type goTest struct {
	header  *suite.Sequence
	body    func(*Session)
	treeErr error       // why there are no files for it to run
	subtest *subtest    // once the runner has come to it
	ran     atomic.Bool // a run of the body has failed or passed, which a later t.Skip must not hide
}

// runGoTest runs the sequence on the test itself, and not in a subtest.
func (s *suiteTest) runGoTest() {
	t, c, g := s.t, s.config, s.goTest
	t.Helper()
	var tree *suite.Suite
	tree, g.treeErr = sharedTree(s.engine, s.opts.Steps)
	if g.header.Auth != "" && g.treeErr != nil {
		g.header.Errors = append(g.header.Errors, suite.Problem{Message: fmt.Sprintf("the auth sequence %q: %v", g.header.Auth, g.treeErr)})
	}
	chosen, leftOut, err := selection.OfGoTest(s.engine, tree, g.header)
	if err != nil {
		t.Fatal("seqtest: ", err)
	}
	chosen.Patterns = goPatterns()
	if leftOut != "" {
		if chosen.Shard != nil { // a shard with no test still has its report
			empty := &result.Suite{Shard: chosen.Shard, Fingerprints: chosen.Fingerprints()}
			s.announce(empty, s.saveReports(empty))
		}
		t.Skip("seqtest: ", leftOut)
	}

	var outcome *result.Suite
	var unsaved error
	t.Cleanup(func() { // after those of Setup, which may yet fail the test
		if outcome == nil || len(outcome.Sequences) == 0 {
			return
		}
		if !callsOf(t).note(outcome.Sequences[0].Failed() || outcome.Sequences[0].Stopped) && t.Failed() {
			outcome.Sequences[0] = *g.subtest.job.Fail(errFailedOutside)
			unsaved = s.saveReports(outcome)
		}
		s.reportGoTest(outcome, unsaved)
	})
	process.Last()
	c.Parallel = 1
	outcome = s.run(chosen)
	if len(outcome.Sequences) == 0 {
		t.Skip("seqtest: a flag of go test has left out its subtest")
	}
	unsaved = s.saveReports(outcome) // now, since a signal after this call ends the process at once
	switch own := &outcome.Sequences[0]; {
	case own.Failed():
		t.FailNow()
	case own.Stopped:
		t.Fatal("seqtest: it did not run: ", own.Reason)
	case own.Verdict == result.Skip || own.Quarantined:
		t.SkipNow()
	}
}

// goBody returns what makes the steps of one attempt.
func (s *suiteTest) goBody(env *Env) step.Body {
	code := &gobody.Code{T: s.t}
	session := &Session{code: code, env: env}
	return func(ctx context.Context, driver step.Driver) error {
		return code.Body("the test", func() {
			defer func() {
				if !s.t.Skipped() || driver.Failed() {
					s.goTest.ran.Store(true)
				}
			}()
			s.goTest.body(session)
		})(ctx, driver)
	}
}

// A loadedTree is a folder of sequences, which the Go tests of a process read once.
type loadedTree struct {
	once sync.Once
	tree *suite.Suite
	err  error
}

var loadedTrees sync.Map

// sharedTree returns an empty tree beside an error, since a Go test may need no file.
func sharedTree(engine *runner.Engine, steps map[string]StepFunc) (*suite.Suite, error) {
	o := engine.Options()
	dir, _ := filepath.Abs(o.Dir) // without a working directory, loading fails
	key := fmt.Sprintf("%q %q %q", dir, slices.Sorted(maps.Keys(steps)), o.Settings.GoSteps)
	entry, _ := loadedTrees.LoadOrStore(key, &loadedTree{})
	loaded := entry.(*loadedTree)
	loaded.once.Do(func() { loaded.tree, loaded.err = engine.Load() })
	if loaded.err != nil {
		return &suite.Suite{}, loaded.err
	}
	return loaded.tree, nil
}
