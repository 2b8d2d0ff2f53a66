package openapi

import (
	"fmt"
	"slices"
	"strings"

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
	case "format", "pattern", "$ref":
		return []jsonv.Kind{jsonv.String}
	case "uniqueItems", "nullable", "x-nullable", "readOnly", "writeOnly":
		return []jsonv.Kind{jsonv.Bool}
	case "required": // that of a property, or of a parameter of 2.0, may be about itself
		return []jsonv.Kind{jsonv.Array, jsonv.Bool}
	case "enum", "allOf", "anyOf", "oneOf", "prefixItems":
		return []jsonv.Kind{jsonv.Array}
	case "properties", "patternProperties", "dependentSchemas", "dependentRequired":
		return []jsonv.Kind{jsonv.Object}
	}
	return nil
}

// keywordValue returns m's value, with a number or a boolean in quotes read as that where the keyword takes one.
func keywordValue(m jsonv.Member) jsonv.Value {
	if m.Value.Kind() != jsonv.String {
		return m.Value
	}
	taken := kindsTaken(m.Key)
	if on, ok := truth(m.Value); ok && slices.Contains(taken, jsonv.Bool) {
		return jsonv.NewBool(on)
	}
	if number, err := jsonv.Parse(m.Value.Str()); err == nil && number.Kind() == jsonv.Number && slices.Contains(taken, jsonv.Number) {
		return number
	}
	return m.Value
}

// truth reads a boolean, which may be in quotes, or one of YAML 1.1's words.
func truth(v jsonv.Value) (on, ok bool) {
	if v.Kind() != jsonv.Bool && v.Kind() != jsonv.String {
		return false, false
	}
	switch strings.ToLower(v.Text()) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func isTrue(v jsonv.Value) bool {
	on, _ := truth(v)
	return on
}

// saysNothing reports whether v is left out or empty. Generators write null for what is not set, and PHP [] for {}.
func saysNothing(v jsonv.Value) bool {
	return v.Kind() <= jsonv.Null || (v.Kind() == jsonv.Array || v.Kind() == jsonv.Object) && v.Len() == 0
}

// wrongKind says why a keyword cannot be applied, or returns "".
func wrongKind(m jsonv.Member) string {
	taken := kindsTaken(m.Key)
	switch v := keywordValue(m); {
	case taken == nil || saysNothing(v):
	case !slices.Contains(taken, v.Kind()):
		return fmt.Sprintf("%q must be %s, not %s", m.Key, withArticle(taken[0]), kindOf(v))
	case m.Key == "required" && v.Kind() == jsonv.Array && !listsNames(v):
		return `"required" must be a list of names`
	case m.Key == "dependentRequired" && slices.ContainsFunc(v.Members(), func(m jsonv.Member) bool { return !listsNames(m.Value) }):
		return `"dependentRequired" must give a list of names for each property`
	case v.Get("$ref").Kind() == jsonv.String:
		return fmt.Sprintf("%q cannot be a reference", m.Key)
	}
	return ""
}

func listsNames(v jsonv.Value) bool {
	nested := func(item jsonv.Value) bool { return item.Kind() == jsonv.Array || item.Kind() == jsonv.Object }
	return saysNothing(v) || v.Kind() == jsonv.Array && !slices.ContainsFunc(v.Items(), nested)
}
