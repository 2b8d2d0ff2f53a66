// Package jsonv holds JSON values that remember their key order and where they
// were written. Values are immutable, so runs may share them freely.
package jsonv

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Kind is one of JSON's types, or Undefined for the zero Value.
type Kind uint8

// The kinds of value.
const (
	Undefined Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"undefined", "null", "boolean", "number", "string", "array", "object"}[k]
}

// A Value is any JSON value. The zero Value is undefined: it stands for a key
// that is not there.
type Value struct {
	kind      Kind
	line, col int32
	text      string    // a string's content, the canonical spelling of a number or boolean, or an object's source
	contents  *contents // nil for most values, which keeps them small
}

// contents are what a value holds besides its text. Values share them, so they never change.
type contents struct {
	items   []Value
	members []Member
	large   *large // in place of items or members
	inner   *inner // the JSON in a string, if that is remembered
}

var noContents contents

func (v Value) held() *contents {
	if v.contents == nil {
		return &noContents
	}
	return v.contents
}

// holding returns v with other contents.
func (v Value) holding(c contents) Value {
	v.contents = nil
	if c.items != nil || c.members != nil || c.large != nil || c.inner != nil {
		v.contents = new(c)
	}
	return v
}

// A Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value Value
}

// NewNull returns null.
func NewNull() Value { return Value{kind: Null} }

// NewBool returns true or false.
func NewBool(b bool) Value { return Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewString returns a string.
func NewString(s string) Value {
	if len(s) >= largeText {
		return NewText(s)
	}
	return Value{kind: String, text: s}
}

// NewInt returns a whole number.
func NewInt[T ~int | ~int64](n T) Value {
	return Value{kind: Number, text: strconv.FormatInt(int64(n), 10)}
}

// NewNumber returns a number, or null for NaN and the infinities, which JSON cannot hold.
func NewNumber(f float64) Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return NewNull()
	}
	if f == 0 {
		return NewInt(0)
	}
	text, _ := json.Marshal(f) // encoding/json prints floats as JavaScript does
	return Value{kind: Number, text: string(text)}
}

// NewArray returns an array.
func NewArray(items ...Value) Value { return Value{kind: Array}.holding(contents{items: items}) }

// NewObject returns an object with its keys in the order given.
func NewObject(members ...Member) Value {
	return Value{kind: Object}.holding(contents{members: members})
}

// Of converts a Go value by the rules of encoding/json.
func Of(v any) (Value, error) {
	if already, ok := v.(Value); ok {
		return already, nil
	}
	data, err := json.Marshal(v)
	if err != nil {
		return Value{}, err
	}
	return Parse(string(data))
}

// Kind returns v's type.
func (v Value) Kind() Kind { return v.kind }

// IsZero reports whether v is undefined. It lets a field be tagged omitzero.
func (v Value) IsZero() bool { return v.kind == Undefined }

// Line returns the one-based line on which v starts, or 0 if it was not parsed.
func (v Value) Line() int { return int(v.line) }

// Column returns the one-based byte column at which v starts, or 0 if it was not parsed.
func (v Value) Column() int { return int(v.col) }

// At returns v as if it had been written at a line and column.
func (v Value) At(line, column int) Value {
	v.line, v.col = int32(line), int32(column)
	return v
}

// Str returns a string's content, and "" for any other kind.
func (v Value) Str() string {
	if v.kind != String {
		return ""
	}
	return v.text
}

// Num returns the float nearest to a number, which may be infinite, and 0 for any other kind.
func (v Value) Num() float64 {
	if v.kind != Number {
		return 0
	}
	f, _ := strconv.ParseFloat(v.text, 64)
	return f
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.kind == Bool && v.text == "true" }

// Items returns an array's items. The caller must not change them. For an app's data, see [Value.EachItem].
func (v Value) Items() []Value {
	if v.kind == Array && v.held().large != nil {
		return v.unfolded().held().items
	}
	return v.held().items
}

