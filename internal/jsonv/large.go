package jsonv

import (
	"iter"
	"slices"
	"sync"
)

// A large holds the entries of an array or object of which a tree would take many times the memory
// of its text. Each is made when it is asked for. Code that may meet an app's data therefore reads it
// with [Value.Len], [Value.Item], [Value.EachItem] and [Value.EachMember], and keeps no more than it needs.
type large struct {
	entries entries

	mu      sync.Mutex
	derived map[string]Value
}

// entries are an array's items, which have no keys, or an object's members.
type entries interface {
	len() int
	at(i int) Member
	// find returns the place of a key, or -1.
	find(key string) int
}

// Len returns how many items an array has, or members an object.
func (v Value) Len() int {
	if v.held().large != nil {
		return v.held().large.entries.len()
	}
	return len(v.held().items) + len(v.held().members)
}

// Item returns an array's item, or undefined if it has none there.
func (v Value) Item(i int) Value {
	switch {
	case v.kind != Array || i < 0 || i >= v.Len():
		return Value{}
	case v.held().large != nil:
		return v.held().large.entries.at(i).Value
	}
	return v.held().items[i]
}

// EachItem yields an array's items, and nothing for any other kind.
func (v Value) EachItem() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := 0; v.kind == Array && i < v.Len(); i++ {
			if !yield(i, v.Item(i)) {
				return
			}
		}
	}
}

// EachMember yields an object's members in order, and nothing for any other kind.
func (v Value) EachMember() iter.Seq2[int, Member] {
	return func(yield func(int, Member) bool) {
		for i := 0; v.kind == Object && i < v.Len(); i++ {
			if !yield(i, v.member(i)) {
				return
			}
		}
	}
}

func (v Value) member(i int) Member {
	if v.held().large != nil {
		return v.held().large.entries.at(i)
	}
	return v.held().members[i]
}

// IsLarge reports whether v is an array or object whose entries are made as they are asked for.
func (v Value) IsLarge() bool { return v.held().large != nil }

// unfolded returns v with its own entries made.
func (v Value) unfolded() Value {
	if v.held().large == nil {
		return v
	}
	var out contents
	if v.kind == Array {
		out.items = make([]Value, v.Len())
	} else {
		out.members = make([]Member, v.Len())
	}
	for i, item := range v.EachItem() {
		out.items[i] = item
	}
	for i, m := range v.EachMember() {
		out.members[i] = m
	}
	return Value{kind: v.kind, line: v.line, col: v.col}.holding(out)
}

// MapItems returns the array of what change gives for each item of v, or else its first error.
// The result for a large array holds no item, and calls change again for each that is read.
func (v Value) MapItems(change func(i int, item Value) (Value, error)) (Value, error) {
	items := slices.Clone(v.held().items)
	for i, item := range v.EachItem() {
		changed, err := change(i, item)
		if err != nil {
			return Value{}, err
		}
		if v.held().large == nil {
			items[i] = changed
		}
	}
	if v.held().large == nil {
		return NewArray(items...), nil
	}
	return Value{kind: Array}.holding(contents{large: &large{entries: mapped{v, change}}}), nil
}

type mapped struct {
	from   Value
	change func(int, Value) (Value, error)
}

func (m mapped) len() int      { return m.from.Len() }
func (mapped) find(string) int { return -1 }

func (m mapped) at(i int) Member {
	item, _ := m.change(i, m.from.Item(i)) // it has succeeded once
	return Member{Value: item}
}

// Derive returns what search finds in v. A large value remembers that under a name, so that a loop searches it once.
func (v Value) Derive(name string, search func() (Value, error)) (Value, error) {
	const most = 32
	l := v.held().large
	if l == nil {
		return search()
	}
	l.mu.Lock()
	found, known := l.derived[name]
	l.mu.Unlock()
	if known {
		return found, nil
	}
	found, err := search()
	if err != nil {
		return found, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.derived == nil || len(l.derived) == most {
		l.derived = map[string]Value{}
	}
	l.derived[name] = found
	return found, nil
}

// These are how many values of an app's data may be made into a tree at once.
const (
	// MaxUnfolded is for work that can be left undone, such as a suggestion.
	MaxUnfolded = 200_000
	// MaxTree is for work that a verdict hangs on. No text of under 10 MB has as many.
	MaxTree = 5_000_000
)

// HoldsOver reports whether the large parts of v hold more than so many values.
func (v Value) HoldsOver(count int) bool { return v.roomAfter(count, false) < 0 }

func (v Value) roomAfter(room int, inLarge bool) int {
	if inLarge = inLarge || v.held().large != nil; inLarge {
		room -= v.Len()
	}
	for i := 0; i < v.Len() && room >= 0; i++ {
		if v.kind == Array {
			room = v.Item(i).roomAfter(room, inLarge)
		} else {
			room = v.member(i).Value.roomAfter(room, inLarge)
		}
	}
	return room
}
