package jsonv

import "fmt"

// maxShown is how many values [Value.Abridged] keeps of one that is large.
const maxShown = 10_000

// Abridged returns v as a message or a piece of evidence shows it: a large array or object has only
// its first values, and then says how many entries it lacks. No string is cut, so secrets can still be masked.
func (v Value) Abridged() Value {
	if v.large != nil {
		return v.first(new(maxShown))
	}
	if v.kind < Array {
		return v
	}
	out := Value{kind: v.kind}
	for _, item := range v.items {
		out.items = append(out.items, item.Abridged())
	}
	for _, m := range v.members {
		out.members = append(out.members, Member{m.Key, m.Value.Abridged()})
	}
	return out
}

// first returns as many of v's values as there is room for, and takes that room.
func (v Value) first(room *int) Value {
	*room--
	if v.kind < Array {
		return v
	}
	more := func(i int) Value { return NewString(fmt.Sprintf("… %d more", v.Len()-i)) }
	out := Value{kind: v.kind}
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
	return out
}
