package watch

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

const watchFeature = "recorder"

// recording is set while a page has a [Watch].
type recording struct{ atomic.Bool }

func recordingOf(p *browser.Page) *recording {
	return browser.StateOf(p, func(*browser.Page) *recording { return &recording{} })
}

// askTimeout bounds a question to a page that may be showing a dialog to its person.
const askTimeout = 3 * time.Second

// Options say what a [Watch] reports and shows.
type Options struct {
	Overlay bool
	Moves   bool // report the mouse's moves
}

// A Watch reports what a person does in a page and its frames. Meanwhile the
// dialogs of the page's instance are left for them to answer. It is for one goroutine.
type Watch struct {
	page     *browser.Page
	binding  string
	script   string
	unlisten func()
	leave    func() // has dialogs answered for the person again

	state cdp.State // guards queue
	queue []queuedEvent

	overlay     Overlay
	documents   map[string]*watchedDocument // by the token that each gives itself
	navigations navigations
	dialog      string // the type of the one that is open
}

// A queuedEvent is an event that has yet to be interpreted, which may take questions to the browser.
type queuedEvent struct {
	*cdp.Event
	session *cdp.Session
	frameID string
	time    time.Time
}

// A report is what the page script sends.
type report struct {
	Interaction
	Doc           string
	Top           bool
	Password      string
	Width, Height int
}

// Start starts watching. The first interaction is an arrive, which says where the page is.
func Start(ctx context.Context, p *browser.Page, options Options) (*Watch, error) {
	w := &Watch{page: p, binding: "__seqtest_" + rand.Text(), overlay: Overlay{Mode: "recording"}, documents: map[string]*watchedDocument{}}
	script := fmt.Sprintf("%s(__seqtest, %s, %s, {binding: %q, overlay: %t, moves: %t});\n//# sourceURL=seqtest://recorder.js",
		pagejs.Operand(pagejs.Recorder), pagejs.Operand(pagejs.Suggest), pagejs.Operand(pagejs.Overlay), w.binding, options.Overlay, options.Moves)
	w.script = script
	if recordingOf(p).Swap(true) {
		return nil, errors.New("the page is being recorded already")
	}
	w.leave = p.Instance().Attend()
	w.unlisten = p.Listen(w.handle)
	err := p.Enable(ctx, browser.Feature{Name: watchFeature, Setup: func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		return []proto.Request{proto.RuntimeAddBinding{Name: w.binding}, proto.PageAddScriptToEvaluateOnNewDocument{Source: script, RunImmediately: true}}
	}})
	if err != nil {
		w.Stop()
		return nil, err
	}
	return w, nil
}

func (w *Watch) handle(s *cdp.Session, e *cdp.Event) {
	h := queuedEvent{Event: e, session: s, time: time.Now()}
	switch e.Method {
	case "Runtime.bindingCalled":
		var call struct {
			Name, Payload      string
			ExecutionContextID int
		}
		if e.Decode(&call); call.Name != w.binding {
			return
		}
		h.Event = &cdp.Event{Method: e.Method, Params: json.RawMessage(call.Payload)}
		for _, f := range w.frames() {
			if f.Session == s && f.ContextID == call.ExecutionContextID {
				h.frameID = f.ID
			}
		}
	case "Page.javascriptDialogOpening", "Page.javascriptDialogClosed", "Page.windowOpen", "Page.frameRequestedNavigation",
		"Page.frameStartedNavigating", "Page.frameNavigated", "Page.navigatedWithinDocument":
	default:
		return
	}
	w.state.Update(func() { w.queue = append(w.queue, h) })
}

// frames has the top frame whether or not its document was announced, as one restored from the history may not be.
func (w *Watch) frames() []browser.Frame {
	return append(slices.DeleteFunc(w.page.Frames(), browser.Frame.IsTop), w.page.Top())
}

// Next waits for an interaction. Those that have happened are returned even
// once ctx has ended or the page has gone; only then is there an error.
func (w *Watch) Next(ctx context.Context) (Interaction, error) {
	for {
		var h queuedEvent
		err := w.state.Until(ctx, w.page.Session().Context(), func() bool {
			if len(w.queue) > 0 {
				h, w.queue = w.queue[0], w.queue[1:]
			}
			return h.Event != nil
		})
		if err != nil {
			return Interaction{}, err
		}
		if i := w.interpret(ctx, h); i.Kind != "" {
			i.Time = h.time
			return i, nil
		}
	}
}

