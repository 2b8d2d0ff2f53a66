package browser

import (
	"context"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/proc"
)

// A process is one running browser: one that we started, or a remote one.
type process struct {
	conn    *conn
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
	w, err := dial(ctx, address)
	if err != nil {
		return nil, fault.New("cannot connect to the browser at %s: %w", displayAddress(address), err).OfKind(fault.Infrastructure).
			With("hint", "start it with --remote-debugging-port")
	}
	b := newProcess()
	b.conn = newConn(w, b.handle)
	return b, nil
}

func (b *process) alive() bool { return b.conn.root.ctx.Err() == nil }

type targetFilter struct {
	Type string `json:"type"`
}

// autoAttach holds each new target of these types until we have set it up.
func autoAttach(types ...string) proto.Request {
	params := struct {
		AutoAttach bool           `json:"autoAttach"`
		Wait       bool           `json:"waitForDebuggerOnStart"`
		Flatten    bool           `json:"flatten"`
		Filter     []targetFilter `json:"filter"`
	}{true, true, true, nil}
	for _, t := range types {
		params.Filter = append(params.Filter, targetFilter{t})
	}
	return command{"Target.setAutoAttach", params}
}

func (b *process) watchTargets(ctx context.Context) error {
	return b.conn.root.call(ctx, autoAttach("page", "shared_worker"), nil)
}

type attachment struct {
	SessionID  string
	TargetInfo target
}

func (b *process) handle(root *session, e *event) {
	if e.Method != "Target.attachedToTarget" {
		for _, page := range b.pages() {
			page.notify(root, e)
		}
		return
	}
	var a attachment
	e.decode(&a)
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
func release(parent *session, a attachment) {
	s := parent.child(a.SessionID, a.TargetInfo, func(*session, *event) {})
	go func() {
		_ = s.call(s.ctx, proto.RuntimeRunIfWaitingForDebugger{}, nil)
		parent.tell(proto.TargetDetachFromTarget{SessionID: proto.TargetSessionID(s.id)})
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
		if b.conn != nil {
			if b.durable {
				b.conn.root.tell(proto.BrowserClose{})
				select {
				case <-b.group.Done():
				case <-time.After(closeTimeout):
				}
			}
			b.conn.root.end(errBrowserGone)
			_ = b.conn.wire.Close()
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
