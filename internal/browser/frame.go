package browser

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A frame is a document in which scripts can be run.
type frame struct {
	page    *Page
	session *cdp.Session
	id      string
	context int      // 0 for whichever document the session's own frame has
	owner   *Element // the iframe element that holds it, if it was reached through one
}

func (p *Page) top() frame { return frame{page: p, session: p.main, id: p.id()} }

func (p *Page) trackFrames(s *cdp.Session, e *cdp.Event) {
	var at struct {
		ExecutionContextID int
		Context            struct {
			ID      int
			AuxData struct {
				IsDefault bool
				FrameID   string
			}
		}
	}
	if !strings.HasPrefix(e.Method, "Runtime.executionContext") {
		return
	}
	e.Decode(&at)
	p.state.Update(func() {
		if e.Method != "Runtime.executionContextCreated" {
			maps.DeleteFunc(p.frames, func(_ string, f frame) bool {
				return f.session.Err() != nil || f.session == s && (at.ExecutionContextID == 0 || f.context == at.ExecutionContextID)
			})
		} else if aux := at.Context.AuxData; aux.IsDefault {
			p.frames[aux.FrameID] = frame{page: p, session: s, id: aux.FrameID, context: at.Context.ID}
		}
	})
}

// invoke calls a JavaScript function and decodes what it returns or resolves to into out, unless that is nil.
func (f frame) invoke(ctx context.Context, function string, out any, args ...any) error {
	expression, err := pagejs.Call(function, args...)
	if err != nil {
		return err
	}
	ctx, cancel := f.page.whileRunning(ctx)
	defer cancel()
	outcome, err := f.session.Evaluate(ctx, proto.RuntimeEvaluate{
		Expression: expression, ContextID: proto.RuntimeExecutionContextID(f.context), AwaitPromise: true, ReturnByValue: true,
	})
	if err != nil {
		return err
	}
	return pagejs.Decode(outcome.Value, out)
}

// api calls a function of the page script.
func (f frame) api(ctx context.Context, fn pagejs.Func, out any, args ...any) error {
	return f.invoke(ctx, fn.String(), out, args...)
}

// run calls script, which is a function expression, with the page script's api and then args.
// It can give up with api.fail(message), which becomes an error with just that text.
func (f frame) run(ctx context.Context, script string, out any, args ...any) error {
	return f.invoke(ctx, "((...args) => "+pagejs.Operand(script)+"(__seqtest, ...args))", out, args...)
}

// read is [frame.run] in the top document, for a script that changes nothing and so can be tried again.
func (p *Page) read(ctx context.Context, script string, out any, args ...any) error {
	return p.retrying(ctx, func() error { return p.top().run(ctx, script, out, args...) })
}

// retrying repeats a read that a navigation cut short.
func (p *Page) retrying(ctx context.Context, read func() error) error {
	for tries := 1; ; tries++ {
		if err := read(); !errors.Is(err, pagejs.ErrStale) || tries == 50 {
			return err
		}
		if err := Sleep(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}

// Sleep waits for d, or until ctx ends. It is for pacing that a step asks for, and for polling.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
