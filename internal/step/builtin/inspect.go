package builtin

import (
	"context"
	"errors"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/debug"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/builtin/debugsteps"
	"github.com/seqtest/seqtest/internal/step/builtin/flaws"
)

func inspectSteps() []step.Def {
	evaluate := step.OnPage("inspect", "evaluateExpression", "Runs JavaScript in the page. It fails on a throw; a falsy result passes.", runEvaluate).
		Summarized(func(params jsonv.Value) string { return "evaluate " + step.Quote(params.Get("expression").Text()) })
	evaluate.OwnWords = []string{"type"}
	return []step.Def{
		evaluate,
		step.OnPage("inspect", "listTargets", "Reads the ids and URLs of the page's workers.",
			func(_ context.Context, _ step.Host, page *browser.Page, _ none) (any, error) {
				return struct {
					Targets []browser.Worker `json:"targets"`
				}{page.Workers()}, nil
			}).Saving(),
	}
}

type evaluateParams struct {
	Expression   string           `json:"expression" required:"true" doc:"A script for the page's global scope; its last value is the result."`
	AwaitPromise bool             `json:"awaitPromise" default:"true" doc:"Wait for a Promise and take its value."`
	SaveAs       step.Variable    `json:"saveAs" role:"variable" check:"true" doc:"Stores the value, whole."`
	Target       string           `json:"target" doc:"A worker's id, or part of its URL, to run in instead."`
	Frame        browser.Selector `json:"frame" doc:"Or the selector of an iframe to run in."`
	CallFrameID  string           `json:"callFrameId" ignored:"while paused, the top frame is used"`
	debugsteps.Expansion
}

func (p evaluateParams) Validate() error {
	if p.Target != "" && !p.Frame.IsZero() {
		return errors.New(`give only one of "target" and "frame"`)
	}
	return nil
}

func (p evaluateParams) evaluate(ctx context.Context, page *browser.Page) (cdp.Result, error) {
	if p.Frame.IsZero() {
		return debug.Evaluate(ctx, page, p.Expression, p.Target, p.AwaitPromise)
	}
	return debug.EvaluateInFrame(ctx, page, p.Frame, p.Expression, p.AwaitPromise)
}

var errNoAnswer = errors.New("the expression gave no answer within 10s")

type evaluated struct {
	Type  string      `json:"type"`
	Value jsonv.Value `json:"value,omitzero"`
}

func runEvaluate(ctx context.Context, h step.Host, page *browser.Page, p evaluateParams) (any, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Second, errNoAnswer)
	defer cancel()
	got, err := p.evaluate(ctx, page)
	if thrown, ok := errors.AsType[*pagejs.ScriptError](err); ok {
		return nil, fault.New("it threw %w", err).With("stack", thrown.Stack())
	}
	if errors.Is(err, browser.ErrPaused) && page.Paused() && p.SaveAs == "" && !errors.Is(err, debug.ErrUnsettled) {
		h.Note("the expression stopped at a breakpoint")
		return nil, nil
	}
	if err == nil && flaws.EndsUncalled(p.Expression, got.Function) {
		err = h.Enforce(h.Rules().RefuseIgnored, flaws.Uncalled("expression"))
	}
	if err != nil {
		return nil, err
	}
	value := got.Value
	return evaluated{value.Kind().String(), p.Shape(value)}, h.Save(string(p.SaveAs), value, "evaluate "+step.Quote(p.Expression))
}
