package builtin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

// textsOf reads a parameter that is a string or a list of them.
func textsOf(name string, v jsonv.Value) (texts []string, err error) {
	for _, item := range step.ListOf(v) {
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
	h.Entered(values...)
	return p.actOn(ctx, h, page, func() (*browser.Element, error) {
		return page.Select(ctx, p.target(h, p.Selector), browser.Choice{Values: values})
	})
}

type checkParams struct {
	element
	Checked *bool `json:"checked" default:"true" doc:"The state that it is to have."`
	finding
	settling
}

func runCheck(ctx context.Context, h step.Host, page *browser.Page, p checkParams) (any, error) {
	mark := page.Mark()
	return actedOn(page.Check(ctx, p.target(h, p.Selector), *p.Checked, func() error {
		_, err := p.settle(ctx, h, page, mark)
		return err
	}))
}

type uploadParams struct {
	element
	Files jsonv.Value `json:"files" required:"true" type:"string,array" doc:"A file or a list of them, relative to the sequence's file; an empty list clears the input."`
	finding
	settling
}

func (p uploadParams) paths(h step.Host) ([]string, error) {
	paths, err := textsOf("files", p.Files)
	if err != nil {
		return nil, err
	}
	h.Entered(paths...)
	for i, name := range paths {
		// The browser takes a missing file for an empty one.
		path := h.Path(name)
		if info, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("cannot upload %s: %w", path, errors.Unwrap(err))
		} else if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot upload %s: it is not a file", path)
		}
		if paths[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func runUpload(ctx context.Context, h step.Host, page *browser.Page, p uploadParams) (any, error) {
	paths, err := p.paths(h)
	if err != nil {
		return nil, err
	}
	return p.actOn(ctx, h, page, func() (*browser.Element, error) { return page.Upload(ctx, p.target(h, p.Selector), paths) })
}
