package builtin

import (
	"slices"

	"github.com/seqtest/seqtest/internal/step"
)

// readSteps look at a page, or fetch a file, and change nothing in the app.
func readSteps() []step.Def {
	return slices.Concat(domSteps(), contentSteps(), screenshotSteps(), consoleSteps(), saveToDiskSteps())
}
