package textmap

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/secret"
)

// A joining is one way in which a person may read the pieces as one text.
type joining struct {
	parts    func(*piece) bool // whether a line ends before a piece
	squeezed bool              // what leaves no ink is left out
}

var joinings = []joining{
	{parts: func(p *piece) bool { return p.apart }},
	{parts: func(*piece) bool { return true }},                  // a short secret is found only as a word of its own
	{parts: func(*piece) bool { return false }, squeezed: true}, // a code may be set in groups, boxes or rows
}

func leavesNoInk(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// join returns the text, and the byte at which each piece starts in it.
func (j joining) join(pieces []piece) (text string, starts []int) {
	var joined strings.Builder
	starts = make([]int, len(pieces))
	for i := range pieces {
		if j.parts(&pieces[i]) {
			joined.WriteByte('\n')
		}
		starts[i] = joined.Len()
		for _, r := range pieces[i].text {
			if !j.squeezed || !leavesNoInk(r) {
				joined.WriteRune(r)
			}
		}
	}
	return joined.String(), starts
}

// spans returns the parts of a piece's text that ranges hold, given the byte at which it starts in the joined text.
func (j joining) spans(text string, at int, ranges []secret.Range) (spans []span) {
	unit := 0
	open := false
	for _, r := range text {
		from := unit
		unit += utf16.RuneLen(r)
		if j.squeezed && leavesNoInk(r) {
			continue
		}
		for len(ranges) > 0 && ranges[0].End <= at {
			ranges = ranges[1:]
		}
		if len(ranges) == 0 {
			break
		}
		held := ranges[0].Start <= at
		if held && open {
			spans[len(spans)-1].end = unit
		} else if held {
			spans = append(spans, span{from, unit})
		}
		open = held
		at += utf8.RuneLen(r)
	}
	return spans
}

// A hit is the part of one line that holds some of a secret.
type hit struct {
	piece *piece
	line  line
	span  span
}

// hits returns where the secrets are, in the order of reading.
func (m *Map) hits(secrets *secret.Masker) (hits []hit) {
	found := make([][]span, len(m.pieces))
	for _, j := range joinings {
		text, starts := j.join(m.pieces)
		ranges := secrets.Ranges(text)
		for i, p := range m.pieces {
			first := sort.Search(len(ranges), func(at int) bool { return ranges[at].End > starts[i] })
			if len(p.lines) > 0 {
				found[i] = append(found[i], j.spans(p.text, starts[i], ranges[first:])...)
			}
		}
	}
	for i, spans := range found {
		slices.SortFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, a.end-b.end) })
		for _, s := range slices.Compact(spans) {
			for _, l := range m.pieces[i].lines {
				if shared := (span{max(s.start, l.start), min(s.end, l.end)}); shared.start < shared.end {
					hits = append(hits, hit{&m.pieces[i], l, shared})
				}
			}
		}
	}
	return hits
}

// A Place is where a secret is shown, or may be.
type Place struct {
	Box Rect // of its text
	Ink Rect // all that it may draw on
}

// Places returns those of the secrets.
func (m *Map) Places(secrets *secret.Masker) (places []Place) {
	if secrets.Empty() {
		return nil
	}
	for _, frame := range m.unread {
		places = append(places, Place{frame, frame})
	}
	for _, h := range m.hits(secrets) {
		box := h.line.box
		if shares, known := m.narrowed[h.excerpt()]; known {
			box = box.part(shares)
		}
		if ink := h.piece.reach(box); !ink.empty() {
			places = append(places, Place{box.grown(h.piece.shadow).within(h.piece.clip), ink})
		}
	}
	return slices.Compact(places)
}
