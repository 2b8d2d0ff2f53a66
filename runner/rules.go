package runner

import (
	"github.com/seqtest/seqtest/internal/lang/rules"
)

// rules returns the rule set that the file names, else its caller's, else that of the settings.
func (f *frame) rules() rules.Set {
	for at := f; at != nil; at = at.parent {
		if at.seq != nil && at.seq.Rules != 0 {
			return rules.Of(at.seq.Rules)
		}
	}
	return rules.Of(f.run.settings.Rules)
}

func (h *host) Rules() rules.Set { return h.frame.rules() }

func (h *host) Enforce(enforced bool, problem error) error {
	if enforced || problem == nil {
		return problem
	}
	h.Warn("rule set %d would fail this: %v", rules.Latest, problem)
	h.run.mu.Lock()
	defer h.run.mu.Unlock()
	h.run.outcome.Lenient = true
	return nil
}
