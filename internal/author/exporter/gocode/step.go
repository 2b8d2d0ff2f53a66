package gocode

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// step returns the lines that make a step.
func (g *generator) step(s *plan.Step) []string {
	g.line = s.Line
	lines := slices.Concat(comment(s.Name), comment(s.Comment))
	params, ok := g.checked(s)
	if !ok {
		return nil
	}
	if s.Inline != nil {
		return append(lines, g.inline(s)...)
	}
	var launched []string
	if s.Is(step.Launches) {
		launched = g.launch(s, params)
	}
	if launched == nil {
		launched = []string{g.statement(s, params)}
	}
	lines = append(lines, launched...)
	if s == g.program.Launch && s.Params.Get("url").Str() != g.Sequence.StartURL && !g.declares(g.own) {
		lines = append(lines, g.start()...)
	}
	if renamed := s.Text(param.NewName); renamed != "" && suite.NormalizeReference(s.Text(param.Connection)) == g.own {
		g.own = suite.NormalizeReference(renamed)
	}
	return lines
}

// inline writes a step that holds a list of steps.
func (g *generator) inline(s *plan.Step) []string {
	limit := s.Params.Get("timeoutMs")
	if !s.Is(step.Repeats) || limit.Kind() == jsonv.String {
		g.refuse("%s is not written in Go with a list of steps; move them to a helper, which the test can run", s.Tool)
		return nil
	}
	if limit.Kind() != jsonv.Number {
		limit = jsonv.NewInt(g.Settings.ExpectTimeout.Milliseconds())
	}
	lines := []string{"s.Retry(" + duration(limit) + ", func() {"}
	for i := range s.Inline[0].Steps {
		place := fmt.Sprintf("%s > %s step %d", s.Place, s.Inline[0].Param, i+1)
		at := slices.IndexFunc(g.program.Written, func(inner *plan.Step) bool { return inner.Place == place })
		lines = append(lines, g.step(g.program.Written[at])...)
	}
	return append(lines, "})")
}

func (g *generator) declares(name string) bool {
	return slices.ContainsFunc(g.Sequence.Connections, func(c suite.Connection) bool { return c.Reference == name })
}

// checked returns the parameters that count, and whether Go can make the step.
func (g *generator) checked(s *plan.Step) (params jsonv.Value, ok bool) {
	before := len(g.refusals)
	params = s.Params
	if err := g.Table.CheckParams(s.Tool, params); err != nil {
		g.refuse("%s: %v", s.Tool, err)
		return params, false
	}
	if s.Def == nil {
		return params, true
	}
	if s.HidesScript() && len(g.Sequence.Params) > 0 {
		g.refuse("a test in Go has no arguments to give a script in a file of its own; move the step to a helper")
	}
	if s.Is(step.Agent) {
		g.refuse("an llm-action keeps its script beside its file; move it to a helper, which the test can run")
	}
	if g.rules.RefuseIgnored { // in Go, what only looks like a token would be taken for text
		isVariable := func(name string) bool { return g.Table.Saves(g.Sequence, name) }
		for _, flaw := range slices.Concat(s.Def.TextFlaws(params), s.Def.BareVariableFlaws(s.Def.Interpolated(params), isVariable)) {
			g.refuse("%v", flaw)
		}
	}
	for _, flaw := range g.Table.ValueFlaws(s.Def, params) {
		if g.rules.RefuseIgnored || len(flaw.Unused) != 1 {
			g.refuse("%v", flaw)
			continue
		}
		g.warn("%v, so it is left out", flaw)
		params = params.Without(flaw.Unused[0])
	}
	return params, len(g.refusals) == before
}

// statement writes the call that makes a step, on the session of its connection.
func (g *generator) statement(s *plan.Step, params jsonv.Value) string {
	params = g.withFilesMoved(s, g.retargeted(s, params))
	if s.Def != nil && s.Def.MayBeMissing != nil && s.Def.MayBeMissing(params) != "" {
		params = asSchemaCheck(params)
	}
	connection := cmp.Or(s.Connection(), g.own)
	takesConnection := g.Table.Tool(s.Tool).Connects && (s.Def == nil || !s.Def.Open)
	session, known := g.sessions[connection]
	switch {
	case s.Connection() == "" && !s.Needs.Page && !usesConnection(s):
		session = "s"
	case known && (takesConnection || s.Connection() == ""):
		params = params.Without(step.ConnectionParam)
	case s.Connection() != "":
		return g.general("s", s, params)
	case takesConnection:
		return g.general("s", s, params.With(step.ConnectionParam, jsonv.NewString(connection)))
	default:
		g.refuse("in Go, %s cannot run on the connection %q; use replay run", s.Tool, connection)
	}
	if s.Def != nil {
		if typed := (method{g, s, session, params.Without("action")}).write(); typed != "" {
			return typed
		}
	}
	return g.general(session, s, params)
}