func (w *Watch) interpret(ctx context.Context, h queuedEvent) Interaction {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	var e struct {
		Type, URL, UserInput string
		Result               bool
	}
	switch h.Method {
	case "Runtime.bindingCalled":
		return w.interpretReport(ctx, h)
	case "Page.frameNavigated":
		// A page that the history kept from before the watch is no new document, so it has not had the script.
		if h.Decode(&e); e.Type == "BackForwardCacheRestore" {
			for _, f := range w.frames() {
				f.Session.Start(proto.RuntimeEvaluate{Expression: pagejs.Script() + "\n" + w.script, ContextID: proto.RuntimeExecutionContextID(f.ContextID), Silent: true})
			}
		}
	case "Page.windowOpen":
		return Interaction{Kind: "popup"}
	case "Page.javascriptDialogOpening":
		h.Decode(&e)
		w.dialog = e.Type
		return Interaction{}
	case "Page.javascriptDialogClosed":
		if h.Decode(&e); w.dialog != "confirm" && w.dialog != "prompt" { // the others have no answer worth replaying
			return Interaction{}
		}
		answer := Interaction{Kind: "dialog", How: "dismiss"}
		if e.Result {
			answer.How = "accept"
		}
		if e.Result && w.dialog == "prompt" {
			answer.Value = &e.UserInput
		}
		return answer
	}
	return w.navigations.follow(ctx, w.page, h)
}

func (w *Watch) interpretReport(ctx context.Context, h queuedEvent) Interaction {
	var r report
	h.Decode(&r)
	switch r.Kind {
	case "hello":
		if r.Top {
			h.frameID = w.page.Top().ID
		}
		w.documents[r.Doc] = &watchedDocument{frameID: h.frameID, top: r.Top}
		w.showIn(func(f browser.Frame) bool { return f.ID == h.frameID })
		if r.Top && !w.navigations.begun {
			start := w.navigations.begin(ctx, w.page)
			start.URL, start.Width, start.Height = r.URL, r.Width, r.Height
			return start
		}
		w.locate(ctx, r.Doc)
	case "locate":
		w.locate(ctx, r.Doc)
	case "traversing":
		w.navigations.scripted = h.time
	default:
		r.Interaction.Password = r.Password
		return w.fromTop(ctx, r.Doc, r.Interaction)
	}
	return Interaction{}
}

// Show updates the overlay, in this document and those to come.
func (w *Watch) Show(overlay Overlay) {
	if was := w.overlay; overlay.Mode != was.Mode {
		w.overlay = overlay
		w.showIn(func(f browser.Frame) bool { return !f.IsTop() })
	}
	w.overlay = overlay
	w.showIn(browser.Frame.IsTop)
}

// showIn does not wait, since a document that shows a dialog does not answer.
func (w *Watch) showIn(fits func(browser.Frame) bool) {
	for _, f := range w.frames() {
		if !fits(f) {
			continue
		}
		shown := w.overlay
		if !f.IsTop() {
			shown.Picked = nil // it may be another origin's text
		}
		encoded, _ := json.Marshal(shown) // it holds only strings and numbers
		tell(f, "__seqtest.recorder?.show("+string(encoded)+")")
	}
}

// tell evaluates an expression without waiting for it.
func tell(f browser.Frame, expression string) *cdp.Reply {
	return f.Session.Start(proto.RuntimeEvaluate{Expression: expression, ContextID: proto.RuntimeExecutionContextID(f.ContextID), Silent: true})
}

// Stop removes the overlay and ends the reports. What has happened until now is still returned by [Watch.Next].
func (w *Watch) Stop() {
	p := w.page
	p.Disable(watchFeature)
	recordingOf(p).Store(false)
	ctx, cancel := context.WithTimeout(p.Session().Context(), askTimeout)
	defer cancel()
	var replies []*cdp.Reply
	for _, f := range w.frames() {
		replies = append(replies, tell(f, "__seqtest.recorder?.stop()"))
	}
	for _, s := range p.Sessions() {
		if s.HasDocument() { // without the binding, the script that each new document gets does nothing
			replies = append(replies, s.Start(proto.RuntimeRemoveBinding{Name: w.binding}))
		}
	}
	for _, r := range replies {
		_ = r.Wait(ctx, nil) // a document that has gone has stopped
	}
	w.unlisten()
	w.leave()
}
