package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A Page is one tab, with its frames and workers. Its methods are safe for concurrent use.
type Page struct {
	instance *Instance
	main     *cdp.Session
	ready    chan struct{} // closed once set up
	setupErr error

	state       cdp.State // guards the rest
	emulation   Emulation
	children    []*cdp.Session            // frames in other processes, and workers
	frames      map[string]frame          // by frame id
	extras      map[string]sessionSetup   // what every session is given, by feature
	listeners   map[*listener]bool        // told of every event
	features    map[any]any               // see featureOf
	remarks     []string                  // for the step under way
	answer      func(Dialog) DialogAnswer // nil accepts
	pause       pauseState
	nav         navigationState
	credentials credentialLog
	console     consoleLog
	pointer     pointerState
}

func blankPage(instance *Instance, root *cdp.Session, a cdp.Attachment) *Page {
	p := &Page{
		instance: instance, ready: make(chan struct{}), emulation: instance.options.Emulation,
		frames: map[string]frame{}, extras: map[string]sessionSetup{}, listeners: map[*listener]bool{}, features: map[any]any{},
		nav: navigationState{url: a.TargetInfo.URL, loading: map[string]load{}},
	}
	p.main = root.Child(a.SessionID, a.TargetInfo, p.handle)
	p.main.OnSend = func(method string) {
		select {
		case <-p.ready:
			instance.usage.sent(method)
		default: // every page is set up alike
		}
	}
	return p
}

func newPage(instance *Instance, root *cdp.Session, a cdp.Attachment) *Page {
	p := blankPage(instance, root, a)
	if instance.options.Network {
		p.extras["network"] = p.networkSetup()
	}
	if instance.options.Sockets {
		p.extras["sockets"] = p.socketSetup()
	}
	p.inheritInterception()
	go func() {
		defer close(p.ready)
		p.setupErr = p.setUp(p.main)
	}()
	return p
}

func (p *Page) id() string { return p.main.Target.ID }

// Instance returns the instance that holds the page's storage.
func (p *Page) Instance() *Instance { return p.instance }

// setUp prepares a new target, and then lets it run.
func (p *Page) setUp(s *cdp.Session) error {
	reqs := []proto.Request{proto.RuntimeEnable{}}
	if s.HasDocument() {
		reqs = append(reqs, proto.PageEnable{},
			proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.Script, RunImmediately: true},
			proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	}
	p.state.Lock()
	if s.HasDocument() && p.instance.pool != nil {
		reqs = append(reqs, p.emulation.requests(s == p.main)...)
	}
	extras := slices.Collect(maps.Values(p.extras))
	p.state.Unlock()
	for _, extra := range extras {
		reqs = append(reqs, extra(s)...)
	}
	reqs = append(reqs, cdp.AutoAttach("iframe", "worker", "service_worker"), proto.RuntimeRunIfWaitingForDebugger{})
	var replies []*cdp.Reply
	for _, req := range reqs {
		replies = append(replies, s.Start(req))
	}
	for _, r := range replies {
		// Locale and time zone belong to a process, which a popup or frame may share with its page.
		if err := r.Wait(s.Context(), nil); err != nil && !strings.Contains(err.Error(), "already in effect") {
			return fmt.Errorf("cannot set up the page: %w", err)
		}
	}
	return nil
}

// A sessionSetup returns what to send to a page, frame or worker before it runs.
type sessionSetup func(*cdp.Session) []proto.Request

// everySession applies setup to the page's sessions, those to come included. It replaces the feature's earlier one.
func (p *Page) everySession(ctx context.Context, feature string, setup sessionSetup) error {
	p.instance.usage.spoil()
	p.state.Update(func() { p.extras[feature] = setup })
	for _, s := range p.sessions() {
		if s != p.main && !s.HasDocument() {
			s.Tell(setup(s)...) // a worker that is busy or stopped would keep us waiting
		} else if err := s.CallAll(ctx, setup(s)...); err != nil && (s == p.main || ctx.Err() != nil) {
			return err
		}
	}
	return nil
}

// has reports whether a feature was given to [Page.everySession].
func (p *Page) has(feature string) bool {
	p.state.Lock()
	defer p.state.Unlock()
	return p.extras[feature] != nil
}

