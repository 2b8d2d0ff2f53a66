package check

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

// checkArguments finds what the sequences that a step runs would refuse of its "args".
func (c *checker) checkArguments(s *plan.Step) {
	given := s.Params.Get("args")
	if given.Kind() == jsonv.String { // a token
		return
	}
	for _, callee := range s.Callees {
		if len(callee.Errors) > 0 {
			continue
		}
		lenient := *callee
		lenient.Params = slices.Clone(callee.Params)
		for i, p := range lenient.Params {
			if interp.WholeToken(given.Get(p.Name).Str()) {
				lenient.Params[i].Type = "" // only the run knows it
			}
		}
		if _, err := plan.ResolveArgs(&lenient, given, nil); err != nil {
			c.add(s.Sequence, s.Line, severityError, "ARGS", fmt.Sprintf("%s: %v", s.Place, err))
		}
	}
}

// checkArgTokens finds each {{args.x}} that nothing declares. A sequence without
// params reads its caller's, unless it is given arguments of its own.
func (c *checker) checkArgTokens() {
	type visit struct{ seq, declarer *suite.Sequence }
	visited := map[visit]bool{}
	read := map[*suite.Sequence][]string{} // by declarer
	var walk func(v visit)
	walk = func(v visit) {
		if visited[v] || len(v.seq.Errors) > 0 {
			return
		}
		visited[v] = true
		for _, s := range c.plans.Program(v.seq).Written {
			read[v.declarer] = append(read[v.declarer], c.checkArgsOf(s, v.declarer)...)
			for _, callee := range s.Callees {
				if len(callee.Params) > 0 || s.Is(step.Splices) || !s.Params.Get("args").IsZero() {
					walk(visit{callee, callee})
				} else {
					walk(visit{callee, v.declarer})
				}
			}
		}
	}
	for _, seq := range c.tree.Sequences {
		if !seq.IsHelper() || len(seq.Params)+len(seq.Cases) > 0 {
			walk(visit{seq, seq})
			c.checkCases(seq, read[seq])
		}
		for _, name := range authsOf(seq) {
			if auth, err := c.tree.Find(name); err == nil {
				walk(visit{auth, auth})
			}
		}
	}
}

func authsOf(seq *suite.Sequence) []string {
	names := []string{seq.Auth}
	for _, connection := range seq.Connections {
		names = append(names, connection.Auth)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// checkArgsOf returns the declared arguments that a step reads.
func (c *checker) checkArgsOf(s *plan.Step, declarer *suite.Sequence) (read []string) {
	declared := declaredArgs(declarer)
	for _, token := range s.Tokens() {
		switch {
		case token.Kind != interp.Args || token.Name == "":
		case slices.Contains(declared, token.Name):
			read = append(read, token.Name)
		default:
			c.add(s.Sequence, s.Line, severityError, "ARGS", fmt.Sprintf("%s: %s: %q declares no such argument; %s",
				s.Place, token.Text, declarer.Name, wording.Choices("it has", declared)))
		}
	}
	return read
}