// usesConnection reports whether a step that needs no page may yet reach that of its connection.
func usesConnection(s *plan.Step) bool {
	return s.Def == nil || s.Def.Class == step.Flow && s.Tool != "command" || s.Params.Get("cookies").Kind() == jsonv.String
}

// general writes a step as a call of Session.Step.
func (g *generator) general(session string, s *plan.Step, params jsonv.Value) string {
	var items []string
	for _, m := range params.Members() {
		var code string
		switch {
		case m.Key == "script" && s.Text(param.Script) != "":
			code = quote(g.withArgs(s.Text(param.Script)))
		case m.Key == "file" && s.HidesScript():
			code = quote(m.Value.Str())
		case s.Def != nil && s.Def.Interpolated(params).Get(m.Key).IsZero():
			code = expression(s.Params.Get(m.Key), quote)
		case m.Key == "json" || m.Key == "form":
			code = g.body(m.Value)
		default:
			code = g.value(m.Value)
		}
		items = append(items, quote(m.Key)+": "+code)
	}
	if items == nil {
		return call(session+".Step", quote(s.Tool), "nil")
	}
	return call(session+".Step", quote(s.Tool), composite("seqtest.Args", items))
}

// withFilesMoved has the names of files, which are relative to the sequence's, be relative to the test.
func (g *generator) withFilesMoved(s *plan.Step, params jsonv.Value) jsonv.Value {
	var key string
	switch {
	case s.Tool == "input":
		key = "files"
	case s.Tool == "network" || s.Tool == "script":
		key = "file"
	case s.Tool == "request" && params.Get("multipart").Kind() == jsonv.Object:
		return params.With("multipart", g.withPartsMoved(params.Get("multipart")))
	case s.Tool == "command":
		key = "cwd"
	case s.Tool == "assert" && params.Get("operator").Str() == "schema" && params.Get("right").Kind() == jsonv.String:
		key = "right"
	case s.Tool == "screenshot" && params.Get("action").Str() == "compare", s.Tool == "assert" && params.Get("condition").Str() == "outline":
		g.warn("a test in Go has baselines of its own, under testdata; write them with SEQTEST_UPDATE_SNAPSHOTS=1")
	case s.Tool == "screenshot":
		key = "saveToDisk"
	}
	names, given := params.Lookup(key)
	if !given {
		return params
	}
	return params.With(key, g.filesMoved(names))
}

// withPartsMoved moves the files among the fields of a multipart body.
func (g *generator) withPartsMoved(fields jsonv.Value) jsonv.Value {
	for _, field := range fields.Members() {
		parts := slices.Clone(step.ListOf(field.Value))
		for i, part := range parts {
			if file, given := part.Lookup("file"); given {
				parts[i] = part.With("file", g.filesMoved(file))
			}
		}
		if field.Value.Kind() == jsonv.Array {
			fields = fields.With(field.Key, jsonv.NewArray(parts...))
		} else {
			fields = fields.With(field.Key, parts[0])
		}
	}
	return fields
}

func (g *generator) filesMoved(names jsonv.Value) jsonv.Value {
	folder := g.fromTest(filepath.Join(g.Dir, path.Dir(g.Sequence.Path)))
	moved, _ := names.MapStrings(func(name jsonv.Value) (jsonv.Value, error) {
		tokens := interp.Tokens(name.Str())
		switch {
		case filepath.IsAbs(name.Str()) || name.Str() == "" || folder == ".":
			return name, nil
		case len(tokens) == 0:
			return jsonv.NewString(path.Join(folder, name.Str())), nil
		case strings.HasPrefix(name.Str(), tokens[0].Text):
			g.warn("if %s gives the name of a file, that is now relative to the test, and not to the sequence", tokens[0].Text)
			return name, nil
		}
		return jsonv.NewString(folder + "/" + name.Str()), nil
	})
	return moved
}
