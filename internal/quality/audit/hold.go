package audit

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/network"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/harness/tamper"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/result"
)

// A hold carries out a delay in one run, and notes what happens meanwhile.
type hold struct {
	delay
	isHeld, isAwaited func(*tamper.Request) bool
	awaited, ended    chan struct{}

	mu         sync.Mutex
	fired      bool
	request    *tamper.Request // the one that is held, once it has been made
	released   bool
	endedEarly bool              // the steps ended while it was held
	during     *tamper.Step      // the one under way when it was made, which may be later than the one that caused it
	meanwhile  []*tamper.Step    // those that began while it was held
	overtaking []*tamper.Request // those that were made later, and answered first
}

func newHold(d delay) *hold {
	return &hold{delay: d, isHeld: d.held.matcher(), isAwaited: d.until.matcher(), awaited: make(chan struct{}), ended: make(chan struct{})}
}

func (h *hold) hooks() tamper.Hooks {
	hooks := tamper.Hooks{Guarded: true, Evidence: true}
	if h.slowdown > 0 {
		hooks.Page = func(ctx context.Context, page *browser.Page) error {
			h.update(func() { h.fired = true })
			return network.SlowProcessor(ctx, page, h.slowdown)
		}
		return hooks
	}
	hooks.Request = h.rule
	hooks.Step = func(s *tamper.Step) bool {
		h.update(func() {
			if h.holding() {
				h.meanwhile = append(h.meanwhile, s)
			} else if h.request == nil {
				h.during = s
			}
		})
		return false
	}
	hooks.End = func(context.Context, []*browser.Page) {
		h.update(func() { h.endedEarly = h.holding() })
		close(h.ended)
	}
	return hooks
}

func (h *hold) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *hold) holding() bool { return h.request != nil && !h.released }

// rule holds a read after the app has answered, so that the answer grows stale, and a write before the app has it.
func (h *hold) rule(r *tamper.Request) *network.Ruling {
	h.mu.Lock()
	defer h.mu.Unlock()
	held, awaited, later := h.isHeld(r), h.isAwaited(r), h.holding()
	if held {
		h.request = r
		h.fired = true
		if r.IsWrite() {
			return &network.Ruling{BeforeSend: h.wait}
		}
		return &network.Ruling{BeforeAnswer: h.wait}
	}
	if !awaited && (!later || !canBeHeld(r)) {
		return nil
	}
	return &network.Ruling{BeforeAnswer: func(context.Context) {
		h.update(func() {
			if later && h.holding() {
				h.overtaking = append(h.overtaking, r)
			}
		})
		if awaited {
			close(h.awaited)
		}
	}}
}

// headStart is how long the page has for the answer that is to come first.
const headStart = 100 * time.Millisecond

func (h *hold) wait(ctx context.Context) {
	defer h.update(func() { h.released = true })
	ctx, cancel := context.WithTimeout(ctx, h.length)
	defer cancel()
	select {
	case <-h.awaited:
		_ = browser.Sleep(ctx, headStart) // cut short, it has waited long enough
	case <-h.ended:
	case <-ctx.Done():
	}
}

func heldWhileSettling(d result.Detail) bool {
	return d.Label == "hint" && strings.Contains(d.Text, "while the input before it was settling")
}

// suspect says where to look for the cause of the run's failure, and what to do about it.
func (h *hold) suspect(failure *result.Failure, inGo bool) string {
	began := func(traits step.Trait) bool {
		return slices.ContainsFunc(h.meanwhile, func(s *tamper.Step) bool { return s.Is(traits) })
	}
	const test, app = "suspect the test: ", "suspect a race in the app: "
	const lasting = `check something that lasts, or give that input "detectChanges": false`
	wait, retry := "use an assert on the page, which waits", "first assert on what the page shows once it is saved"
	if inGo {
		wait, retry = "use Expect(), which waits", "first Expect() what the page shows once it is saved, or use s.Retry"
	}
	if h.slowdown > 0 {
		return "suspect the test if it has a fixed wait or reads the page only once (" + wait + "), and otherwise a race in the app between a timer and its other work"
	}
	unsettled := h.request.By.Params.Get("detectChanges")
	switch {
	case failure.Class == fault.Defect:
		return app + "it breaks when this comes late; have the code that needs it wait for it"
	case h.request.IsWrite() && began(step.Requests):
		return test + "it sends a request while the page's write is still on its way; " + retry
	case h.request.IsWrite() && began(step.Navigates|step.Loads) && !began(step.Input):
		return test + "it leaves the page while the write is still on its way; " + retry
	case h.endedEarly && (began(step.Sleeps) || h.during != nil && h.during.Is(step.Sleeps)):
		return test + "its fixed wait ended before the answer came; " + wait
	case h.endedEarly && !unsettled.IsZero() && !unsettled.Bool():
		return test + `with "detectChanges": false it goes on before the answer comes; leave that out, or ` + wait
	case h.endedEarly:
		return test + "it looked once, before the answer came; " + wait
	case slices.ContainsFunc(failure.Details, heldWhileSettling):
		return test + "what it checks came and went while the input waited for this answer; " + lasting
	case slices.ContainsFunc(h.overtaking, h.held.fits):
		return app + "this answer came after that to a later request, and seems to have overwritten it; have the page drop or abort a request that is out of date"
	case began(step.Input):
		return app + "the page took input before this came, and lost it, as when a handler is attached late; disable the control until it is ready"
	case len(h.overtaking) > 0:
		return app + "later requests were answered first, and the page seems to count on their order"
	case h.request.By.IsInput() && len(h.meanwhile) == 0:
		return "suspect the test if it checks a passing state, such as a toast, which came and went while the input waited for this answer (" +
			lasting + "), and otherwise a race in the app"
	}
	return app + "the test waited for the answer, and the page still did not come right"
}
