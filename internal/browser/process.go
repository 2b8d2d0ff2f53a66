package browser

import (
	"context"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/browser/keyboard"
)

// A process is a running browser with its instances, to which it hands each new target.
type process struct {
	*chromium.Process
	system keyboard.System

	// The pool's lock guards these.
	users   int  // open instances, and those being made
	retired bool // see [Pool.retire]

	mu        sync.Mutex
	instances map[string]*Instance // by context id; "" is the default context
}

func newProcess() *process {
	return &process{system: keyboard.Local(), instances: map[string]*Instance{}}
}

// system returns what the page's browser runs on.
func (p *Page) system() keyboard.System { return p.instance.process.system }

func connect(ctx context.Context, address string) (b *process, err error) {
	b = newProcess()
	if b.Process, err = chromium.Connect(ctx, address, b.handle); err != nil {
		return nil, err
	}
	// It may be on another machine. If it does not answer, the next call says so.
	ctx, cancel := context.WithTimeout(ctx, chromium.OpenTimeout)
	defer cancel()
	var version struct{ UserAgent string }
	if b.Root.Call(ctx, proto.BrowserGetVersion{}, &version) == nil {
		b.system = keyboard.SystemOf(version.UserAgent)
	}
	return b, nil
}

func (b *process) handle(root *cdp.Session, e *cdp.Event) {
	if e.Method == "Browser.downloadWillBegin" {
		b.beginDownload(root, e)
		return
	}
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
