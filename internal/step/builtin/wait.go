package builtin

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

func waitSteps() []step.Def {
	return []step.Def{
		step.Define("wait", "", "Waits for exactly one of selector, selectorGone, expression and ms.", runWait).SelfTimed().
			With(step.Observes).
			WithIf(step.Sleeps, step.Given("ms")).
			WithIf(step.Check, func(params jsonv.Value) bool { return params.Get("ms").IsZero() }).
			NeedingBy(func(params jsonv.Value) step.Needs { return step.Needs{Page: params.Get("ms").IsZero()} }).
			Summarized(summarizeWait),
	}
}

type waitParams struct {
	Selector       browser.Selector `json:"selector" doc:"Until an element matches, visible or not."`
	SelectorGone   browser.Selector `json:"selectorGone" doc:"Until none matches; a hidden one still does."`
	Expression     *string          `json:"expression" doc:"Until this synchronous JavaScript is truthy; an exception means not yet."`
	Ms             step.Millis      `json:"ms" min:"1" max:"300000" doc:"For this long."`
	TimeoutMs      step.Millis      `json:"timeoutMs" default:"15000" min:"1" max:"300000" doc:"When to give up."`
	PollIntervalMs step.Millis      `json:"pollIntervalMs" default:"100" min:"25" max:"5000" doc:"The longest time between looks."`
	Strict         bool             `json:"strict" doc:"Fail if several elements match selector."`
}

func (p waitParams) Validate() error {
	forms := 0
	for _, given := range []bool{!p.Selector.IsZero(), !p.SelectorGone.IsZero(), p.Expression != nil, p.Ms != 0} {
		if given {
			forms++
		}
	}
	if forms != 1 {
		return fmt.Errorf(`it needs exactly one of "selector", "selectorGone", "expression" and "ms", not %d`, forms)
	}
	return nil
}

func summarizeWait(params jsonv.Value) string {
	for _, form := range [][2]string{{"selector", "wait for "}, {"selectorGone", "wait for no "}, {"expression", "wait until "}} {
		if v := params.Get(form[0]); !v.IsZero() {
			return form[1] + step.Quote(v.Text())
		}
	}
	if ms := params.Get("ms"); !ms.IsZero() {
		return "wait " + ms.Text() + " ms"
	}
	return "wait"
}

func runWait(ctx context.Context, h step.Host, p waitParams) (any, error) {
	if p.Ms != 0 {
		return nil, browser.Sleep(ctx, p.Ms.Duration())
	}
	page, err := h.Page(ctx)
	if err != nil {
		return nil, err
	}
	return nil, pollUntil(ctx, page, p.TimeoutMs, p.PollIntervalMs, func(ctx context.Context) (*fault.Error, error) {
		if p.Expression != nil {
			return lookAtExpression(ctx, page, *p.Expression)
		}
		return p.lookForElement(ctx, page)
	})
}

// pollUntil looks until there is no reason why not, and otherwise fails with the last reason.
// Nothing holds on the browser's error page, which an app may yet leave by itself.
func pollUntil(ctx context.Context, page *browser.Page, limit, interval step.Millis, look func(context.Context) (whyNot *fault.Error, err error)) error {
	var last *fault.Error
	err := page.Poll(ctx, limit.Duration(), interval.Duration(), func(ctx context.Context) (bool, error) {
		whyNot, err := look(ctx)
		if err == nil {
			err = page.ErrorPage()
		}
		if errors.Is(err, browser.ErrErrorPage) {
			whyNot, err = fault.From(err), nil
		}
		if err == nil {
			last = whyNot
		}
		return whyNot == nil, err
	})
	switch {
	case errors.Is(err, browser.ErrNotYet):
		return last.With("waited", limit.Duration().String())
	case err != nil && ctx.Err() != nil && last != nil:
		return last.With("waited", "until "+context.Cause(ctx).Error())
	}
	return err
}

func (p waitParams) lookForElement(ctx context.Context, page *browser.Page) (*fault.Error, error) {
	if p.SelectorGone.IsZero() {
		probe, err := page.Probe(ctx, p.Selector, "", "")
		if probe.Count == 0 {
			return fault.From(&browser.NoMatchError{Selector: p.Selector}), err
		}
		return nil, errors.Join(err, checkStrict(p.Strict, probe))
	}
	probe, err := page.Probe(ctx, p.SelectorGone, "", "")
	switch {
	case probe.Count > 0:
		return fault.New("the element is still there").With("matches", strconv.Itoa(probe.Count)).With("target", probe.Preview), err
	case probe.Loading:
		return fault.From(errStillLoading), err
	}
	return nil, err
}

var errStillLoading = errors.New("the page is still loading, so what is absent may yet come")

func checkStrict(strict bool, probe browser.Probe) error {
	if strict && probe.Count > 1 {
		return fault.New("%d elements match, but exactly one must", probe.Count).With("first", probe.Preview)
	}
	return nil
}

func lookAtExpression(ctx context.Context, page *browser.Page, expression string) (*fault.Error, error) {
	holds, value, err := page.Truthy(ctx, expression)
	if thrown, ok := errors.AsType[*pagejs.ScriptError](err); ok {
		return fault.New("the expression never became true").With("threw", thrown.Error()), nil
	}
	if err != nil || holds {
		return nil, err
	}
	return fault.New("the expression never became true").With("got", value), nil
}
