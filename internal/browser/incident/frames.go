package incident

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A frameLoad is the load of an inner frame. One that has ended is kept until [Watcher.Take].
type frameLoad struct {
	page           *browser.Page
	url            string
	started, ended bool
}

func (w *Watcher) trackFrame(p *browser.Page, _ *cdp.Session, e *cdp.Event) {
	var at struct {
		FrameID, URL, Disposition, Reason string
		Frame                             struct{ ID, URL string }
	}
	e.Decode(&at)
	top := p.Top().ID
	load := w.frames[cmp.Or(at.FrameID, at.Frame.ID)]
	switch {
	case at.Frame.ID == top:
		maps.DeleteFunc(w.frames, func(_ string, f *frameLoad) bool { return f.page == p })
	case e.Method == "Page.frameRequestedNavigation":
		if at.Disposition == "currentTab" && at.FrameID != top {
			w.frames[at.FrameID] = &frameLoad{page: p, url: at.URL}
		}
	case load == nil:
	case e.Method == "Page.frameStartedLoading":
		load.started = true
	case e.Method == "Page.frameNavigated":
		load.url, load.started = at.Frame.URL, true
	case e.Method == "Page.frameStoppedLoading": // which may be of the load before
		load.ended = load.started
	case e.Method == "Page.navigatedWithinDocument":
		load.ended = load.ended || !load.started
	case at.Reason != "swap" || load.url == "about:srcdoc": // removed, a download, or loaded in another process before that is heard
		delete(w.frames, at.FrameID)
	}
}

// AwaitFrames waits, up to a limit, for the frames of these origins to load and settle, if they have
// been loading since the last [Watcher.Take]. Those of other origins may be slow through no fault of the app's.
func (w *Watcher) AwaitFrames(ctx context.Context, limit time.Duration, origins []string) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	awaited := map[string]*browser.Page{}
	_ = w.state.Until(ctx, ctx, func() bool { // as in settling, running out of time is no failure
		ended := true
		for id, load := range w.frames {
			origin := browser.WebOrigin(load.url)
			if load.page.Err() == nil && (load.url == "about:srcdoc" || origin != "" && slices.Contains(origins, origin)) {
				awaited[id], ended = load.page, ended && load.ended
			}
		}
		return ended
	})
	for id, page := range awaited {
		for _, frame := range page.Frames() {
			if frame.ID == id {
				settleFrame(ctx, frame, limit)
			}
		}
	}
}

// settleFrame asks first, since a frame that allows no scripts runs no timer by which to settle.
// One that has gone has no more to report.
func settleFrame(ctx context.Context, frame browser.Frame, limit time.Duration) {
	var work struct{ Pending []string }
	if frame.Call(ctx, pagejs.Pending, &work) == nil && len(work.Pending) > 0 {
		_ = frame.Call(ctx, pagejs.Settle, nil, limit.Milliseconds())
	}
}
