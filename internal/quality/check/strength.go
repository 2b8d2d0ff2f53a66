package check

import (
	"regexp"
	"slices"

	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// checkTests judges each sequence that runs by itself together with its helpers, and finds the helpers left over.
func (c *checker) checkTests() {
	called, callsHidden := map[*suite.Sequence]bool{}, false
	for _, seq := range c.tree.Sequences {
		if seq.IsHelper() {
			continue
		}
		program := c.plans.Program(seq)
		for _, reached := range program.AllSequences {
			if auth, err := c.tree.Find(reached.Auth); reached.Auth != "" && err == nil && !called[auth] {
				c.checkStatuses(withoutTeardown(c.plans.Program(auth).Reached))
			}
			called[reached] = true
		}
		callsHidden = callsHidden || slices.ContainsFunc(program.Reached, func(s *plan.Step) bool { return s.HidesCallee })
		if len(seq.Errors) == 0 {
			c.checkTest(program)
		}
	}
	for _, seq := range c.tree.Sequences {
		if !called[seq] && !callsHidden && len(seq.Errors) == 0 {
			c.warnf(seq, 1, "UNUSED_HELPER", "no sequence calls the helper %q", seq.Name)
		}
	}
}

func (c *checker) checkTest(program *plan.Program) {
	seq := program.Sequence
	steps, tagsLine := withoutTeardown(program.Reached), seq.Document.Get("tags").Line()
	if !slices.ContainsFunc(steps, isCheck) {
		c.warnf(seq, seq.Steps[len(seq.Steps)-1].Line, "NO_CHECK", `the sequence checks nothing; add an assert, a wait on a condition or "expectStatus"`)
	}
	if slices.Contains(seq.Tags, "ui") && !slices.ContainsFunc(steps, isInput) {
		c.warnf(seq, tagsLine, "UI_WITHOUT_INPUT", "the sequence is tagged ui but has no input step, so it does not use the interface")
	}
	if slices.Contains(seq.Tags, "contract") && program.UsesBrowser {
		c.warnf(seq, tagsLine, "CONTRACT_OPENS_BROWSER", "the sequence is tagged contract but opens a browser")
	}
	c.checkStatuses(steps)
}

// withoutTeardown drops teardown steps and the helpers that they call, which cannot fail a run.
func withoutTeardown(reached []*plan.Step) (steps []*plan.Step) {
	cleans, dropped := map[*suite.Sequence]bool{}, false
	for _, s := range reached {
		if _, met := cleans[s.Sequence]; !met {
			cleans[s.Sequence] = dropped // a helper's steps follow the one that calls it
		}
		if dropped = s.Teardown || cleans[s.Sequence]; !dropped {
			steps = append(steps, s)
		}
	}
	return steps
}

// isOpaque reports whether the file does not say what the step does: Go code, an agent or a token decides.
func isOpaque(s *plan.Step) bool {
	if s.Def == nil {
		return !s.Is(step.Input) // whichever input it is, its parameters say what it checks
	}
	return s.Is(step.Agent) || s.HidesScript() || s.Def.Open && s.Def.Class != step.NoOp
}

func isCheck(s *plan.Step) bool {
	return s.Is(step.Check) || isOpaque(s) || checksInScript.MatchString(s.Text(param.Script))
}

var (
	checksInScript = regexp.MustCompile("\\b(assert|throw|expectStatus|expectBody)\\b|[\"'`]wait[\"'`]")
	inputInScript  = regexp.MustCompile("[\"'`]input[\"'`]")
)

func isInput(s *plan.Step) bool {
	return s.Is(step.Input|step.Agent) || s.HidesScript() || inputInScript.MatchString(s.Text(param.Script))
}

func (c *checker) checkStatuses(steps []*plan.Step) {
	for i, s := range steps {
		if s.Is(step.Requests) && !s.Is(step.Check) && !c.statusIsRead(s.Text(param.Variable), steps[i+1:]) {
			c.warnf(s.Sequence, s.Line, "STATUS_UNCHECKED", `nothing looks at this request's status, so an error passes; add "expectStatus"`)
		}
	}
}

// statusIsRead reports whether a later step reads the status in a variable before another replaces it.
func (c *checker) statusIsRead(variable string, later []*plan.Step) bool {
	if variable == "" || interp.HasToken(variable) {
		return variable != ""
	}
	reads := func(s *plan.Step) bool { return s.ReadsStatus(variable) }
	for _, s := range later {
		if reads(s) || slices.ContainsFunc(c.calledBy(s), reads) {
			return true
		}
		if s.Params.Get("saveAs").Str() == variable {
			break
		}
	}
	return false
}

// calledBy returns the steps of the sequences that s runs, from its lists too. A program lists them only after their first caller.
func (c *checker) calledBy(s *plan.Step) (steps []*plan.Step) {
	for _, inner := range s.All("") {
		callees, _ := c.plans.Callees(inner)
		for _, callee := range callees {
			steps = append(steps, c.plans.Program(callee).Reached...)
		}
	}
	return steps
}
