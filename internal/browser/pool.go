package browser

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// Config says which browser a [Pool] uses.
type Config struct {
	Path       string // a program's name or path; empty finds one
	Headed     bool
	Connect    string // a remote browser's debugging address, used instead of starting one
	NoReuse    bool   // never hand out a context that was used and wiped
	ProfileDir string // holds a folder per profile
}

// A Pool hands out instances. It starts one shared browser when the first is
// asked for, and another if that one dies.
type Pool struct {
	config   Config
	ctx      context.Context
	cancel   context.CancelCauseFunc
	work     sync.WaitGroup // starts, resets and the sweep
	sweeper  sync.Once
	patience time.Duration // for wiping

	mu       sync.Mutex
	shared   *startup
	own      map[*process]bool // those of single instances
	profiles map[string]*profile
	spares   []*spare
}

// A startup is a browser that may still be starting.
type startup struct {
	done    chan struct{}
	process *process
	err     error
}

var errPoolClosed = errors.New("seqtest is shutting down")

// NewPool starts nothing yet.
func NewPool(config Config) *Pool {
	p := &Pool{config: config, patience: wipePatience, own: map[*process]bool{}, profiles: map[string]*profile{}}
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	return p
}

// Remote reports whether the shared browser is reached over the network.
func (p *Pool) Remote() bool { return p.config.Connect != "" }

// Warm starts the shared browser in the background.
func (p *Pool) Warm() { p.startShared() }

// Version starts the shared browser and returns its name and version.
func (p *Pool) Version(ctx context.Context) (string, error) {
	b, err := p.sharedProcess(ctx)
	if err != nil {
		return "", err
	}
	var version struct{ Product string }
	err = b.root.Call(ctx, proto.BrowserGetVersion{}, &version)
	return version.Product, err
}

// Retry forgets that the shared browser failed to start. Until then it is not tried again.
func (p *Pool) Retry() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared != nil && p.shared.finished() && p.shared.err != nil {
		p.shared = nil
	}
}

func (s *startup) finished() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

func (p *Pool) startShared() *startup {
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.shared
	if old != nil && (!old.finished() || old.err != nil || old.process.alive()) {
		return old
	}
	s := &startup{done: make(chan struct{})}
	if p.ctx.Err() != nil {
		s.err = errPoolClosed
		close(s.done)
		return s
	}
	p.shared = s
	p.work.Go(func() {
		defer close(s.done)
		if old != nil {
			old.process.close()
		}
		if !p.Remote() {
			s.process, s.err = p.start(p.ctx, launch{wanted: p.config.Path, headed: p.config.Headed})
		} else if s.process, s.err = connect(p.ctx, p.config.Connect); s.err == nil {
			s.err = s.process.watchTargets(p.ctx)
		}
	})
	return s
}

func (p *Pool) start(ctx context.Context, l launch) (*process, error) {
	p.sweeper.Do(func() { p.background(sweep) })
	return l.start(ctx)
}

// background runs work that Close waits for, and reports false if the pool is closed.
func (p *Pool) background(work func()) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return false
	}
	p.work.Go(work)
	return true
}

func (p *Pool) sharedProcess(ctx context.Context) (*process, error) {
	s := p.startShared()
	select {
	case <-s.done:
		return s.process, s.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// NewInstance returns an instance with nothing in it but what its profile holds.
// It waits while another instance has that profile.
func (p *Pool) NewInstance(ctx context.Context, options InstanceOptions) (*Instance, error) {
	if options.Profile != "" || len(options.Args) > 0 || options.Headed && !p.config.Headed {
		return p.newProcessInstance(ctx, options)
	}
	if spare := p.takeSpare(options); spare != nil {
		return spare, nil
	}
	b, err := p.sharedProcess(ctx)
	if err != nil {
		return nil, err
	}
	var created struct{ BrowserContextID string }
	if err := b.root.Call(ctx, proto.TargetCreateBrowserContext{DisposeOnDetach: true}, &created); err != nil {
		return nil, err
	}
	return newInstance(p, b, created.BrowserContextID, options), nil
}

func (p *Pool) newProcessInstance(ctx context.Context, options InstanceOptions) (*Instance, error) {
	if p.Remote() && !options.Headed {
		return nil, errors.New("a profile or chromeArgs needs a browser of its own, which --connect cannot start")
	}
	l := launch{wanted: p.config.Path, headed: p.config.Headed || options.Headed, args: options.Args}
	release := func() {}
	if options.Profile != "" {
		var err error
		if l.profile, release, err = p.useProfile(ctx, options.Profile); err != nil {
			return nil, err
		}
	}
	b, err := p.start(ctx, l)
	if err != nil {
		release()
		return nil, err
	}
	instance := newInstance(p, b, "", options)
	instance.closed = func() {
		b.close()
		release()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.own, b)
	}
	p.mu.Lock()
	p.own[b] = true
	p.mu.Unlock()
	if p.ctx.Err() != nil {
		instance.Close()
		return nil, errPoolClosed
	}
	return instance, nil
}

// Close ends every browser that the pool started and removes their temporary files.
func (p *Pool) Close() {
	p.mu.Lock()
	p.cancel(errPoolClosed)
	p.mu.Unlock()
	p.work.Wait()
	p.mu.Lock()
	all := slices.Collect(maps.Keys(p.own))
	if p.shared != nil && p.shared.process != nil {
		all = append(all, p.shared.process)
	}
	p.mu.Unlock()
	for _, b := range all {
		b.close()
	}
}
