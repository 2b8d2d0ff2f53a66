package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/suite"
)

// A Flaw is something in a step that would not do what it says: a parameter that
// is ignored, a mistyped token, a check that checks nothing. The rule set says whether it is an error.
type Flaw struct {
	Message string
	// Unused is the path of a parameter without which the step does the same, if that is the flaw.
	Unused []string
	// AtStep says that it fails the step when that runs, and never keeps the file from loading.
	AtStep bool
}

func (f Flaw) Error() string { return f.Message }

// Unused returns the flaw of each of these parameters that is given. A name may be a path, such as dialog.text.
func Unused(params jsonv.Value, why string, names ...string) (flaws []Flaw) {
	for _, name := range names {
		path, value := strings.Split(name, "."), params
		for _, key := range path {
			value = value.Get(key)
		}
		if value.Kind() > jsonv.Null {
			flaws = append(flaws, Flaw{Message: fmt.Sprintf("%q would be ignored %s", name, why), Unused: path})
		}
	}
	return flaws
}

// Flaws returns those of a step as it is written, as far as no token hides them.
func (t *Table) Flaws(tool string, written jsonv.Value) []Flaw {
	def, err := t.Lookup(tool, written)
	if err != nil {
		return nil
	}
	return append(def.TextFlaws(written), t.ValueFlaws(def, written)...)
}

// ValueFlaws returns the flaws that show in parameters before or after interpolation.
func (t *Table) ValueFlaws(def *Def, params jsonv.Value) (flaws []Flaw) {
	if def.Open || def.Class == NoOp {
		return nil
	}
	defs := t.byName[def.Tool].Defs
	for _, m := range params.Members() {
		if m.Key == ConnectionParam || param.Find(def.Params, m.Key) != nil {
			continue
		}
		i := slices.IndexFunc(defs, func(d *Def) bool { return param.Find(d.Params, m.Key) != nil })
		if i >= 0 && !param.Find(defs[i].Params, m.Key).Check { // binding refuses the others
			flaws = append(flaws, Unused(params, "by "+def.Name()+"; it belongs to "+defs[i].Name(), m.Key)...)
			params = params.Without(m.Key)
		}
	}
	if def.Flaws != nil {
		flaws = append(flaws, def.Flaws(params)...)
	}
	return flaws
}

// TextFlaws returns the flaws in the tokens of parameters as they are written.
func (d *Def) TextFlaws(written jsonv.Value) (flaws []Flaw) {
	if d.Class == NoOp {
		return nil
	}
	for _, m := range d.Interpolated(written).Members() {
		problem := tokenProblem(m.Value)
		p, text := param.Find(d.Params, m.Key), m.Value.Str()
		if problem == "" && p != nil && p.Role == param.Actual && strings.Contains(text, "{{") && !HasToken(text) {
			problem = `has "{{" but no token, so the text itself would be checked; a variable is read by {{var:PATH}}`
		}
		if problem != "" {
			flaws = append(flaws, Flaw{Message: fmt.Sprintf("%q %s", m.Key, problem)})
		}
	}
	return flaws
}

// tokenProblem describes the first text in v that looks as if it would be replaced, and would not.
func tokenProblem(v jsonv.Value) string {
	if miss := interp.NearMiss(v.Str()); miss != "" {
		return fmt.Sprintf("holds %s, which is no token and would stay as it is; "+
			"the tokens are {{var:PATH}}, {{env:NAME}}, {{args.NAME}}, {{unique}} and {{timestamp}}", miss)
	}
	for _, item := range v.Items() {
		if problem := tokenProblem(item); problem != "" {
			return problem
		}
	}
	for _, m := range v.Members() {
		if HasToken(m.Key) {
			return fmt.Sprintf("has the key %q, but a token in a key is never replaced", m.Key)
		}
		if problem := tokenProblem(m.Value); problem != "" {
			return problem
		}
	}
	return ""
}

// BareVariableFlaws returns the flaws of parameters that name a variable in braces, as {{r.status}} does.
func (d *Def) BareVariableFlaws(written jsonv.Value, isVariable func(name string) bool) (flaws []Flaw) {
	if d == nil || d.Class == NoOp {
		return nil
	}
	for _, m := range d.Interpolated(written).Members() {
		var bare string
		m.Value.EachString(func(text string) { bare = cmp.Or(bare, interp.BareVariable(text, isVariable)) })
		if bare != "" && len(d.TextFlaws(jsonv.NewObject(m))) == 0 {
			flaws = append(flaws, Flaw{Message: fmt.Sprintf("%q holds %s, which is no token and would stay as it is; the variable is read by {{var:%s}}",
				m.Key, bare, strings.Trim(bare, "{} "))})
		}
	}
	return flaws
}

// Saves reports whether a step of the file, if there is one, saves this variable.
func (t *Table) Saves(seq *suite.Sequence, name string) bool {
	if seq == nil {
		return false
	}
	for _, s := range t.Written(seq) {
		if slices.Contains(s.Texts(param.Variable), name) {
			return true
		}
	}
	return false
}

// FlawsIn is [Table.Flaws] for a step of a file.
func (t *Table) FlawsIn(seq *suite.Sequence, tool string, written jsonv.Value) []Flaw {
	def, _ := t.Lookup(tool, written)
	return append(t.Flaws(tool, written), def.BareVariableFlaws(written, func(name string) bool { return t.Saves(seq, name) })...)
}

// URLFlaws reports the tokens in the URLs that a file declares, where none is replaced.
func URLFlaws(seq *suite.Sequence) (problems []suite.Problem) {
	check := func(line int, what, url string) {
		if HasToken(url) || interp.NearMiss(url) != "" {
			problems = append(problems, suite.Problem{Line: line, Message: what + " takes no tokens; open the page with a goto step"})
		}
	}
	check(seq.Document.Get("startUrl").Line(), `"startUrl"`, seq.StartURL)
	for i, c := range seq.Connections {
		check(c.Line, fmt.Sprintf(`connection %d: "url"`, i+1), c.URL)
	}
	return problems
}

// LoadFlaws returns the flaws that keep a file from loading, under a rule set that refuses them.
func (t *Table) LoadFlaws(seq *suite.Sequence) []suite.Problem {
	problems := URLFlaws(seq)
	for place, s := range t.Written(seq) {
		for _, flaw := range t.FlawsIn(seq, s.Tool, s.Params) {
			if !flaw.AtStep {
				problems = append(problems, suite.Problem{Line: s.Line, Message: place + ": " + flaw.Message})
			}
		}
	}
	return problems
}
