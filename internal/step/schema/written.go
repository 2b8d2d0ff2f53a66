package schema

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

const tokenPattern = `\{\{\s*(var:|env:|args|unique|timestamp)[^}]*\}\}`

// closedObject is the schema of an object as a file holds it, with no keys but these.
func closedObject(params []param.Param, tokens bool) jsonv.Value {
	return objectOf(params, func(p *param.Param) jsonv.Value {
		return describe(written(p, tokens), p.Doc).With("default", p.Default)
	}).With("additionalProperties", jsonv.NewBool(false))
}

// written is the schema of a value in a file. With tokens, one may stand for it or for any part of it.
func written(p *param.Param, tokens bool) jsonv.Value {
	tokens = tokens && !p.Literal
	schema := withElement(constraints(p), p, func(element *param.Param) jsonv.Value { return written(element, tokens) })
	if p.Fields != nil {
		schema = closedObject(p.Fields, tokens)
	}
	switch {
	case tokens && p.Enum != nil:
		return anyOf(schema, ref("textWithToken"))
	case tokens && len(p.Kinds) > 0 && !slices.Contains(p.Kinds, jsonv.String):
		return anyOf(schema, ref("token"))
	}
	return schema
}

// annotatable allows the keys that start with "_" or "$".
func annotatable(schema jsonv.Value) jsonv.Value {
	return schema.With("patternProperties", schema.Get("patternProperties").With(`^[_$]`, jsonv.NewBool(true)))
}

func withProperty(schema jsonv.Value, name string, value jsonv.Value) jsonv.Value {
	return schema.With("properties", schema.Get("properties").With(name, value))
}

// when applies then to an object whose key has this value.
func when(key, value string, then jsonv.Value) jsonv.Value {
	return object("if", withProperty(requiring(key), key, object("const", jsonv.NewString(value)))).With("then", then)
}

func requiring(key string) jsonv.Value { return object("required", list([]string{key})) }

func anyOf(schemas ...jsonv.Value) jsonv.Value { return object("anyOf", jsonv.NewArray(schemas...)) }

func ref(name string) jsonv.Value { return object("$ref", jsonv.NewString("#/$defs/"+name)) }

func matching(pattern string) jsonv.Value {
	return typed("string").With("pattern", jsonv.NewString(pattern))
}
