package compare

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
)

// A fitting is one check of a value against a schema.
type fitting struct {
	draft7  bool
	formats bool
	listing bool // a misfit goes into found, and does not end the check

	found    []Misfit
	applied  int
	scope    []application // those under way, outermost first
	patterns map[string]func(string) (bool, error)
	broken   error // a fault of the schema, which "not" must not turn into a pass
}

// An application is a schema and the path of the value that it is applied to.
type application struct {
	node *schemaNode
	path string

	first   int // where in the scope the outermost one for the same value is
	applied int // in that one, how many there have been
}

// visited holds the keys, or the indexes, that a schema has evaluated.
type visited map[string]bool

// fit returns the first way in which v does not fit n. A nil n takes any value.
func (f *fitting) fit(n *schemaNode, v jsonv.Value, path string) (visited, error) {
	switch {
	case n == nil || n.value.Bool() || f.isUnderWay(n, path):
		return nil, nil
	case n.value.Kind() == jsonv.Bool:
		return nil, f.note(n, v, misfitAt(path, "false", "no value is allowed here, and there is %s", brief(v)))
	}
	defer func() { f.scope = f.scope[:len(f.scope)-1] }()
	if !f.enter(n, path) {
		f.broken = errTooManySchemas
		return nil, f.broken
	}
	if f.draft7 && n.ref != nil { // there a reference replaces the keywords beside it
		_, err := f.fit(n.ref, v, path)
		return nil, err // and what it visits does not count as evaluated
	}
	seen := visited{}
	if err := fitType(n.value.Get("type"), v, path); err != nil {
		return seen, f.note(n, v, err)
	}
	err := f.note(n, v, f.fitAlone(n.value, v, path))
	if err == nil {
		err = f.fitInPlace(n, v, path, seen)
	}
	if err == nil && v.Kind() == jsonv.Array {
		err = f.fitItems(n, v, path, seen)
	}
	if err == nil && v.Kind() == jsonv.Object {
		err = f.fitMembers(n, v, path, seen)
	}
	return seen, err
}

// fitInPlace applies the schemas that look at the same value as n does.
func (f *fitting) fitInPlace(n *schemaNode, v jsonv.Value, path string, seen visited) error {
	apply := func(more visited, err error) error {
		for key := range more {
			seen[key] = seen[key] || err == nil && more[key]
		}
		return err
	}
	all := append([]*schemaNode{n.ref, f.dynamicTarget(n)}, n.list("allOf")...)
	if condition := n.child("if"); condition != nil && apply(f.try(condition, v, path)) == nil {
		all = append(all, n.child("then"))
	} else if condition != nil {
		all = append(all, n.child("else"))
	}
	_, dependents := f.dependencyKeywords()
	for _, m := range n.value.Get(dependents).Members() {
		if m.Value.Kind() != jsonv.Array && !v.Get(m.Key).IsZero() {
			all = append(all, n.child(dependents, m.Key))
		}
	}
	for _, other := range all {
		if err := apply(f.fit(other, v, path)); err != nil {
			return err
		}
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		choices := n.list(keyword)
		var reasons []error
		for _, choice := range choices {
			if err := apply(f.try(choice, v, path)); err != nil {
				reasons = append(reasons, err)
			}
		}
		var err error
		switch fits := len(choices) - len(reasons); {
		case f.broken != nil:
			return f.broken
		case fits == 0 && f.listing && meantChoice(choices, reasons, path) != nil:
			err = apply(f.fit(meantChoice(choices, reasons, path), v, path))
		case fits == 0 && n.value.Get(keyword).Kind() == jsonv.Array:
			err = f.note(n, v, misfitAt(path, keyword, "%s fits none of the choices:\n%v", brief(v), errors.Join(reasons...)))
		case fits > 1 && keyword == "oneOf":
			err = f.note(n, v, misfitAt(path, keyword, "%s fits %d of the choices", brief(v), fits))
		}
		if err != nil {
			return err
		}
	}
	if forbidden := n.child("not"); forbidden != nil {
		if _, err := f.try(forbidden, v, path); err == nil {
			return f.note(n, v, misfitAt(path, "not", "%s fits %s", brief(v), brief(forbidden.value)))
		}
	}
	return nil
}

// dependencyKeywords returns those by which one key requires others, and by which it brings in a schema.
func (f *fitting) dependencyKeywords() (keys, schemas string) {
	if f.draft7 {
		return "dependencies", "dependencies"
	}
	return "dependentRequired", "dependentSchemas"
}

// dynamicTarget returns the outermost schema in scope that has the anchor of n's $dynamicRef.
func (f *fitting) dynamicTarget(n *schemaNode) *schemaNode {
	for _, outer := range f.scope {
		for _, candidate := range n.dynamicChoices {
			if candidate.base.String() == outer.node.base.String() {
				return candidate
			}
		}
	}
	return n.dynamicRef
}

