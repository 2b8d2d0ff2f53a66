// Package interp holds a run's variables and replaces the {{...}} tokens in a
// step's params. A token that has no value is an error, never an empty string,
// and what a token yields is not searched for more tokens.
package interp

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Scope is everything that tokens can read.
type Scope struct {
	Vars      *Store
	Args      jsonv.Value // an object, or undefined
	Timestamp int64       // epoch milliseconds
	Unique    string
	Env       func(name string) (string, error)
}

// Expand replaces the tokens in every string value of params, at any depth.
// Errors are of type *TokenError.
func (s Scope) Expand(params jsonv.Value) (jsonv.Value, error) {
	braces := false
	params.EachString(func(text string) { braces = braces || strings.Contains(text, "{{") })
	if !braces {
		return params, nil
	}
	expanded, err := params.MapStrings(s.expandString)
	if err != nil {
		return jsonv.Value{}, err
	}
	return expanded, nil
}

func (s Scope) expandString(v jsonv.Value) (jsonv.Value, error) {
	text := v.Str()
	spans := findTokens(text)
	if len(spans) == 0 {
		return v, nil
	}
	if isWhole(text, spans) {
		return s.resolve(text)
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		value, err := s.resolve(text[span[0]:span[1]])
		if err != nil {
			return value, err
		}
		out.WriteString(text[done:span[0]])
		out.WriteString(value.Text())
		done = span[1]
	}
	out.WriteString(text[done:])
	return jsonv.NewString(out.String()), nil
}

func (s Scope) resolve(token string) (v jsonv.Value, err error) {
	t, err := parseToken(token)
	if err == nil {
		v, err = s.start(t)
	}
	if err != nil {
		return v, t.fault(err)
	}
	if len(t.path) < 2 {
		return v, nil
	}
	at := t.path[0].text
	if t.Kind == Args {
		at = "args" + at
	}
	v, missing, err := follow(v, at, t.path[1:])
	if err != nil {
		fault := t.fault(err)
		fault.MissingKey = missing
		return v, fault
	}
	return v, nil
}

// start returns the value of t before any of its keys are followed.
func (s Scope) start(t parsedToken) (v jsonv.Value, err error) {
	switch t.Kind {
	case Timestamp:
		return jsonv.NewInt(s.Timestamp + t.offset), nil
	case Unique:
		return jsonv.NewString(s.Unique), nil
	case Env:
		if s.Env == nil {
			return v, errors.New("environment variables cannot be read here")
		}
		text, err := s.Env(t.Name)
		return jsonv.NewString(text), err
	case Args:
		if v = s.Args.Get(t.Name); v.IsZero() {
			err = fmt.Errorf("no argument %q%s", t.Name, alternatives(t.Name, s.Args, "the arguments are", "none was given"))
		}
		return v, err
	}
	vars := s.Vars.object()
	v, set := vars.Lookup(t.Name)
	switch {
	case !set:
		err = fmt.Errorf("unknown variable %q%s", t.Name, alternatives(t.Name, vars, "the variables are", "no variable has been set"))
	case v.IsZero():
		err = fmt.Errorf("the variable %q is undefined: the step that saved it gave no value", t.Name)
	}
	return v, err
}

// Variable returns the variable, or the part of one, that a path leads to, as {{var:PATH}} does.
func (s Scope) Variable(path string) (jsonv.Value, error) {
	token := "{{var:" + path + "}}"
	if !WholeToken(token) {
		return jsonv.Value{}, fmt.Errorf("%q is not the path of a variable", path)
	}
	value, err := s.resolve(token)
	if failed, ok := errors.AsType[*TokenError](err); ok {
		return value, fmt.Errorf("cannot read %q: %w", path, failed.Err)
	}
	return value, err
}

// NewUnique returns a value for {{unique}}. It starts with a letter, so that it can be an identifier or a host name.
func NewUnique() string { return "u" + strings.ToLower(rand.Text()[:11]) }
