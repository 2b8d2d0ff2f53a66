package schema

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

const tokenPattern = `\{\{\s*(var:|env:|args|unique|timestamp)[^}]*\}\}`

// orToken lets a token stand for a value that could not otherwise be one.
func orToken(p *param.Param, schema jsonv.Value) jsonv.Value {
	switch {
	case p.TakesSteps():
		return schema.With("items", ref("command")).With("minItems", jsonv.NewInt(1))
	case p.Enum != nil:
		return anyOf(schema, ref("textWithToken"))
	case len(p.Kinds) > 0 && !slices.Contains(p.Kinds, jsonv.String):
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

func requiring(key string) jsonv.Value { return object("required", list(key)) }

func anyOf(schemas ...jsonv.Value) jsonv.Value { return object("anyOf", jsonv.NewArray(schemas...)) }

func ref(name string) jsonv.Value { return object("$ref", jsonv.NewString("#/$defs/"+name)) }

func matching(pattern string) jsonv.Value {
	return typed("string").With("pattern", jsonv.NewString(pattern))
}

func describe(schema jsonv.Value, doc string) jsonv.Value {
	if doc == "" {
		return schema
	}
	return schema.With("description", jsonv.NewString(doc))
}

func typed(name string) jsonv.Value { return object("type", jsonv.NewString(name)) }

func object(key string, value jsonv.Value) jsonv.Value { return jsonv.NewObject().With(key, value) }

func list(words ...string) jsonv.Value { return param.Encode(words) }
