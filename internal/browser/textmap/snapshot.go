package textmap

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A style is a place in styleNames.
type style int

const (
	display style = iota
	visibility
	position
	overflowX
	overflowY
	textSecurity
	textShadow
)

var styleNames = []string{
	display: "display", visibility: "visibility", position: "position", overflowX: "overflow-x", overflowY: "overflow-y",
	textSecurity: "-webkit-text-security", textShadow: "text-shadow",
}

// A column has a value for only some nodes.
type column struct{ Index, Value []int }

// A snapshot is the documents of one process. Each text is a place in Strings, or -1.
type snapshot struct {
	Strings   []string
	Documents []struct {
		ScrollOffsetX, ScrollOffsetY float64

		Nodes struct {
			ParentIndex, NodeName, NodeValue, BackendNodeID []int
			Attributes                                      [][]int

			InputValue, TextValue, OptionSelected, ContentDocumentIndex column
		}
		Layout struct {
			NodeIndex, Text []int
			Styles          [][]int
			Bounds          [][4]float64
		}
		TextBoxes struct {
			LayoutIndex, Start, Length []int
			Bounds                     [][4]float64
		}
	}
}

// A document is one of a snapshot, as a tree.
type document struct {
	root     *node
	viewport Rect // the part that is scrolled to
}

// A node is one of the tree as it is drawn. Its boxes are in its own document, in the layout's pixels.
type node struct {
	id         int
	name       string // in lower case, such as "div", "#text" or "::before"
	data       string // a text node's
	value      string // a field's
	selected   bool
	attributes map[string]string // those in shownAttributes
	children   []*node
	content    *document // a frame's, if it is in the same process
	original   *node     // of which an SVG use draws a copy that no snapshot has

	styles []string // nil unless it is laid out
	box    Rect
	texts  []*laidText
}

// A laidText is text as it is drawn, after text-transform.
type laidText struct {
	text  string
	box   Rect
	lines []line
}

// shownAttributes are drawn as text, or say what is.
var shownAttributes = map[string]bool{"type": true, "placeholder": true, "label": true, "alt": true}

func (n *node) style(which style) string {
	if int(which) >= len(n.styles) {
		return ""
	}
	return n.styles[which]
}

func rectOf(bounds [4]float64) Rect {
	return Rect{bounds[0], bounds[1], bounds[0] + bounds[2], bounds[1] + bounds[3]}
}

var errNoLayout = errors.New("the page has no layout yet")

// readDocument returns a session's own document, with those of its frames that are in its process.
func readDocument(ctx context.Context, s *cdp.Session) (*document, error) {
	var taken snapshot
	if err := s.Call(ctx, proto.DOMSnapshotCaptureSnapshot{ComputedStyles: styleNames}, &taken); err != nil {
		return nil, err
	}
	documents := make([]document, len(taken.Documents))
	for i := range documents {
		taken.build(documents, i)
	}
	if len(documents) == 0 || documents[0].root == nil {
		return nil, errNoLayout
	}
	return &documents[0], nil
}

func (s *snapshot) text(index int) string {
	if index < 0 {
		return ""
	}
	return s.Strings[index]
}

// build fills in one of the documents.
func (s *snapshot) build(documents []document, index int) {
	from := &s.Documents[index]
	nodes := s.nodes(documents, index)
	if len(nodes) == 0 {
		return
	}
	texts := make([]laidText, len(from.Layout.NodeIndex))
	for i, at := range from.Layout.NodeIndex {
		n := &nodes[at]
		box := rectOf(from.Layout.Bounds[i])
		if n.styles == nil {
			n.box = box
			n.styles = make([]string, len(from.Layout.Styles[i]))
			for which, value := range from.Layout.Styles[i] {
				n.styles[which] = s.text(value)
			}
		}
		if text := s.text(from.Layout.Text[i]); text != "" {
			texts[i] = laidText{text: text, box: box}
			n.texts = append(n.texts, &texts[i])
		}
	}
	boxes := &from.TextBoxes
	for i, at := range boxes.LayoutIndex {
		texts[at].lines = append(texts[at].lines, line{span{boxes.Start[i], boxes.Start[i] + boxes.Length[i]}, rectOf(boxes.Bounds[i])})
	}
	root := &nodes[0]
	documents[index] = document{root, rectOf([4]float64{from.ScrollOffsetX, from.ScrollOffsetY, root.box.width(), root.box.height()})}
}

// nodes returns those of a document, without their layout. The first is the root.
func (s *snapshot) nodes(documents []document, index int) []node {
	from := &s.Documents[index].Nodes
	nodes := make([]node, len(from.ParentIndex))
	byID := map[string]*node{}
	copies := map[*node]string{} // the id of each one's original
	for i, parent := range from.ParentIndex {
		n := &nodes[i]
		n.id = from.BackendNodeID[i]
		n.name = strings.ToLower(s.text(from.NodeName[i]))
		n.data = s.text(from.NodeValue[i])
		for pair := range slices.Chunk(from.Attributes[i], 2) {
			switch name := s.text(pair[0]); {
			case name == "id":
				byID[s.text(pair[1])] = cmp.Or(byID[s.text(pair[1])], n)
			case n.name == "use" && (name == "href" || name == "xlink:href"):
				_, copies[n], _ = strings.Cut(s.text(pair[1]), "#")
			case shownAttributes[name]:
				if n.attributes == nil {
					n.attributes = map[string]string{}
				}
				n.attributes[name] = s.text(pair[1])
			}
		}
		if parent >= 0 {
			nodes[parent].children = append(nodes[parent].children, n)
		}
	}
	for n, id := range copies {
		n.original = byID[id]
	}
	for _, values := range []column{from.InputValue, from.TextValue} {
		for i, at := range values.Index {
			nodes[at].value = s.text(values.Value[i])
		}
	}
	for _, at := range from.OptionSelected.Index {
		nodes[at].selected = true
	}
	for i, at := range from.ContentDocumentIndex.Index {
		nodes[at].content = &documents[from.ContentDocumentIndex.Value[i]]
	}
	return nodes
}
