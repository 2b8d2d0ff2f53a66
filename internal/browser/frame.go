package browser

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A frame is a document in which scripts can be run.
type frame struct {
	page    *Page
	session *session
	id      string
	context int      // 0 for whichever document the session's own frame has
	owner   *Element // the iframe element that holds it, if it was reached through one
}

func (p *Page) top() frame { return frame{page: p, session: p.main, id: p.id()} }

func (p *Page) trackFrames(s *session, e *event) {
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
	e.decode(&at)
	p.update(func() {
		if e.Method != "Runtime.executionContextCreated" {
			maps.DeleteFunc(p.frames, func(_ string, f frame) bool {
				return f.session.ctx.Err() != nil || f.session == s && (at.ExecutionContextID == 0 || f.context == at.ExecutionContextID)
			})
		} else if aux := at.Context.AuxData; aux.IsDefault {
			p.frames[aux.FrameID] = frame{page: p, session: s, id: aux.FrameID, context: at.Context.ID}
		}
	})
}

type evaluation struct {
	Result           remoteObject
	ExceptionDetails *exceptionDetails
}

// evaluate sends a request that is answered with a value or an exception.
func (s *session) evaluate(ctx context.Context, req proto.Request) (remoteObject, error) {
	var e evaluation
	err := s.call(ctx, req, &e)
	if refusal, ok := errors.AsType[*protocolError](err); ok {
		for _, sign := range []string{"context was destroyed", "Cannot find context", "navigated or closed", "Cannot find default", "Promise was collected", "Could not find object", "Not attached to an active page"} {
			if strings.Contains(refusal.message, sign) {
				return e.Result, pagejs.ErrStale
			}
		}
	}
	if errors.Is(err, errDetached) && s.parent != s.conn.root && s.parent.ctx.Err() == nil {
		return e.Result, pagejs.ErrStale // only a frame went
	}
	if err == nil && e.ExceptionDetails != nil {
		err = &pagejs.ScriptError{Text: e.ExceptionDetails.String()}
	}
	return e.Result, err
}

// invoke calls a JavaScript function and decodes what it returns or resolves to into out, unless that is nil.
func (f frame) invoke(ctx context.Context, function string, out any, args ...any) error {
	expression, err := pagejs.Call(function, args...)
	if err != nil {
		return err
	}
	ctx, cancel := f.page.whileRunning(ctx)
	defer cancel()
	outcome, err := f.session.evaluate(ctx, proto.RuntimeEvaluate{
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
