// Package tools holds the built-in steps, a file per tool.
package tools

import (
	"slices"

	"github.com/seqtest/seqtest/internal/step"
)

// Builtin returns every built-in step, in the order of the reference.
func Builtin(settings step.Settings) []step.Def {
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
