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

// A Frame is a document in which scripts can be run.
type Frame struct {
	page      *Page
	Session   *cdp.Session
	ID        string
	ContextID int      // 0 for whichever document the session's own frame has
	owner     *Element // the iframe element that holds it, if it was reached through one
}

// IsTop reports whether the frame is its page's main one.
func (f Frame) IsTop() bool { return f.ID == f.page.id() }

func (p *Page) trackFrames(s *cdp.Session, e *cdp.Event) {
	var at struct {
		Context struct {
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
			maps.DeleteFunc(p.frames, func(_ string, f Frame) bool {
				return f.Session.Err() != nil || f.Session == s && e.EndsContext(f.ContextID)
			})
		} else if aux := at.Context.AuxData; aux.IsDefault {
			p.frames[aux.FrameID] = Frame{page: p, Session: s, ID: aux.FrameID, ContextID: at.Context.ID}
		}
	})
}

// invoke calls a JavaScript function and decodes what it returns or resolves to into out, unless that is nil.
func (f Frame) invoke(ctx context.Context, function string, out any, args ...any) error {
	expression, err := pagejs.Call(f.page.Rules(), function, args...)
	if err != nil {
		return err
	}
	ctx, cancel := f.page.WhileRunning(ctx)
	defer cancel()
	outcome, err := f.Session.Evaluate(ctx, proto.RuntimeEvaluate{
		Expression: expression, ContextID: proto.RuntimeExecutionContextID(f.ContextID), AwaitPromise: true, ReturnByValue: true,
	})
	if err != nil {
		return err
	}
	return pagejs.Decode(outcome.Value, out)
}

// Call calls a function of the page script.
func (f Frame) Call(ctx context.Context, fn pagejs.Func, out any, args ...any) error {
	return f.invoke(ctx, fn.String(), out, args...)
}

// Run calls script, which is a function expression, with the page script's api and then args.
// It can give up with api.fail(message), which becomes an error with just that text.
func (f Frame) Run(ctx context.Context, script string, out any, args ...any) error {
	return f.invoke(ctx, "((...args) => "+pagejs.Operand(script)+"(__seqtest, ...args))", out, args...)
}

// Read is [Frame.Run] in the top document, for a script that changes nothing and so can be tried again.
func (p *Page) Read(ctx context.Context, script string, out any, args ...any) error {
	return p.Retrying(ctx, func() error { return p.Top().Run(ctx, script, out, args...) })
}

// ask is [Frame.Call] in the top document, for a function that can be tried again.
func (p *Page) ask(ctx context.Context, fn pagejs.Func, out any, args ...any) error {
	return p.Retrying(ctx, func() error { return p.Top().Call(ctx, fn, out, args...) })
}

// Retrying repeats a read that a navigation cut short.
func (p *Page) Retrying(ctx context.Context, read func() error) error {
	for tries := 1; ; tries++ {
		if err := read(); !errors.Is(err, pagejs.ErrStale) || tries == 50 {
			return err
		}
		if err := Sleep(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}
