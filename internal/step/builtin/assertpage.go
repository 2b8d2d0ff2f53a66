package builtin

import (
	"context"
	"errors"
	"strconv"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

const assertInterval step.Millis = 50

func (p assertParams) assertPage(ctx context.Context, h step.Host) error {
	page, err := h.Page(ctx)
	if err != nil {
		return err
	}
	return pollUntil(ctx, page, p.TimeoutMs, assertInterval, func(ctx context.Context) (*fault.Error, error) {
		if p.aboutPage() {
			return p.lookAtLocation(ctx, page)
		}
		probe, err := page.Probe(ctx, p.Selector, p.Condition, p.Attribute)
		if err != nil {
			return nil, err
		}
		if probe.Password && p.Condition == "value" {
			h.Secrets().Add(probe.Value.Str())
			h.Secrets().Add(p.Right.Str())
		}
		if err := checkStrict(p.Strict && p.Condition != "count" && p.Condition != "absent", probe); err != nil {
			return nil, err
		}
		whyNot, err := p.judge(probe)
		if whyNot != nil && probe.Count > 0 {
			whyNot = whyNot.With("target", probe.Preview).With("cover", probe.Cover)
			if p.Condition != "count" {
				whyNot = whyNot.With("matches", strconv.Itoa(probe.Count))
			}
		}
		return whyNot, err
	})
}

func (p assertParams) lookAtLocation(ctx context.Context, page *browser.Page) (*fault.Error, error) {
	at, err := page.Location(ctx)
	switch {
	case err != nil:
		return nil, err
	case p.Condition == "url":
		return p.compare(jsonv.NewString(at.URL))
	}
	return p.compare(jsonv.NewString(at.Title))
}

// judge returns why the condition does not hold of what was seen, or nil.
func (p assertParams) judge(probe browser.Probe) (*fault.Error, error) {
	negative := p.Condition == "absent" || p.Condition == "hidden" || p.Condition == "count"
	switch {
	case negative && probe.Loading:
		return fault.From(errStillLoading), nil
	case p.Condition == "count":
		return p.compare(jsonv.NewInt(probe.Count))
	case probe.Count == 0 && negative:
		return nil, nil
	case probe.Count == 0:
		return fault.From(&browser.NoMatchError{Selector: p.Selector}).With("matches", "0"), nil
	case p.Condition == "present" || probe.Holds:
		return nil, nil
	case p.Condition == "absent":
		return fault.From(errPresent).OfKind(fault.Assertion), nil
	case p.compares() && probe.Why == "":
		return p.compare(probe.Value)
	case p.compares():
		return fault.New("%s", probe.Why), nil
	}
	return fault.New("the element is not %s", p.Condition).OfKind(fault.Assertion).With("why", probe.Why), nil
}

var errPresent = errors.New("the element is present")
