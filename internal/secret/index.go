package secret

import "unicode/utf8"

// An index holds forms in a tree. Most places in a text start none, which a
// hash of their first characters tells without a walk.
type index struct {
	long   node
	starts *[1 << 9]uint64 // has the bit of each window that starts a long form
	short  node            // the forms that do not fill a window
}

// A window holds the low bytes of the latest folded characters.
type window uint32

const windowLength = 4

func (w window) with(r rune) window { return w<<8 | window(r&0xff) }

func (w window) bit() (word int, bit uint64) {
	hash := w * 0x9e3779b1 >> 17
	return int(hash / 64), 1 << (hash % 64)
}

func (x *index) empty() bool { return x.starts == nil && len(x.short.children) == 0 }

func (x *index) insert(f form) {
	f.text = folded(f.text)
	if utf8.RuneCountInString(f.text) < windowLength {
		x.short.insert(f)
		return
	}
	x.long.insert(f)
	var w window
	rest := f.text
	for range windowLength {
		r, size := utf8.DecodeRuneInString(rest)
		w = w.with(r)
		rest = rest[size:]
	}
	if x.starts == nil {
		x.starts = new([1 << 9]uint64)
	}
	word, bit := w.bit()
	x.starts[word] |= bit
}

// search adds the places where text holds enough of a form.
func (x *index) search(found []Range, text string) []Range {
	s := scan{text: text, found: found}
	if len(x.short.children) > 0 {
		for start := range text {
			s.try(&x.short, start)
		}
	}
	if x.starts == nil {
		return s.found
	}
	s.resume = 0
	var w window
	var offsets [windowLength]int // of the window's characters, in a ring
	var count uint
	for at, r := range text {
		if r < utf8.RuneSelf {
			r = foldedASCII[r]
		} else {
			r = fold(r)
		}
		if r == skipped {
			continue
		}
		w = w.with(r)
		offsets[count%windowLength] = at
		count++
		if word, bit := w.bit(); x.starts[word]&bit != 0 && count >= windowLength {
			s.try(&x.long, offsets[count%windowLength])
		}
	}
	return s.found
}

var foldedASCII = func() (table [utf8.RuneSelf]rune) {
	for r := range table {
		table[r] = fold(rune(r))
	}
	return table
}()

// A scan is one search of a text.
type scan struct {
	text   string
	found  []Range
	walked int // the bytes of all matches
	resume int
}

// Where both a secret and the text repeat themselves, every match is long. Once they
// have cost this much, the next is looked for only from halfway through the last.
const (
	allowance        = 1 << 20
	allowancePerByte = 16
)

func (s *scan) try(root *node, start int) {
	first := root.child(fold(firstRune(s.text[start:])))
	if first == nil || start < s.resume {
		return
	}
	end := first.match(s.text, start)
	if end == start {
		return
	}
	if last := len(s.found) - 1; last >= 0 && s.found[last].Start <= start && start < s.found[last].End {
		s.found[last].End = max(s.found[last].End, end)
	} else {
		s.found = append(s.found, Range{start, end})
	}
	s.walked += end - start
	if s.walked > allowance+allowancePerByte*start {
		s.resume = (start + end) / 2
	}
}
