package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// Making a context, with its renderer, is the largest cost of a short sequence.
// So an instance whose usage leaves no doubt about what it holds is wiped and
// handed out again, and any other is disposed of.

const (
	maxUses   = 30 // bounds what a renderer can accumulate
	maxSpares = 32
)

// A spare is a wiped instance.
type spare struct {
	*Instance
	origin string // whose scripts its renderer has compiled last
}

// recycle wipes the instance and gives it back to the pool, or says why it must be disposed of.
func (i *Instance) recycle() (why string) {
	pages := i.Pages()
	if why := cmp.Or(i.pool.whyNoReuse(), i.usage.Traces().Doubt); why != "" {
		return why
	}
	switch {
	case len(pages) != 1 || pages[0].Err() != nil:
		return "its tab was gone"
	case i.uses >= maxUses:
		return fmt.Sprintf("it has served %d sequences, which is the limit", maxUses+1)
	}
	ctx, cancel := context.WithTimeoutCause(i.pool.ctx, i.pool.limits.wipe, errors.New("the page did not answer in time"))
	defer cancel()
	next, err := i.wipe(ctx, pages[0])
	traces := i.usage.Traces()
	switch {
	case traces.Doubt != "":
		return traces.Doubt
	case err != nil:
		return "it could not be wiped: " + err.Error()
	}
	return i.pool.addSpare(spare{next, cmp.Or(traces.Origin, i.options.Origin)})
}

// LogsRequests reports whether [Instance.Usage] hears of every request of its pages.
// It stops once the instance cannot be reused, unless its requests are followed.
func (i *Instance) LogsRequests() bool {
	return i.contextID != "" && i.pool.whyNoReuse() == "" && i.usage.Listens()
}

func (p *Pool) whyNoReuse() string {
	switch {
	case p.config.NoReuse:
		return "isolation is fresh"
	case p.config.Headed:
		return "the browser has a window"
	case p.Remote():
		return "the browser is remote"
	}
	return ""
}

func scriptsDisabled(disabled bool) proto.Request {
	return proto.EmulationSetScriptExecutionDisabled{Value: disabled}
}

// busy reports whether a frame is still loading, so that more may yet arrive.
func (p *Page) busy() bool {
	p.state.Lock()
	defer p.state.Unlock()
	return len(p.nav.loading) > 0 || p.nav.unreachable
}

var errSessionStorage = errors.New("the session storage may not be empty")

// wipe leaves nothing of the instance in its context and tab, and returns a new one on them.
func (i *Instance) wipe(ctx context.Context, page *Page) (*Instance, error) {
	s := page.main
	i.TakeSeed()
	// No timer or handler runs from here on, not even for unloading, as if the page had been disposed of.
	if err := s.Call(ctx, scriptsDisabled(true), nil); err != nil {
		return nil, err
	}
	if page.busy() {
		i.usage.Spoil("a page was still loading, or had failed to")
	}
	i.usage.AwaitAnswers(ctx, i.pool.limits.grace)
	traces := i.usage.Traces()
	if traces.Doubt != "" {
		return nil, errors.New(traces.Doubt)
	}
	if err := page.stopWorkers(ctx); err != nil {
		return nil, err
	}
	s.Start(mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, Point{-1, -1}))
	if traces.Session {
		if err := page.wipeSession(ctx, traces.Origin); err != nil {
			return nil, err
		}
	}
	if err := page.Goto(ctx, "about:blank", Loaded); err != nil {
		return nil, err
	}
	if now := i.usage.Traces(); now.Session != traces.Session || now.Workers != traces.Workers {
		return nil, errors.New("the page went on working after it was stopped")
	}
	i.usage.AwaitAnswers(ctx, i.pool.limits.grace) // the browser may ask for an icon up to the last moment
	cookies := s.Root().Start(proto.StorageClearCookies{BrowserContextID: proto.BrowserBrowserContextID(i.contextID)})
	err := s.CallAll(ctx,
		proto.StorageClearDataForOrigin{Origin: traces.Origin, StorageTypes: "all"}, proto.PageResetNavigationHistory{},
		proto.NetworkClearBrowserCache{},
		proto.NetworkSetCacheDisabled{CacheDisabled: true}, proto.NetworkSetCacheDisabled{}, // which empties the renderer's own
		proto.RuntimeEvaluate{Expression: `name = ''`}, scriptsDisabled(false),
	)
	if err := errors.Join(err, cookies.Wait(ctx, nil)); err != nil {
		return nil, err
	}
	return i.successor(ctx, page)
}

