package textmap

import (
	"context"
	"encoding/json"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/secret"
)

// maxNarrowed is how many places of one picture are measured. The rest take up their lines.
const maxNarrowed = 200

// An excerpt is a part of a line, wherever that line is.
type excerpt struct {
	node       nodeRef
	text       string
	line, part span
}

func (h hit) excerpt() excerpt { return excerpt{h.piece.node, h.piece.text, h.line.span, h.span} }

// Narrow measures the secrets in m, so that the rest of their lines is no part of their places.
// It holds for each map of this reader. The page is told only positions in text that it has.
func (r *Reader) Narrow(ctx context.Context, m *Map, secrets *secret.Masker) {
	for _, h := range m.hits(secrets) {
		e := h.excerpt()
		if _, known := r.narrowed[e]; known || e.node.session == nil || e.part == e.line || len(r.narrowed) == maxNarrowed {
			continue
		}
		if shares, ok := e.measure(ctx); ok {
			r.narrowed[e] = shares
		}
	}
}

// measure returns the share of the line's box that the part takes up, if the page still has the text.
func (e excerpt) measure(ctx context.Context) (shares Rect, ok bool) {
	s := e.node.session
	var resolved struct {
		Object struct{ ObjectID proto.RuntimeRemoteObjectID }
	}
	if s.Call(ctx, proto.DOMResolveNode{BackendNodeID: proto.DOMBackendNodeID(e.node.id)}, &resolved) != nil {
		return shares, false
	}
	defer s.Tell(proto.RuntimeReleaseObject{ObjectID: resolved.Object.ObjectID})
	value, err := s.Evaluate(ctx, proto.RuntimeCallFunctionOn{
		ObjectID:            resolved.Object.ObjectID,
		FunctionDeclaration: pagejs.MeasureText([2]int{e.line.start, e.line.end}, [2]int{e.part.start, e.part.end}),
		ReturnByValue:       true,
	})
	var measured struct {
		Text  string
		Boxes [2]Rect
	}
	if err != nil || json.Unmarshal(value.Value, &measured) != nil {
		return shares, false
	}
	whole, part := measured.Boxes[0], measured.Boxes[1]
	return part.sharesOf(whole), measured.Text == e.text && !whole.empty() && !part.empty()
}
