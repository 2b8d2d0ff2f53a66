package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

func assertSteps() []step.Def {
	def := step.Define("assert", "", "Compares two values once or, with a condition, polls the page until it holds.", runAssert).
		With(step.Check | step.Observes).
		Reading(schemaFile).
		NeedingBy(func(params jsonv.Value) step.Needs {
			return step.Needs{Page: params.IsZero() || !params.Get("condition").IsZero()}
		}).
		Summarized(summarizeAssert)
	def.ShowsTokens = true // an assertion reads best by what it looks at
	def.MayBeMissing = func(params jsonv.Value) string {
		if params.Get("operator").Str() == "notExists" {
			return "left"
		}
		return ""
	}
	return []step.Def{def}
}

type assertParams struct {
	Left      jsonv.Value      `json:"left" role:"actual" large:"true" doc:"The value to check, usually a token."`
	Operator  string           `json:"operator" enum:"equals,notEquals,exists,notExists,gt,gte,lt,lte,contains,notContains,matches,includes,hasItem,schema" doc:"How to compare; hasItem wants an item that includes right; types are never coerced, but for numeric strings in an ordering."`
	Right     jsonv.Value      `json:"right" role:"expected" large:"true" doc:"What to compare with. For schema, a JSON Schema or the name of a file that holds one."`
	Selector  browser.Selector `json:"selector" doc:"The element that the condition is about."`
	Condition string           `json:"condition" enum:"present,absent,visible,hidden,hittable,enabled,disabled,checked,unchecked,focused,text,texts,value,attribute,count,url,title,clipboard,outline" doc:"What must hold. text, texts (of all shown matches), value, attribute, count, url, title and clipboard take an operator; the last three take no selector. outline compares roles, names and states with a baseline."`
	Attribute string           `json:"attribute" doc:"The attribute's name, for that condition."`
	Name      string           `json:"name" doc:"The baseline's name, for outline; by default the selector's words."`
	TimeoutMs step.Millis      `json:"timeoutMs" role:"patience" default:"5000" min:"0" doc:"How long a condition is polled."`
	Strict    *bool            `json:"strict" doc:"With false, take the first of several matches."`
	Message   string           `json:"message" doc:"Replaces the failure's headline."`

	rules rules.Set // by which it compares
}

func (p assertParams) aboutPage() bool {
	return p.Condition == "url" || p.Condition == "title" || p.Condition == "clipboard"
}

func (p assertParams) compares() bool {
	return p.aboutPage() || slices.Contains([]string{"", "text", "texts", "value", "attribute", "count"}, p.Condition)
}

func (p assertParams) Validate() error {
	switch {
	case p.Condition == "" && !p.Selector.IsZero():
		return errors.New(`"selector" needs a "condition"`)
	case p.aboutPage() && !p.Selector.IsZero():
		return fmt.Errorf(`the condition %s takes no "selector"`, p.Condition)
	case p.Condition != "" && !p.aboutPage() && p.Selector.IsZero():
		return errors.New(`"condition" needs a "selector"`)
	case p.Condition == "" && p.Left.IsZero():
		return errors.New(`it needs "left", or "selector" and "condition"`)
	case p.Condition != "" && !p.Left.IsZero():
		return errors.New(`"left" would be ignored beside "condition"; use two steps`)
	case p.Condition == "attribute" && p.Attribute == "":
		return errors.New(`the condition attribute needs "attribute"`)
	case p.Condition == "outline" && (p.Operator != "" || !p.Right.IsZero()):
		return errors.New(`the condition outline compares with a baseline, so it takes no "operator" or "right"`)
	case p.Condition == "outline" && p.Name != "":
		return checkBareName("name", p.Name)
	case !p.compares() && !p.Right.IsZero():
		return fmt.Errorf(`the condition %s compares nothing, so "right" would be ignored`, p.Condition)
	case !p.compares() && strings.HasPrefix(p.Operator, "not"):
		return fmt.Errorf(`the operator %s would not negate the condition %s; use one such as absent or hidden`, p.Operator, p.Condition)
	case p.compares() && p.Operator == "":
		return errors.New(`"operator" is required`)
	case p.compares() && compare.NeedsRight(p.Operator) && p.Right.IsZero():
		return fmt.Errorf(`the operator %s needs "right"`, p.Operator)
	case p.Condition == "texts":
		return p.validateTexts()
	}
	return nil
}

