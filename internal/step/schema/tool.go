package schema

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

const connectionDoc = "The connection's name."

// ForTool returns one flat schema for the actions of a tool that a live call may use.
// It accepts whatever one of them does; the table judges a call exactly.
func ForTool(tool *step.Tool) jsonv.Value {
	defs := slices.DeleteFunc(slices.Clone(tool.Defs), func(d *step.Def) bool { return d.Class != step.Core && d.Class != step.Debug })
	var params []param.Param
	var actions []string
	for _, def := range defs {
		if def.Action != "" {
			actions = append(actions, def.Action)
		}
	}
	if actions != nil {
		params = append(params, param.Param{Name: "action", Kinds: []jsonv.Kind{jsonv.String}, Enum: actions, Required: true})
	}
	has := func(name string) bool {
		return slices.ContainsFunc(params, func(p param.Param) bool { return p.Name == name })
	}
	for _, def := range defs {
		for _, p := range def.Params {
			if !has(p.Name) {
				params = append(params, shared(defs, p))
			}
		}
	}
	if tool.Connects && !has(step.ConnectionParam) {
		params = append(params, param.Param{Name: step.ConnectionParam, Kinds: []jsonv.Kind{jsonv.String}, Doc: connectionDoc})
	}
	return ForParams(params)
}

// maxNamedActions is how many of the actions that take a parameter its description names.
const maxNamedActions = 3

// shared widens p to what every step of defs takes under its name.
func shared(defs []*step.Def, p param.Param) param.Param {
	var users []string
	for _, def := range defs {
		i := slices.IndexFunc(def.Params, func(other param.Param) bool { return other.Name == p.Name })
		if i < 0 {
			p.Required = false
			continue
		}
		p, users = widen(p, def.Params[i]), append(users, def.Action)
	}
	if len(users) < len(defs) && len(users) <= maxNamedActions {
		p.Doc = strings.Join(users, ", ") + ": " + p.Doc
	}
	return p
}

func widen(p, other param.Param) param.Param {
	if !jsonv.Equal(shape(&p), shape(&other)) {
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
