package builtin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// validateTexts refuses a comparison whose outcome the page would have no say in.
func (p assertParams) validateTexts() error {
	isText := func(v jsonv.Value) bool { return v.Kind() == jsonv.String }
	switch p.Operator {
	case "equals":
		isList := p.Right.Kind() == jsonv.Array && !slices.ContainsFunc(p.Right.Items(), func(v jsonv.Value) bool { return !isText(v) })
		if !isList && !step.HasToken(p.Right.Str()) {
			return fmt.Errorf(`the condition texts gives a list of strings, which can never equal %s`, p.Right.Describe())
		}
	case "contains", "notContains":
		if !isText(p.Right) {
			return fmt.Errorf(`%s looks for one text among the texts, so "right" must be a string, not %s`, p.Operator, p.Right.Describe())
		}
	default:
		return errors.New("the condition texts takes the operator equals, contains or notContains")
	}
	return nil
}

func shownTexts(probe browser.Probe) jsonv.Value {
	return param.Encode(append([]string{}, probe.Texts...))
}

// judgeTexts returns why the texts that were seen do not satisfy the operator, or nil.
func (p assertParams) judgeTexts(probe browser.Probe) (*fault.Error, error) {
	if probe.Count == 0 && p.Operator == "notContains" { // a wrong selector would pass
		return fault.New("no element matches the selector").OfKind(fault.Assertion).With("hint", "to check that there is none, use absent, or texts equal to []"), nil
	}
	shown := strings.Join(probe.Texts, "\x00")
	p.Right, _ = p.Right.MapStrings(func(want jsonv.Value) (jsonv.Value, error) {
		return jsonv.NewString(foldText(strings.TrimSpace(evenOut(want.Str())), probe.KeepsSpace, shown)), nil
	})
	whyNot, err := p.compare(shownTexts(probe))
	if whyNot == nil {
		return nil, err
	}
	if hidden := probe.Count - len(probe.Texts); hidden > 0 {
		whyNot = whyNot.With("hidden", fmt.Sprintf("%d of the %d matches, whose texts do not count", hidden, probe.Count))
	}
	return whyNot, nil
}
