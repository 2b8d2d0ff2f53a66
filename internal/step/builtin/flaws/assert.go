package flaws

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step"
)

// kindsRead gives what each condition that compares may read from the page.
var kindsRead = map[string][]jsonv.Kind{
	"text":      {jsonv.String},
	"value":     {jsonv.String, jsonv.Number}, // as a <progress> has
	"attribute": {jsonv.String, jsonv.Null},
	"count":     {jsonv.Number},
	"url":       {jsonv.String},
	"title":     {jsonv.String},
	"clipboard": {jsonv.String},
}

// states are the conditions that compare nothing.
var states = []string{"present", "absent", "visible", "hidden", "hittable", "enabled", "disabled", "checked", "unchecked", "focused"}

func assertion(r *review) {
	condition, operator := r.text("condition"), r.text("operator")
	byCondition := "by the condition " + condition
	r.unusedIf(!r.has("condition"), `without "condition": values are compared once`, "timeoutMs", "strict")
	r.unusedIf(condition != "attribute" && !r.pending("condition"), `without "condition": "attribute"`, "attribute")
	r.unusedIf(condition != "outline" && !r.pending("condition"), `without "condition": "outline"`, "name")
	r.unusedIf(slices.Contains([]string{"url", "title", "clipboard", "count", "texts", "absent"}, condition), byCondition, "strict")
	if slices.Contains(states, condition) {
		negates := slices.Contains([]string{"notEquals", "notExists", "notContains"}, operator) // which is invalid
		r.unusedIf(!negates, byCondition+", which compares nothing", "operator")
		return
	}
	switch {
	case operator == "exists" || operator == "notExists":
		r.unusedIf(true, "by the operator "+operator, "right")
	case operator == "equals" || operator == "notEquals":
		r.mustBeComparable(condition)
	case operator == "contains" || operator == "notContains":
		r.mustFitInText(condition)
	case compare.Orders(operator):
		r.mustHaveOrder("left")
		r.mustHaveOrder("right")
	case operator == "schema":
		for _, err := range compare.Unchecked(r.params.Get("right"), step.HasToken) {
			r.flaws = append(r.flaws, step.Flaw{Message: err.Error()})
		}
	}
}

func read(r *review) {
	what := r.text("what")
	r.unusedIf(what != "attribute" && !r.pending("what"), `without "what": "attribute"`, "attribute")
	r.unusedIf(what == "count" || what == "texts", "by "+what+", which is about all the matches", "strict")
}

func (r *review) mustBeComparable(condition string) {
	kinds, right := kindsRead[condition], r.params.Get("right")
	if kinds == nil || right.IsZero() || r.pending("right") || slices.Contains(kinds, right.Kind()) {
		return
	}
	message := fmt.Sprintf(`the condition %s gives a %s, which can never equal a "right" of type %s`, condition, kinds[0], right.Kind())
	r.flaws = append(r.flaws, step.Flaw{Message: message})
}

func (r *review) mustFitInText(condition string) {
	left, right := r.params.Get("left"), r.params.Get("right").Kind()
	isText := slices.Contains(kindsRead[condition], jsonv.String) || left.Kind() == jsonv.String && !interp.WholeToken(left.Str())
	if isText && (right == jsonv.Array || right == jsonv.Object) {
		message := fmt.Sprintf(`a text can never contain a "right" of type %s; check each text in a step of its own, or use matches or includes`, right)
		r.flaws = append(r.flaws, step.Flaw{Message: message})
	}
}

func (r *review) mustHaveOrder(name string) {
	if err := compare.CheckBound(r.params.Get(name)); err != nil && !r.pending(name) {
		r.flaws = append(r.flaws, step.Flaw{Message: fmt.Sprintf("%q cannot be ordered: %v", name, err), AtStep: true})
	}
}
