package seqtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// Run runs each selected sequence as a subtest of t, named by its path and its case,
// and returns when all have ended. They run in parallel, each in a clean browser
// context. Finding no sequence fails t, unless it is a SEQTEST_* filter that
// leaves none. Run then returns, as it does when -run or a shard leaves none, and
// t ends as skipped unless it runs something else. A rerun line that runs nothing fails t.
//
// SIGINT and SIGTERM stop the sequences. Once their teardown has run and the reports
// are written, the signal is raised again, and ends the process unless that has a handler for it.
func Run(t *testing.T, opts Options) {
	t.Helper()
	test := begin(t, opts, "{test}")
	defer test.end()
	test.serveIfAsked("", nil)
	if test.config.Shard.Count > 1 && callsOf(t).any() && !test.engine.Options().Shared.Inner() {
		t.Fatal("seqtest: the other shards skip this test at an earlier call of Test, and so would miss their part of this call; " +
			"put each in a subtest, with t.Run")
	}
	test.holdSignals()
	chosen, err := selectSequences(test.config, test.engine)
	if errors.Is(err, errFilteredOut) {
		test.nothingToRun(err.Error())
		return
	} else if err != nil {
		t.Fatal("seqtest: ", err)
	}
	chosen.Patterns = goPatterns()
	test.finish(test.run(chosen))
}

// process holds what all calls of Run and Test share.
var process share.Process

// A suiteTest is one call of Run or Test. It is the harness that runs each sequence as a Go test.
type suiteTest struct {
	t         *testing.T
	opts      Options
	config    *config.Config
	engine    *runner.Engine
	webServer *app.Command
	host      *app.Host
	ports     app.Pool
	panics    loosePanics
	unstarted sync.Map // the names of the subtests that go test -failfast would not start
	body      reporters.Body
	chosen    *selection.Selection
	goTest    *goTest        // nil under Run
	audit     *audit.Options // nil unless SEQTEST_AUDIT asks for one

	releaseWebServer func()

	signalled      context.Context // nil until holdSignals
	releaseSignals func()

	localhost bool // see [Sequence.Localhost]
}

// begin starts nothing yet, and must be followed by end. By default evidence goes in this folder among the artifacts.
func begin(t *testing.T, opts Options, folder string) *suiteTest {
	t.Helper()
	call := process.Begin(t)
	c, engine, err := open(t, opts, folder, call)
	if err != nil {
		call.End()
		t.Fatal("seqtest: ", err)
	}
	if mayBeCached() && !cacheable(c) {
		preventCaching(t)
	}
	applyGoFlags(c)
	s := &suiteTest{t: t, opts: opts, config: c, engine: engine, host: &app.Host{OnePort: c.Isolation == "none"}}
	s.webServer, s.releaseWebServer = app.SharedCommand(call, c)
	s.body = reporters.Body{Verbose: testing.Verbose(), Rerun: s.rerunCommand}
	s.beginAudit()
	return s
}

func (s *suiteTest) run(chosen *selection.Selection) *result.Suite {
	s.chosen = chosen
	chosen.Config.Rerun = s.reportFiles().KeepsFull(goFlag("run"), s.t.Name(), s.goTest != nil)
	ctx, teardownBy, cancel := beforeTimeout(s.t, s.config.TeardownTimeout)
	defer cancel()
	ctx, stop := s.untilSignal(ctx)
	defer stop()
	outcome := chosen.Run(ctx, runner.SuiteOptions{Harness: s, Run: runner.RunOptions{TeardownBy: teardownBy}})
	s.reportPanics(ctx, outcome)
	s.showInterrupted(outcome)
	return outcome
}

func (s *suiteTest) end() {
	defer s.engine.Options().Shared.End() // last, so that an outer call which waits for it is the one to raise a signal
	s.releaseWebServer()
	s.engine.Close()
	s.letSignalsPass()
}

func open(t *testing.T, opts Options, folder string, call *share.Call) (*config.Config, *runner.Engine, error) {
	pkg := gotest.Package()
	if opts.Handler != nil && opts.BaseURL != "" {
		return nil, nil, errors.New("set Options.Handler or Options.BaseURL, not both")
	}
	c, err := config.Load(config.Inputs{Getenv: getenv, Options: opts})
	if err != nil {
		return nil, nil, err
	}
	if c.Artifacts == "" && goFlag("artifacts") == "true" {
		c.Artifacts = t.ArtifactDir()
	} else {
		c.Artifacts = report.Expand(cmp.Or(c.Artifacts, filepath.Join(config.ArtifactsIn(config.StateDir), folder)), pkg, t.Name())
	}
	c.Timings = report.Expand(c.Timings, pkg, t.Name())
	if opts.Handler != nil && c.Source("baseUrl") < config.FromVariable {
		c.BaseURL, c.WebServer = "", nil // the file's way to the app is for the command line
	}
	steps, err := defineSteps(opts.Steps)
	if err != nil {
		return nil, nil, err
	}
	loader, err := chooseDocument(t, opts.OpenAPI, c)
	if err != nil {
		return nil, nil, err
	}
	engine, err := runner.New(runner.Options{Settings: c, Steps: steps, OpenAPI: loader, Shared: call})
	if err != nil {
		return nil, nil, fmt.Errorf("Options.Steps: %w", err)
	}
	return c, engine, nil
}

func goPatterns() selection.Patterns {
	return selection.Patterns{Run: goFlag("run"), Skip: goFlag("skip")}
}

var errFilteredOut = errors.New("the SEQTEST_* filters leave nothing to run here")

// selectSequences is lenient with filters from the environment, which are for every package at once.
func selectSequences(c *config.Config, engine *runner.Engine) (*selection.Selection, error) {
	tree, err := engine.Load()
	if err != nil {
		return nil, err
	}
	filter, own := c.Filter(), c.Filter()
	for key, list := range map[string]*[]string{"folders": &own.Folders, "tags": &own.Tags, "excludeTags": &own.ExcludeTags} {
		if c.Source(key) == config.FromVariable {
			*list = nil
		}
	}
	if c.Source("folders") == config.FromVariable {
		here := slices.DeleteFunc(slices.Clone(filter.Folders), func(folder string) bool {
			_, err := tree.Select(suite.Filter{Folders: []string{folder}})
			return selection.IsNoMatch(err)
		})
		if len(here) > 0 {
			filter.Folders = here
		}
	}
	chosen, err := selection.From(engine, tree, filter)
	if selection.IsNoMatch(err) {
		if _, ownErr := tree.Select(own); ownErr == nil {
			return nil, fmt.Errorf("%w: %w", errFilteredOut, err)
		}
	}
	return chosen, err
}
