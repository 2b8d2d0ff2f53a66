package runner

import (
	"slices"

	"github.com/seqtest/seqtest/suite"
)

// NeedsBrowser reports whether a run of seq is known to use the shared browser.
// One with a profile may use none but its own.
func (e *Engine) NeedsBrowser(tree *suite.Suite, seq *suite.Sequence) bool {
	if len(seq.Errors) > 0 || seq.Skip != "" {
		return false
	}
	return slices.ContainsFunc(tree.Reach(seq), func(reached *suite.Sequence) bool {
		plan := e.Plan(tree, reached)
		opens := len(reached.Connections) > 0 || slices.ContainsFunc(plan, func(s PlannedStep) bool { return s.opensBrowser() })
		return opens && len(profilesIn(plan)) == 0 && len(profilesIn(e.Plan(tree, seq))) == 0
	})
}

// Mask hides, in text from outside any run, the secrets that runs have read from the environment.
func (e *Engine) Mask(text string) string { return e.secrets.Mask(text) }
