package step

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/suite"
)

// An Inline is a list of steps that a parameter holds, in place of a sequence's name.
type Inline struct {
	Param string
	Steps []*Resolved
}

// inlineParams names the parameters that are given a list of steps.
func (d *Def) inlineParams(params jsonv.Value) (names []string) {
	for i := range d.Params {
		if p := &d.Params[i]; p.TakesSteps() && params.Get(p.Name).Kind() == jsonv.Array {
			names = append(names, p.Name)
		}
	}
	return names
}

// InlineParams tells the loader which parameters of a step are lists of steps.
func (t *Table) InlineParams(tool string, params jsonv.Value) []string {
	if t.byName[tool] == nil {
		return nil
	}
	def, err := t.byName[tool].action(params.Get("action"))
	if err != nil {
		return nil
	}
	return def.inlineParams(params)
}

// resolveInline judges nothing: a malformed step fails to load or, if no file holds it, when it is reached.
func (t *Table) resolveInline(def *Def, params jsonv.Value) (all []Inline) {
	for _, name := range def.inlineParams(params) {
		inline := Inline{Param: name}
		for _, item := range params.Get(name).Items() {
			c := param.AsWritten[format.Command](item)
			if c.Params.Kind() <= jsonv.Null {
				c.Params = jsonv.NewObject()
			}
			inline.Steps = append(inline.Steps, new(t.Resolve(suite.Step{
				Tool: c.Tool, Params: c.Params, Line: item.Line(), Comment: c.Comment, Delay: time.Duration(c.Delay * float64(time.Millisecond)),
			})))
		}
		all = append(all, inline)
	}
	return all
}

// InlineSteps returns the steps that a parameter holds, if any.
func (r *Resolved) InlineSteps(name string) []*Resolved {
	if i := slices.IndexFunc(r.Inline, func(in Inline) bool { return in.Param == name }); i >= 0 {
		return r.Inline[i].Steps
	}
	return nil
}

// All yields the step, whose place is given, and then those within it, each after its place.
func (r *Resolved) All(place string) iter.Seq2[string, *Resolved] {
	return func(yield func(string, *Resolved) bool) { r.walk(place, yield) }
}

func (r *Resolved) walk(place string, yield func(string, *Resolved) bool) bool {
	if !yield(place, r) {
		return false
	}
	for _, inline := range r.Inline {
		for i, inner := range inline.Steps {
			if !inner.walk(fmt.Sprintf("%s > %s step %d", place, inline.Param, i+1), yield) {
				return false
			}
		}
	}
	return true
}

// Written yields every step that a file holds, teardown and lists included, each after its place.
func (t *Table) Written(seq *suite.Sequence) iter.Seq2[string, *Resolved] {
	return func(yield func(string, *Resolved) bool) {
		for i, s := range slices.Concat(seq.Steps, seq.Teardown) {
			if !new(t.Resolve(s)).walk(seq.Place(i), yield) {
				return
			}
		}
	}
}

// NotRepeatable is why a step that [Resolved.SendsOnce] may not be retried.
const NotRepeatable = "cannot be retried, since input and writes are never sent twice"

// SendsOnce reports whether the step may not be retried.
func (r *Resolved) SendsOnce() bool { return r.Is(Input | Writes) }

// Summary names the step as it is written or, if it is not known, by its tool.
func (r *Resolved) Summary() string {
	if r.Def == nil {
		return r.Tool
	}
	return r.Def.Summary(r.Params)
}

// checkInline refuses what may not stand in the step's lists.
func (r *Resolved) checkInline() error {
	for _, inner := range r.All("") {
		switch {
		case inner == r:
		case inner.Is(Agent):
			return fmt.Errorf("the %s on line %d cannot stand in a list of steps; move it to a helper", inner.Tool, inner.Line)
		case r.Is(Repeats) && inner.SendsOnce():
			return fmt.Errorf("%s, on line %d, %s; do it once, before the retry", inner.Summary(), inner.Line, NotRepeatable)
		}
	}
	return nil
}