// Members returns an object's members in order. The caller must not change them. For an app's data, see [Value.EachMember].
func (v Value) Members() []Member {
	if v.kind == Object && v.held().large != nil {
		return v.unfolded().held().members
	}
	return v.held().members
}

// Lookup returns the value of an object's key, and whether the key is there.
func (v Value) Lookup(key string) (Value, bool) {
	if i := v.Index(key); i >= 0 {
		return v.member(i).Value, true
	}
	return Value{}, false
}

// Get returns the value of an object's key, or undefined.
func (v Value) Get(key string) Value {
	found, _ := v.Lookup(key)
	return found
}

// Index returns the place of a key among an object's members, or -1.
func (v Value) Index(key string) int {
	if v.kind == Object && v.held().large != nil {
		return v.held().large.entries.find(key)
	}
	for i := range v.held().members {
		if v.held().members[i].Key == key {
			return i
		}
	}
	return -1
}

// With returns a copy of the object v in which key has the given value. A new
// key goes last. Any other kind counts as an empty object.
func (v Value) With(key string, value Value) Value {
	members := slices.Clone(v.Members())
	if i := v.Index(key); i >= 0 {
		members[i].Value = value
	} else {
		members = append(members, Member{key, value})
	}
	return Value{kind: Object, line: v.line, col: v.col, text: v.source()}.holding(contents{members: members})
}

// Without returns a copy of the object v that lacks key.
func (v Value) Without(key string) Value {
	if i := v.Index(key); i >= 0 {
		v = v.unfolded()
		v = v.holding(contents{members: slices.Delete(slices.Clone(v.held().members), i, i+1)})
	}
	return v
}

// MapStrings returns a copy of v in which every string value, at any depth, is
// replaced by what replace returns for it. Keys and positions are kept.
func (v Value) MapStrings(replace func(s Value) (Value, error)) (Value, error) {
	var err error
	v = v.unfolded()
	switch v.kind {
	case String:
		out, err := replace(v)
		out.line, out.col = v.line, v.col
		return out, err
	case Array:
		items := slices.Clone(v.held().items)
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = items[i].MapStrings(replace)
		}
		v = v.holding(contents{items: items})
	case Object:
		members := slices.Clone(v.held().members)
		for i := 0; i < len(members) && err == nil; i++ {
			members[i].Value, err = members[i].Value.MapStrings(replace)
		}
		v = v.holding(contents{members: members})
	}
	return v, err
}

// EachString calls visit for every string value in v, at any depth.
func (v Value) EachString(visit func(s string)) {
	if v.kind == String {
		visit(v.text)
	}
	if v.kind < Array {
		return
	}
	for _, item := range v.EachItem() {
		item.EachString(visit)
	}
	for _, m := range v.EachMember() {
		m.Value.EachString(visit)
	}
}

// Equal reports whether a and b are deeply equal, with no coercion and
// whatever the order of their keys.
func Equal(a, b Value) bool {
	if a.kind != b.kind || a.kind != Object && a.text != b.text || a.Len() != b.Len() {
		return false
	}
	switch {
	case a.kind < Array:
		return true
	case b.held().large != nil:
		return a.held().large == b.held().large || equalsLarge(a, b)
	case a.held().large != nil:
		return equalsLarge(b, a)
	}
	byKey := func(x, y Member) int { return strings.Compare(x.Key, y.Key) }
	return slices.EqualFunc(a.held().items, b.held().items, Equal) && slices.EqualFunc(
		slices.SortedFunc(slices.Values(a.held().members), byKey),
		slices.SortedFunc(slices.Values(b.held().members), byKey),
		func(x, y Member) bool { return x.Key == y.Key && Equal(x.Value, y.Value) })
}

// equalsLarge is [Equal] for two of one kind and length, of which b is large and so finds its keys quickly.
func equalsLarge(a, b Value) bool {
	for i, item := range a.EachItem() {
		if !Equal(item, b.Item(i)) {
			return false
		}
	}
	for _, m := range a.EachMember() {
		if other, has := b.Lookup(m.Key); !has || !Equal(m.Value, other) {
			return false
		}
	}
	return true
}
