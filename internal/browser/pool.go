package browser

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// Config says which browser a [Pool] uses.
type Config struct {
	Path           string // a program's name or path; empty finds one
	Headed         bool
	Connect        string // a remote browser's debugging address, used instead of starting one
	NoReuse        bool   // never hand out a context that was used and wiped
	ProfileDir     string // holds a folder per profile
	AnyCertificate bool
}

// A Pool hands out instances. It starts one shared browser when the first is
// asked for, and another if that one dies or is retired.
type Pool struct {
	config   Config
	ctx      context.Context
	cancel   context.CancelCauseFunc
	work     sync.WaitGroup // starts and the sweep
	sweeper  sync.Once
	limits   limits
	profiles chromium.Profiles
	launch   func(context.Context, chromium.Options, cdp.Handler) (*chromium.Process, error) // a test gives a fake browser

	mu     sync.Mutex
	shared *startup
	others map[*process]bool // those of single instances, and those that are retired
	spares []spare
}

// limits say how long a pool waits.
type limits struct {
	wipe   time.Duration // a page that takes longer to stop, or to be wiped, is not worth waiting for
	grace  time.Duration // of that, for the answers to requests that would outlive the page
	open   time.Duration // for a context or a tab
	close  time.Duration // for a context
	answer time.Duration // for a sign of life from a retired browser
}

var defaultLimits = limits{
	wipe:   2 * time.Second,
	grace:  100 * time.Millisecond, // about what a new context costs
	open:   chromium.OpenTimeout,
	close:  chromium.CloseTimeout,
	answer: chromium.OpenTimeout,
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
	p := &Pool{config: config, limits: defaultLimits, launch: new(chromium.Launcher).Start, others: map[*process]bool{}}
	p.profiles.Dir = config.ProfileDir
	p.ctx, p.cancel = context.WithCancelCause(context.Background())
	return p
}

// Remote reports whether the shared browser is reached over the network.
func (p *Pool) Remote() bool { return p.config.Connect != "" }

// Warm starts the shared browser in the background.
func (p *Pool) Warm() { p.startShared() }

// Version starts the shared browser and returns its name and version.
func (p *Pool) Version(ctx context.Context) (string, error) {
	b, err := p.join(ctx)
	if err != nil {
		return "", err
	}
	defer p.leave(b)
	var version struct{ Product string }
	err = b.Root.Call(ctx, proto.BrowserGetVersion{}, &version)
	return version.Product, err
}

// Shared starts the shared browser and returns it. It stays the pool's to close.
func (p *Pool) Shared(ctx context.Context) (*chromium.Process, error) {
	b, err := p.sharedProcess(ctx)
	if err != nil {
		return nil, err
	}
	return b.Process, nil
}

// StartError returns why the shared browser did not start, or nil. It starts nothing.
func (p *Pool) StartError() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shared == nil || !p.shared.finished() {
		return nil
	}
	return p.shared.err
}

// HoldProfile waits until no other process has the profile, and keeps them out until release is called.
func (p *Pool) HoldProfile(ctx context.Context, name string) (release func(), err error) {
	return p.profiles.Hold(ctx, name)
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
	if old != nil && (!old.finished() || old.err != nil || old.process.Alive()) {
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
			old.process.Close()
		}
		if !p.Remote() {
			s.process, s.err = p.start(p.ctx, chromium.Options{Program: p.config.Path, Headed: p.config.Headed})
		} else if s.process, s.err = connect(p.ctx, p.config.Connect); s.err == nil {
			s.err = s.process.WatchTargets(p.ctx)
		}
	})
	return s
}

func (p *Pool) start(ctx context.Context, how chromium.Options) (b *process, err error) {
	p.sweeper.Do(func() { p.background(chromium.Sweep) })
	go pagejs.Script() // so that it is ready by the time the browser is
	how.AnyCertificate = p.config.AnyCertificate
	b = newProcess()
	if b.Process, err = p.launch(ctx, how, b.handle); err != nil {
		return nil, err
	}
	return b, nil
}

// background runs work that Close waits for, unless the pool is closed.
func (p *Pool) background(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() == nil {
		p.work.Go(work)
	}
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
	if spare := p.takeSpare(ctx, options); spare != nil {
		return spare, nil
	}
	b, err := p.join(ctx)
	if err != nil {
		return nil, err
	}
	var created struct{ BrowserContextID string }
	err = p.limit(ctx, b, p.limits.open, func(ctx context.Context) error {
		return b.Root.Call(ctx, proto.TargetCreateBrowserContext{DisposeOnDetach: true}, &created)
	})
	if err != nil {
		p.leave(b)
		return nil, err
	}
	return newInstance(p, b, created.BrowserContextID, options).setUp(), nil
}

func (p *Pool) newProcessInstance(ctx context.Context, options InstanceOptions) (*Instance, error) {
	if p.Remote() && !options.Headed {
		return nil, errors.New("a profile or chromeArgs needs a browser of its own, which --connect cannot start")
	}
	how := chromium.Options{Program: p.config.Path, Headed: p.config.Headed || options.Headed, Args: options.Args}
	release := func() {}
	if options.Profile != "" {
		var err error
		if how.Profile, release, err = p.profiles.Use(ctx, options.Profile); err != nil {
			return nil, err
		}
	}
	b, err := p.start(ctx, how)
	if err != nil {
		release()
		return nil, err
	}
	instance := newInstance(p, b, "", options).setUp()
	instance.closed = func() {
		p.end(b)
		release()
	}
	p.mu.Lock()
	p.others[b] = true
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
	all := slices.Collect(maps.Keys(p.others))
	if p.shared != nil && p.shared.process != nil {
		all = append(all, p.shared.process)
	}
	p.mu.Unlock()
	for _, b := range all {
		b.Close()
	}
}
