package step

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/suite"
)

// A Resolved is a step as it is written, with what the table knows of it.
type Resolved struct {
	suite.Step
	Def    *Def  // nil if a token hides the action, or the step may not run
	Err    error // why Def is nil
	Needs  Needs
	Inline []Inline

	traits Trait
	roles  []roleAt
}

// Resolve looks a step up. One whose action a token hides has the traits that all of its tool's actions share.
func (t *Table) Resolve(s suite.Step) Resolved {
	s.Params = t.Spelled(s.Tool, s.Params)
	r := Resolved{Step: s}
	r.Def, r.Err = t.Lookup(s.Tool, s.Params)
	tool := t.byName[s.Tool]
	if tool == nil {
		return r
	}
	r.roles = tool.roles
	if r.Def != nil {
		r.Needs = r.Def.Needs(s.Params)
		r.traits = r.Def.traitsOf(s.Params)
		r.Inline = t.resolveInline(r.Def, s.Params)
		return r
	}
	r.traits = ^Trait(0)
	for _, def := range tool.Defs {
		r.traits &= def.traitsOf(s.Params)
	}
	return r
}

// ResolveCall is [Table.Resolve] for a step that is in no file.
func (t *Table) ResolveCall(tool string, params jsonv.Value) *Resolved {
	return new(t.Resolve(suite.Step{Tool: tool, Params: params}))
}

// Is reports whether the step has any of these traits.
func (r *Resolved) Is(traits Trait) bool { return r.traits&traits != 0 }

// UsesBrowser reports whether the step needs a browser, for its page or to make a connection.
func (r *Resolved) UsesBrowser() bool { return r.Needs.Page || r.Is(Opens) }

// Connection returns, normalised, the connection that the step runs on, or "" if it names none.
func (r *Resolved) Connection() string {
	return suite.NormalizeReference(r.Params.Get(ConnectionParam).Str())
}

// Tokens returns those in the parameters that are interpolated.
func (r *Resolved) Tokens() (tokens []interp.Token) {
	params := r.Params
	if r.Def != nil {
		params = r.Def.Interpolated(params)
	}
	params.EachString(func(text string) { tokens = append(tokens, interp.Tokens(text)...) })
	return tokens
}

// TakesPatience reports whether the step leaves it to the run how long it waits.
func (r *Resolved) TakesPatience() bool {
	return slices.ContainsFunc(r.Keys(param.Patience), func(key string) bool { return r.Params.Get(key).Kind() <= jsonv.Null })
}

// HidesScript reports whether the step runs JavaScript that is in a file of its own.
func (r *Resolved) HidesScript() bool { return r.Text(param.ScriptFile) != "" }

// Files returns those that the step reads, less its script and its baselines. Their names may hold tokens.
func (r *Resolved) Files() []string {
	if r.Def == nil || r.Def.Files == nil {
		return nil
	}
	return slices.DeleteFunc(r.Def.Files(r.Params), func(name string) bool { return name == "" })
}

// Texts returns what is given to the parameters that have any of these roles, less what is empty.
func (r *Resolved) Texts(roles ...param.Role) (texts []string) {
	for _, at := range r.roles {
		if !slices.Contains(roles, at.role) {
			continue
		}
		value := r.Params
		for _, key := range at.path {
			value = value.Get(key)
		}
		if value.Str() != "" {
			texts = append(texts, value.Str())
		}
	}
	return texts
}

// Text returns the first of [Resolved.Texts], or "".
func (r *Resolved) Text(role param.Role) string {
	if texts := r.Texts(role); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// Keys returns the names of the top-level parameters that have a role.
func (r *Resolved) Keys(role param.Role) (keys []string) {
	for _, at := range r.roles {
		if at.role == role && len(at.path) == 1 {
			keys = append(keys, at.path[0])
		}
	}
	return keys
}

// A roleAt is a parameter with a role, by the keys that lead to it.
type roleAt struct {
	role param.Role
	path []string
}

// addRoles adds those of params, and of their fields, that roles lacks.
func addRoles(roles []roleAt, params []param.Param, parent []string) []roleAt {
	for i := range params {
		at := roleAt{params[i].Role, append(slices.Clip(parent), params[i].Name)}
		known := slices.ContainsFunc(roles, func(other roleAt) bool { return slices.Equal(other.path, at.path) })
		if at.role != "" && !known {
			roles = append(roles, at)
		}
		roles = addRoles(roles, params[i].Fields, at.path)
	}
	return roles
}

// openParams gives the roles of an Open step's parameters, which go by their names alone.
type openParams struct {
	URL      string `json:"url" role:"url"`
	StartURL string `json:"startUrl" role:"url"`
	Response struct {
		URL string `json:"url" role:"origin"`
	} `json:"response"`
	Reference    string `json:"reference" role:"connection"`
	NewReference string `json:"newReference" role:"newName"`
	Popup        string `json:"popup" role:"popup"`
}
