package builtin

import (
	"context"
	"errors"
	"fmt"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

type readParams struct {
	Selector  browser.Selector `json:"selector" required:"true" doc:"The element to read."`
	What      string           `json:"what" required:"true" enum:"text,value,attribute,count,texts" doc:"The assert condition whose value is read."`
	Attribute string           `json:"attribute" doc:"The attribute's name."`
	TimeoutMs step.Millis      `json:"timeoutMs" role:"patience" default:"5000" min:"0" doc:"How long to wait."`
	Strict    *bool            `json:"strict" doc:"With false, take the first of several matches."`
	SaveAs    step.Variable    `json:"saveAs" role:"variable" check:"true" doc:"Stores the value."`
}

func (p readParams) Validate() error {
	if p.What == "attribute" && p.Attribute == "" {
		return errors.New(`reading an attribute needs "attribute"`)
	}
	return nil
}

// runRead makes the check that the value exists, and keeps what that saw.
func runRead(ctx context.Context, h step.Host, page *browser.Page, p readParams) (any, error) {
	exists := assertParams{
		Selector: p.Selector, Condition: p.What, Attribute: p.Attribute, Operator: "exists", TimeoutMs: p.TimeoutMs, Strict: p.Strict,
	}
	check := exists.onPage(h, page)
	check.alwaysWaits = true
	var value jsonv.Value
	look := check.look
	check.look = func(ctx context.Context, q browser.Question) (sighting, error) {
		seen, err := look(ctx, q)
		if err != nil {
			return seen, err
		}
		value = p.valueIn(seen.probe)
		seen.found = value.Num() > 0 || len(value.Items()) > 0
		if value.Kind() == jsonv.Null && p.What == "attribute" {
			seen.whyNot = fault.New("the element has no attribute %q", p.Attribute).With("target", seen.probe.Preview)
		}
		return seen, nil
	}
	if err := check.poll(ctx, h, page); err != nil {
		return nil, err
	}
	origin := fmt.Sprintf("the %s of %s", p.What, step.Quote(p.Selector.Text))
	return jsonv.NewObject().With("value", value), h.Save(string(p.SaveAs), value, origin)
}

func (p readParams) valueIn(probe browser.Probe) jsonv.Value {
	switch p.What {
	case "count":
		return jsonv.NewInt(probe.Count)
	case "texts":
		return shownTexts(probe)
	}
	return probe.Value
}
