package plan

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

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
