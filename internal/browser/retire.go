package browser

import (
	"context"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/fault"
)

// A context that will not open or close says little about the others in its browser. So that
// browser is only retired: it gets no new instance, and ends once its last one has closed, which
// ends the stuck context too. It is ended under its instances only if it does not answer at all.

var errStuck = fault.New("the browser does not answer").OfKind(fault.Infrastructure)

// join returns the shared browser, which is kept until leave is called.
func (p *Pool) join(ctx context.Context) (*process, error) {
	for {
		b, err := p.sharedProcess(ctx)
		if err != nil {
			return nil, err
		}
		p.mu.Lock()
		retired := b.retired
		if !retired {
			b.users++
		}
		p.mu.Unlock()
		if !retired {
			return b, nil
		}
	}
}

func (p *Pool) leave(b *process) {
	p.mu.Lock()
	b.users--
	last := b.retired && b.users == 0
	p.mu.Unlock()
	if last {
		p.end(b)
	}
}

// end closes a browser other than the shared one.
func (p *Pool) end(b *process) {
	b.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.others, b)
}

// limit bounds some work on one of a browser's contexts, and retires the browser if that time runs out.
func (p *Pool) limit(ctx context.Context, b *process, limit time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(limit, func() { // not after the work, which a browser that reads nothing can block
		p.retire(b)
		cancel(errStuck)
	})
	defer timer.Stop()
	return work(ctx)
}

func (p *Pool) retire(b *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if b.retired || b.users == 0 && !p.others[b] || p.ctx.Err() != nil {
		return
	}
	b.retired = true
	p.others[b] = true
	if p.shared != nil && p.shared.finished() && p.shared.process == b {
		p.shared = nil
	}
	p.spares = slices.DeleteFunc(p.spares, func(s spare) bool { return s.process == b })
	go b.endIfSilent(p.limits.answer)
}

// endIfSilent ends a browser that leaves a question about itself unanswered.
func (b *process) endIfSilent(limit time.Duration) {
	timer := time.AfterFunc(limit, b.Close)
	defer timer.Stop()
	_ = b.Root.Call(b.Root.Context(), proto.BrowserGetVersion{}, nil) // a refusal is an answer too
}
