package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A shape is a schema with those that it applies to the same value. It tells how to read
// text, such as a query's, as the value that is then checked. A nil shape says nothing.
type shape struct {
	always []node // itself, and what it has through $ref and allOf
	all    []node // and through anyOf and oneOf too
	reader *reader
}

// shape leaves a reference that leads nowhere for the translation to report.
func (r *reader) shape(n node) *shape {
	if n.Kind() != jsonv.Object {
		return nil
	}
	r.shapesMu.Lock()
	defer r.shapesMu.Unlock()
	if r.shapes[n.place()] == nil {
		r.shapes[n.place()] = &shape{always: r.reach(n, "allOf"), all: r.reach(n, "allOf", "anyOf", "oneOf"), reader: r}
	}
	return r.shapes[n.place()]
}

func (r *reader) reach(n node, keywords ...string) []node {
	nodes := []node{n}
	seen := map[place]bool{n.place(): true}
	add := func(next node) {
		if !seen[next.place()] {
			seen[next.place()] = true
			nodes = append(nodes, next)
		}
	}
	for i := 0; i < len(nodes); i++ {
		at := nodes[i]
		if isReference(at) {
			if target, err := r.files.target(at.get("$ref")); err == nil {
				add(target)
			}
		}
		for _, keyword := range keywords {
			for _, item := range at.Get(keyword).Items() {
				add(at.of(item))
			}
		}
	}
	return nodes
}

func (s *shape) flag(keyword string) bool {
	return s != nil && slices.ContainsFunc(s.always, func(n node) bool { return isTrue(n.Get(keyword)) })
}

// find returns the first value that any of the schemas has under the keys.
func (s *shape) find(keys ...string) node {
	if s == nil {
		return node{}
	}
	for _, n := range s.all {
		for _, key := range keys {
			n = n.get(key)
		}
		if !n.IsZero() {
			return n
		}
	}
	return node{}
}

func (s *shape) child(keys ...string) *shape {
	if s == nil {
		return nil
	}
	return s.reader.shape(s.find(keys...))
}

func (s *shape) property(name string) *shape { return s.child("properties", name) }

// may reports whether any of the schemas names a type, or has a constant of it.
func (s *shape) may(kind jsonv.Kind) (may bool) {
	if s == nil {
		return false
	}
	for _, n := range s.all {
		n.Get("type").EachString(func(name string) {
			may = may || name == kind.String() || name == "integer" && kind == jsonv.Number
		})
		may = may || n.Get("const").Kind() == kind
		may = may || slices.ContainsFunc(n.Get("enum").Items(), func(v jsonv.Value) bool { return v.Kind() == kind })
	}
	return may || kind == jsonv.Object && !s.find("properties").IsZero() || kind == jsonv.Array && !s.find("items").IsZero()
}

// takesAnyText reports whether there is nothing to check in a body that is not JSON.
func (s *shape) takesAnyText() bool {
	if s.may(jsonv.Object) || s.may(jsonv.Array) || s.may(jsonv.Number) || s.may(jsonv.Bool) {
		return false
	}
	return s.isBinary() || !slices.ContainsFunc([]string{"enum", "const", "pattern", "minLength", "maxLength"}, func(keyword string) bool {
		return !s.find(keyword).IsZero()
	})
}

func (s *shape) isBinary() bool {
	return s.find("format").Str() == "binary" || s.find("type").Str() == "file"
}

// read returns the value that text stands for. Text that stands for none of the shape's types stays text, for the check to refuse.
func (s *shape) read(text string) jsonv.Value {
	if v, err := jsonv.Parse(text); err == nil && v.Kind() > jsonv.Null && v.Kind() != jsonv.String && s.may(v.Kind()) {
		return v
	}
	if number, ok := jsonv.ParseDecimal(text); ok && s.may(jsonv.Number) { // such as 007
		if v, err := jsonv.Parse(number.String()); err == nil {
			return v
		}
	}
	return jsonv.NewString(text)
}

// readAll returns the value of a key that may be repeated.
func (s *shape) readAll(texts []string) jsonv.Value {
	if !s.may(jsonv.Array) {
		return s.read(texts[0])
	}
	if v := s.read(texts[0]); len(texts) == 1 && v.Kind() == jsonv.Array {
		return v
	}
	var items []jsonv.Value
	for _, text := range texts {
		items = append(items, s.child("items").read(text))
	}
	return jsonv.NewArray(items...)
}

// field returns the shape of any of an object's keys.
func (s *shape) field(name string) *shape {
	return cmp.Or(s.property(name), s.child("additionalProperties"))
}

// readFields returns the object that the fields of a form stand for.
func (s *shape) readFields(fields map[string][]string) jsonv.Value {
	var members []jsonv.Member
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		members = append(members, jsonv.Member{Key: name, Value: s.field(name).readAll(fields[name])})
	}
	return jsonv.NewObject(members...)
}

// gather returns the object whose properties are among some fields, or undefined if none is.
func (s *shape) gather(fields map[string][]string) jsonv.Value {
	own := maps.Clone(fields)
	maps.DeleteFunc(own, func(name string, _ []string) bool { return s.property(name) == nil })
	if len(own) == 0 {
		return jsonv.Value{}
	}
	return s.readFields(own)
}

// readTree returns the value that text, or a map of such trees, stands for. A map of indexes may be a list.
func (s *shape) readTree(tree any) jsonv.Value {
	branches, isMap := tree.(map[string]any)
	if !isMap {
		text, _ := tree.(string)
		return s.readAll([]string{text})
	}
	keys := slices.Sorted(maps.Keys(branches))
	if len(keys) == 0 || s.may(jsonv.Object) || strings.Trim(strings.Join(keys, ""), "0123456789") != "" {
		var members []jsonv.Member
		for _, key := range keys {
			members = append(members, jsonv.Member{Key: key, Value: s.field(key).readTree(branches[key])})
		}
		return jsonv.NewObject(members...)
	}
	slices.SortStableFunc(keys, func(a, b string) int { return len(a) - len(b) })
	if !s.may(jsonv.Array) { // a repeated key
		return s.readTree(branches[keys[0]])
	}
	var items []jsonv.Value
	for _, key := range keys {
		items = append(items, s.child("items").readTree(branches[key]))
	}
	return jsonv.NewArray(items...)
}
