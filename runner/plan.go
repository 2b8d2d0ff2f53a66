package runner

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// A PlannedStep is a step that a run may reach.
type PlannedStep struct {
	suite.Step
	Sequence *suite.Sequence
	Def      *step.Def // nil if a token hides the action
	Needs    step.Needs
	Teardown bool
}

// Plan returns the steps of seq and, after the step that first calls it, of
// each sequence that it runs. That of its auth is a run of its own, and is left out.
func (e *Engine) Plan(tree *suite.Suite, seq *suite.Sequence) []PlannedStep {
	var steps []PlannedStep
	seen := map[*suite.Sequence]bool{}
	var visit func(*suite.Sequence)
	visit = func(seq *suite.Sequence) {
		if seq == nil || seen[seq] {
			return
		}
		seen[seq] = true
		for i, s := range slices.Concat(seq.Steps, seq.Teardown) {
			planned := PlannedStep{Step: s, Sequence: seq, Teardown: i >= len(seq.Steps)}
			if planned.Def, _ = e.table.Lookup(s.Tool, s.Params); planned.Def != nil {
				planned.Needs = planned.Def.Needs(s.Params)
			}
			steps = append(steps, planned)
			if planned.Def == nil || planned.Def.Calls == nil {
				continue
			}
			for _, name := range planned.Def.Calls(s.Params) {
				target, _ := tree.Find(name) // loading has reported one that is missing
				visit(target)
			}
			if id := s.Params.Get("sequenceId").Str(); id != "" {
				target, _ := tree.FindID(id)
				visit(target)
			}
		}
	}
	visit(seq)
	return steps
}

const toolLaunch = "launchChrome"

// opensBrowser reports whether the step needs a browser, for its page or to make a connection.
func (s *PlannedStep) opensBrowser() bool {
	return s.Needs.Page || s.Tool == toolLaunch || s.Tool == "tab"
}

// connection returns the one that the step names, or "".
func (s *PlannedStep) connection() string {
	return suite.NormalizeReference(s.Params.Get(step.ConnectionParam).Str())
}

// tokens returns those in the parameters that are interpolated.
func (s *PlannedStep) tokens() (tokens []interp.Token) {
	params := s.Params
	if s.Def != nil {
		params = s.Def.Interpolated(params)
	}
	params.EachString(func(text string) { tokens = append(tokens, interp.Tokens(text)...) })
	return tokens
}

// references returns every connection name that the steps and their files use.
func references(plan []PlannedStep) []string {
	var names []string
	for i := range plan {
		s := &plan[i]
		for _, key := range []string{step.ConnectionParam, "reference", "newReference", "popup"} {
			names = append(names, suite.NormalizeReference(s.Params.Get(key).Str()))
		}
		for _, c := range s.Sequence.Connections {
			names = append(names, c.Reference)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// leadingLaunch returns the launchChrome of seq that precedes every browser step, if there is one.
func leadingLaunch(plan []PlannedStep, seq *suite.Sequence) *PlannedStep {
	if i := slices.IndexFunc(plan, func(s PlannedStep) bool { return s.opensBrowser() }); i >= 0 {
		if s := &plan[i]; s.Tool == toolLaunch && s.Sequence == seq && !s.Teardown {
			return s
		}
	}
	return nil
}

// Profiles returns, sorted, the profiles that a run of seq may open, its auth included.
func (e *Engine) Profiles(tree *suite.Suite, seq *suite.Sequence) []string {
	var plan []PlannedStep
	for _, reached := range tree.Reach(seq) {
		plan = append(plan, e.Plan(tree, reached)...)
	}
	return profilesIn(plan)
}

func profilesIn(plan []PlannedStep) []string {
	var names []string
	for i := range plan {
		if profile := plan[i].Params.Get("profile"); plan[i].Tool == toolLaunch && profile.Kind() == jsonv.String && suite.ValidProfile(profile.Str()) == nil {
			names = append(names, profile.Str())
		}
		for _, c := range plan[i].Sequence.Connections {
			if c.Profile != "" {
				names = append(names, c.Profile)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
