package gocode

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// opening does what a run does before step 1.
func (g *generator) opening() (lines []string) {
	seq := g.Sequence
	if !g.program.Opens && !slices.ContainsFunc(g.program.Reached, isScripted) {
		return nil
	}
	if launch := g.program.Launch; launch != nil {
		g.own = launchName(launch)
	}
	for _, c := range seq.Connections {
		lines = append(lines, g.declared(c)...)
	}
	g.at("startUrl")
	if g.program.Launch == nil && g.usesOwnPage() {
		lines = append(lines, g.start()...)
	}
	return lines
}

func isScripted(s *plan.Step) bool { return s.Is(step.Scripted) }

func launchName(s *plan.Step) string {
	return cmp.Or(suite.NormalizeReference(s.Text(param.Connection)), suite.DefaultReference)
}

func (g *generator) usesOwnPage() bool {
	return slices.ContainsFunc(g.program.Reached, func(s *plan.Step) bool { return (s.Needs.Page || isScripted(s)) && s.Connection() == "" })
}

// start opens startUrl, unless the first step would leave it at once.
func (g *generator) start() []string {
	steps := g.program.Steps
	if steps[0].Is(step.Launches) && len(steps) > 1 {
		steps = steps[1:]
	}
	for len(steps) > 1 && steps[0].Is(step.Prepares) {
		steps = steps[1:]
	}
	if steps[0].Is(step.Loads) && cmp.Or(steps[0].Connection(), g.own) == g.own {
		return nil
	}
	return g.visit(g.own, g.Sequence.StartURL)
}

// visit loads a URL, if there is one.
func (g *generator) visit(connection, url string) []string {
	if url == "" {
		return nil
	}
	params := jsonv.NewObject().With("action", jsonv.NewString("goto")).With("url", jsonv.NewString(url))
	if connection != "" {
		params = params.With(step.ConnectionParam, jsonv.NewString(connection))
	}
	return g.step(&plan.Step{Resolved: g.Table.Resolve(suite.Step{Tool: "navigate", Params: params, Line: g.line})})
}

func (g *generator) declared(c suite.Connection) []string {
	g.line = c.Line
	if c.Auth != "" || c.Reference == g.own && g.Sequence.Auth != "" {
		g.refuse(`in Go only the test's own tab can start with an "auth"; have %q run a sequence that signs in`, c.Reference)
	}
	lines := comment(c.Role)
	if c.NewInstance && c.Profile == "" {
		lines = append(lines, g.newUser(c.Reference))
	} else {
		params := jsonv.NewObject().With("reference", jsonv.NewString(c.Reference))
		if c.Profile != "" {
			params = params.With("profile", jsonv.NewString(c.Profile))
		}
		lines = append(lines, call("s.Step", `"launchChrome"`, expression(params, quote)))
	}
	return append(lines, g.visit(c.Reference, cmp.Or(c.URL, g.Sequence.StartURL))...)
}

func (g *generator) newUser(name string) string {
	return g.declare(name) + " := " + call("s.NewUser", quote(name))
}

// launch writes a launchChrome step for which Go has a better way, or returns nil.
func (g *generator) launch(s *plan.Step, params jsonv.Value) []string {
	name, url := launchName(s), s.Params.Get("url").Str()
	_, live := g.sessions[name]
	live = live || g.declares(name)
	plain := len(params.Without("reference").Without("url").Without("forceNewInstance").Without("headless").Without("autoConnect").Members()) == 0
	switch {
	case live || !plain || step.HasToken(name) || s.Teardown:
	case s == g.program.Launch && !g.needsName(name, s, false):
		g.sessions[name] = "s"
		return append([]string{}, g.visit(name, url)...)
	case s != g.program.Launch && params.Get("forceNewInstance").Bool() && !g.needsName(name, s, true):
		return append([]string{g.newUser(name)}, g.visit(name, url)...)
	}
	if s == g.program.Launch && !live && g.Sequence.Auth != "" {
		g.refuse(`in Go only the test's own tab can start with an "auth", and this opens another`)
	}
	return nil
}

// needsName reports whether the connection that a step opens must keep its name, for more than steps to run on it.
// One that has a variable of its own can be closed, but is not yet there when the clean-ups are written.
func (g *generator) needsName(name string, opener *plan.Step, ownVariable bool) bool {
	return slices.ContainsFunc(g.program.Reached, func(s *plan.Step) bool {
		is := func(other string) bool { return suite.NormalizeReference(other) == name || step.HasToken(other) }
		named := slices.ContainsFunc(s.Texts(param.Connection, param.NewName, param.Popup), is)
		runsOn := is(s.Connection())
		switch {
		case s == opener:
			return false
		case isScripted(s) || s.HidesCallee || step.HasToken(s.Connection()) || !s.Params.Get("connections").IsZero():
			return true
		case !g.isOwn(s) || s.Teardown && ownVariable:
			return named || runsOn
		}
		return named && (!ownVariable || s.Def == nil || s.Def.Name() != "tab close")
	})
}

// declare returns a new Go variable for a connection.
func (g *generator) declare(connection string) string {
	letters := []rune(camelCase(connection))
	letters[0] = unicode.ToLower(letters[0])
	name := string(letters)
	if !token.IsIdentifier(name) {
		name = "tab" + camelCase(connection)
	}
	taken := slices.AppendSeq([]string{"t", "opts", "seqtest"}, maps.Values(g.sessions))
	for _, local := range locals {
		taken = append(taken, local.name)
	}
	for _, imported := range imports {
		taken = append(taken, path.Base(imported))
	}
	for slices.Contains(taken, name) || types.Universe.Lookup(name) != nil {
		name += "Tab"
	}
	g.sessions[connection] = name
	return name
}

// withoutUnusedSessions keeps a connection that no step uses from being declared, which Go would not compile.
func (g *generator) withoutUnusedSessions(body string) string {
	used := identifiers(body)
	body = "\n" + body
	for _, name := range g.sessions {
		if used[name] == 1 {
			body = strings.Replace(body, "\n"+name+" := ", "\n", 1)
		}
	}
	return body[1:]
}