func (f *fitting) fitItems(n *schemaNode, array jsonv.Value, path string, seen visited) error {
	first, rest := n.list("prefixItems"), n.child("items")
	if f.draft7 {
		first = n.list("items")
		if n.value.Get("items").Kind() == jsonv.Array {
			rest = n.child("additionalItems")
		}
	}
	wanted := n.child("contains")
	found := 0
	for i, item := range array.Items() {
		index := strconv.Itoa(i)
		if _, err := f.try(wanted, item, childPath(path, index)); wanted != nil && err == nil {
			found++
			seen[index] = true
		}
		schema := rest
		if i < len(first) {
			schema = first[i]
		}
		if schema == nil && !seen[index] {
			schema = n.child("unevaluatedItems")
		}
		if _, err := f.fit(schema, item, childPath(path, index)); err != nil {
			return err
		}
		seen[index] = seen[index] || schema != nil
	}
	if wanted == nil {
		return nil
	}
	if found == 0 && n.value.Get("minContains").IsZero() {
		return f.note(n, array, misfitAt(path, "contains", "no item fits %s", brief(wanted.value)))
	}
	return f.note(n, array, fitCount(n.value, "Contains", found, path))
}

func (f *fitting) fitMembers(n *schemaNode, object jsonv.Value, path string, seen visited) error {
	var unexpected []string
	for _, m := range object.Members() {
		if m.Value.IsZero() {
			continue
		}
		schemas := []*schemaNode{n.child("properties", m.Key)}
		for _, pattern := range n.value.Get("patternProperties").Members() {
			if f.matches(pattern.Key, m.Key) {
				schemas = append(schemas, n.child("patternProperties", pattern.Key))
			}
		}
		if cmp.Or(schemas...) == nil {
			other := n.child("additionalProperties")
			if !f.listing && other != nil && other.value.Kind() == jsonv.Bool && !other.value.Bool() {
				unexpected = append(unexpected, m.Key)
				continue
			}
			if other == nil && !seen[m.Key] {
				other = n.child("unevaluatedProperties")
			}
			schemas = append(schemas, other)
		}
		for _, schema := range schemas {
			if _, err := f.fit(schema, m.Value, childPath(path, m.Key)); err != nil {
				return err
			}
			seen[m.Key] = seen[m.Key] || schema != nil
		}
		if err := f.fitName(n.child("propertyNames"), m.Key); err != nil {
			if err := f.note(n, jsonv.NewString(m.Key), misfitAt(path, "propertyNames", "%v", err)); err != nil {
				return err
			}
		}
	}
	if unexpected != nil {
		return misfitAt(path, "additionalProperties", "unexpected additional properties %q", unexpected)
	}
	return f.fitRequired(n, object, path)
}

// fitName checks a key, which has no path of its own.
func (f *fitting) fitName(n *schemaNode, key string) error {
	if n == nil {
		return nil
	}
	f.enter(n, ".") // no path is that, so what is under way for the object ends here
	defer func() { f.scope = f.scope[:len(f.scope)-1] }()
	_, err := f.try(n, jsonv.NewString(key), "")
	return err
}

func (f *fitting) fitRequired(n *schemaNode, object jsonv.Value, path string) error {
	schema := n.value
	require := func(keyword string, names jsonv.Value) error {
		var missing []string
		for _, name := range names.Items() {
			if !object.Get(name.Str()).IsZero() {
				continue
			}
			if f.note(n, jsonv.Value{}, misfitAt(childPath(path, name.Str()), "required", "it is missing")) != nil {
				missing = append(missing, name.Str())
			}
		}
		if missing == nil {
			return nil
		}
		return misfitAt(path, keyword, "missing properties: %q", missing)
	}
	err := require("required", schema.Get("required"))
	keyword, _ := f.dependencyKeywords()
	for _, m := range schema.Get(keyword).Members() {
		if !object.Get(m.Key).IsZero() {
			err = cmp.Or(err, require(fmt.Sprintf("%s[%q]", keyword, m.Key), m.Value))
		}
	}
	present := slices.DeleteFunc(slices.Clone(object.Members()), func(m jsonv.Member) bool { return m.Value.IsZero() })
	return cmp.Or(err, f.note(n, object, fitCount(schema, "Properties", len(present), path)))
}

func (f *fitting) matches(pattern, text string) bool {
	if f.patterns[pattern] == nil {
		if f.patterns == nil {
			f.patterns = map[string]func(string) (bool, error){}
		}
		f.patterns[pattern] = matcherOf(pattern)
	}
	matched, err := f.patterns[pattern](text)
	if err != nil {
		f.broken = fmt.Errorf("invalid schema: %w", err)
	}
	return matched
}

// matcherOf leaves to JavaScript's syntax what Go's does not have, such as looking ahead.
func matcherOf(pattern string) func(string) (bool, error) {
	if re, err := regexp.Compile(pattern); err == nil {
		return func(text string) (bool, error) { return re.MatchString(text), nil }
	}
	re, err := jsregex.Compile(pattern, "")
	if err != nil {
		return func(string) (bool, error) { return false, err }
	}
	return re.Match
}
