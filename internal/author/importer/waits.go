package importer

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

//go:embed matches.js
var matchesScript string

var asynchronous = regexp.MustCompile(`\b(Promise|await|async)\b|\.then\(|\bfetch\(`)

func waitUntil(expression string, timeout millis) draft.Step {
	return draft.Step{Tool: "wait", Params: &builtin.Wait{Expression: &expression, TimeoutMs: timeout}}
}

// waitForElement counts matches, visible or not. To replay, "visible": false
// means that the whole check must fail.
func (c *converter) waitForElement(s step) error {
	operators, known := map[string][2]string{">=": {"gte", "lt"}, "==": {"equals", "notEquals"}, "<=": {"lte", "gt"}}[s.Operator]
	if !known {
		return fmt.Errorf(`"operator" must be >=, == or <=, not %q`, s.Operator)
	}
	if len(s.Attributes)+len(s.Properties) > 0 {
		return c.waitForDetails(s)
	}
	selector, err := c.selector(s)
	if err != nil {
		return err
	}
	p := &builtin.Assert{Condition: "count", Operator: operators[0], Right: jsonv.NewInt(s.Count), TimeoutMs: s.timeoutMs()}
	p.Selector.Text = selector
	if !s.Visible {
		p.Operator = operators[1]
	}
	if condition := map[string]string{"gte": "present", "lt": "absent"}[p.Operator]; condition != "" && s.Count == 1 {
		p.Condition, p.Operator, p.Right = condition, "", jsonv.Value{}
	}
	c.add(draft.Step{Tool: "assert", Params: p})
	return nil
}

// waitForDetails needs a script, since every match must have the attributes and properties.
func (c *converter) waitForDetails(s step) error {
	elements, err := elementsScript(s)
	if err != nil {
		return err
	}
	wanted, err := jsonv.Of(struct {
		Attributes map[string]string      `json:"attributes,omitempty"`
		Properties map[string]jsonv.Value `json:"properties,omitempty"`
	}{s.Attributes, s.Properties})
	if err != nil {
		return err
	}
	check := fmt.Sprintf("(%s)(%s, n => n %s %d, %s)",
		strings.Join(strings.Fields(matchesScript), " "), elements, s.Operator, s.Count, literal(wanted))
	if !s.Visible {
		check = "!" + check
	}
	c.add(waitUntil(check, s.Timeout))
	return nil
}

func (c *converter) waitForExpression(s step) error {
	expression := s.Expression
	switch {
	case len(s.Frame) > 0:
		expression = fmt.Sprintf("%s.eval(%s)", windowScript(s), literal(jsonv.NewString("("+expression+"\n)")))
		c.warnf("the expression reaches its frame only if that has the page's origin")
	case !interp.IsLiteral(expression):
		return errors.New(`its expression looks like a {{token}}, which a run would replace; write "{" + "{"`)
	}
	if asynchronous.MatchString(s.Expression) {
		c.warnf("a wait fails on a promise; make the expression synchronous if it gives one")
	}
	c.add(waitUntil(expression, s.Timeout))
	return nil
}
