package browser

import (
	"context"
	"net/url"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/proc"
)

// A process is one running browser: one that we started, or a remote one.
type process struct {
	root    *cdp.Session
	group   *proc.Group // nil for a remote browser
	temp    *tempDir
	durable bool // it has a profile, which it must be given time to save
	closing sync.Once

	mu        sync.Mutex
	instances map[string]*Instance // by context id; "" is the default context
}

func newProcess() *process { return &process{instances: map[string]*Instance{}} }

// connect reaches a running browser, and attaches to nothing in it.
func connect(ctx context.Context, address string) (*process, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	w, err := cdp.Dial(ctx, address)
	if err != nil {
		return nil, fault.New("cannot connect to the browser at %s: %w", displayAddress(address), err).OfKind(fault.Infrastructure).
			With("hint", "start it with --remote-debugging-port")
	}
	b := newProcess()
	b.root = cdp.Open(w, b.handle)
	return b, nil
}

func (b *process) alive() bool { return b.root.Err() == nil }

func (b *process) watchTargets(ctx context.Context) error {
	return b.root.Call(ctx, cdp.AutoAttach("page", "shared_worker"), nil)
}

func (b *process) handle(root *cdp.Session, e *cdp.Event) {
	if e.Method != "Target.attachedToTarget" {
		for _, page := range b.pages() {
			page.notify(root, e)
		}
		return
	}
	var a cdp.Attachment
	e.Decode(&a)
	b.mu.Lock()
	instance := b.instances[a.TargetInfo.BrowserContextID]
	if instance == nil {
		instance = b.instances[""]
	}
	b.mu.Unlock()
	if instance == nil || !instance.attach(root, a) {
		release(root, a)
	}
}

// release lets a target that is not ours run on.
func release(parent *cdp.Session, a cdp.Attachment) {
	s := parent.Child(a.SessionID, a.TargetInfo, func(*cdp.Session, *cdp.Event) {})
	go func() {
		_ = s.Call(s.Context(), proto.RuntimeRunIfWaitingForDebugger{}, nil)
		parent.Tell(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(s.ID)})
	}()
}

func (b *process) pages() []*Page {
	b.mu.Lock()
	defer b.mu.Unlock()
	var pages []*Page
	for _, instance := range b.instances {
		pages = append(pages, instance.Pages()...)
	}
	return pages
}

// close ends a browser that we started, and lets go of a remote one.
func (b *process) close() {
	b.closing.Do(func() {
		if b.root != nil {
			if b.durable {
				b.root.Tell(proto.BrowserClose{})
				select {
				case <-b.group.Done():
				case <-time.After(closeTimeout):
				}
			}
			b.root.Disconnect()
		}
		if b.group != nil {
			b.group.Kill()
		}
		if b.temp != nil {
			b.temp.remove()
		}
	})
}

// closeTimeout is how long a browser gets to close something.
const closeTimeout = 10 * time.Second

// displayAddress returns a debugging address without any credentials.
func displayAddress(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return address
}
