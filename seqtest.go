package seqtest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// Run runs each selected sequence as a subtest of t, named by its path, and
// returns when all have ended. They run in parallel, each in a clean browser
// context. Finding no sequence fails t, unless it is a SEQTEST_* filter that
// leaves none, which skips t.
func Run(t *testing.T, opts Options) {
	t.Helper()
	pkg := packagePath()
	c, engine, err := open(t, pkg, opts)
	if err != nil {
		t.Fatal("seqtest: ", err)
	}
	defer engine.Close()
	if !cacheable(c) {
		preventCaching(t)
	}
	chosen, err := selectSequences(c, engine)
	if errors.Is(err, errFilteredOut) {
		t.Skip("seqtest: ", err)
	} else if err != nil {
		t.Fatal("seqtest: ", err)
	}

	applyGoFlags(c)
	ctx, teardownBy, cancel := beforeTimeout(t, c.TeardownTimeout)
	defer cancel()
	test := &suiteTest{
		t: t, opts: opts, chosen: chosen, webServer: app.NewCommand(c), host: &app.Host{OnePort: c.Isolation == "none"},
		body: reporters.Body{Verbose: testing.Verbose(), Rerun: rerunCommand(t.Name(), pkg)},
	}
	defer test.webServer.Close()
	test.finish(pkg, chosen.Run(ctx, runner.SuiteOptions{Harness: test, Run: runner.RunOptions{TeardownBy: teardownBy}}))
}

func open(t *testing.T, pkg string, opts Options) (*config.Config, *runner.Engine, error) {
	if opts.Handler != nil && opts.BaseURL != "" {
		return nil, nil, errors.New("set Options.Handler or Options.BaseURL, not both")
	}
	c, err := config.Load(config.Inputs{Getenv: os.Getenv, Options: opts})
	if err != nil {
		return nil, nil, err
	}
	if c.Artifacts == "" && goFlag("artifacts") == "true" {
		c.Artifacts = t.ArtifactDir()
	} else {
		c.Artifacts = report.Expand(cmp.Or(c.Artifacts, filepath.Join(config.ArtifactsIn(config.StateDir), "{test}")), pkg, t.Name())
	}
	c.Timings = report.Expand(c.Timings, pkg, t.Name())
	if opts.Handler != nil && c.Source("baseUrl") < config.FromVariable {
		c.BaseURL, c.WebServer = "", nil // the file's way to the app is for the command line
	}
	steps, err := defineSteps(opts.Steps)
	if err != nil {
		return nil, nil, err
	}
	engine, err := runner.New(runner.Options{Settings: c, Steps: steps})
	if err != nil {
		return nil, nil, fmt.Errorf("Options.Steps: %w", err)
	}
	return c, engine, nil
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
