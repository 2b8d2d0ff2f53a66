package jsonv

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxShown is how many values [Value.Abridged] keeps of one that is large.
	maxShown = 10_000
	// maxShownText is how many bytes it keeps of a string. Whoever shows it masks that and then
	// clips it at least a megabyte shorter, so a secret that lies across this cut is not seen.
	maxShownText = 5 << 20
)

// Abridged returns as much of v as a message or a piece of evidence could show. A large array or
// object has only its first values and a very long string its start, and each then says what it lacks.
func (v Value) Abridged() Value {
	switch {
	case !v.mayAbridge():
		return v
	case v.held().large != nil || v.kind == String:
		return v.first(new(maxShown))
	}
	var out contents
	for _, item := range v.held().items {
		out.items = append(out.items, item.Abridged())
	}
	for _, m := range v.held().members {
		out.members = append(out.members, Member{m.Key, m.Value.Abridged()})
	}
	return Value{kind: v.kind}.holding(out)
}

func (v Value) mayAbridge() bool {
	return v.held().large != nil || v.isLongText() || slices.ContainsFunc(v.held().items, Value.mayAbridge) ||
		slices.ContainsFunc(v.held().members, func(m Member) bool { return m.Value.mayAbridge() })
}

func (v Value) isLongText() bool { return v.kind == String && len(v.text) > maxShownText }

// lead says how large a value is whose abridged form ends out of sight, and is otherwise empty.
func (v Value) lead() string {
	switch {
	case v.isLongText():
		return fmt.Sprintf("the start of %d bytes: ", len(v.text))
	case v.held().large != nil && v.Len() > maxShown:
		return fmt.Sprintf("the start of %d entries: ", v.Len())
	}
	return ""
}

// first returns as many of v's values as there is room for, and takes that room.
func (v Value) first(room *int) Value {
	*room--
	if v.isLongText() {
		head := strings.ToValidUTF8(v.text[:maxShownText], "")
		return NewString(fmt.Sprintf("%s… %d more bytes", head, len(v.text)-len(head)))
	}
	if v.kind < Array {
		return v
	}
	more := func(i int) Value { return NewString(fmt.Sprintf("… %d more", v.Len()-i)) }
	var out contents
	for i, item := range v.EachItem() {
		if *room <= 0 {
			out.items = append(out.items, more(i))
			break
		}
		out.items = append(out.items, item.first(room))
	}
	for i, m := range v.EachMember() {
		if *room <= 0 {
			out.members = append(out.members, Member{"…", more(i)})
			break
		}
		out.members = append(out.members, Member{m.Key, m.Value.first(room)})
	}
	return Value{kind: v.kind}.holding(out)
}
