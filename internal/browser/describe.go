package browser

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A Detail is what [Page.Describe] reads besides an element's tag and box.
type Detail string

// The kinds of detail.
const (
	Markup     Detail = "read"       // text and attributes
	Properties Detail = "properties" // those, with its role, state, value and main styles
	Cover      Detail = "hit"        // what a press at its centre would land on
)

// A Description is what was read of an element.
type Description struct {
	Tag     string `json:"tag"`
	Box     Box    `json:"box"` // in the top frame's viewport
	Visible bool   `json:"visible"`

	Text       *string           `json:"text,omitempty"`
	Attributes map[string]string `json:"attributes,omitzero"`

	Role    string            `json:"role,omitempty"`
	Name    string            `json:"name,omitempty"`
	Value   *string           `json:"value,omitempty"`
	Enabled *bool             `json:"enabled,omitempty"`
	Checked *bool             `json:"checked,omitempty"`
	Styles  map[string]string `json:"styles,omitempty"`

	Element   string `json:"element,omitempty"`
	Hittable  *bool  `json:"hittable,omitempty"`
	Why       string `json:"why,omitempty"`
	CoveredBy string `json:"coveredBy,omitempty"`
}

// Matches are the first elements that a selector matched.
type Matches struct {
	Count    int           `json:"count"`
	Elements []Description `json:"elements"`
}

// Describe reads up to limit matches at once, and fails if there are none.
func (p *Page) Describe(ctx context.Context, sel Selector, detail Detail, limit int) (all Matches, err error) {
	err = p.eachScope(ctx, sel, func() { all = Matches{} }, func(s scope) error {
		var found struct {
			Count    int
			Elements []struct {
				Description
				Point *Point // where it can be hit
			}
		}
		err := s.Run(ctx, pagejs.Describe, &found, s.parts, detail, limit-len(all.Elements))
		for i := 0; i < len(found.Elements) && err == nil; i++ {
			el := &found.Elements[i]
			err = s.seenFromTop(ctx, &el.Description, el.Point)
			all.Elements = append(all.Elements, el.Description)
		}
		all.Count += found.Count
		return err
	})
	if err == nil {
		err = p.ErrorPage()
	}
	if err == nil && all.Count == 0 {
		err = &NoMatchError{sel}
	}
	return all, err
}

// seenFromTop corrects a description for the iframes around the element.
func (f Frame) seenFromTop(ctx context.Context, d *Description, point *Point) (err error) {
	if f.owner == nil {
		return nil
	}
	if point != nil {
		at, err := f.toTop(ctx, *point, reachPoint)
		if err != nil {
			return err
		}
		if at.Lacks != "" {
			d.Hittable, d.Why, d.CoveredBy = new(false), "its frame is not "+at.Lacks, at.Cover
		}
	}
	d.Box, err = f.boxInTop(ctx, d.Box)
	d.Visible = d.Visible && d.Box != Box{}
	return err
}
