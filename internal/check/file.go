package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// checkFile finds what a file shows by itself.
func (c *checker) checkFile(seq *suite.Sequence) {
	for _, p := range seq.Errors {
		c.add(seq, p.Line, severityError, "LOAD", p.Message)
	}
	for _, p := range seq.Warnings {
		c.add(seq, p.Line, severityWarning, "UNKNOWN_KEY", p.Message)
	}
	table := c.engine.Table()
	var bare []string
	var named, popups []string
	firstBare := 0
	for i, s := range slices.Concat(seq.Steps, seq.Teardown) {
		def, err := table.Lookup(s.Tool, s.Params)
		if err != nil {
			continue // loading has reported it, unless a token hides the action
		}
		place := fmt.Sprintf("step %d", i+1)
		if i >= len(seq.Steps) {
			place = fmt.Sprintf("teardown step %d", i+1-len(seq.Steps))
		}
		if err := table.CheckParams(s.Tool, s.Params); err != nil {
			c.add(seq, s.Line, severityError, "PARAMS", fmt.Sprintf("%s: %s: %v", place, def.Name(), err))
		}
		if isSleep(s) {
			c.warnf(seq, s.Line, "FIXED_WAIT", "%s: a wait for a fixed time is slow or flaky; wait for a selector or an expression", place)
		}
		popups = append(popups, suite.NormalizeReference(s.Params.Get("popup").Str()))
		switch name := suite.NormalizeReference(s.Params.Get(step.ConnectionParam).Str()); {
		case !def.Needs(s.Params).Page:
		case name == "":
			if bare = append(bare, place); firstBare == 0 {
				firstBare = s.Line
			}
		case !slices.Contains(named, name) && !slices.Contains(popups, name): // a popup can be reached only by name
			named = append(named, name)
		}
	}
	if len(named) > 0 && len(bare) > 0 {
		c.warnf(seq, firstBare, "MIXED_CONNECTIONS", "some steps name a connection (%s) and others do not (%s), so those may act on another browser; name it in each, or record the sequence again",
			strings.Join(named, ", "), strings.Join(bare, ", "))
	}
}

func isSleep(s suite.Step) bool { return s.Tool == "wait" && !s.Params.Get("ms").IsZero() }
