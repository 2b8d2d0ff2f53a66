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

	children        map[string]*schemaNode // by the rest of their pointers
	ref, dynamicRef *schemaNode
	dynamicChoices  []*schemaNode // those that may stand in for dynamicRef

	entered, left bool // by the search for a loop
}

// child returns the schema under a keyword, and perhaps under a key or an index of that, or nil.
func (n *schemaNode) child(keyword string, key ...string) *schemaNode {
	for _, k := range key {
		keyword += "/" + escapePointer(k)
	}
	return n.children[keyword]
}

// list returns the schemas under a keyword that holds an array.
func (n *schemaNode) list(keyword string) (schemas []*schemaNode) {
	for i := range n.value.Get(keyword).Items() {
		schemas = append(schemas, n.child(keyword, strconv.Itoa(i)))
	}
	return schemas
}

func escapePointer(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// A schemaIndex finds the schemas of a document that the library has resolved.
type schemaIndex struct {
	draft7    bool
	nodes     []*schemaNode // the root first
	byPointer map[string]*schemaNode
	byURI     map[string]*schemaNode
}

func newSchemaIndex(root jsonv.Value, draft7 bool) *schemaIndex {
	index := &schemaIndex{draft7: draft7, byPointer: map[string]*schemaNode{}, byURI: map[string]*schemaNode{}}
	index.add("", root, &url.URL{})
	return index
}

// indexSchema also finds faults that the library lets through: a misspelt type,
// which passes under "not"; a null limit, which checks nothing; and references that
// loop without descending into the value, which overflow the stack and end the process.
func indexSchema(root jsonv.Value, draft7 bool) (*schemaIndex, error) {
	index := newSchemaIndex(root, draft7)
	for _, n := range index.nodes {
		if err := vetType(n.value.Get("type")); err != nil {
			return nil, fmt.Errorf("at #%s: %w", n.pointer, err)
		}
		for _, m := range n.value.Members() {
			if m.Value.Kind() == jsonv.Null && isLimit(m.Key) {
				return nil, fmt.Errorf("at #%s: %q cannot be null", n.pointer, m.Key)
			}
		}
		if err := index.link(n); err != nil {
			return nil, fmt.Errorf("at #%s: %w", n.pointer, err)
		}
	}
	for _, n := range index.nodes {
		if looped := n.findLoop(); looped != nil {
			return nil, fmt.Errorf("#%s refers to itself without end", looped.pointer)
		}
	}
	return index, nil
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
	v = respelled(v)
	n := &schemaNode{pointer: pointer, value: v, base: base, children: map[string]*schemaNode{}}
	ownID := v.Get("$id")
	if x.draft7 && !v.Get("$ref").IsZero() {
		ownID = jsonv.Value{}
	}
	if id, err := base.Parse(ownID.Str()); err == nil && (pointer == "" || !ownID.IsZero()) {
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
			n.children[m.Key+sub.Key] = child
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
			subs = append(subs, jsonv.Member{Key: "/" + escapePointer(m.Key), Value: m.Value})
		}
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems", "contains",
		"unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema":
		if keyword.Value.Kind() == jsonv.Null {
			return nil
		}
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
func (x *schemaIndex) link(n *schemaNode) error {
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
		if target == nil {
			return fmt.Errorf("%s %q leads to no schema", keyword, ref)
		}
		n.inPlace = append(n.inPlace, target)
		if keyword == "$ref" {
			n.ref = target
			continue
		}
		n.dynamicRef = target
		if fragment == "" || target.value.Get("$dynamicAnchor").Str() != fragment {
			continue
		}
		for _, other := range x.nodes {
			if other.value.Get("$dynamicAnchor").Str() == fragment {
				n.dynamicChoices = append(n.dynamicChoices, other)
			}
		}
		n.inPlace = append(n.inPlace, n.dynamicChoices...)
	}
	return nil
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
