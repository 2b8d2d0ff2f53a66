package schema

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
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
			then = then.With("required", list(key))
		}
		names, cases = append(names, tool.Name), append(cases, when("tool", tool.Name, then))
	}
	call := annotatable(param.FileSchema(param.Of[format.Shared](), nil))
	call = withProperty(withProperty(call, "tool", object("enum", list(names...))), key, typed("object"))
	return call.With("required", list("tool")).With("allOf", jsonv.NewArray(cases...))
}

// entry is the schema of an entry of "steps".
func entry(table *step.Table) jsonv.Value {
	named := func(schema jsonv.Value) jsonv.Value {
		return withProperty(withProperty(schema, "type", jsonv.NewBool(true)), "name", typed("string"))
	}
	types := []string{format.ToolCall}
	cases := []jsonv.Value{when("type", format.ToolCall, named(toolCall(table, "input")))}
	for _, name := range param.Find(param.Of[format.Entry](), "type").Enum {
		if tool := table.Tool(name); tool != nil && name != format.ToolCall {
			inline := annotatable(named(toolParams(tool)))
			for _, p := range param.Of[format.Shared]() {
				inline = withProperty(inline, p.Name, p.Schema())
			}
			types, cases = append(types, name), append(cases, when("type", name, inline))
		}
	}
	return withProperty(typed("object"), "type", object("enum", list(types...))).
		With("required", list("type")).With("allOf", jsonv.NewArray(cases...))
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
	schema = withProperty(schema, "action", anyOf(object("enum", list(actions...)), ref("textWithToken")))
	return schema.With("required", list("action")).With("allOf", jsonv.NewArray(cases...))
}

func actionParams(tool *step.Tool, def *step.Def) jsonv.Value {
	schema := param.FileSchema(def.Params, orToken)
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
		accept(step.ShortConnectionParam, describe(typed("string"), connectionDoc))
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