// sessions returns the page's own, then those of its frames and workers.
func (p *Page) sessions() []*cdp.Session {
	p.state.Lock()
	defer p.state.Unlock()
	p.children = slices.DeleteFunc(p.children, func(s *cdp.Session) bool { return s.Err() != nil })
	return append([]*cdp.Session{p.main}, p.children...)
}

func (p *Page) attachChild(parent *cdp.Session, a cdp.Attachment) {
	p.instance.usage.spoil()
	s := parent.Child(a.SessionID, a.TargetInfo, p.handle)
	p.state.Update(func() { p.children = append(p.children, s) })
	go func() { _ = p.setUp(s) }() // one that has gone needs no setting up, and any other fails when it is used
}

func (p *Page) handle(s *cdp.Session, e *cdp.Event) {
	domain, _, _ := strings.Cut(e.Method, ".")
	switch {
	case e.Method == "Target.attachedToTarget":
		var a cdp.Attachment
		e.Decode(&a)
		p.attachChild(s, a)
	case e.Method == "Inspector.targetCrashed" && s.HasDocument():
		s.End(cdp.ErrCrashed)
	case e.Method == "Page.javascriptDialogOpening":
		p.answerDialog(s, e)
	case domain == "Page":
		p.trackNavigation(s, e)
	case domain == "Runtime":
		p.trackFrames(s, e)
		p.trackConsole(s, e)
	case domain == "Debugger":
		p.trackPause(s, e)
	}
	p.notify(s, e)
}

type listener struct {
	hear func(*cdp.Session, *cdp.Event)
}

// listen calls hear for each event of the page's sessions and of the browser, until stop.
// It is called while messages wait, so it must not wait for the browser.
func (p *Page) listen(hear func(*cdp.Session, *cdp.Event)) (stop func()) {
	l := &listener{hear}
	p.state.Update(func() { p.listeners[l] = true })
	return func() { p.state.Update(func() { delete(p.listeners, l) }) }
}

func (p *Page) notify(s *cdp.Session, e *cdp.Event) {
	p.instance.usage.heard(e.Method)
	p.trackCredentials(e)
	p.state.Lock()
	listeners := slices.Collect(maps.Keys(p.listeners))
	p.state.Unlock()
	for _, l := range listeners {
		l.hear(s, e)
	}
}

// featureOf returns the page's one T, in which a feature keeps its state, and whether it is new.
func featureOf[T any](p *Page) (feature *T, created bool) {
	p.state.Lock()
	defer p.state.Unlock()
	if feature, ok := p.features[(*T)(nil)]; ok {
		return feature.(*T), false
	}
	p.instance.usage.spoil()
	feature = new(T)
	p.features[(*T)(nil)] = feature
	return feature, true
}

// wait is [State.Until] for as long as the page lives.
func (p *Page) wait(ctx context.Context, holds func() bool) error {
	return p.state.Until(ctx, p.main.Context(), holds)
}

// Err returns why the page can no longer be used, or nil.
func (p *Page) Err() error { return p.main.Err() }

// Done is closed once the page can no longer be used.
func (p *Page) Done() <-chan struct{} { return p.main.Context().Done() }

// Closed reports whether the tab is gone. One that crashed is not.
func (p *Page) Closed() bool { return p.Err() != nil && !errors.Is(p.Err(), cdp.ErrCrashed) }

// Close closes the tab without asking it. Of somebody else's tab it only lets go.
func (p *Page) Close(ctx context.Context) error {
	if p.instance.pool == nil {
		p.instance.Close()
		return nil
	}
	p.instance.usage.spoil()
	if p.Closed() {
		return nil
	}
	err := p.main.Root().Call(ctx, proto.TargetCloseTarget{TargetID: proto.TargetTargetID(p.id())}, nil)
	if err != nil {
		return err
	}
	select {
	case <-p.Done():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// BringToFront makes the tab the one that is shown.
func (p *Page) BringToFront(ctx context.Context) error {
	return p.main.Call(ctx, proto.PageBringToFront{}, nil)
}

const maxRemarks = 20

func (p *Page) remark(format string, args ...any) {
	p.state.Update(func() {
		if len(p.remarks) < maxRemarks {
			p.remarks = append(p.remarks, fmt.Sprintf(format, args...))
		}
	})
}

// TakeRemarks returns what happened since the last call that a step should mention, such as dialogs.
func (p *Page) TakeRemarks() (remarks []string) {
	p.state.Update(func() { remarks, p.remarks = p.remarks, nil })
	return remarks
}
