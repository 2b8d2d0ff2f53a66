package edit

import (
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/condition"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/suite"
)

// A Branch is a conditional step to be added.
type Branch struct {
	Condition, Then, Comment string
	After                    int // the step that it follows; 0 puts it first
	MaxRegexLength           int
}

// AddConditional adds a step that runs another sequence of tree if a condition holds.
func AddConditional(tree *suite.Suite, seq *suite.Sequence, b Branch) (jsonv.Value, error) {
	if err := checkCondition(b.Condition, b.MaxRegexLength); err != nil {
		return jsonv.Value{}, fault.Coded(fault.InvalidParameter, `"condition": %w`, err)
	}
	target, err := tree.Find(b.Then)
	switch {
	case err != nil:
		return jsonv.Value{}, fault.Coded(fault.SequenceNotFound, `"thenSequence": %w`, err)
	case target.Name == seq.Name:
		return jsonv.Value{}, fault.Coded(fault.InvalidParameter, "%q cannot branch to itself", seq.Name)
	}
	added := format.Command{Tool: "conditional"}
	added.Params = jsonv.NewObject().With("if", jsonv.NewString(b.Condition)).With("then", jsonv.NewString(target.Name))
	added.Comment = b.Comment
	return splice(seq.Document, b.After, added)
}

// checkCondition leaves what a token hides for the run.
func checkCondition(text string, maxRegexLength int) error {
	if interp.HasToken(text) {
		return interp.CheckSyntax(text)
	}
	c, err := condition.Parse(text, maxRegexLength)
	if err == nil && c.Kind == condition.Selector {
		_, err = browser.ParseSelector(c.Value)
	}
	return err
}
