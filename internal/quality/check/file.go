package check

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/author/edit"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// checkFile finds what a file shows by itself.
func (c *checker) checkFile(seq *suite.Sequence) {
	for _, p := range seq.Errors {
		c.add(seq, p.Line, severityError, "LOAD", p.Message)
	}
	c.checkFlaws(seq)
	table := c.engine.Table()
	program := c.plans.Program(seq)
	for i, s := range slices.Concat(program.Steps, program.Teardown) {
		if s.Def == nil {
			continue // loading has reported it, unless a token hides the action
		}
		place := seq.Place(i)
		if err := table.CheckParams(s.Tool, s.Params); err != nil {
			c.add(seq, s.Line, severityError, "PARAMS", fmt.Sprintf("%s: %s: %v", place, s.Def.Name(), err))
		}
		if s.Is(step.Sleeps) {
			c.warnf(seq, s.Line, "FIXED_WAIT", "%s: a wait for a fixed time is slow or flaky; wait for a selector or an expression", place)
		}
	}
	if mixed, line := edit.MixedConnections(table, seq); mixed != nil {
		c.add(seq, line, severityWarning, mixed.Code, mixed.Message)
	}
}
