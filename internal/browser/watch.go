package browser

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

const watchFeature = "recorder"

// askTimeout bounds a question to a page that may be showing a dialog to its person.
const askTimeout = 3 * time.Second

// WatchOptions say what a [Watch] reports and shows.
type WatchOptions struct {
	Overlay bool
	Moves   bool // report the mouse's moves
}

// A Watch reports what a person does in a page and its frames. Meanwhile the
// dialogs of the page's instance are left for them to answer. It is for one goroutine.
type Watch struct {
	page     *Page
	binding  string
	script   string
	unlisten func()

	state cdp.State // guards heard
	heard []heard

	overlay   Overlay
	documents map[string]*watchedDocument // by the token that each gives itself
	journey   journey
	dialog    string // the type of the one that is open
}

// heard is an event that has yet to be interpreted, which may take questions to the browser.
type heard struct {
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

// Watch starts watching. The first interaction is an arrive, which says where the page is.
func (p *Page) Watch(ctx context.Context, options WatchOptions) (*Watch, error) {
	w := &Watch{page: p, binding: "__seqtest_" + rand.Text(), overlay: Overlay{Mode: "recording"}, documents: map[string]*watchedDocument{}}
	script := fmt.Sprintf("%s(__seqtest, %s, %s, {binding: %q, overlay: %t, moves: %t});\n//# sourceURL=seqtest://recorder.js",
		pagejs.Operand(pagejs.Recorder), pagejs.Operand(pagejs.Suggest), pagejs.Operand(pagejs.Overlay), w.binding, options.Overlay, options.Moves)
	w.script = script
	taken := false
	p.state.Update(func() {
		if taken = p.extras[watchFeature] != nil; !taken {
			p.extras[watchFeature] = func(*cdp.Session) []proto.Request { return nil }
		}
	})
	if taken {
		return nil, errors.New("the page is being recorded already")
	}
	p.instance.attended.Add(1)
	w.unlisten = p.listen(w.hear)
	err := p.everySession(ctx, watchFeature, func(s *cdp.Session) []proto.Request {
		if !s.HasDocument() {
			return nil
		}
		return []proto.Request{proto.RuntimeAddBinding{Name: w.binding}, proto.PageAddScriptToEvaluateOnNewDocument{Source: script, RunImmediately: true}}
	})
	if err != nil {
		w.Stop()
		return nil, err
	}
	return w, nil
}

func (w *Watch) hear(s *cdp.Session, e *cdp.Event) {
	h := heard{Event: e, session: s, time: time.Now()}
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
		for _, f := range w.page.allFrames() {
			if f.session == s && f.context == call.ExecutionContextID {
				h.frameID = f.id
			}
		}
	case "Page.javascriptDialogOpening", "Page.javascriptDialogClosed", "Page.windowOpen", "Page.frameRequestedNavigation",
		"Page.frameStartedNavigating", "Page.frameNavigated", "Page.navigatedWithinDocument":
	default:
		return
	}
	w.state.Update(func() { w.heard = append(w.heard, h) })
}

// allFrames has the top frame whether or not its document was announced, as one restored from the history may not be.
func (p *Page) allFrames() []frame {
	p.state.Lock()
	defer p.state.Unlock()
	inner := slices.DeleteFunc(slices.Collect(maps.Values(p.frames)), func(f frame) bool { return f.id == p.id() })
	return append(inner, p.top())
}

// Next waits for an interaction. Those that have happened are returned even
// once ctx has ended or the page has gone; only then is there an error.
func (w *Watch) Next(ctx context.Context) (Interaction, error) {
	for {
		var h heard
		err := w.state.Until(ctx, w.page.main.Context(), func() bool {
			if len(w.heard) > 0 {
				h, w.heard = w.heard[0], w.heard[1:]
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

func (w *Watch) interpret(ctx context.Context, h heard) Interaction {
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
			for _, f := range w.page.allFrames() {
				f.session.Start(proto.RuntimeEvaluate{Expression: pagejs.Script + "\n" + w.script, ContextID: proto.RuntimeExecutionContextID(f.context), Silent: true})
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
	return w.journey.follow(ctx, w.page, h)
}

func (w *Watch) interpretReport(ctx context.Context, h heard) Interaction {
	var r report
	h.Decode(&r)
	switch r.Kind {
	case "hello":
		if r.Top {
			h.frameID = w.page.id()
		}
		w.documents[r.Doc] = &watchedDocument{frameID: h.frameID, top: r.Top}
		w.showIn(func(f frame) bool { return f.id == h.frameID })
		if r.Top && !w.journey.begun {
			start := w.journey.begin(ctx, w.page)
			start.URL, start.Width, start.Height = r.URL, r.Width, r.Height
			return start
		}
		w.locate(ctx, r.Doc)
	case "locate":
		w.locate(ctx, r.Doc)
	case "traversing":
		w.journey.scripted = h.time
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
		w.showIn(func(f frame) bool { return f.id != w.page.id() })
	}
	w.overlay = overlay
	w.showIn(func(f frame) bool { return f.id == w.page.id() })
}

// showIn does not wait, since a document that shows a dialog does not answer.
func (w *Watch) showIn(fits func(frame) bool) {
	for _, f := range w.page.allFrames() {
		if !fits(f) {
			continue
		}
		shown := w.overlay
		if f.id != w.page.id() {
			shown.Picked = nil // it may be another origin's text
		}
		encoded, _ := json.Marshal(shown) // it holds only strings and numbers
		f.tell("__seqtest.recorder?.show(" + string(encoded) + ")")
	}
}

// tell evaluates an expression without waiting for it.
func (f frame) tell(expression string) *cdp.Reply {
	return f.session.Start(proto.RuntimeEvaluate{Expression: expression, ContextID: proto.RuntimeExecutionContextID(f.context), Silent: true})
}

// Stop removes the overlay and ends the reports. What has happened until now is still returned by [Watch.Next].
func (w *Watch) Stop() {
	p := w.page
	p.state.Update(func() { delete(p.extras, watchFeature) })
	ctx, cancel := context.WithTimeout(p.main.Context(), askTimeout)
	defer cancel()
	var replies []*cdp.Reply
	for _, f := range p.allFrames() {
		replies = append(replies, f.tell("__seqtest.recorder?.stop()"))
	}
	for _, s := range p.sessions() {
		if s.HasDocument() { // without the binding, the script that each new document gets does nothing
			replies = append(replies, s.Start(proto.RuntimeRemoveBinding{Name: w.binding}))
		}
	}
	for _, r := range replies {
		_ = r.Wait(ctx, nil) // a document that has gone has stopped
	}
	w.unlisten()
	p.instance.attended.Add(-1)
}

// FitWindow sizes the window of a tab that we opened to its emulated viewport, so that a person sees all of it.
func (p *Page) FitWindow(ctx context.Context) {
	if p.instance.pool == nil {
		return
	}
	p.state.Lock()
	size := p.emulation.metrics()
	p.state.Unlock()
	var window struct{ WindowID int }
	if p.main.Call(ctx, proto.BrowserGetWindowForTarget{}, &window) == nil {
		params := map[string]int{"windowId": window.WindowID, "width": size.Width, "height": size.Height}
		_ = p.main.Call(ctx, cdp.Command("Browser.setContentsSize", params), nil) // an older browser keeps its size
	}
}

// Windowless reports whether the page is in a headless browser that we started, where no person can use it.
func (p *Page) Windowless() bool {
	pool := p.instance.pool
	return pool != nil && !pool.Remote() && !pool.config.Headed && !p.instance.options.Headed
}
