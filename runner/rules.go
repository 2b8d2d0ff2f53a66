package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// ruleSet returns the number of the set that the file names, else its caller's, else that of the settings.
func (f *frame) ruleSet() int {
	for at := f; at != nil; at = at.parent {
		if at.driven {
			return rules.OfGo
		}
		if at.seq != nil && at.seq.Rules != 0 && at.inline == nil {
			return at.seq.Rules
		}
	}
	return f.run.settings.Rules
}

func (f *frame) rules() rules.Set { return rules.Of(f.ruleSet()) }

func (h *host) Rules() rules.Set { return h.frame.rules() }

func (h *host) Enforce(enforced bool, problem error) error {
	switch {
	case enforced || problem == nil:
		return problem
	case h.frame.seq == nil:
		h.Note("%s", lenientText(problem.Error()))
	case !h.frame.inTeardown() && h.isFirstExcused(): // teardown has no say in the verdict
		h.run.excuse(excused{fmt.Sprintf("%s:%d", h.file, h.step.Line), problem.Error()})
	}
	return nil
}

// isFirstExcused reports whether no earlier pass through the step had a problem excused, so that a loop warns once.
func (h *host) isFirstExcused() bool {
	h = cmp.Or(h.caller, h)
	r := h.run
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.excusedIn[h.step] == nil {
		r.excusedIn[h.step] = h
	}
	return r.excusedIn[h.step] == h
}

// excused is a problem that the latest rule set would have failed the run for.
type excused struct{ place, problem string }

func lenientText(problem string) string {
	return fmt.Sprintf("rule set %d would fail this: %s", rules.Latest, problem)
}

// excuse keeps a problem for the warnings of a pass, once however often it comes up.
func (r *run) excuse(problems ...excused) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range problems {
		if !slices.Contains(r.excused, e) {
			r.excused = append(r.excused, e)
		}
	}
}

// warnOfExcused marks a pass as lenient, if it is, and says why.
func (r *run) warnOfExcused() {
	out := r.outcome
	for _, e := range r.excused {
		out.Lenient = true
		out.Warnings = slices.DeleteFunc(out.Warnings, func(plain string) bool { return plain == e.place+": "+e.problem })
		out.Warnings = append(out.Warnings, e.place+": "+lenientText(e.problem))
	}
}

// checkLoaded returns why the frame's file cannot run. Loading cannot judge one that names no rule set, so that is done here.
func (f *frame) checkLoaded() error {
	problems := f.seq.Errors
	switch {
	case len(problems) > 0:
	case len(f.seq.Cases) > 0:
		return f.checkSingle()
	case f.rules().RefuseIgnored && f.seq.Rules == 0:
		problems = slices.Concat(f.seq.Warnings, f.run.engine.table.LoadFlaws(f.seq))
		slices.SortStableFunc(problems, func(a, b suite.Problem) int { return a.Line - b.Line })
	case !f.inTeardown():
		for _, p := range slices.Concat(f.seq.Warnings, step.URLFlaws(f.seq)) { // a step's flaws are met as it runs
			f.run.excuse(excused{fmt.Sprintf("%s:%d", f.file, p.Line), p.Message})
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return f.loadError(problems)
}
