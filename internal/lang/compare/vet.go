package compare

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// A schemaNode is one schema within a document.
type schemaNode struct {
	pointer string
	value   jsonv.Value
	base    *url.URL
	inPlace []*schemaNode // the schemas that it applies to the same value

	entered, left bool // by the search for a loop
}

// A schemaIndex finds the schemas of a document that the library has resolved.
type schemaIndex struct {
	nodes     []*schemaNode
	byPointer map[string]*schemaNode
	byURI     map[string]*schemaNode
}

// vetSchema finds faults that the library lets through: a misspelt type,
// which passes under "not"; a null limit, which checks nothing; and references that
// loop without descending into the value, which overflow the stack and end the process.
func vetSchema(root jsonv.Value) error {
	index := schemaIndex{byPointer: map[string]*schemaNode{}, byURI: map[string]*schemaNode{}}
	index.add("", root, &url.URL{})
	for _, n := range index.nodes {
		if err := vetType(n.value.Get("type")); err != nil {
			return fmt.Errorf("at #%s: %w", n.pointer, err)
		}
		for _, m := range n.value.Members() {
			if m.Value.Kind() == jsonv.Null && isLimit(m.Key) {
				return fmt.Errorf("at #%s: %q cannot be null", n.pointer, m.Key)
			}
		}
		index.link(n)
	}
	for _, n := range index.nodes {
		if looped := n.findLoop(); looped != nil {
			return fmt.Errorf("#%s refers to itself without end", looped.pointer)
		}
	}
	return nil
}

func isLimit(keyword string) bool {
	return slices.Contains([]string{
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
		"minItems", "maxItems", "uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties", "required", "enum",
	}, keyword)
}

func vetType(types jsonv.Value) (err error) {
	known := []string{"null", "boolean", "object", "array", "number", "integer", "string"}
	types.EachString(func(name string) {
		if !slices.Contains(known, name) {
			err = fmt.Errorf("unknown type %q%s", name, wording.Hint(name, known))
		}
	})
	return err
}

func (x *schemaIndex) add(pointer string, v jsonv.Value, base *url.URL) *schemaNode {
	n := &schemaNode{pointer: pointer, value: v, base: base}
	if id, err := base.Parse(v.Get("$id").Str()); err == nil && (pointer == "" || !v.Get("$id").IsZero()) {
		x.byURI[id.String()] = n
		id.Fragment = ""
		n.base = id
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor := v.Get(keyword).Str(); anchor != "" {
			x.byURI[n.base.String()+"#"+anchor] = n
		}
	}
	x.nodes, x.byPointer[pointer] = append(x.nodes, n), n
	for _, m := range v.Members() {
		for _, sub := range subschemas(m) {
			child := x.add(pointer+"/"+m.Key+sub.Key, sub.Value, n.base)
			switch m.Key {
			case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies":
				n.inPlace = append(n.inPlace, child)
			}
		}
	}
	return n
}

// subschemas returns the schemas under a keyword, keyed by the rest of their JSON pointers.
func subschemas(keyword jsonv.Member) (subs []jsonv.Member) {
	switch keyword.Key {
	case "$defs", "definitions", "properties", "patternProperties", "dependentSchemas", "dependencies":
		for _, m := range keyword.Value.Members() {
			key := strings.ReplaceAll(strings.ReplaceAll(m.Key, "~", "~0"), "/", "~1")
			subs = append(subs, jsonv.Member{Key: "/" + key, Value: m.Value})
		}
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems", "contains",
		"unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema":
		if keyword.Value.Kind() != jsonv.Array {
			return []jsonv.Member{{Value: keyword.Value}}
		}
		for i, item := range keyword.Value.Items() {
			subs = append(subs, jsonv.Member{Key: "/" + strconv.Itoa(i), Value: item})
		}
	}
	return subs
}

// link adds the targets of n's references to the schemas that it applies in place.
func (x *schemaIndex) link(n *schemaNode) {
	for _, keyword := range []string{"$ref", "$dynamicRef"} {
		ref := n.value.Get(keyword).Str()
		uri, err := n.base.Parse(ref)
		if ref == "" || err != nil {
			continue
		}
		target, fragment := x.byURI[uri.String()], uri.Fragment
		uri.Fragment = ""
		if resource := x.byURI[uri.String()]; resource != nil && strings.HasPrefix(fragment, "/") {
			target = x.byPointer[resource.pointer+fragment]
		}
		if target != nil {
			n.inPlace = append(n.inPlace, target)
		}
		if keyword == "$dynamicRef" && fragment != "" {
			for _, other := range x.nodes {
				if other.value.Get("$dynamicAnchor").Str() == fragment {
					n.inPlace = append(n.inPlace, other)
				}
			}
		}
	}
}

func (n *schemaNode) findLoop() *schemaNode {
	if n.left {
		return nil
	}
	if n.entered {
		return n
	}
	n.entered = true
	for _, next := range n.inPlace {
		if looped := next.findLoop(); looped != nil {
			return looped
		}
	}
	n.left = true
	return nil
}
