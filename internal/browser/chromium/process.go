package chromium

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

// How long a browser may take before it is given up on.
const (
	OpenTimeout  = 60 * time.Second // to start, or to open a tab
	CloseTimeout = 10 * time.Second
)

// A Process is one running browser: one that we started, or a remote one.
type Process struct {
	Root *cdp.Session // the browser's own

	Path    string        // of the program; empty for a remote browser
	Skipped []*StartError // the programs that were tried first

	group   *proc.Group // nil for a remote browser
	temp    *TempDir
	durable bool // it has a profile, which it must be given time to save
	closing sync.Once
}

// Connect reaches a running browser, and attaches to nothing in it.
func Connect(ctx context.Context, address string, handle cdp.Handler) (*Process, error) {
	ctx, cancel := context.WithTimeout(ctx, OpenTimeout)
	defer cancel()
	w, err := cdp.Dial(ctx, address)
	if err != nil {
		return nil, fault.New("cannot connect to the browser at %s: %w", displayAddress(address), err).OfKind(fault.Infrastructure).
			With("hint", "start it with --remote-debugging-port")
	}
	return &Process{Root: cdp.Open(w, handle)}, nil
}

// displayAddress returns a debugging address without any credentials.
func displayAddress(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host
	}
	return address
}

// WatchTargets has each new tab and shared worker announced, and held until it is told to run.
func (b *Process) WatchTargets(ctx context.Context) error {
	return b.Root.Call(ctx, cdp.AutoAttach("page", "shared_worker"), nil)
}

// Alive reports whether the browser can still be reached.
func (b *Process) Alive() bool { return b.Root.Err() == nil }

// Local reports whether we started the browser, so that it sees our files.
func (b *Process) Local() bool { return b.group != nil }

// Close ends a browser that we started, and lets go of a remote one.
func (b *Process) Close() {
	b.closing.Do(func() {
		if b.Root != nil {
			if b.durable {
				b.Root.Tell(proto.BrowserClose{})
				select {
				case <-b.group.Done():
				case <-time.After(CloseTimeout):
				}
			}
			b.Root.Disconnect()
		}
		if b.group != nil {
			b.group.Kill()
		}
		if b.temp != nil {
			b.temp.Remove()
		}
	})
}
