package exporter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

const waitTimeoutMs = 15000

// holds writes a polled check. Matches that depend on the state of the page are looked up on each try.
func (g *generator) holds(matches string, o options) {
	if lazy := thunk(matches); strings.HasPrefix(lazy, "async") {
		matches = lazy
	}
	g.emit("await %s;", call("holds", matches, o.String()))
}

func (g *generator) wait(page string) error {
	p := read[builtin.Wait](g)
	expression := *cmp.Or(p.Expression, new(""))
	forms := 0
	for _, given := range []bool{!p.Selector.IsZero(), !p.SelectorGone.IsZero(), expression != "", p.Ms != 0} {
		if given {
			forms++
		}
	}
	check := read[builtin.Assert](g)
	check.TimeoutMs = cmp.Or(p.TimeoutMs, waitTimeoutMs)
	switch {
	case forms != 1:
		return missing("exactly one of selector, selectorGone, expression and ms")
	case p.Ms != 0:
		return errors.New("exported tests do not sleep; wait for a selector or an expression")
	case expression != "":
		expression = strings.TrimRight(expression, "; \t\r\n")
		g.emit("await %s;", call("becomesTrue", page, g.tokens.text(expression), fmt.Sprint(check.TimeoutMs)))
		return nil
	case !p.Selector.IsZero():
		check.Condition = "present"
	default:
		check.Selector, check.Condition = p.SelectorGone, "absent"
	}
	return g.assertThat(page, check)
}

func (g *generator) assert(page string) error { return g.assertThat(page, read[builtin.Assert](g)) }

func (g *generator) assertThat(page string, p builtin.Assert) error {
	o := options{}.word("condition", p.Condition)
	switch p.Condition {
	case "":
		return errors.New("only an assert with a condition on the page is translated")
	case "absent", "hidden":
		p.Strict = new(false)
	case "present", "visible", "hittable", "enabled", "disabled", "checked", "unchecked", "focused":
	case "text", "attribute", "count", "value", "url", "title":
		if err := checkComparison(p); err != nil {
			return err
		}
		if p.Condition == "attribute" {
			o = o.code("attribute", g.tokens.text(p.Attribute))
		}
		o = o.word("operator", p.Operator).code("right", g.tokens.literal(p.Right))
	case "outline", "clipboard":
		return fmt.Errorf("the condition %q has no equivalent", p.Condition)
	default:
		return fmt.Errorf("the condition %q is unknown", p.Condition)
	}
	if !slices.Contains([]string{"present", "count", "url", "title"}, p.Condition) {
		o = o.flag("single", g.single(p.Strict))
	}
	if p.Message != "" {
		o = o.code("message", g.tokens.text(p.Message))
	}
	o = o.millis("timeout", p.TimeoutMs)
	if isNegative(p) {
		g.noteNegative(p.Selector.Text)
	}
	if p.Condition == "url" || p.Condition == "title" {
		g.emit("await %s;", call("pageHolds", page, o.String()))
		return nil
	}
	if p.Selector.IsZero() {
		return missing("selector")
	}
	matches, err := g.matches(page, p.Selector.Text, p.Strict != nil && *p.Strict, p.TimeoutMs)
	if err == nil {
		g.holds(matches, o)
	}
	return err
}

// isNegative reports whether a check may hold because something is not there.
func isNegative(p builtin.Assert) bool {
	if p.Condition == "count" {
		return p.Right.Num() == 0 && p.Operator != "gt" || strings.HasPrefix(p.Operator, "lt") || p.Operator == "notEquals"
	}
	return p.Condition == "absent" || p.Condition == "hidden" || strings.HasPrefix(p.Operator, "not")
}

func (g *generator) noteNegative(text string) {
	g.checksAbsence = true
	sel, _ := selector.Parse(text) // a bad one is reported when it is translated
	if len(slices.DeleteFunc(sel, func(part selector.Part) bool { return part.Engine == selector.EngineNth })) > 1 {
		g.warnf("%s: if its >> goes through a frame that is not there, the check passes in the test and fails in the sequence", g.place)
	}
}

func checkComparison(p builtin.Assert) error {
	binary := []string{"equals", "notEquals", "gt", "gte", "lt", "lte", "contains", "notContains", "matches"}
	switch {
	case p.Condition == "attribute" && p.Attribute == "":
		return missing("attribute")
	case p.Operator == "":
		return missing("operator")
	case p.Operator == "exists", p.Operator == "notExists":
		return nil
	case !slices.Contains(binary, p.Operator):
		return fmt.Errorf("the operator %q has no equivalent", p.Operator)
	case p.Right.IsZero():
		return missing("right")
	}
	return nil
}
