// Package schema describes the step table to others: as JSON Schema for editors
// and MCP clients, and as the step reference for people.
package schema

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// ForParams returns the schema of an object with these parameters. Defaults are
// told in the descriptions, since some clients send a "default" as if it were given.
func ForParams(params []param.Param) jsonv.Value {
	return objectOf(params, func(p *param.Param) jsonv.Value { return describe(shape(p), docWithDefault(p)) })
}

func objectOf(params []param.Param, property func(*param.Param) jsonv.Value) jsonv.Value {
	properties := jsonv.NewObject()
	var required []string
	for i := range params {
		properties = properties.With(params[i].Name, property(&params[i]))
		if params[i].Required {
			required = append(required, params[i].Name)
		}
	}
	schema := typed("object").With("properties", properties)
	if required != nil {
		schema = schema.With("required", list(required))
	}
	return schema
}

// shape is the schema of a parameter's value.
func shape(p *param.Param) jsonv.Value {
	if p.Fields != nil {
		return ForParams(p.Fields)
	}
	return withElement(constraints(p), p, shape)
}

// constraints is the part of a schema that does not look inside lists and objects.
func constraints(p *param.Param) jsonv.Value {
	var types []string
	for _, kind := range p.Kinds {
		if kind == jsonv.Number && p.Integer {
			types = append(types, "integer")
		} else {
			types = append(types, kind.String())
		}
	}
	schema := typed(types...)
	if p.Enum != nil {
		schema = schema.With("enum", list(p.Enum))
	}
	if p.Min != nil {
		schema = schema.With("minimum", jsonv.NewNumber(*p.Min))
	}
	if p.Max != nil {
		schema = schema.With("maximum", jsonv.NewNumber(*p.Max))
	}
	return schema
}

// withElement adds what a list or a map holds. A list always has "items", which some clients demand.
func withElement(schema jsonv.Value, p *param.Param, element func(*param.Param) jsonv.Value) jsonv.Value {
	isList := slices.Contains(p.Kinds, jsonv.Array)
	switch {
	case isList && p.Element == nil:
		return schema.With("items", jsonv.NewObject())
	case isList:
		return schema.With("items", element(p.Element))
	case p.Element != nil:
		return schema.With("additionalProperties", element(p.Element))
	}
	return schema
}

func docWithDefault(p *param.Param) string {
	if p.Default.IsZero() {
		return p.Doc
	}
	return p.Doc + " Default " + p.Default.Text() + "."
}

func describe(schema jsonv.Value, doc string) jsonv.Value {
	if doc == "" {
		return schema
	}
	return schema.With("description", jsonv.NewString(doc))
}

func typed(types ...string) jsonv.Value {
	switch len(types) {
	case 0:
		return jsonv.NewObject()
	case 1:
		return object("type", jsonv.NewString(types[0]))
	}
	return object("type", list(types))
}

func object(key string, value jsonv.Value) jsonv.Value {
	return jsonv.NewObject(jsonv.Member{Key: key, Value: value})
}

func list(words []string) jsonv.Value {
	items := make([]jsonv.Value, len(words))
	for i, word := range words {
		items[i] = jsonv.NewString(word)
	}
	return jsonv.NewArray(items...)
}
