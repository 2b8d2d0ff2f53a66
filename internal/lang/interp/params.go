package interp

import (
	"errors"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// NullIfMissing makes null of a parameter that is one token, if that leads to no key.
func (s Scope) NullIfMissing(params jsonv.Value, name string) jsonv.Value {
	if name == "" || !WholeToken(params.Get(name).Str()) {
		return params
	}
	_, err := s.Expand(params.Get(name))
	if missing, ok := errors.AsType[*TokenError](err); ok && missing.MissingKey {
		return params.With(name, jsonv.NewNull())
	}
	return params
}

// ExpandEnv replaces only {{env:}} tokens: a script's other text is data.
func ExpandEnv(params jsonv.Value, env func(string) (string, error)) (jsonv.Value, error) {
	return params.MapStrings(func(s jsonv.Value) (jsonv.Value, error) {
		var b strings.Builder
		rest := s.Str()
		for _, token := range Tokens(rest) {
			if token.Kind != Env {
				continue
			}
			value, err := env(token.Name)
			if err != nil {
				return s, err
			}
			var before string
			before, rest, _ = strings.Cut(rest, token.Text)
			b.WriteString(before + value)
		}
		return jsonv.NewString(b.String() + rest), nil
	})
}
