package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/suite"
)

// A runaway is recursion that has reached the depth limit. Teardown goes on after a failure,
// so each level would call itself again as the run unwinds, and the work would double with each.
type runaway struct {
	sequences map[*suite.Sequence]bool // those that were calling themselves
	err       error                    // of the first call past the limit; it fails the run, even from teardown
}

// checkDepth refuses a frame that is past the limit, or that would take up a runaway again.
func (h *host) checkDepth(f *frame) error {
	r := h.run
	chain := f.chain()
	ranAway := func(seq *suite.Sequence) bool { return r.runaway.sequences[seq] }
	if len(chain)-1 <= r.settings.MaxDepth {
		if ranAway(f.seq) && slices.ContainsFunc(f.parent.chain(), ranAway) {
			return fmt.Errorf("%q is not run again, since it has called itself past the limit of %d", f.seq.Name, r.settings.MaxDepth)
		}
		return nil
	}
	var names []string
	for _, seq := range chain {
		names = append(names, seq.Name)
	}
	err := fmt.Errorf("sequences are nested deeper than the limit of %d: %s", r.settings.MaxDepth, strings.Join(names, " > "))
	for i, seq := range chain {
		callsIt := func(s *plan.Step) bool { return slices.Contains(s.Callees, seq) }
		if !slices.Contains(chain[:i], seq) && !slices.ContainsFunc(r.plans.Program(seq).Reached, callsIt) {
			continue
		}
		if r.runaway.err == nil {
			r.runaway = runaway{map[*suite.Sequence]bool{}, h.placeAt(nil, err)}
		}
		r.runaway.sequences[seq] = true
	}
	return err
}

// chain returns the sequences under way, outermost first.
func (f *frame) chain() []*suite.Sequence {
	if f == nil || f.seq == nil {
		return nil
	}
	if (f.driven || f.inline != nil) && f.parent != nil {
		return f.parent.chain()
	}
	return append(f.parent.chain(), f.seq)
}
