package textmap

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Reader reads one page, as often as one picture needs. It is not safe for concurrent use.
type Reader struct {
	page     *browser.Page
	silent   map[*cdp.Session]bool // frames that did not answer in time, and are not asked again
	narrowed map[excerpt]Rect
}

// NewReader returns a Reader of a page.
func NewReader(page *browser.Page) *Reader {
	return &Reader{page, map[*cdp.Session]bool{}, map[excerpt]Rect{}}
}

// Read returns the page's text, given how many of the layout's pixels make a CSS pixel. It runs no script.
func (r *Reader) Read(ctx context.Context, zoom float64) (*Map, error) {
	s := r.page.Session()
	top, err := readDocument(ctx, s)
	if err != nil {
		return nil, err
	}
	w := walk{Reader: r, found: &Map{narrowed: r.narrowed}}
	toCSS := func(box Rect) Rect { return Rect{box.Left / zoom, box.Top / zoom, box.Right / zoom, box.Bottom / zoom} }
	w.visit(ctx, top.root, setting{view: &view{session: s, place: toCSS, clip: everywhere}, clip: everywhere})
	return w.found, context.Cause(ctx)
}

// A view says where a document is drawn.
type view struct {
	session *cdp.Session
	place   func(Rect) Rect // gives a box of it in the top document
	clip    Rect
	rough   bool // every box is placed as the whole frame
}

// A setting is what a node takes from those around it.
type setting struct {
	view     *view
	clip     Rect
	block    *node
	dropdown *node
	svgText  *node
}

// A walk is one reading.
type walk struct {
	*Reader
	found     *Map
	lastBlock *node // of the last piece
	initial   *node // a ::first-letter whose text is yet to come
}

func (w *walk) visit(ctx context.Context, n *node, in setting) {
	if n.name != "#text" && n.styles != nil {
		in = in.inside(n)
	}
	switch n.name {
	case "br":
		w.lastBlock = nil
	case "select":
		in.dropdown = n
	case "text":
		in.svgText = n
	case "::first-letter":
		w.addTexts(n, in)
		w.initial = n
	case "option":
		w.addOption(n, in)
	case "iframe", "frame", "object", "embed", "fencedframe":
		w.addFrame(ctx, n, in)
	default:
		w.addControl(n, captionOf(n), in)
		w.addTexts(n, in)
	}
	// The browser lists what is generated before all children.
	for _, last := range []bool{false, true} {
		for _, child := range n.children {
			if (child.name == "::after") == last {
				w.visit(ctx, child, in)
			}
		}
	}
}

var (
	inlineDisplay   = regexp.MustCompile(`^(inline|ruby)`)
	clippingDisplay = regexp.MustCompile(`^(block|inline-block|(inline-)?(flex|grid)|flow-root|list-item|table-cell)$`)
)

// inside returns the setting of an element that is laid out, and of what is in it.
func (in setting) inside(n *node) setting {
	if !inlineDisplay.MatchString(n.style(display)) {
		in.block = n
	}
	if placed := n.style(position); placed == "absolute" || placed == "fixed" {
		in.clip = in.view.clip // it may escape whatever is around it
	}
	overflows := n.style(overflowX) == "visible" || n.style(overflowY) == "visible" || n.style(overflowX) == "clip"
	isViewport := n.name == "html" || n.name == "body" // whose overflow is the viewport's
	if !overflows && !isViewport && clippingDisplay.MatchString(n.style(display)) {
		in.clip = in.clip.within(in.view.place(n.box))
	}
	return in
}

// showsLetters reports whether a node is painted, and not as dots.
func (n *node) showsLetters() bool {
	return n.style(visibility) == "visible" && cmp.Or(n.style(textSecurity), "none") == "none"
}

// captionOf returns the text that the browser itself draws in an element.
func captionOf(n *node) string {
	switch n.name {
	case "input", "textarea":
		switch strings.ToLower(n.attributes["type"]) {
		case "checkbox", "radio", "range", "color":
			return ""
		case "image":
			return cmp.Or(n.attributes["alt"], n.value)
		}
		if n.value == "" {
			return n.attributes["placeholder"]
		}
		if n.showsLetters() {
			return n.value
		}
	case "img":
		return n.attributes["alt"] // which is drawn while there is no image
	case "use":
		if n.original != nil {
			return n.original.markupText()
		}
	case "optgroup":
		return n.attributes["label"]
	}
	return ""
}

// addControl adds text that may be anywhere in an element's box.
func (w *walk) addControl(n *node, text string, in setting) {
	if text == "" || n.style(visibility) != "visible" {
		return
	}
	in.block = n
	box := in.view.place(n.box)
	w.add(piece{text: text, lines: []line{{wholeText, box}}, clip: in.clip.within(box)}, in)
}

// addOption adds an option of a list, or the one that a dropdown shows.
func (w *walk) addOption(n *node, in setting) {
	label := cmp.Or(n.attributes["label"], n.markupText())
	if n.styles != nil && !n.box.empty() {
		w.addControl(n, label, in)
	} else if n.selected && in.dropdown != nil {
		w.addControl(in.dropdown, label, in)
	}
}

func (n *node) markupText() string {
	var text strings.Builder
	if n.name == "#text" {
		text.WriteString(n.data)
	}
	for _, child := range n.children {
		text.WriteString(child.markupText())
	}
	return text.String()
}

// addTexts adds the text of a text node or of generated content.
func (w *walk) addTexts(n *node, in setting) {
	if !n.showsLetters() {
		return
	}
	for _, laid := range n.texts {
		p := piece{text: cmp.Or(n.data, laid.text), clip: in.clip, shadow: shadowReach(n.style(textShadow))}
		if in.svgText != nil { // whose lines the browser does not give where they are drawn
			p.lines = []line{{wholeText, in.view.place(in.svgText.box)}}
			w.add(p, in)
			continue
		}
		// A transform may change the length of a text, whose lines then count other letters.
		countsAlike := units(p.text) == units(laid.text)
		for _, l := range laid.lines {
			if !countsAlike {
				l.span = wholeText
			}
			p.lines = append(p.lines, line{l.span, in.view.place(l.box)})
		}
		if len(p.lines) == 0 && !laid.box.empty() {
			p.lines = []line{{wholeText, in.view.place(laid.box)}}
		} else if countsAlike && n.name == "#text" && !in.view.rough {
			p.node = nodeRef{in.view.session, n.id}
		}
		w.add(p, in)
	}
}

func (w *walk) add(p piece, in setting) {
	if w.initial != nil && strings.TrimSpace(p.text) != "" {
		p.lines = append(p.lines, line{wholeText, in.view.place(w.initial.box)})
		p.node = nodeRef{}
		w.initial = nil
	}
	p.apart = in.block != w.lastBlock
	w.lastBlock = in.block
	w.found.pieces = append(w.found.pieces, p)
}

func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

var shadowLengths = regexp.MustCompile(`(\S+)px (\S+)px (\S+)px`)

// shadowReach returns how far from its text a computed text-shadow draws.
func shadowReach(shadows string) (reach float64) {
	length := func(text string) float64 {
		pixels, _ := strconv.ParseFloat(text, 64) // the browser wrote it
		return math.Abs(pixels)
	}
	for _, lengths := range shadowLengths.FindAllStringSubmatch(shadows, -1) {
		reach = max(reach, max(length(lengths[1]), length(lengths[2]))+length(lengths[3]))
	}
	return reach
}