func summarizeAssert(params jsonv.Value) string {
	words := []string{"assert"}
	for _, key := range []string{"left", "selector", "condition", "attribute", "name", "operator", "right"} {
		switch v := params.Get(key); {
		case v.IsZero():
		case key == "right" && (v.Kind() == jsonv.Object || params.Get("condition").Str() == "value"): // long, or perhaps a password
		case v.Kind() == jsonv.String && (key == "selector" || key == "right" || key == "left" && !strings.HasPrefix(v.Str(), "{{")):
			words = append(words, step.Quote(v.Str()))
		default:
			words = append(words, v.Text())
		}
	}
	return strings.Join(words, " ")
}

func runAssert(ctx context.Context, h step.Host, p assertParams) (any, error) {
	p.rules = h.Rules()
	err := p.loadSchema(h)
	if err == nil && p.Condition != "" {
		err = p.assertPage(ctx, h)
	} else if err == nil {
		p.parseBody(h)
		var whyNot *fault.Error
		if whyNot, err = p.compare(p.Left); whyNot != nil {
			err = whyNot.With("from", h.Origin("left"))
		} else if err == nil {
			err = h.Enforce(false, p.leniency(p.Left))
		}
	}
	if err == nil || p.Message == "" {
		return nil, err
	}
	return nil, fault.From(err).Retitled(p.Message)
}

// parseBody has a saved answer's whole body compared as JSON with a list or an object, which its text could never equal.
// Other text stays text, so that a field which the app encoded twice is noticed.
func (p *assertParams) parseBody(h step.Host) {
	equates := p.Operator == "equals" || p.Operator == "notEquals"
	if !equates || p.Left.Kind() != jsonv.String || p.Right.Kind() != jsonv.Array && p.Right.Kind() != jsonv.Object {
		return
	}
	variable, key := interp.FieldRead(h.Written("left").Str())
	answer, _ := h.Vars().Get(variable)
	if key != "body" || answer.Get("statusText").IsZero() || answer.Get("headers").IsZero() {
		return
	}
	if parsed, err := p.Left.Parsed(); err == nil {
		p.Left = parsed
	}
}

func schemaFile(params jsonv.Value) []string {
	if params.Get("operator").Str() != "schema" {
		return nil
	}
	return []string{params.Get("right").Str()}
}

func (p *assertParams) loadSchema(h step.Host) error {
	if p.Operator != "schema" || p.Right.Kind() != jsonv.String {
		return nil
	}
	name := p.Right.Str()
	data, err := h.ReadFile(name)
	if err != nil {
		return err
	}
	text, err := textfile.Decode(data)
	if err == nil {
		p.Right, err = jsonv.ParseStrict(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", h.Path(name), err)
	}
	if unchecked := compare.Unchecked(p.Right, step.HasToken); unchecked != nil {
		return h.Enforce(h.Rules().RefuseIgnored, fmt.Errorf("%s: %w", h.Path(name), unchecked[0]))
	}
	return nil
}

// check compares by the step's rule set.
func (p assertParams) check(left jsonv.Value) (compare.Outcome, error) {
	otherType := p.Condition == "value" && p.Operator == "notEquals" && left.Kind() != p.Right.Kind() // only the element shows its type
	switch {
	case otherType && p.rules.RefuseIgnored:
		return compare.Outcome{}, fmt.Errorf(`the value is a %s, which can never equal a "right" of type %s`, left.Kind(), p.Right.Kind())
	case p.rules.StrictComparisons:
		return compare.CheckStrictly(left, p.Operator, p.Right)
	}
	return compare.Check(left, p.Operator, p.Right)
}

// leniency returns why the latest rule set would fail a comparison that has passed, unless that was found as a flaw.
func (p assertParams) leniency(left jsonv.Value) error {
	flawed := compare.Orders(p.Operator) && cmp.Or(compare.CheckBound(p.Left), compare.CheckBound(p.Right)) != nil
	if p.rules.StrictComparisons || flawed {
		return nil
	}
	p.rules = rules.Of(rules.Latest)
	outcome, err := p.check(left)
	if err != nil || outcome.Holds {
		return err
	}
	return errors.New(cmp.Or(outcome.Why, "as moments, the dates are not in that order"))
}

// compare returns why left does not satisfy the operator, or nil.
func (p assertParams) compare(left jsonv.Value) (whyNot *fault.Error, err error) {
	outcome, err := p.check(left)
	if _, ok := errors.AsType[*compare.LeftError](err); ok {
		whyNot = fault.From(err)
	} else if err != nil || outcome.Holds {
		return nil, err
	} else {
		subject := cmp.Or(p.Condition, "value")
		if subject == "texts" {
			subject = "list of texts"
		}
		whyNot = fault.New("the %s is not as expected", subject)
	}
	return whyNot.OfKind(fault.Assertion).With("got", left.Describe()).With("want", compare.Want(p.Operator, p.Right)).With("why", outcome.Why), nil
}
