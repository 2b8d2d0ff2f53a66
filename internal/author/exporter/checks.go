package exporter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const waitTimeoutMs = 15000

// holds writes a polled check. Matches that depend on the state of the page are looked up on each try.
func (g *generator) holds(matches string, o options) {
	if lazy := thunk(matches); strings.HasPrefix(lazy, "async") {
		matches = lazy
	}
	g.emit("await %s;", call("holds", matches, o.String()))
}

func (g *generator) wait(page string, p params) error {
	forms := 0
	for _, given := range []bool{p.Selector != "", p.SelectorGone != "", p.Expression != "", p.Ms != 0} {
		if given {
			forms++
		}
	}
	p.TimeoutMs = cmp.Or(p.TimeoutMs, waitTimeoutMs)
	switch {
	case forms != 1:
		return missing("exactly one of selector, selectorGone, expression and ms")
	case p.Ms != 0:
		return errors.New("exported tests do not sleep; wait for a selector or an expression")
	case p.Expression != "":
		expression := strings.TrimRight(p.Expression, "; \t\r\n")
		g.emit("await %s;", call("becomesTrue", page, g.tokens.text(expression), fmt.Sprint(p.TimeoutMs)))
		return nil
	case p.Selector != "":
		p.Condition = "present"
	default:
		p.Selector, p.Condition = p.SelectorGone, "absent"
	}
	return g.assert(page, p)
}

func (g *generator) assert(page string, p params) error {
	o := options{}.word("condition", p.Condition)
	switch p.Condition {
	case "":
		return errors.New("only an assert with a condition on the page is translated")
	case "absent", "hidden":
		p.Strict = false
	case "present", "visible", "hittable", "enabled", "disabled", "checked", "unchecked", "focused":
	case "text", "attribute", "count", "value", "url", "title":
		if err := checkComparison(p); err != nil {
			return err
		}
		if p.Condition == "attribute" {
			o = o.code("attribute", g.tokens.text(p.Attribute))
		}
		o = o.word("operator", p.Operator).code("right", g.tokens.literal(p.Right))
	default:
		return fmt.Errorf("the condition %q is unknown", p.Condition)
	}
	if p.Message != "" {
		o = o.code("message", g.tokens.text(p.Message))
	}
	o = o.number("timeout", p.TimeoutMs)
	if p.Condition == "url" || p.Condition == "title" {
		g.emit("await %s;", call("pageHolds", page, o.String()))
		return nil
	}
	if p.Selector == "" {
		return missing("selector")
	}
	matches, err := g.matches(page, p.Selector, p)
	if err == nil {
		g.holds(matches, o)
	}
	return err
}

func checkComparison(p params) error {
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
