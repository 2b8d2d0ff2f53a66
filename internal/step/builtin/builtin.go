// Package builtin holds the built-in steps, a file per tool.
package builtin

import (
	"slices"

	"github.com/seqtest/seqtest/internal/step"
)

// Steps returns every built-in step, in the order of the reference.
func Steps(settings step.Settings) []step.Def {
	return slices.Concat(
		navigateSteps(),
		inputSteps(),
		waitSteps(),
		assertSteps(),
		requestSteps(),
		inspectSteps(),
		storageSteps(),
		readSteps(),
		networkSteps(),
		modalSteps(),
		connectionSteps(),
		flowSteps(),
		scenarioSteps(),
		debuggerSteps(),
		serverSteps(settings),
		housekeepingSteps(),
	)
}
