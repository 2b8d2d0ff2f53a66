package compare

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A fitting is one check of a value against a schema.
type fitting struct {
	draft7  bool
	formats bool

	scope    []*schemaNode // the schemas under way, outermost first
	patterns map[string]*regexp.Regexp
	broken   error // a fault of the schema, which "not" must not turn into a pass
}

// misfitAt gives the path of the value, the keyword that it fails, and why.
func misfitAt(path, keyword, format string, args ...any) error {
	text := keyword + ": " + fmt.Sprintf(format, args...)
	if path != "" {
		text = path + ": " + text
	}
	return errors.New(text)
}

// fit returns the first way in which v does not fit n. A nil n takes any value.
func (f *fitting) fit(n *schemaNode, v jsonv.Value, path string) (visited, error) {
	switch {
	case n == nil || n.value.Bool():
		return nil, nil
	case n.value.Kind() == jsonv.Bool:
		return nil, misfitAt(path, "false", "no value is allowed here, and there is %s", brief(v))
	}
	f.scope = append(f.scope, n)
	defer func() { f.scope = f.scope[:len(f.scope)-1] }()
	if f.draft7 && n.ref != nil { // there a reference replaces the keywords beside it
		_, err := f.fit(n.ref, v, path)
		return nil, err // and what it visits does not count as evaluated
	}
	var seen visited
	err := f.fitAlone(n.value, v, path)
	if err == nil {
		err = f.fitInPlace(n, v, path, &seen)
	}
	if err == nil && v.Kind() == jsonv.Array {
		err = f.fitItems(n, v, path, &seen)
	}
	if err == nil && v.Kind() == jsonv.Object {
		err = f.fitMembers(n, v, path, &seen)
	}
	return seen, err
}

// fitInPlace applies the schemas that look at the same value as n does.
func (f *fitting) fitInPlace(n *schemaNode, v jsonv.Value, path string, seen *visited) error {
	apply := func(other *schemaNode) error {
		more, err := f.fit(other, v, path)
		if err == nil {
			seen.addAll(more)
		}
		return err
	}
	all := append([]*schemaNode{n.ref, f.dynamicTarget(n)}, n.list("allOf")...)
	if condition := n.child("if"); condition != nil && apply(condition) == nil {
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
		if err := apply(other); err != nil {
			return err
		}
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		choices := n.list(keyword)
		var reasons []string
		for _, choice := range choices {
			if err := apply(choice); err != nil {
				reasons = append(reasons, err.Error())
			}
		}
		switch fits := len(choices) - len(reasons); {
		case fits == 0 && n.value.Get(keyword).Kind() == jsonv.Array:
			return misfitAt(path, keyword, "%s fits none of the choices:\n%s", brief(v), strings.Join(reasons, "\n"))
		case fits > 1 && keyword == "oneOf":
			return misfitAt(path, keyword, "%s fits %d of the choices", brief(v), fits)
		}
	}
	if forbidden := n.child("not"); forbidden != nil {
		if _, err := f.fit(forbidden, v, path); err == nil {
			return misfitAt(path, "not", "%s fits %s", brief(v), brief(forbidden.value))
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
			if candidate.base.String() == outer.base.String() {
				return candidate
			}
		}
	}
	return n.dynamicRef
}

func (f *fitting) fitItems(n *schemaNode, list jsonv.Value, path string, seen *visited) error {
	first, rest := n.list("prefixItems"), n.child("items")
	if f.draft7 {
		first = n.list("items")
		if n.value.Get("items").Kind() == jsonv.Array {
			rest = n.child("additionalItems")
		}
	}
	wanted := n.child("contains")
	found := 0
	for i, item := range list.EachItem() {
		if _, err := f.fit(wanted, item, path); wanted != nil && err == nil {
			found++
			seen.add(i)
		}
		schema := rest
		if i < len(first) {
			schema = first[i]
		}
		if schema == nil && !seen.has(i) {
			schema = n.child("unevaluatedItems")
		}
		if schema == nil {
			continue
		}
		if _, err := f.fit(schema, item, ChildPath(path, strconv.Itoa(i))); err != nil {
			return err
		}
		seen.add(i)
	}
	if wanted == nil {
		return nil
	}
	if found == 0 && n.value.Get("minContains").IsZero() {
		return misfitAt(path, "contains", "no item fits %s", brief(wanted.value))
	}
	return fitCount(n.value, "Contains", found, path)
}

func (f *fitting) fitMembers(n *schemaNode, object jsonv.Value, path string, seen *visited) error {
	const mostUnexpected = 200 // more than a message has room for
	var unexpected []string
	present := 0
	for i, m := range object.EachMember() {
		if m.Value.IsZero() {
			continue
		}
		present++
		schemas := []*schemaNode{n.child("properties", m.Key)}
		for _, pattern := range n.value.Get("patternProperties").Members() {
			if f.matches(pattern.Key, m.Key) {
				schemas = append(schemas, n.child("patternProperties", pattern.Key))
			}
		}
		if cmp.Or(schemas...) == nil {
			other := n.child("additionalProperties")
			if other != nil && other.value.Kind() == jsonv.Bool && !other.value.Bool() {
				if len(unexpected) < mostUnexpected {
					unexpected = append(unexpected, m.Key)
				}
				continue
			}
			if other == nil && !seen.has(i) {
				other = n.child("unevaluatedProperties")
			}
			schemas = append(schemas, other)
		}
		for _, schema := range schemas {
			if _, err := f.fit(schema, m.Value, ChildPath(path, m.Key)); err != nil {
				return err
			}
			if schema != nil {
				seen.add(i)
			}
		}
		if _, err := f.fit(n.child("propertyNames"), jsonv.NewString(m.Key), ""); err != nil {
			return misfitAt(path, "propertyNames", "%v", err)
		}
	}
	if unexpected != nil {
		return misfitAt(path, "additionalProperties", "unexpected additional properties %q", unexpected)
	}
	return cmp.Or(f.fitRequired(n.value, object, path), fitCount(n.value, "Properties", present, path))
}

func (f *fitting) fitRequired(schema, object jsonv.Value, path string) error {
	require := func(keyword string, names jsonv.Value) error {
		var missing []string
		for _, name := range names.Items() {
			if object.Get(name.Str()).IsZero() {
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
	return err
}

func (f *fitting) matches(pattern, text string) bool {
	if f.patterns[pattern] == nil {
		re, err := regexp.Compile(pattern)
		if err != nil {
			f.broken = fmt.Errorf("invalid schema: %w", err)
			return false
		}
		if f.patterns == nil {
			f.patterns = map[string]*regexp.Regexp{}
		}
		f.patterns[pattern] = re
	}
	return f.patterns[pattern].MatchString(text)
}
