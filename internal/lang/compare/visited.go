package compare

// visited has a bit for the place of each member or item that a schema has evaluated.
type visited []uint64

func (v visited) has(place int) bool { return place/64 < len(v) && v[place/64]&(1<<(place%64)) != 0 }

func (v *visited) add(place int) {
	v.grow(place/64 + 1)
	(*v)[place/64] |= 1 << (place % 64)
}

func (v *visited) addAll(other visited) {
	v.grow(len(other))
	for i, word := range other {
		(*v)[i] |= word
	}
}

func (v *visited) grow(words int) {
	for len(*v) < words {
		*v = append(*v, 0)
	}
}
