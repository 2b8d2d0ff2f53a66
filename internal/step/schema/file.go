// Package schema describes the step table to others: as JSON Schema for editors
// and MCP clients. Its tests generate the step reference for people.
package schema

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// ForFile returns the JSON Schema of a sequence file whose steps are the table's.
func ForFile(table *step.Table) jsonv.Value {
	file := annotatable(param.FileSchema(param.Of[format.File](), nil))
	properties := file.Get("properties")
	steps := func(key, def string) jsonv.Value { return properties.Get(key).With("items", ref(def)) }
	properties = properties.
		With("cases", properties.Get("cases").With("minProperties", jsonv.NewInt(1))).
		With("commands", steps("commands", "command").With("minItems", jsonv.NewInt(1))).
		With("steps", steps("steps", "entry").With("minItems", jsonv.NewInt(1))).
		With("teardown", steps("teardown", "command"))
	file = file.With("properties", format.Ordered(properties, format.Others, "commands", "steps", "teardown"))
	file = file.With("oneOf", jsonv.NewArray(requiring("commands"), requiring("steps"), requiring("script")))

	defs := object("token", matching(`^`+tokenPattern+`$`)).With("textWithToken", matching(tokenPattern)).
		With("command", toolCall(table, "params")).With("entry", entry(table))
	for _, tool := range usable(table) {
		defs = defs.With("tool."+tool.Name, toolParams(tool))
	}
	return document("seqtest sequence", file.With("$defs", defs))
}

// ForSettings returns the JSON Schema of a settings file with these keys.
func ForSettings(keys []param.Param) jsonv.Value {
	return document("seqtest settings", param.FileSchema(keys, nil))
}

func document(title string, body jsonv.Value) jsonv.Value {
	head := object("$schema", jsonv.NewString("https://json-schema.org/draft/2020-12/schema")).With("title", jsonv.NewString(title))
	return jsonv.NewObject(slices.Concat(head.Members(), body.Members())...)
}
