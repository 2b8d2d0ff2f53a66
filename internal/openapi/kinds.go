package openapi

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// kindsTaken returns the kinds of value that a keyword takes, the usual one first.
// It has none for a keyword that takes any, takes a schema, or is unknown.
func kindsTaken(keyword string) []jsonv.Kind {
	switch keyword {
	case "minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems",
		"minContains", "maxContains", "minProperties", "maxProperties":
		return []jsonv.Kind{jsonv.Number}
	case "exclusiveMinimum", "exclusiveMaximum":
		return []jsonv.Kind{jsonv.Number, jsonv.Bool}
	case "format", "pattern":
		return []jsonv.Kind{jsonv.String}
	case "uniqueItems", "nullable", "x-nullable", "readOnly", "writeOnly":
		return []jsonv.Kind{jsonv.Bool}
	case "required": // a parameter of 2.0 is its own schema, and its "required" is about itself
		return []jsonv.Kind{jsonv.Array, jsonv.Bool}
	case "enum", "allOf", "anyOf", "oneOf", "prefixItems":
		return []jsonv.Kind{jsonv.Array}
	case "properties", "patternProperties", "dependentSchemas", "dependentRequired":
		return []jsonv.Kind{jsonv.Object}
	}
	return nil
}

// keywordValue returns m's value, with a number in quotes read as that number where the keyword takes one.
func keywordValue(m jsonv.Member) jsonv.Value {
	if m.Value.Kind() != jsonv.String || !slices.Contains(kindsTaken(m.Key), jsonv.Number) {
		return m.Value
	}
	number, err := jsonv.Parse(m.Value.Str())
	if err != nil || number.Kind() != jsonv.Number {
		return m.Value
	}
	return number
}

// wrongKind says why a keyword cannot be applied, or returns "". Generators write null for one that is not set.
func wrongKind(m jsonv.Member) string {
	taken := kindsTaken(m.Key)
	v := keywordValue(m)
	if taken == nil || v.Kind() == jsonv.Null || slices.Contains(taken, v.Kind()) {
		return ""
	}
	return fmt.Sprintf("%q must be %s, not %s", m.Key, withArticle(taken[0]), kindOf(v))
}
