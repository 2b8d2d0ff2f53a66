package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

// RunArgs is [ResolveArgs] for a whole run, which may be of a case. The texts are for
// a whole suite, so they give way to the case: every case would otherwise be the same.
func RunArgs(seq *suite.Sequence, given jsonv.Value, texts map[string]string) (jsonv.Value, error) {
	own := seq.Case.Args
	if own.IsZero() {
		return ResolveArgs(seq, given, texts)
	}
	for _, m := range given.Members() {
		if !own.Get(m.Key).IsZero() {
			return own, fmt.Errorf("the case %q of %s gives the argument %q itself", seq.Case.Name, seq.Name, m.Key)
		}
	}
	if len(seq.Params) == 0 {
		_, err := ResolveArgs(seq, given, nil)
		return own, err
	}
	texts = maps.Clone(texts)
	for _, m := range own.Members() {
		given = given.With(m.Key, m.Value)
		delete(texts, m.Key)
	}
	return ResolveArgs(seq, given, texts)
}

// ResolveArgs checks the values given for seq's params, and adds their defaults.
// Texts are read as each param's type.
func ResolveArgs(seq *suite.Sequence, given jsonv.Value, texts map[string]string) (jsonv.Value, error) {
	var known []string
	args := jsonv.NewObject()
	for _, param := range seq.Params {
		known = append(known, param.Name)
		value := given.Get(param.Name)
		if text, ok := texts[param.Name]; ok {
			var err error
			if value, err = jsonv.Parse(text); err != nil || param.Type == "" || param.Type == "string" {
				value = jsonv.NewString(text)
			}
		}
		if value.IsZero() {
			value = param.Default
		}
		switch {
		case value.IsZero() && param.Required:
			return args, fmt.Errorf("%s needs the argument %q", seq.Name, param.Name)
		case value.IsZero():
		case param.Type != "" && value.Kind().String() != param.Type:
			return args, fmt.Errorf("the argument %q of %s must be of type %s, not %s", param.Name, seq.Name, param.Type, value.Describe())
		default:
			args = args.With(param.Name, value)
		}
	}
	for _, m := range given.Members() {
		if !slices.Contains(known, m.Key) {
			return args, fmt.Errorf("%s has no param %q; %s", seq.Name, m.Key, wording.Choices("it has", known))
		}
	}
	return args, nil
}
