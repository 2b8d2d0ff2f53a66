package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/result"
)

// A recording is what a plain run did.
type recording struct {
	run      harness.Run
	outcome  *result.Sequence
	steps    []*tamper.Step
	requests []*exchange // in the order in which they were made
	ended    time.Time

	mu        sync.Mutex
	greetings []string // with which its event streams began
}

// An exchange is a request and what came of it.
type exchange struct {
	*tamper.Request
	in       *recording
	asked    time.Time
	answered atomic.Pointer[time.Time]        // of a write, and in a timing audit of what can be held
	answer   atomic.Pointer[network.Response] // to a write, once it has come whole
}

// record runs the sequence as it is.
func (e *examination) record(guarded bool) *recording {
	rec := &recording{}
	rec.outcome = e.run("plain", tamper.Hooks{
		Guarded: guarded, Evidence: true,
		Begin: func(run harness.Run) { rec.run = run },
		Page: func(_ context.Context, page *browser.Page) error {
			network.OnGreeting(page, rec.greet)
			return nil
		},
		Step: func(s *tamper.Step) bool {
			rec.steps = append(rec.steps, s)
			return false
		},
		Request: func(r *tamper.Request) *network.Ruling {
			x := &exchange{Request: r, in: rec, asked: time.Now()}
			rec.requests = append(rec.requests, x)
			switch {
			case e.Timing && canBeHeld(r):
				return &network.Ruling{BeforeAnswer: func(context.Context) { x.answered.Store(new(time.Now())) }}
			case !e.Timing && r.IsWrite():
				return &network.Ruling{Observe: func(answer network.Response) {
					x.answered.Store(new(time.Now()))
					x.answer.Store(&answer)
				}}
			}
			return nil
		},
		End: func(context.Context, []*browser.Page) { rec.ended = time.Now() },
	})
	rec.requests = slices.DeleteFunc(rec.requests, (*exchange).Ignored)
	return rec
}

func (r *recording) greet(data string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.greetings = append(r.greetings, strings.TrimSpace(data))
}

func (r *recording) inputs() []*tamper.Step {
	return slices.DeleteFunc(slices.Clone(r.steps), func(s *tamper.Step) bool { return !s.IsInput() })
}

func (r *recording) writes() []*exchange {
	return slices.DeleteFunc(slices.Clone(r.requests), func(x *exchange) bool { return !x.IsWrite() })
}

// find returns the recording's part in the write that another run made, or nil.
func (r *recording) find(w *tamper.Request) *exchange {
	if i := slices.IndexFunc(r.requests, func(x *exchange) bool { return x.is(w) }); i >= 0 {
		return r.requests[i]
	}
	return nil
}

// is does not compare the paths' text, which holds ids.
func (x *exchange) is(w *tamper.Request) bool {
	return x.Key == w.Key && x.Method == w.Method && len(segments(x.URL)) == len(segments(w.URL))
}

// answeredAt returns the end of the run, if no answer came.
func (x *exchange) answeredAt() time.Time { return *cmp.Or(x.answered.Load(), &x.in.ended) }

// later returns the requests that its run made after it.
func (x *exchange) later() []*exchange { return x.in.requests[slices.Index(x.in.requests, x)+1:] }
