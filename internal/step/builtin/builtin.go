// Package builtin holds the built-in steps, a file per tool.
package builtin

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin/debugsteps"
	"github.com/seqtest/seqtest/internal/step/builtin/devicesteps"
	"github.com/seqtest/seqtest/internal/step/builtin/flaws"
	"github.com/seqtest/seqtest/internal/step/builtin/httpsteps"
)

// Table returns the built-in steps and those given. It refuses the other steps that goSteps lists, and says why.
func Table(settings *config.Config, more ...step.Def) (*step.Table, error) {
	more = slices.Clone(more)
	for _, name := range settings.GoSteps {
		if !slices.ContainsFunc(more, func(d step.Def) bool { return d.Tool == name }) {
			more = append(more, step.Refuse(name, "", "it is written in Go, so it runs only under go test, with Options.Steps"))
		}
	}
	if len(more) == 0 && !settings.AllowCommands {
		return plainTable()
	}
	return step.NewTable(append(steps(settings), more...)...)
}

// plainTable is made once, since each test that is written in Go asks for a table.
var plainTable = sync.OnceValues(func() (*step.Table, error) { return step.NewTable(steps(config.Default())...) })

// steps returns every built-in step, in the order of the reference.
func steps(settings *config.Config) []step.Def {
	defs := slices.Concat(
		navigateSteps(),
		inputSteps(),
		waitSteps(),
		assertSteps(),
		[]step.Def{httpsteps.Request()},
		inspectSteps(),
		storageSteps(),
		readSteps(),
		networkSteps(),
		clockSteps(),
		devicesteps.Defs(),
		modalSteps(),
		connectionSteps(),
		flowSteps(),
		scenarioSteps(),
		debugsteps.Defs(),
		serverSteps(settings),
		housekeepingSteps(),
	)
	for i := range defs {
		defs[i].Flaws = flaws.Of(&defs[i])
		addExample(&defs[i])
		defs[i] = withConfinement(defs[i])
	}
	return defs
}

// actions gives each action of a tool the traits, and has reports call it by its action alone.
func actions(traits step.Trait, defs ...step.Def) []step.Def {
	for i, def := range defs {
		defs[i] = def.With(traits).Called(def.Action)
	}
	return defs
}

// StandIns returns a step for each name in goSteps, for an engine that loads
// files without running them. Each takes any parameters, and fails if it is run.
func StandIns(c *config.Config) (steps []step.Def) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.GoSteps))) {
		steps = append(steps, step.Define(name, "", "A step written in Go.", func(context.Context, step.Host, jsonv.Value) (any, error) {
			return nil, fmt.Errorf("%s is written in Go, so it runs only under go test", name)
		}))
	}
	return steps
}
