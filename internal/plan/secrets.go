package plan

import (
	"slices"

	"github.com/seqtest/seqtest/internal/step"
)

// MayLearnSecrets reports whether a step could make a secret of text that a page has
// shown before: by typing it as a password, or by sending it as a credential.
func (p *Program) MayLearnSecrets() bool {
	return p.Sequence.GoTest != nil || slices.ContainsFunc(p.Reached, func(s *Step) bool {
		return s.HidesCallee || s.Is(step.Types|step.Requests|step.Scripted|step.InGo)
	})
}
