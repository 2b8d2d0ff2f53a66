package chromium

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Profiles are the durable browser folders in one place. The zero value needs only Dir.
type Profiles struct {
	Dir string // holds a folder per profile

	mu    sync.Mutex
	byDir map[string]*profile // the working directory may change
}

// A profile is this process's hold on a durable browser folder.
type profile struct {
	dir     string
	lock    *flock.Flock  // against other processes
	gate    chan struct{} // guards holders and lock
	holders int
	browser chan struct{} // full while a browser has the folder open
}

func (p *Profiles) profile(name string) (*profile, error) {
	dir, err := filepath.Abs(filepath.Join(p.Dir, name))
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byDir == nil {
		p.byDir = map[string]*profile{}
	}
	if p.byDir[dir] == nil {
		p.byDir[dir] = &profile{
			dir: dir, lock: flock.New(filepath.Join(dir, "seqtest.lock")),
			gate: make(chan struct{}, 1), browser: make(chan struct{}, 1),
		}
	}
	return p.byDir[dir], nil
}

// Hold waits until no other process has the profile, and keeps them out until release is called.
func (p *Profiles) Hold(ctx context.Context, name string) (release func(), err error) {
	f, err := p.profile(name)
	if err == nil {
		err = f.hold(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot take the profile %q: %w", name, err)
	}
	return sync.OnceFunc(f.release), nil
}

func (f *profile) hold(ctx context.Context) error {
	select {
	case f.gate <- struct{}{}:
		defer func() { <-f.gate }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if f.holders == 0 {
		if err := os.MkdirAll(f.dir, 0o700); err != nil {
			return err
		}
		if _, err := f.lock.TryLockContext(ctx, 25*time.Millisecond); ctx.Err() != nil && err != nil {
			return fmt.Errorf("another process is using it: %w", context.Cause(ctx))
		} else if err != nil {
			return err
		}
	}
	f.holders++
	return nil
}

func (f *profile) release() {
	f.gate <- struct{}{}
	defer func() { <-f.gate }()
	if f.holders--; f.holders == 0 {
		_ = f.lock.Unlock() // the lock ends with the process anyway
	}
}

// Use takes a profile for one browser, and returns the browser's folder.
func (p *Profiles) Use(ctx context.Context, name string) (dir string, release func(), err error) {
	unhold, err := p.Hold(ctx, name)
	if err != nil {
		return "", nil, err
	}
	f, _ := p.profile(name) // it was just found
	select {
	case f.browser <- struct{}{}:
	case <-ctx.Done():
		unhold()
		return "", nil, fmt.Errorf("the profile %q is open in another browser: %w", name, context.Cause(ctx))
	}
	dir = filepath.Join(f.dir, "browser")
	// A killed browser leaves these, and if the host's name has changed since, the next one refuses to start.
	for _, stale := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		_ = os.Remove(filepath.Join(dir, stale))
	}
	return dir, func() { <-f.browser; unhold() }, nil
}
