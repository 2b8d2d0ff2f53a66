// Package textmap reads what text a page shows and where, and finds the places of secrets in it.
//
// The text comes from the browser's layout, so it takes in closed shadow roots, generated
// content and frames of any origin. No secret is sent to the page, and nothing in it is changed.
// Where a place is in doubt, a larger one is given: a whole line, field or frame.
package textmap

import (
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Rect is an area of the top document, in CSS pixels.
type Rect struct{ Left, Top, Right, Bottom float64 }

var everywhere = Rect{math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1)}

func (r Rect) width() float64  { return r.Right - r.Left }
func (r Rect) height() float64 { return r.Bottom - r.Top }
func (r Rect) empty() bool     { return r.Right <= r.Left || r.Bottom <= r.Top }

func (r Rect) within(clip Rect) Rect {
	return Rect{max(r.Left, clip.Left), max(r.Top, clip.Top), min(r.Right, clip.Right), min(r.Bottom, clip.Bottom)}
}

func (r Rect) grown(by float64) Rect {
	return Rect{r.Left - by, r.Top - by, r.Right + by, r.Bottom + by}
}

// part returns the part of r that shares gives, whose edges run from 0 to 1.
func (r Rect) part(shares Rect) Rect {
	return Rect{
		r.Left + shares.Left*r.width(), r.Top + shares.Top*r.height(),
		r.Left + shares.Right*r.width(), r.Top + shares.Bottom*r.height(),
	}
}

// sharesOf is the reverse of part: it says where r lies in whole.
func (r Rect) sharesOf(whole Rect) Rect {
	return Rect{
		(r.Left - whole.Left) / whole.width(), (r.Top - whole.Top) / whole.height(),
		(r.Right - whole.Left) / whole.width(), (r.Bottom - whole.Top) / whole.height(),
	}
}

// A Map is the text of a page at one moment. Nothing in it is masked.
type Map struct {
	pieces []piece // in the order of reading
	unread []Rect  // frames that gave no text
	// narrowed gives the share of its line that a part of it takes up.
	narrowed map[excerpt]Rect
}

// A piece is a text node, a generated text, or what a control shows.
type piece struct {
	text   string
	apart  bool // it is in another block than the piece before it
	lines  []line
	clip   Rect    // nothing of it is drawn outside
	shadow float64 // how far its shadows reach
	node   nodeRef // zero unless the page can measure parts of it
}

// A nodeRef names a text node.
type nodeRef struct {
	session *cdp.Session
	id      int
}

// A span is a part of a piece's text, in UTF-16 units as the browser counts.
type span struct{ start, end int }

var wholeText = span{0, math.MaxInt}

// A line is a box in which some of a piece is drawn.
type line struct {
	span
	box Rect
}

// reach returns where the text of a box may leave ink. Letters lean and reach out of their line.
func (p *piece) reach(box Rect) Rect {
	const overhang = 0.1
	return box.grown(p.shadow + min(4, max(1, overhang*box.height()))).within(p.clip)
}

// Same reports whether two maps have the same text in the same places.
func (m *Map) Same(other *Map) bool {
	return slices.Equal(m.unread, other.unread) && reflect.DeepEqual(m.pieces, other.pieces)
}

// Crop forgets what is outside an area, but for the text through which a secret could run into it.
func (m *Map) Crop(area Rect) {
	const longestSecret = 8 << 10
	near := make([]bool, len(m.pieces))
	for i := range m.pieces {
		p := &m.pieces[i]
		p.clip = p.clip.within(area)
		p.lines = slices.DeleteFunc(p.lines, func(l line) bool { return p.reach(l.box).empty() })
		if len(p.lines) == 0 {
			*p = piece{text: p.text, apart: p.apart}
		}
	}
	for _, each := range []func([]piece) iter.Seq2[int, piece]{slices.All[[]piece], slices.Backward[[]piece]} {
		room := 0
		for i, p := range each(m.pieces) {
			near[i] = near[i] || room > 0 || len(p.lines) > 0
			room -= len(p.text)
			if len(p.lines) > 0 {
				room = longestSecret
			}
		}
	}
	var kept []piece
	for i, p := range m.pieces {
		if near[i] {
			kept = append(kept, p)
		}
	}
	m.pieces = kept
	for i, frame := range m.unread {
		m.unread[i] = frame.within(area)
	}
	m.unread = slices.DeleteFunc(m.unread, Rect.empty)
}
