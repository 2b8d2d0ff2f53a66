package jsonv

import "hash/maphash"

var seed = maphash.MakeSeed()

// A hashTable finds places in a list, in six bytes each, where a map would take ten times that.
// A slot holds a place plus one, or 0 if it is free.
type hashTable []uint32

func newHashTable(count int) hashTable { return make(hashTable, count+count/2+1) }

// search returns the place that fits, or else -1 and the slot for it.
func (t hashTable) search(hash uint64, fits func(place int) bool) (place, slot int) {
	for slot = int(hash % uint64(len(t))); t[slot] != 0; slot = (slot + 1) % len(t) {
		if place = int(t[slot]) - 1; fits(place) {
			return place, slot
		}
	}
	return -1, slot
}

func (t hashTable) set(slot, place int) { t[slot] = uint32(place + 1) }

// hash is the same for values that are [Equal].
func (v Value) hash() uint64 {
	sum := uint64(v.kind)
	if v.kind < Array {
		return sum + maphash.String(seed, v.text)
	}
	for _, item := range v.EachItem() {
		sum = maphash.Comparable(seed, [2]uint64{sum, item.hash()})
	}
	for _, m := range v.EachMember() {
		sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, m.Key), m.Value.hash()})
	}
	return sum
}

// FirstRepeat returns the place of the first item of an array that is [Equal] to an earlier one, and that one's.
func (v Value) FirstRepeat() (earlier, later int, found bool) {
	table := newHashTable(v.Len())
	for i, item := range v.EachItem() {
		first, slot := table.search(item.hash(), func(place int) bool { return Equal(v.Item(place), item) })
		if first >= 0 {
			return first, i, true
		}
		table.set(slot, i)
	}
	return 0, 0, false
}
