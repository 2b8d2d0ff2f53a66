package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/emulation"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/browser/usage"
	"github.com/seqtest/seqtest/internal/lang/rules"
)

// A Page is one tab, with its frames and workers. Its methods are safe for concurrent use.
type Page struct {
	instance *Instance
	main     *cdp.Session
	ready    chan struct{} // closed once set up
	setupErr error

	statesMu sync.Mutex
	states   []any // see StateOf

	scripts cdp.ScriptLog
	unseen  atomic.Bool // see Unseen
	// followsNetwork is set once a feature has asked for the network's events. Until then they are
	// for the usage log alone, so that no step works otherwise where contexts are not reused.
	followsNetwork atomic.Bool

	state       cdp.State // guards the rest
	emulation   emulation.Settings
	children    []*cdp.Session            // frames in other processes, and workers
	frames      map[string]Frame          // by frame id
	features    map[string]Feature        // by name
	listeners   map[*cdp.Handler]bool     // told of every event
	remarks     []string                  // for the step under way
	answer      func(Dialog) DialogAnswer // nil accepts
	pause       pauseState
	nav         navigationState
	credentials credentialLog
	console     consoleLog
	pointer     pointerState
	rules       rules.Page
}

func blankPage(instance *Instance, root *cdp.Session, a cdp.Attachment) *Page {
	p := &Page{
		instance: instance, ready: make(chan struct{}), emulation: instance.options.Emulation,
		frames: map[string]Frame{}, features: map[string]Feature{}, listeners: map[*cdp.Handler]bool{},
		nav: navigationState{url: a.TargetInfo.URL, loading: map[string]load{}, inner: map[string]bool{}},
	}
	p.main = root.Child(a.SessionID, a.TargetInfo, p.handle)
	p.main.OnSend = p.sent
	return p
}

func (p *Page) sent(req proto.Request) {
	if _, forUsage := req.(usage.WatchNetwork); forUsage {
		return
	}
	if req.ProtoReq() == "Network.enable" {
		p.followsNetwork.Store(true)
	}
	select {
	case <-p.ready:
		p.instance.usage.Sent(req.ProtoReq())
	default: // every page is set up alike
	}
}

func newPage(instance *Instance, root *cdp.Session, a cdp.Attachment) *Page {
	p := blankPage(instance, root, a)
	for _, feature := range instance.options.Features {
		p.addFeature(feature(p))
	}
	p.inheritFeatures()
	go func() {
		defer close(p.ready)
		p.setupErr = cmp.Or(instance.WriteSeed(p.main.Context()), p.setUp(p.main))
	}()
	return p
}

// inheritFeatures gives a tab that is not yet set up what its opener, or any other tab, passes on.
func (p *Page) inheritFeatures() {
	for _, other := range p.instance.Pages() {
		for _, f := range other.enabledFeatures() {
			if f.Inherit != nil && (f.AllTabs || other.id() == p.main.Target.OpenerID) {
				p.addFeature(f.Inherit(p))
			}
		}
	}
}

func (p *Page) enabledFeatures() []Feature {
	p.state.Lock()
	defer p.state.Unlock()
	return slices.Collect(maps.Values(p.features))
}

func (p *Page) id() string { return p.main.Target.ID }

// FollowRules says by which rule set the page is read from now on. A new page follows the first.
func (p *Page) FollowRules(by rules.Page) {
	p.state.Lock()
	defer p.state.Unlock()
	p.rules = by
}

// Rules returns what [Page.FollowRules] was last given.
func (p *Page) Rules() rules.Page {
	p.state.Lock()
	defer p.state.Unlock()
	return p.rules
}

// Instance returns the instance that holds the page's storage.
func (p *Page) Instance() *Instance { return p.instance }

// setUp prepares a new target, and then lets it run.
func (p *Page) setUp(s *cdp.Session) error {
	reqs := []proto.Request{proto.RuntimeEnable{}}
	if s.HasDocument() {
		reqs = append(reqs, proto.PageEnable{}, proto.LogEnable{},
			proto.PageAddScriptToEvaluateOnNewDocument{Source: pagejs.Script(), RunImmediately: true},
			proto.EmulationSetFocusEmulationEnabled{Enabled: true})
	} else if s.Target.Type == "worker" || s.Target.Type == "shared_worker" {
		reqs = append(reqs, proto.RuntimeEvaluate{Expression: pagejs.Worker, Silent: true})
	}
	if p.instance.LogsRequests() {
		reqs = append(reqs, usage.Watch)
	}
	p.state.Lock()
	if s.HasDocument() && !p.instance.Borrowed() {
		reqs = append(reqs, p.emulation.Requests(s == p.main)...)
	}
	p.state.Unlock()
	for _, f := range p.enabledFeatures() {
		reqs = append(reqs, f.Setup(s)...)
	}
	// A worklet is held even if it is not asked for, and would never start.
	reqs = append(reqs, cdp.AutoAttach("iframe", "worker", "service_worker", "worklet"), proto.RuntimeRunIfWaitingForDebugger{})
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

func (p *Page) attachChild(parent *cdp.Session, a cdp.Attachment) {
	p.instance.usage.Attached(a.TargetInfo)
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
	case domain == "Page" || e.Method == "Browser.downloadWillBegin":
		p.trackNavigation(s, e)
	case domain == "Runtime":
		p.trackFrames(s, e)
		p.trackConsole(s, e)
	case e.Method == "Log.entryAdded":
		p.trackLog(e)
	}
	p.notify(s, e)
}

func (p *Page) notify(s *cdp.Session, e *cdp.Event) {
	p.instance.usage.Heard(e)
	if strings.HasPrefix(e.Method, "Network.") && !p.followsNetwork.Load() {
		return
	}
	if p.unseen.Load() && e.Method != "Fetch.requestPaused" { // a held request needs its listener
		return
	}
	p.trackCredentials(e)
	p.trackStatus(e)
	p.instance.notify(p, s, e)
	p.state.Lock()
	listeners := slices.Collect(maps.Keys(p.listeners))
	p.state.Unlock()
	for _, handle := range listeners {
		(*handle)(s, e)
	}
}

// onSignal decodes what the page script signals under a name into into, under the page's lock, until stop.
func (p *Page) onSignal(name string, into any) (stop func()) {
	return p.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "seqtest."+name {
			p.state.Update(func() { e.Decode(into) })
		}
	})
}

// wait is [cdp.State.Until] for as long as the page lives.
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
	if p.instance.Borrowed() {
		p.instance.Close()
		return nil
	}
	p.instance.usage.Spoil("it closed a tab")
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

// Remark notes something that the step under way should mention.
func (p *Page) Remark(format string, args ...any) {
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
