package textmap

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// frameTimeout is how long a frame in another process has to answer. One that hangs must not cost the whole picture.
const frameTimeout = 3 * time.Second

// addFrame adds the document in an element. If that cannot be read, any secret may be in it.
func (w *walk) addFrame(ctx context.Context, n *node, in setting) {
	outer := in.view.place(n.box)
	clip := in.clip.within(outer)
	if n.style(visibility) != "visible" || clip.empty() {
		return
	}
	content, session := n.content, in.view.session
	if content == nil {
		var isFrame bool
		if session, isFrame = w.sessionIn(ctx, n, session); !isFrame {
			return
		}
		content = w.readFrame(ctx, session)
	}
	if content == nil || content.root == nil {
		w.found.unread = append(w.found.unread, clip)
		return
	}
	inner := &view{session: session, clip: clip, rough: true, place: func(Rect) Rect { return outer }}
	if shares, upright := contentShares(ctx, in.view.session, n); upright && !in.view.rough && !content.viewport.empty() {
		drawn := outer.part(shares)
		inner.rough = false
		inner.clip = clip.within(drawn)
		inner.place = func(box Rect) Rect { return drawn.part(box.sharesOf(content.viewport)) }
	}
	w.visit(ctx, content.root, setting{view: inner, clip: inner.clip})
}

// sessionIn returns the session of an element's frame, which is nil if it cannot be had. An object may have no frame.
func (w *walk) sessionIn(ctx context.Context, n *node, outer *cdp.Session) (_ *cdp.Session, isFrame bool) {
	var described struct{ Node struct{ FrameID string } }
	if outer.Call(ctx, proto.DOMDescribeNode{BackendNodeID: proto.DOMBackendNodeID(n.id)}, &described) != nil {
		return nil, true
	}
	sessions := w.page.Sessions()
	if at := slices.IndexFunc(sessions, func(s *cdp.Session) bool { return s.Target.ID == described.Node.FrameID }); at >= 0 {
		return sessions[at], true
	}
	return nil, described.Node.FrameID != ""
}

// readFrame returns nil if the frame does not give its document.
func (w *walk) readFrame(ctx context.Context, s *cdp.Session) *document {
	if s == nil || w.silent[s] {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	content, err := readDocument(ctx, s)
	w.silent[s] = err != nil && ctx.Err() != nil
	return content
}

// A quad is the x and y of four corners, clockwise from the one that is top left before any transform.
type quad [8]float64

// upright returns the quad as a Rect, unless it is turned, skewed or mirrored.
func (q quad) upright() (Rect, bool) {
	same := func(a, b float64) bool { return math.Abs(a-b) < 0.1 }
	r := Rect{q[0], q[1], q[4], q[5]}
	return r, !r.empty() && same(q[2], r.Right) && same(q[3], r.Top) && same(q[6], r.Left) && same(q[7], r.Bottom)
}

// contentShares returns where an element's content lies in its box, if it is upright.
func contentShares(ctx context.Context, s *cdp.Session, n *node) (shares Rect, upright bool) {
	var boxes struct {
		Model struct{ Content, Border quad }
	}
	if s.Call(ctx, proto.DOMGetBoxModel{BackendNodeID: proto.DOMBackendNodeID(n.id)}, &boxes) != nil {
		return shares, false
	}
	content, _ := boxes.Model.Content.upright()
	border, upright := boxes.Model.Border.upright()
	return content.sharesOf(border), upright
}
