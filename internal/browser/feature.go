package browser

import (
	"context"
	"maps"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Feature is something that a page does only once it is asked to. Whether its
// instance can then be reused depends on the calls that it makes: see package usage.
//
// A package above this one attaches to a page in three steps: it keeps its state
// with [StateOf], follows events with [Page.Listen], and sets each session up with
// [Page.Enable]. It reaches the browser through [Page.Sessions], and documents
// through [Page.Frames]. Steps use those packages, and need nothing from this file.
type Feature struct {
	Name string
	// Setup returns what to send to the page, to a frame in another process or to a worker, before it runs.
	Setup func(*cdp.Session) []proto.Request
	// Inherit, if set, returns the feature for a tab that the page has opened. It must not wait for the browser.
	Inherit func(popup *Page) Feature
	AllTabs bool // every later tab of the instance inherits it
}

// Enable sets a feature up in each of the page's sessions, those to come included. It replaces one of the same name.
func (p *Page) Enable(ctx context.Context, f Feature) error {
	p.addFeature(f)
	for _, s := range p.Sessions() {
		if s != p.main && !s.HasDocument() {
			s.Tell(f.Setup(s)...) // a worker that is busy or stopped would keep us waiting
		} else if err := s.CallAll(ctx, f.Setup(s)...); err != nil && (s == p.main || ctx.Err() != nil) {
			return err
		}
	}
	return nil
}

func (p *Page) addFeature(f Feature) {
	p.state.Update(func() { p.features[f.Name] = f })
}

// Disable keeps a feature from the sessions to come. Undoing it in the present ones is up to the caller.
func (p *Page) Disable(name string) { p.state.Update(func() { delete(p.features, name) }) }

// Enabled reports whether the page has a feature.
func (p *Page) Enabled(name string) bool {
	p.state.Lock()
	defer p.state.Unlock()
	_, enabled := p.features[name]
	return enabled
}

// StateOf returns the page's one T, in which a feature keeps its state under a lock of its own.
// The first call makes it with create, which may listen but must not call StateOf.
func StateOf[T any](p *Page, create func(*Page) *T) *T {
	p.statesMu.Lock()
	defer p.statesMu.Unlock()
	for _, state := range p.states {
		if found, ok := state.(*T); ok {
			return found
		}
	}
	made := create(p)
	p.states = append(p.states, made)
	return made
}

// Listen gives handle each event of the page's sessions and of the browser, after the page has seen it, until stop.
// What the page script signals comes as the event seqtest.<name>.
func (p *Page) Listen(handle cdp.Handler) (stop func()) {
	p.state.Update(func() { p.listeners[&handle] = true })
	return func() { p.state.Update(func() { delete(p.listeners, &handle) }) }
}

// A Listener is given the events of every page of an instance.
type Listener func(*Page, *cdp.Session, *cdp.Event)

// Listen is [Page.Listen] for each of the instance's pages, those to come included.
func (i *Instance) Listen(listen Listener) (stop func()) {
	i.listeners.Store(&listen, true)
	return func() { i.listeners.Delete(&listen) }
}

func (i *Instance) notify(p *Page, s *cdp.Session, e *cdp.Event) {
	for listen := range i.listeners.Range {
		(*listen.(*Listener))(p, s, e)
	}
}

// Session returns the page's own.
func (p *Page) Session() *cdp.Session { return p.main }

// Sessions returns the page's own, then those of its frames in other processes and of its workers.
func (p *Page) Sessions() []*cdp.Session {
	p.state.Lock()
	defer p.state.Unlock()
	p.children = slices.DeleteFunc(p.children, func(s *cdp.Session) bool { return s.Err() != nil })
	return append([]*cdp.Session{p.main}, p.children...)
}

// Top returns the main frame, whichever document it has.
func (p *Page) Top() Frame { return Frame{page: p, Session: p.main, ID: p.id()} }

// Frames returns the documents that the browser has announced, the top one included, in no order.
func (p *Page) Frames() []Frame {
	p.state.Lock()
	defer p.state.Unlock()
	return slices.Collect(maps.Values(p.frames))
}

// Aside opens one more session on the tab, for a while. What is set up there ends
// with it, and does not disturb what the page's own session has set up.
func (p *Page) Aside(ctx context.Context, handle cdp.Handler) (s *cdp.Session, detach func(), err error) {
	root := p.main.Root()
	var attached struct{ SessionID string }
	if err := root.Call(ctx, proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(p.id()), Flatten: true}, &attached); err != nil {
		return nil, nil, err
	}
	detach = func() { root.Start(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(attached.SessionID)}) }
	return root.Child(attached.SessionID, p.main.Target, handle), detach, nil
}
