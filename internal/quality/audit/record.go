package audit

import (
	"slices"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/result"
)

// A recording is what a plain run did.
type recording struct {
	outcome  *result.Sequence
	steps    []*tamper.Step
	requests []*exchange // in the order in which they were made
}

// An exchange is a request and, once it has come whole, the app's answer to a write.
type exchange struct {
	*tamper.Request
	answer atomic.Pointer[network.Response]
}

// record runs the sequence as it is.
func (e *examination) record(guarded bool) *recording {
	rec := &recording{}
	rec.outcome = e.run("plain", tamper.Hooks{
		Guarded: guarded, Evidence: true,
		Step: func(s *tamper.Step) bool {
			rec.steps = append(rec.steps, s)
			return false
		},
		Request: func(r *tamper.Request) *network.Ruling {
			x := &exchange{Request: r}
			rec.requests = append(rec.requests, x)
			if !r.IsWrite() {
				return nil
			}
			return &network.Ruling{Observe: func(answer network.Response) { x.answer.Store(&answer) }}
		},
	})
	rec.requests = slices.DeleteFunc(rec.requests, (*exchange).Ignored)
	return rec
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
