package check

import (
	"cmp"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/suite"
)

// findRefusing returns the files that may run under a rule set which refuses what is ignored: their own, or a caller's.
func (c *checker) findRefusing() map[*suite.Sequence]bool {
	type visit struct {
		seq     *suite.Sequence
		ruleSet int
	}
	refusing, reached, visited := map[*suite.Sequence]bool{}, map[*suite.Sequence]bool{}, map[visit]bool{}
	var walk func(seq *suite.Sequence, inherited int)
	walk = func(seq *suite.Sequence, inherited int) {
		v := visit{seq, cmp.Or(seq.Rules, inherited)}
		if visited[v] {
			return
		}
		visited[v] = true
		reached[seq] = true
		refusing[seq] = refusing[seq] || rules.Of(v.ruleSet).RefuseIgnored
		for _, callee := range c.callees(seq) {
			walk(callee, v.ruleSet)
		}
	}
	option := c.engine.Options().Settings.Rules
	for _, seq := range c.tree.Sequences {
		if !seq.IsHelper() {
			walk(seq, option)
		}
	}
	for _, seq := range c.tree.Sequences {
		if !reached[seq] {
			walk(seq, option)
		}
	}
	return refusing
}

// callees returns the sequences that seq runs directly, auth included.
func (c *checker) callees(seq *suite.Sequence) (callees []*suite.Sequence) {
	for _, name := range seq.Calls {
		if callee, err := c.tree.Find(name); err == nil {
			callees = append(callees, callee)
		}
	}
	for _, s := range c.plans.Program(seq).Written {
		callees = append(callees, s.Callees...) // perhaps by its id
	}
	return callees
}

// checkFlaws finds what is written to no effect.
func (c *checker) checkFlaws(seq *suite.Sequence) {
	severity := severityWarning
	if c.refusing[seq] {
		severity = severityError
	}
	report := func(code string, p suite.Problem) {
		if !slices.Contains(seq.Errors, p) {
			c.add(seq, p.Line, severity, code, p.Message)
		}
	}
	for _, p := range seq.Warnings {
		report("UNKNOWN_KEY", p)
	}
	for _, p := range step.URLFlaws(seq) {
		report("NO_EFFECT", p)
	}
	for _, s := range c.plans.Program(seq).Written {
		for _, flaw := range c.engine.Table().FlawsIn(seq, s.Tool, c.withSchemaFile(s)) {
			report("NO_EFFECT", suite.Problem{Line: s.Line, Message: s.Place + ": " + flaw.Message})
		}
	}
}

// withSchemaFile returns a step's parameters with the schema in place of its file's name, if that can be read.
func (c *checker) withSchemaFile(s *plan.Step) jsonv.Value {
	file := s.Text(param.Expected)
	if file == "" || s.Params.Get("operator").Str() != "schema" {
		return s.Params
	}
	schema, err := textfile.ReadJSONFile(c.beside(s, file))
	if err != nil { // an earlier step may write it
		return s.Params
	}
	return s.Params.With(s.Keys(param.Expected)[0], schema)
}
