package compare_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
)

// A maker writes random JSON from so few parts that schemas and values often meet.
type maker struct{ *rand.Rand }

func (m maker) oneOf(words string) string {
	choices := strings.Fields(words)
	return choices[m.IntN(len(choices))]
}

func (m maker) list(most int, item func() string) string {
	items := make([]string, m.IntN(most+1))
	for i := range items {
		items[i] = item()
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (m maker) object(keys string, member func() string) string {
	var members []string
	for key := range strings.FieldsSeq(keys) {
		if m.IntN(2) == 0 {
			members = append(members, fmt.Sprintf("%q:%s", key, member()))
		}
	}
	m.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return "{" + strings.Join(members, ",") + "}"
}

const (
	someNumbers = "0 -0 0.0 1 1.0 10e-1 2 3 -1 -2 0.5 1.5 0.25 100 1e2"
	someKeys    = "a b ab c/~"
)

func (m maker) value(depth int) string {
	inner := func() string { return m.value(depth - 1) }
	switch kind := m.IntN(6); {
	case depth > 0 && kind < 2:
		return m.object(someKeys, inner)
	case depth > 0 && kind < 4:
		return m.list(3, inner)
	case kind%2 == 0:
		return m.oneOf(someNumbers)
	}
	return m.oneOf(`null true false "" "a" "ab" "1" "é😀" "a@b.c"`)
}

// schema refers only to refs at the value in hand, and to the root further in, so that no reference loops.
func (m maker) schema(depth int, refs string) string {
	if m.IntN(8) == 0 {
		return m.oneOf("true false {}")
	}
	return "{" + m.keywords(depth, refs) + "}"
}

func (m maker) keywords(depth int, refs string) string {
	var members []string
	used := map[string]bool{}
	for range 1 + m.IntN(depth+2) {
		for _, keyword := range m.related(depth) {
			if used[keyword] || refs == "" && strings.HasPrefix(keyword, "$") {
				continue
			}
			used[keyword] = true
			member := fmt.Sprintf("%q:%s", keyword, m.operand(keyword, depth, refs))
			if m.IntN(40) == 0 && !strings.HasPrefix(keyword, "$") {
				member = `"` + strings.ToUpper(member[1:2]) + member[2:]
			}
			members = append(members, member)
		}
	}
	return strings.Join(members, ",")
}

// related returns keywords that bear on each other.
func (m maker) related(depth int) []string {
	groups := `type type enum const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format
		minItems maxItems uniqueItems required minProperties maxProperties dependentRequired $ref $dynamicRef unknown`
	if depth > 0 && m.IntN(3) > 0 {
		groups = `allOf anyOf oneOf not if if+then if+then+else else items prefixItems prefixItems+items items+additionalItems
			contains contains+minContains contains+maxContains minContains unevaluatedItems anyOf+unevaluatedItems
			properties patternProperties additionalProperties properties+patternProperties+additionalProperties propertyNames
			unevaluatedProperties allOf+unevaluatedProperties if+unevaluatedProperties dependentSchemas dependencies`
	}
	return strings.Split(m.oneOf(groups), "+")
}

func (m maker) operand(keyword string, depth int, refs string) string {
	const types = `"null" "boolean" "object" "array" "number" "integer" "string"`
	here := func() string { return m.schema(depth-1, refs) }
	inside := func() string { return m.schema(depth-1, "# #/$defs/d #named") }
	names := func() string { return m.oneOf(`[] ["a"] ["b"] ["a","ab"] ["c/~"]`) }
	either := func(a, b string) string { return []string{a, b}[m.IntN(2)] }
	switch keyword {
	case "type":
		return either(m.oneOf(types), m.list(2, func() string { return m.oneOf(types) }))
	case "enum":
		return m.list(4, func() string { return m.value(m.IntN(2)) })
	case "const", "unknown":
		return m.value(m.IntN(2))
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return m.oneOf(someNumbers) // a float holds each exactly
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		return m.oneOf("0 1 2 2.0 3 -1")
	case "pattern":
		return m.oneOf(`"" "^a" "b$" "^.$" "\\d"`)
	case "format":
		return m.oneOf(`"email" "date" "other"`)
	case "uniqueItems":
		return m.oneOf("true true false")
	case "required":
		return names()
	case "dependentRequired":
		return m.object("a b", names)
	case "$ref", "$dynamicRef":
		return `"` + m.oneOf(refs) + `"`
	case "allOf", "anyOf", "oneOf":
		return m.list(3, here)
	case "not", "if", "then", "else":
		return either(here(), either(here(), "null"))
	case "dependentSchemas":
		return m.object("a b", here)
	case "dependencies":
		return m.object("a b", func() string { return either(names(), here()) })
	case "items":
		return either(inside(), m.list(2, inside))
	case "prefixItems":
		return m.list(2, inside)
	case "properties":
		return m.object(someKeys, inside)
	case "patternProperties":
		return m.object("^a b$", inside)
	}
	return inside()
}

func (m maker) document() string {
	draft, anchor := "", m.oneOf(`"$anchor":"named" "$dynamicAnchor":"named"`)
	if m.IntN(3) == 0 {
		draft, anchor = `"$schema":"http://json-schema.org/draft-07/schema#",`, `"$id":"#named"`
	}
	return fmt.Sprintf(`{%s"$defs":{"d":%s,"e":{%s,"allOf":[%s]}},%s}`,
		draft, m.schema(1, ""), anchor, m.schema(1, ""), m.keywords(1+m.IntN(2), "#/$defs/d #named"))
}

// FIX-11. Stored files had their verdicts from this library, and keep them under rule set 1.
func TestSchemasAgreeWithTheLibrary(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(1, 2))}
	verdicts := map[bool]int{}
	for range 500 {
		text := m.document()
		var schema jsonschema.Schema
		require.NoError(t, json.Unmarshal([]byte(text), &schema), text)
		resolved, err := schema.Resolve(nil)
		require.NoError(t, err, text)
		for range 6 {
			data := m.value(2)
			var instance any
			require.NoError(t, json.Unmarshal([]byte(data), &instance))
			misfit := resolved.Validate(instance)
			outcome, err := compare.Check(jsonv.NewString(data), "schema", value(t, text))
			require.NoError(t, err, text)
			require.Equal(t, misfit == nil, outcome.Holds, "schema %s\nvalue %s\nlibrary: %v\nours: %s", text, data, misfit, outcome.Why)
			verdicts[outcome.Holds]++
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 500)
}

func TestADraft7ReferenceEvaluatesNothing(t *testing.T) {
	schema := `{"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"d": {"items": true}},
		"allOf": [{"$ref": "#/definitions/d"}], "unevaluatedItems": false}`
	outcome, err := compare.Check(value(t, "[1]"), "schema", value(t, schema))
	require.NoError(t, err)
	assert.False(t, outcome.Holds)
}
