package browser

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/browser/emulation"
	"github.com/seqtest/seqtest/internal/browser/usage"
)

// InstanceOptions say how an instance and its pages are set up.
type InstanceOptions struct {
	Profile   string   // a durable identity; it gets a process of its own
	Args      []string // more browser flags; likewise
	Headed    bool     // with a window, whatever the pool's setting
	Emulation emulation.Settings
	// Origin is where it is likely to go. A context that has been there has its scripts compiled.
	Origin string
	// Features are what each page has from its start. They must not wait for the browser.
	Features []func(*Page) Feature
}

// An Instance is one cookie jar with its storage: an isolated context, or a whole process.
type Instance struct {
	pool      *Pool // nil if the browser is somebody else's
	process   *process
	contextID string
	options   InstanceOptions
	closed    func() // ends a process that is the instance's alone
	closing   sync.Once
	attended  atomic.Int32 // how many of its pages a person is using; dialogs are then theirs to answer
	usage     usage.Log
	origins   sync.Map // of the documents that it has shown
	listeners sync.Map // of *Listener
	uses      int      // earlier ones, of its context

	state cdp.State // guards the rest
	pages []*Page
	spare *Page  // a blank page from an earlier use, for NewPage to hand out
	seed  Seed   // still to be stored
	spent string // see NotReused
}

func newInstance(pool *Pool, b *process, contextID string, options InstanceOptions) *Instance {
	i := &Instance{pool: pool, process: b, contextID: contextID, options: options}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.instances[contextID] = i
	return i
}

// setUp is for a context of ours. What it sets outlasts wiping.
func (i *Instance) setUp() *Instance {
	i.process.Root.Start(i.downloadsTo("")) // else one that no step asked for lands in the user's own folder
	for _, grant := range i.options.Emulation.Grants(i.contextID) {
		i.process.Root.Start(grant)
	}
	return i
}

// Alive reports whether the instance's browser is still running.
func (i *Instance) Alive() bool { return i.process.Alive() }

// Borrowed reports whether the browser is somebody else's, which seqtest is only attached to.
func (i *Instance) Borrowed() bool { return i.pool == nil }

// ContextID returns the protocol's id of the instance's context, which is "" for a whole process.
func (i *Instance) ContextID() string { return i.contextID }

// Usage returns the log that decides whether the instance's context is reused.
func (i *Instance) Usage() *usage.Log { return &i.usage }

// Origins returns, in order, the web origins of the documents that the instance has shown.
func (i *Instance) Origins() (origins []string) {
	for origin := range i.origins.Range {
		if origin != "" {
			origins = append(origins, origin.(string))
		}
	}
	slices.Sort(origins)
	return origins
}

// WebOrigin returns the origin of an HTTP address, or "".
func WebOrigin(address string) string {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), "://")
	port := map[string]string{"http": ":80", "https": ":443"}[scheme]
	if port == "" {
		return ""
	}
	host := rest[:strings.IndexAny(rest+"/", "/?#")]
	return scheme + "://" + strings.TrimSuffix(host[strings.LastIndex(host, "@")+1:], port)
}

// Attend leaves the instance's dialogs for a person to answer, until leave is called.
func (i *Instance) Attend() (leave func()) {
	i.attended.Add(1)
	return func() { i.attended.Add(-1) }
}

// Pages returns the open tabs, popups included, oldest first.
func (i *Instance) Pages() []*Page {
	i.state.Lock()
	defer i.state.Unlock()
	i.pages = slices.DeleteFunc(i.pages, (*Page).Closed)
	return slices.Clone(i.pages)
}

// attach takes a new tab or shared worker, and reports whether it did.
func (i *Instance) attach(root *cdp.Session, a cdp.Attachment) bool {
	pages := i.Pages()
	if slices.ContainsFunc(pages, func(p *Page) bool { return p.id() == a.TargetInfo.ID }) {
		return true // see [Page.Aside]
	}
	if a.TargetInfo.Type != "page" {
		if len(pages) == 0 {
			i.usage.Spoil("a worker started when it had no tab")
			return false
		}
		pages[0].attachChild(root, a)
		return true
	}
	page := newPage(i, root, a)
	i.state.Update(func() {
		if len(i.pages) > 0 {
			i.usage.Spoil("it opened a second tab")
		}
		i.pages = append(i.pages, page)
	})
	return true
}

// NewPage opens a blank tab.
func (i *Instance) NewPage(ctx context.Context) (*Page, error) {
	var page *Page
	i.state.Update(func() { page, i.spare = i.spare, nil })
	if page != nil {
		return page, nil
	}
	if i.Borrowed() {
		ctx, cancel := context.WithTimeoutCause(ctx, chromium.OpenTimeout, errStuck)
		defer cancel()
		return i.createPage(ctx)
	}
	err := i.pool.limit(ctx, i.process, i.pool.limits.open, func(ctx context.Context) (err error) {
		page, err = i.createPage(ctx)
		return err
	})
	return page, err
}

func (i *Instance) createPage(ctx context.Context) (*Page, error) {
	var created struct{ TargetID string }
	req := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: proto.BrowserBrowserContextID(i.contextID)}
	if err := i.process.Root.Call(ctx, req, &created); err != nil {
		return nil, err
	}
	return i.awaitPage(ctx, func(p *Page) bool { return p.id() == created.TargetID })
}

// awaitPage waits for a tab that fits, and for it to be set up.
func (i *Instance) awaitPage(ctx context.Context, fits func(*Page) bool) (*Page, error) {
	var page *Page
	err := i.state.Until(ctx, i.process.Root.Context(), func() bool {
		if at := slices.IndexFunc(i.pages, fits); at >= 0 {
			page = i.pages[at]
		}
		return page != nil
	})
	if err != nil {
		return nil, err
	}
	select {
	case <-page.ready:
		return page, page.setupErr
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Close ends the instance and its tabs, whatever their scripts are doing. Of somebody else's browser it only lets go.
func (i *Instance) Close() {
	i.closing.Do(func() {
		why := "it had a browser of its own"
		if i.closed != nil {
			i.closed()
		} else {
			if why = i.recycle(); why != "" {
				i.dispose()
			}
			i.pool.leave(i.process)
		}
		i.state.Update(func() { i.spent = why })
	})
}

// NotReused says why the context of an instance that has been closed will not be used again. It is otherwise "".
func (i *Instance) NotReused() string {
	i.state.Lock()
	defer i.state.Unlock()
	return i.spent
}

func (i *Instance) dispose() {
	req := proto.TargetDisposeBrowserContext{BrowserContextID: proto.BrowserBrowserContextID(i.contextID)}
	_ = i.pool.limit(i.pool.ctx, i.process, i.pool.limits.close, func(ctx context.Context) error { // one that stays goes with its browser
		return i.process.Root.Call(ctx, req, nil)
	})
	for _, page := range i.Pages() {
		page.main.End(cdp.ErrDetached)
	}
	i.process.mu.Lock()
	defer i.process.mu.Unlock()
	delete(i.process.instances, i.contextID)
}
