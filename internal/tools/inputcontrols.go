package tools

import (
	"context"
	"fmt"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// textsOf reads a parameter that is a string or a list of them.
func textsOf(name string, v jsonv.Value) (texts []string, err error) {
	for _, item := range listOf(v) {
		if item.Kind() != jsonv.String && item.Kind() != jsonv.Number {
			return nil, fmt.Errorf("%q must hold strings, not %s", name, item.Describe())
		}
		texts = append(texts, item.Text())
	}
	return texts, nil
}

type selectParams struct {
	element
	Value jsonv.Value `json:"value" required:"true" type:"string,number,array" doc:"An option's value, else its label; or a list of them."`
	finding
	settling
}

func (p selectParams) Validate() error {
	_, err := textsOf("value", p.Value)
	return err
}

func runSelect(ctx context.Context, h step.Host, page *browser.Page, p selectParams) (any, error) {
	values, err := textsOf("value", p.Value)
	if err != nil {
		return nil, err
	}
	return p.actOn(ctx, h, page, func() (*browser.Element, error) {
		return page.Select(ctx, p.target(p.Selector), browser.Choice{Values: values})
	})
}

type checkParams struct {
	element
	Checked bool `json:"checked" default:"true" doc:"The state that it is to have."`
	finding
	settling
}

func runCheck(ctx context.Context, h step.Host, page *browser.Page, p checkParams) (any, error) {
	mark := page.Mark()
	return actedOn(page.Check(ctx, p.target(p.Selector), p.Checked, func() error {
		_, err := p.settle(ctx, h, page, mark)
		return err
	}))
}
