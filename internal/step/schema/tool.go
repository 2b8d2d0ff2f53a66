package schema

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

const connectionDoc = "The connection's name."

// A Flat is a parameter of a tool as a whole.
type Flat struct {
	param.Param
	// Actions are those that take it, if only a few of the tool's do.
	Actions []string
}

// Flatten returns one list of parameters for the actions of a tool that a live call may use.
// It accepts whatever one of them does; the table judges a call exactly.
func Flatten(tool *step.Tool) []Flat {
	defs := slices.DeleteFunc(slices.Clone(tool.Defs), func(d *step.Def) bool { return d.Class != step.Core && d.Class != step.Debug })
	var params []Flat
	var actions []string
	for _, def := range defs {
		if def.Action != "" {
			actions = append(actions, def.Action)
		}
	}
	text := []jsonv.Kind{jsonv.String}
	if actions != nil {
		params = append(params, Flat{Param: param.Param{Name: "action", Kinds: text, Enum: actions, Required: true}})
	}
	has := func(name string) bool {
		return slices.ContainsFunc(params, func(p Flat) bool { return p.Name == name })
	}
	for _, def := range defs {
		for _, p := range def.Params {
			if !has(p.Name) {
				params = append(params, shared(defs, p))
			}
		}
	}
	if tool.Connects && !has(step.ConnectionParam) {
		params = append(params, Flat{Param: param.Param{Name: step.ConnectionParam, Kinds: text, Doc: connectionDoc}})
	}
	return params
}

// maxNamedActions is the most [Flat.Actions].
const maxNamedActions = 3

// shared widens p to what every step of defs takes under its name.
func shared(defs []*step.Def, p param.Param) Flat {
	var users []string
	for _, def := range defs {
		other := param.Find(def.Params, p.Name)
		if other == nil {
			p.Required = false
			continue
		}
		p = widen(p, *other)
		users = append(users, def.Action)
	}
	if len(users) == len(defs) || len(users) > maxNamedActions {
		users = nil
	}
	return Flat{p, users}
}

func widen(p, other param.Param) param.Param {
	if !jsonv.Equal(p.Schema(), other.Schema()) {
		p.Kinds, p.Enum = union(p.Kinds, other.Kinds), union(p.Enum, other.Enum)
		p.Integer = p.Integer && other.Integer
		p.Min, p.Max, p.Element, p.Fields = nil, nil, nil, nil
	}
	if !jsonv.Equal(p.Default, other.Default) {
		p.Default = jsonv.Value{}
	}
	p.Required = p.Required && other.Required
	return p
}

// union joins two lists of what is allowed, of which an empty one allows anything.
func union[T comparable](a, b []T) []T {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
