package debug

import (
	"context"
	"fmt"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// Evaluate is [browser.Page.Evaluate], except that where the debugger has stopped, the script runs in the top call frame.
func Evaluate(ctx context.Context, p *browser.Page, script, target string, awaitPromise bool) (cdp.Result, error) {
	at := debuggerOf(p).stopped()
	if at == nil {
		return p.Evaluate(ctx, script, target, awaitPromise)
	}
	if target != "" {
		worker, err := p.FindWorker(target)
		if err != nil {
			return cdp.Result{}, err
		}
		if worker.ID != at.session.Target.ID {
			return p.Evaluate(ctx, script, target, awaitPromise)
		}
	}
	return evaluatePaused(ctx, at, script, awaitPromise)
}

// EvaluateInFrame runs a script in the global scope of the one iframe that sel matches.
func EvaluateInFrame(ctx context.Context, p *browser.Page, sel browser.Selector, script string, awaitPromise bool) (cdp.Result, error) {
	frames, err := p.FramesAt(ctx, sel)
	if err != nil {
		return cdp.Result{}, err
	}
	if len(frames) != 1 {
		return cdp.Result{}, fmt.Errorf("%q must match one iframe, and matches %d", sel.Text, len(frames))
	}
	ctx, cancel := p.WhileRunning(ctx)
	defer cancel()
	s, in := frames[0].Session, proto.RuntimeExecutionContextID(frames[0].ContextID)
	o, err := s.Evaluate(ctx, proto.RuntimeEvaluate{Expression: script, ContextID: in, AwaitPromise: awaitPromise})
	if err != nil {
		return cdp.Result{}, err
	}
	return s.ResultOf(ctx, o)
}

func evaluatePaused(ctx context.Context, at *stop, script string, awaitPromise bool) (cdp.Result, error) {
	s := at.session
	o, err := s.Evaluate(ctx, proto.DebuggerEvaluateOnCallFrame{CallFrameID: proto.DebuggerCallFrameID(at.frameID), Expression: script})
	if err == nil && o.Subtype == "promise" && awaitPromise {
		o, err = settledValue(ctx, s, o)
	}
	if err != nil {
		return cdp.Result{}, err
	}
	return s.ResultOf(ctx, o)
}

// settledValue reads a promise's outcome without letting the page run.
func settledValue(ctx context.Context, s *cdp.Session, promise cdp.RemoteObject) (cdp.RemoteObject, error) {
	var found struct {
		InternalProperties []struct {
			Name  string
			Value cdp.RemoteObject
		}
	}
	err := s.Call(ctx, proto.RuntimeGetProperties{ObjectID: proto.RuntimeRemoteObjectID(promise.ObjectID), OwnProperties: true}, &found)
	slots := map[string]cdp.RemoteObject{}
	for _, p := range found.InternalProperties {
		slots[p.Name] = p.Value
	}
	status, outcome := slots["[[PromiseState]]"], slots["[[PromiseResult]]"]
	switch {
	case err != nil || status.String() == "fulfilled":
		return outcome, err
	case status.String() == "rejected":
		return outcome, &pagejs.ScriptError{Text: outcome.String()}
	}
	return outcome, ErrUnsettled
}

// ErrUnsettled is for a promise that is pending while the page is paused.
var ErrUnsettled = fmt.Errorf("the promise cannot settle: %w", browser.ErrPaused)
