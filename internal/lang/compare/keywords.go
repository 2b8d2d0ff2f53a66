package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

var (
	// annotations say something to a reader, or name a schema, and check nothing.
	annotations = strings.Fields(`$schema $id $anchor $dynamicAnchor $vocabulary $comment $defs definitions
		title description default examples deprecated readOnly writeOnly contentEncoding contentMediaType contentSchema`)
	onlyDraft7 = []string{"additionalItems", "dependencies"}
	only2020   = []string{"prefixItems", "dependentRequired", "dependentSchemas"}
	keywords   = slices.Concat(annotations, onlyDraft7, only2020, strings.Fields(`$ref $dynamicRef type enum const format
		allOf anyOf oneOf not if then else minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern
		items contains minContains maxContains minItems maxItems uniqueItems unevaluatedItems
		properties patternProperties additionalProperties unevaluatedProperties propertyNames required minProperties maxProperties`))

	// partners gives, for a keyword that does nothing alone, the one that it needs.
	partners = map[string]string{"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}
)

// respelled corrects the case of a schema's own keywords, which count in any case.
func respelled(schema jsonv.Value) jsonv.Value {
	for _, m := range schema.Members() {
		i := slices.IndexFunc(keywords, func(keyword string) bool { return strings.EqualFold(keyword, m.Key) })
		if i >= 0 && keywords[i] != m.Key {
			schema = schema.Without(m.Key).With(keywords[i], m.Value)
		}
	}
	return schema
}

// Unchecked returns an error for each keyword of a schema that would check nothing.
// It leaves an invalid schema, and what pending says is yet to be replaced, for [Check].
func Unchecked(schema jsonv.Value, pending func(text string) bool) (problems []error) {
	if schema.HoldsOver(jsonv.MaxTree) {
		return nil
	}
	index := newSchemaIndex(schema, strings.Contains(schema.Get("$schema").Str(), "draft-07"))
	for _, n := range index.nodes {
		for _, m := range n.value.Members() {
			if pending(m.Value.Str()) && m.Key == "format" {
				continue
			}
			if why := index.whyUnchecked(n.value, m); why != "" {
				problems = append(problems, fmt.Errorf("the schema at #%s: %s", n.pointer, why))
			}
		}
	}
	return problems
}

func (x *schemaIndex) whyUnchecked(schema jsonv.Value, m jsonv.Member) string {
	partner := partners[m.Key]
	switch {
	case slices.Contains(annotations, m.Key) || strings.HasPrefix(m.Key, "x-"):
		return ""
	case !slices.Contains(keywords, m.Key):
		hint := wording.Hint(m.Key, keywords)
		if hint == "" && m.Value.Kind() == jsonv.Object {
			hint = `; an object's fields go under "properties"`
		}
		return fmt.Sprintf("unknown keyword %q%s", m.Key, hint)
	case m.Key == "format" && formats[m.Value.Str()] == nil:
		return fmt.Sprintf("unknown format %s%s", m.Value, wording.HintOrList(m.Value.Str(), slices.Sorted(maps.Keys(formats))))
	case partner != "" && schema.Get(partner).IsZero():
		return fmt.Sprintf("%q would be ignored without %q", m.Key, partner)
	case x.draft7 && m.Key != "$ref" && !schema.Get("$ref").IsZero():
		return fmt.Sprintf(`draft-07 would ignore %q beside "$ref"`, m.Key)
	case x.draft7 && slices.Contains(only2020, m.Key):
		return fmt.Sprintf("draft-07 would ignore %q", m.Key)
	case !x.draft7 && slices.Contains(onlyDraft7, m.Key):
		return fmt.Sprintf(`%q would be ignored unless "$schema" names draft-07`, m.Key)
	case !x.draft7 && m.Key == "items" && m.Value.Kind() == jsonv.Array:
		return `a list in "items" would be ignored; give one schema, or use "prefixItems"`
	case m.Key == "additionalItems" && schema.Get("items").Kind() != jsonv.Array:
		return `"additionalItems" would be ignored without a list in "items"`
	}
	return ""
}
