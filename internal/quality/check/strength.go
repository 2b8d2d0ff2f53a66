package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// checkTests judges each sequence that runs by itself together with its helpers, and finds the helpers left over.
func (c *checker) checkTests() {
	called, callsHidden := map[*suite.Sequence]bool{}, false
	for _, seq := range c.tree.Sequences {
		if seq.IsHelper() {
			continue
		}
		for _, reached := range c.tree.Reach(seq) {
			if auth, err := c.tree.Find(reached.Auth); reached.Auth != "" && err == nil && !called[auth] {
				c.checkStatuses(withoutTeardown(c.engine.Plan(c.tree, auth)))
			}
			called[reached] = true
		}
		plan := c.engine.Plan(c.tree, seq)
		callsHidden = callsHidden || slices.ContainsFunc(plan, hidesCall)
		if len(seq.Errors) == 0 {
			c.checkTest(seq, plan)
		}
	}
	for _, seq := range c.tree.Sequences {
		if !called[seq] && !callsHidden && len(seq.Errors) == 0 {
			c.warnf(seq, 1, "UNUSED_HELPER", "no sequence calls the helper %q", seq.Name)
		}
	}
}

func hidesCall(s runner.PlannedStep) bool {
	return s.Def != nil && s.Def.Calls != nil && len(s.Def.Calls(s.Params)) == 0 && s.Params.Get("sequenceId").IsZero()
}

func (c *checker) checkTest(seq *suite.Sequence, plan []runner.PlannedStep) {
	steps, tagsLine := withoutTeardown(plan), seq.Document.Get("tags").Line()
	if !slices.ContainsFunc(steps, isCheck) {
		c.warnf(seq, seq.Steps[len(seq.Steps)-1].Line, "NO_CHECK", `the sequence checks nothing; add an assert, a wait on a condition or "expectStatus"`)
	}
	if slices.Contains(seq.Tags, "ui") && !slices.ContainsFunc(steps, isInput) {
		c.warnf(seq, tagsLine, "UI_WITHOUT_INPUT", "the sequence is tagged ui but has no input step, so it does not use the interface")
	}
	if slices.Contains(seq.Tags, "contract") && slices.ContainsFunc(c.tree.Reach(seq), c.opensBrowser) {
		c.warnf(seq, tagsLine, "CONTRACT_OPENS_BROWSER", "the sequence is tagged contract but opens a browser")
	}
	c.checkStatuses(steps)
}

func (c *checker) opensBrowser(seq *suite.Sequence) bool {
	return len(seq.Connections) > 0 || slices.ContainsFunc(c.engine.Plan(c.tree, seq), func(s runner.PlannedStep) bool {
		return s.Needs.Page || s.Tool == "launchChrome" || s.Tool == "tab"
	})
}

// withoutTeardown drops teardown steps and the helpers that they call, which cannot fail a run.
func withoutTeardown(plan []runner.PlannedStep) (steps []runner.PlannedStep) {
	cleans, dropped := map[*suite.Sequence]bool{}, false
	for _, s := range plan {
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
func isOpaque(s runner.PlannedStep) bool {
	return s.Def == nil || s.Tool == "llm-action" || s.Def.Open && s.Def.Class != step.NoOp
}

func scriptOf(s runner.PlannedStep) string {
	if s.Tool != "script" {
		return ""
	}
	return s.Params.Get("script").Str()
}

func isCheck(s runner.PlannedStep) bool {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return !s.Params.Get(key).IsZero() })
	}
	switch s.Tool {
	case "assert":
		return true
	case "wait":
		return !isSleep(s.Step)
	case "input":
		return has("dialog", "popup", "download", "response")
	case "screenshot":
		return s.Params.Get("action").Str() == "compare"
	case "request":
		return has("expectStatus")
	}
	return isOpaque(s) || checksInScript.MatchString(scriptOf(s))
}

var (
	checksInScript = regexp.MustCompile("\\b(assert|throw|expectStatus)\\b|[\"'`]wait[\"'`]")
	inputInScript  = regexp.MustCompile("[\"'`]input[\"'`]")
)

func isInput(s runner.PlannedStep) bool {
	return s.Tool == "input" || s.Tool == "llm-action" || inputInScript.MatchString(scriptOf(s))
}

func (c *checker) checkStatuses(steps []runner.PlannedStep) {
	for i, s := range steps {
		if s.Tool == "request" && s.Params.Get("expectStatus").IsZero() && !c.statusIsRead(s.Params.Get("saveAs").Str(), steps[i+1:]) {
			c.warnf(s.Sequence, s.Line, "STATUS_UNCHECKED", `nothing looks at this request's status, so an error passes; add "expectStatus"`)
		}
	}
}

// statusIsRead reports whether a later step reads the status in a variable before another replaces it.
func (c *checker) statusIsRead(variable string, later []runner.PlannedStep) bool {
	if variable == "" || interp.HasToken(variable) {
		return variable != ""
	}
	// The status, or the whole response. An include may have put the variable under another.
	status := regexp.MustCompile(`[:.'"]\s*` + regexp.QuoteMeta(variable) + `(?:['"]\])?(?:\s*\}\}|(?:\.|\[['"])(?:status|statusText|ok)\b)`)
	reads := func(s runner.PlannedStep) (found bool) {
		s.Params.EachString(func(text string) { found = found || status.MatchString(text) })
		script := scriptOf(s)
		return found || strings.Contains(script, variable) && strings.Contains(script, "status")
	}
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

// calledBy returns the steps that s runs, which a plan lists only after their first caller.
func (c *checker) calledBy(s runner.PlannedStep) (steps []runner.PlannedStep) {
	if s.Def == nil || s.Def.Calls == nil {
		return nil
	}
	for _, name := range s.Def.Calls(s.Params) {
		if target, err := c.tree.Find(name); err == nil {
			steps = append(steps, c.engine.Plan(c.tree, target)...)
		}
	}
	return steps
}
