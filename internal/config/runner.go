package config

import (
	"context"
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// EngineOptions returns the options of an engine that knows these steps
// besides the built-in ones. It refuses the other steps that goSteps lists, and says why.
func (c *Config) EngineOptions(steps ...step.Def) runner.Options {
	steps = slices.Clone(steps)
	for _, name := range c.GoSteps {
		if !slices.ContainsFunc(steps, func(d step.Def) bool { return d.Tool == name }) {
			steps = append(steps, step.Refuse(name, "", "it is written in Go, so it runs only under go test, with Options.Steps"))
		}
	}
	return runner.Options{
		Dir: c.Dir, Artifacts: c.Artifacts, Browser: c.Browser, Headed: c.Headed, Connect: c.Connect,
		SlowMo: c.SlowMo, Trace: c.Trace, NoReuse: c.Isolation == "fresh", Steps: steps,
		Settings: &step.Settings{
			AllowCommands: c.AllowCommands, UpdateSnapshots: c.UpdateSnapshots, SettleTimeout: c.SettleTimeout,
			MaxDepth: c.Replay.MaxConditionalDepth, MaxRegexLength: c.Replay.MaxRegexLength, Click: c.ClickValidation,
		},
	}
}

// NewEngine returns an engine with [Config.EngineOptions]. It must be closed.
func (c *Config) NewEngine(steps ...step.Def) (*runner.Engine, error) {
	return runner.New(c.EngineOptions(steps...))
}

// GoStepStandIns returns a step for each name in goSteps, for an engine that
// loads files without running them. Each takes any parameters, and fails if it is run.
func (c *Config) GoStepStandIns() []step.Def {
	var steps []step.Def
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.GoSteps))) {
		steps = append(steps, step.Define(name, "", "A step written in Go.", func(context.Context, step.Host, jsonv.Value) (any, error) {
			return nil, fmt.Errorf("%s is written in Go, so it runs only under go test", name)
		}))
	}
	return steps
}

// Filter returns the filter of the selection, with these names.
func (c *Config) Filter(names ...string) suite.Filter {
	return suite.Filter{Names: names, Folders: c.Folders, Tags: c.Tags, ExcludeTags: c.ExcludeTags}
}

// RunOptions returns the options of each run.
func (c *Config) RunOptions() runner.RunOptions {
	o := runner.RunOptions{
		BaseURL: c.BaseURL, KeepOrigins: c.KeepOrigins, Variables: c.Vars, RequireVariables: c.RequireVars, ArgTexts: c.Args,
		StepTimeout: c.StepTimeout, TotalTimeout: c.TotalTimeout,
		TeardownTimeout: c.TeardownTimeout, RecordedPace: c.Pace == "recorded", RequireSockets: c.RequireSockets,
	}
	if c.Strict != "off" {
		o.Strict = c.Strict
	}
	return o
}

// SuiteOptions returns the options of a run of the selection.
func (c *Config) SuiteOptions() runner.SuiteOptions {
	return runner.SuiteOptions{
		Run: c.RunOptions(), Parallel: c.Parallel, SharedTab: c.Isolation == "none",
		FailFast: c.FailFast, Retries: c.Retries, FailOnFlaky: c.FailOnFlaky, Count: c.Count,
	}
}
