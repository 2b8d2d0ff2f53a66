package compare

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// fitAlone applies the keywords that hold no schema.
func (f *fitting) fitAlone(schema, v jsonv.Value, path string) error {
	if err := fitType(schema.Get("type"), v, path); err != nil {
		return err
	}
	equal := func(other jsonv.Value) bool { return jsonv.Equal(v, other) }
	if choices := schema.Get("enum"); !choices.IsZero() && !slices.ContainsFunc(choices.Items(), equal) {
		return misfitAt(path, "enum", "%s does not equal any of %s", brief(v), brief(choices))
	}
	if only := schema.Get("const"); !only.IsZero() && !equal(only) {
		return misfitAt(path, "const", "%s does not equal %s", brief(v), brief(only))
	}
	if name := schema.Get("format").Str(); f.formats && !FitsFormat(name, v) {
		return misfitAt(path, "format", "%s is not a valid %s", brief(v), name)
	}
	switch v.Kind() {
	case jsonv.Number:
		return fitNumber(schema, v, path)
	case jsonv.String:
		if pattern := schema.Get("pattern").Str(); pattern != "" && !f.matches(pattern, v.Str()) {
			return misfitAt(path, "pattern", "%s does not match /%s/", brief(v), pattern)
		}
		return fitCount(schema, "Length", utf8.RuneCountInString(v.Str()), path)
	case jsonv.Array:
		return cmp.Or(fitCount(schema, "Items", v.Len(), path), fitUnique(schema, v, path))
	}
	return nil
}

func fitType(types, v jsonv.Value, path string) error {
	got := v.Kind().String()
	if v.Kind() == jsonv.Number && v.Decimal().IsWhole() {
		got = "integer"
	}
	fits := types.Kind() <= jsonv.Null
	types.EachString(func(name string) { fits = fits || name == got || name == v.Kind().String() })
	if fits {
		return nil
	}
	return misfitAt(path, "type", "%s has type %q, want %s", brief(v), got, types)
}

func fitNumber(schema, v jsonv.Value, path string) error {
	n := v.Decimal()
	for _, m := range schema.Members() {
		limit := m.Value.Decimal()
		var problem string
		switch order := n.Compare(limit); {
		case m.Key == "minimum" && order < 0:
			problem = "less than"
		case m.Key == "maximum" && order > 0:
			problem = "greater than"
		case m.Key == "exclusiveMinimum" && order <= 0:
			problem = "not greater than"
		case m.Key == "exclusiveMaximum" && order >= 0:
			problem = "not less than"
		case m.Key == "multipleOf" && !n.IsMultipleOf(limit):
			problem = "not a multiple of"
		default:
			continue
		}
		return misfitAt(path, m.Key, "%s is %s %s", brief(v), problem, brief(m.Value))
	}
	return nil
}

// fitCount applies the pair of keywords that limit a count, such as minItems and maxItems.
func fitCount(schema jsonv.Value, of string, count int, path string) error {
	if least := schema.Get("min" + of); !least.IsZero() && float64(count) < least.Num() {
		return misfitAt(path, "min"+of, "got %d, want at least %s", count, least)
	}
	if most := schema.Get("max" + of); !most.IsZero() && float64(count) > most.Num() {
		return misfitAt(path, "max"+of, "got %d, want at most %s", count, most)
	}
	return nil
}

func fitUnique(schema, list jsonv.Value, path string) error {
	if !schema.Get("uniqueItems").Bool() {
		return nil
	}
	if earlier, later, found := list.FirstRepeat(); found {
		return misfitAt(path, "uniqueItems", "items %d and %d are equal", earlier, later)
	}
	return nil
}

// mapChildren returns v with each of its items or members changed.
func mapChildren(v jsonv.Value, change func(jsonv.Value) jsonv.Value) jsonv.Value {
	switch v.Kind() {
	case jsonv.Array:
		items := make([]jsonv.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = change(item)
		}
		return jsonv.NewArray(items...)
	case jsonv.Object:
		members := make([]jsonv.Member, len(v.Members()))
		for i, m := range v.Members() {
			members[i] = jsonv.Member{Key: m.Key, Value: change(m.Value)}
		}
		return jsonv.NewObject(members...)
	}
	return v
}