// stopWorkers has each worker end itself, and waits until it has. One that is only left by its page may run on for a while.
func (p *Page) stopWorkers(ctx context.Context) error {
	workers := p.Sessions()[1:]
	for _, w := range workers {
		w.Start(proto.RuntimeEvaluate{Expression: pagejs.CloseWorker, Silent: true})
	}
	ctx, cancel := context.WithTimeout(ctx, p.instance.pool.limits.wipe/4)
	defer cancel()
	for _, w := range workers {
		select {
		case <-w.Context().Done():
		case <-ctx.Done():
			return errors.New("a worker did not stop")
		}
	}
	return nil
}

// wipeSession empties the session storage, which no protocol call can. A blank page
// that the old one opens inherits its origin, and has none of its code to write there again.
func (p *Page) wipeSession(ctx context.Context, origin string) error {
	from := p.Mark()
	if _, err := p.main.Evaluate(ctx, proto.RuntimeEvaluate{Expression: `location.replace('about:blank?wiping')`}); err != nil && !errors.Is(err, pagejs.ErrStale) {
		return err
	}
	if err := p.awaitDocument(ctx, from, Loaded); err != nil {
		return err
	}
	at, err := p.main.Evaluate(ctx, proto.RuntimeEvaluate{Expression: `sessionStorage.clear(); origin`})
	if err == nil && at.String() != origin {
		return errSessionStorage
	}
	return err
}

// successor returns a new instance and page on the wiped context and tab. The
// old ones end, so that nobody who still holds them can reach the new.
func (i *Instance) successor(ctx context.Context, old *Page) (*Instance, error) {
	defer old.main.End(cdp.ErrDetached)
	next := newInstance(i.pool, i.process, i.contextID, InstanceOptions{Emulation: i.options.Emulation})
	next.uses = i.uses + 1
	traces := i.usage.Traces()
	if !traces.Settings && len(old.enabledFeatures()) == 0 {
		page := blankPage(next, i.process.Root, cdp.Attachment{SessionID: old.main.ID, TargetInfo: old.main.Target})
		close(page.ready)
		next.state.Update(func() { next.pages, next.spare = []*Page{page}, page })
		return next, nil
	}

	// The browser drops a session's routes, scripts and emulation with the session.
	err := i.process.Root.CallAll(ctx,
		proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(old.main.ID)},
		proto.TargetAttachToTarget{TargetID: proto.TargetTargetID(old.id()), Flatten: true},
	)
	if err != nil {
		return nil, err
	}
	page, err := next.awaitPage(ctx, func(p *Page) bool { return p.id() == old.id() })
	if err == nil && traces.Scripts { // they have run in the blank page too
		err = page.unopen(ctx)
	}
	next.state.Update(func() { next.spare = page })
	return next, err
}

// addSpare keeps a wiped instance, or says why not.
func (p *Pool) addSpare(s spare) (why string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case s.process.retired:
		return "its browser was retired, since a context there was stuck"
	case len(p.spares) >= maxSpares:
		return "there are enough spare ones"
	}
	p.spares = append(p.spares, s)
	return ""
}

// takeSpare returns a wiped instance that fits, or nil.
func (p *Pool) takeSpare(ctx context.Context, options InstanceOptions) *Instance {
	fits := func(s spare) bool { return s.options.Emulation == options.Emulation }
	p.mu.Lock()
	at := slices.IndexFunc(p.spares, func(s spare) bool { return fits(s) && s.origin == options.Origin })
	if at < 0 {
		at = slices.IndexFunc(p.spares, fits)
	}
	if at < 0 {
		p.mu.Unlock()
		return nil
	}
	i := p.spares[at].Instance
	p.spares = slices.Delete(p.spares, at, at+1)
	i.process.users++
	p.mu.Unlock()

	i.options = options
	late := i.usage.Traces() // of what the last use started as it ended
	usable := i.spare.Err() == nil && late.Doubt == "" && late.Workers == 0 && !i.usage.Requested()
	ctx, cancel := context.WithTimeout(ctx, p.limits.wipe)
	defer cancel()
	for _, feature := range options.Features {
		usable = usable && i.spare.Enable(ctx, feature(i.spare)) == nil
	}
	if !usable {
		p.background(func() { // the caller has no reason to wait for it
			i.dispose()
			p.leave(i.process)
		})
		return nil
	}
	return i
}
