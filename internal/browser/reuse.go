package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// Making a context, with its renderer, is the largest cost of a short sequence.
// So an instance whose [usage] leaves no doubt about what it holds is wiped and
// handed out again, and any other is disposed of.

const (
	maxUses   = 30 // bounds what a renderer can accumulate
	maxSpares = 32
	// A page that takes longer than this to stop, or to be wiped, is not worth waiting for.
	wipePatience = 2 * time.Second
)

// A spare is a used instance that is being wiped, or has been.
type spare struct {
	emulation Emulation
	done      chan struct{}
	instance  *Instance // nil if wiping failed
}

// recycle stops the instance's page and starts to wipe it. It reports false if the instance must be disposed of.
func (i *Instance) recycle() bool {
	pages := i.Pages()
	if len(pages) != 1 || i.uses >= maxUses || i.pool.config.Headed || i.pool.config.NoReuse || i.pool.Remote() || i.usage.doubtful() {
		return false
	}
	page := pages[0]
	ctx, cancel := context.WithTimeout(i.pool.ctx, i.pool.patience)
	defer cancel()
	// No timer or handler runs from here on, not even for unloading, as if the page had been disposed of.
	if page.main.Call(ctx, scriptsDisabled(true), nil) != nil || i.usage.doubtful() || page.busy() {
		return false
	}
	s := &spare{emulation: i.options.Emulation, done: make(chan struct{})}
	return i.pool.addSpare(s, func() {
		defer close(s.done)
		ctx, cancel := context.WithTimeout(i.pool.ctx, i.pool.patience)
		defer cancel()
		if i.wipe(ctx, page) != nil || i.usage.doubtful() {
			i.dispose()
			return
		}
		s.instance = i.successor(page)
	})
}

// Untouched reports whether the instance is a context with one blank tab, in which nothing has happened.
func (i *Instance) Untouched() bool {
	return i.contextID != "" && !i.usage.doubtful() && i.usage.onlyOrigin() == ""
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

func (i *Instance) wipe(ctx context.Context, page *Page) error {
	s, root, origin := page.main, i.process.Root, i.usage.onlyOrigin()
	s.Start(mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, Point{-1, -1}))
	usedSession := i.usage.session.Load()
	if usedSession {
		if err := page.wipeSession(ctx, origin); err != nil {
			return err
		}
	}
	if err := page.Goto(ctx, "about:blank", Loaded); err != nil {
		return err
	}
	if !usedSession && i.usage.session.Load() {
		return errSessionStorage
	}
	for _, f := range page.enabledFeatures() {
		if f.Undo == nil || s.Call(ctx, f.Undo, nil) != nil {
			i.usage.spoil()
		}
	}
	cookies := root.Start(proto.StorageClearCookies{BrowserContextID: proto.BrowserBrowserContextID(i.contextID)})
	return errors.Join(s.CallAll(ctx,
		proto.StorageClearDataForOrigin{Origin: origin, StorageTypes: "all"}, proto.PageResetNavigationHistory{},
		proto.NetworkClearBrowserCache{},
		proto.NetworkSetCacheDisabled{CacheDisabled: true}, proto.NetworkSetCacheDisabled{}, // which empties the renderer's own
		proto.RuntimeEvaluate{Expression: `name = ''`}, scriptsDisabled(false),
	), cookies.Wait(ctx, nil))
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
func (i *Instance) successor(old *Page) *Instance {
	next := newInstance(i.pool, i.process, i.contextID, i.options)
	next.uses = i.uses + 1
	page := blankPage(next, i.process.Root, cdp.Attachment{SessionID: old.main.ID, TargetInfo: old.main.Target})
	close(page.ready)
	next.state.Update(func() { next.pages, next.spare = []*Page{page}, page })
	old.main.End(cdp.ErrDetached)
	return next
}

// addSpare lists a spare and starts the work that readies it, unless there are enough.
func (p *Pool) addSpare(s *spare, ready func()) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spares) >= maxSpares || p.ctx.Err() != nil {
		return false
	}
	p.spares = append(p.spares, s)
	p.work.Go(ready)
	return true
}

// takeSpare returns a wiped instance that fits, or nil.
func (p *Pool) takeSpare(options InstanceOptions) *Instance {
	if len(options.Features) > 0 {
		return nil
	}
	p.mu.Lock()
	at := slices.IndexFunc(p.spares, func(s *spare) bool { return s.emulation == options.Emulation })
	if at < 0 {
		p.mu.Unlock()
		return nil
	}
	s := p.spares[at]
	p.spares = slices.Delete(p.spares, at, at+1)
	p.mu.Unlock()
	<-s.done // wiping is bounded
	if s.instance != nil && (s.instance.spare.Err() != nil || s.instance.usage.doubtful()) {
		s.instance.dispose()
		return nil
	}
	return s.instance
}
