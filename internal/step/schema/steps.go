package schema

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// usable returns the tools that a file may hold.
func usable(table *step.Table) []*step.Tool {
	return slices.DeleteFunc(slices.Clone(table.Tools()), func(tool *step.Tool) bool { return len(allowed(tool)) == 0 })
}

func allowed(tool *step.Tool) []*step.Def {
	return slices.DeleteFunc(slices.Clone(tool.Defs), func(def *step.Def) bool { return def.Class == step.Refused })
}

// toolCall is the schema of a step that names a tool and has its parameters under key.
func toolCall(table *step.Table, key string) jsonv.Value {
	var names []string
	var cases []jsonv.Value
	for _, tool := range usable(table) {
		then := object("properties", object(key, ref("tool."+tool.Name)))
		if def := tool.Defs[0]; def.Action != "" || slices.ContainsFunc(def.Params, func(p param.Param) bool { return p.Required }) {
			then = then.With("required", list([]string{key}))
		}
		names, cases = append(names, tool.Name), append(cases, when("tool", tool.Name, then))
	}
	call := annotatable(closedObject(param.Of[stepFields](), false))
	call = withProperty(withProperty(call, "tool", object("enum", list(names))), key, typed("object"))
	return call.With("required", list([]string{"tool"})).With("allOf", jsonv.NewArray(cases...))
}

// entry is the schema of an entry of "steps".
func entry(table *step.Table) jsonv.Value {
	named := func(schema jsonv.Value) jsonv.Value {
		return withProperty(withProperty(schema, "type", jsonv.NewBool(true)), "name", typed("string"))
	}
	types := []string{"tool-call"}
	cases := []jsonv.Value{when("type", "tool-call", named(toolCall(table, "input")))}
	for _, name := range []string{"script", "command", "llm-action", "include"} {
		if tool := table.Tool(name); tool != nil {
			inline := annotatable(named(toolParams(tool)))
			for _, p := range param.Of[stepFields]() {
				inline = withProperty(inline, p.Name, written(&p, false))
			}
			types, cases = append(types, name), append(cases, when("type", name, inline))
		}
	}
	return withProperty(typed("object"), "type", object("enum", list(types))).
		With("required", list([]string{"type"})).With("allOf", jsonv.NewArray(cases...))
}

// toolParams accepts on each action the parameters of the tool's others, except a check that it would ignore.
func toolParams(tool *step.Tool) jsonv.Value {
	schema := typed("object")
	var actions []string
	var cases []jsonv.Value
	for _, def := range allowed(tool) {
		own := typed("object")
		if !def.Open {
			own = actionParams(tool, def)
		}
		if def.Action == "" {
			return describe(own, def.Doc)
		}
		actions, cases = append(actions, def.Action), append(cases, when("action", def.Action, describe(own, def.Doc)))
	}
	schema = withProperty(schema, "action", anyOf(object("enum", list(actions)), ref("textWithToken")))
	return schema.With("required", list([]string{"action"})).With("allOf", jsonv.NewArray(cases...))
}

func actionParams(tool *step.Tool, def *step.Def) jsonv.Value {
	schema := closedObject(def.Params, true)
	accept := func(name string, value jsonv.Value) {
		if schema.Get("properties").Get(name).IsZero() {
			schema = withProperty(schema, name, value)
		}
	}
	if def.Action != "" {
		accept("action", jsonv.NewBool(true))
	}
	if tool.Connects {
		accept(step.ConnectionParam, describe(typed("string"), connectionDoc))
	}
	// As patterns, so that an editor accepts them and does not suggest them.
	var ignored []string
	for _, other := range tool.Defs {
		for _, p := range other.Params {
			if !p.Check && schema.Get("properties").Get(p.Name).IsZero() && !slices.Contains(ignored, p.Name) {
				ignored = append(ignored, p.Name)
			}
		}
	}
	if ignored != nil {
		schema = schema.With("patternProperties", object("^("+strings.Join(ignored, "|")+")$", jsonv.NewBool(true)))
	}
	return schema
}
