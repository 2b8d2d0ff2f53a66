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
	check := p.forElement(page)
	if p.Expression != nil {
		check.look = func(ctx context.Context, _ browser.Question) (sighting, error) {
			whyNot, err := lookAtExpression(ctx, page, *p.Expression)
			return sighting{whyNot: whyNot}, err
		}
	}
	return nil, check.poll(ctx, h, page)
}

// pageCheck leaves out an expression, which could change the page.
func (p waitParams) pageCheck(_ step.Host, page *browser.Page) (pageCheck, bool) {
	return p.forElement(page), p.Ms == 0 && p.Expression == nil
}

func (p waitParams) forElement(page *browser.Page) pageCheck {
	check := pageCheck{limit: p.TimeoutMs, interval: p.PollIntervalMs, negative: !p.SelectorGone.IsZero(), selector: p.SelectorGone}
	check.look = func(ctx context.Context, q browser.Question) (seen sighting, err error) {
		if !check.negative {
			if seen.probe, err = page.Probe(ctx, p.Selector, q); seen.probe.Count == 0 {
				seen.whyNot = fault.From(&browser.NoMatchError{Selector: p.Selector})
			}
			return seen, errors.Join(err, checkStrict(p.Strict, seen.probe))
		}
		seen.probe, err = page.Probe(ctx, p.SelectorGone, q)
		if seen.probe.Count > 0 {
			seen.whyNot = fault.New("the element is still there").With("matches", strconv.Itoa(seen.probe.Count)).With("target", seen.probe.Preview)
		} else if seen.probe.Loading {
			seen.whyNot = fault.From(errStillLoading)
		}
		return seen, err
	}
	return check
}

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
