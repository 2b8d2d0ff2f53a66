package builtin

import (
	"context"
	"errors"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/step"
)

type dragParams struct {
	From       *browser.Point   `json:"from" doc:"The point {x, y} to start at, which wins over selector."`
	To         *browser.Point   `json:"to" doc:"The point to end at, which wins over toSelector."`
	Selector   browser.Selector `json:"selector" doc:"The element to drag."`
	ToSelector browser.Selector `json:"toSelector" doc:"The element to drop it on."`
	Steps      int              `json:"steps" default:"10" min:"1" max:"10000" doc:"The number of equal moves."`
	finding
	settling
}

func (p dragParams) Validate() error {
	if p.From == nil && p.Selector.IsZero() || p.To == nil && p.ToSelector.IsZero() {
		return errors.New(`it needs "from" and "to", or "selector" and "toSelector"`)
	}
	return nil
}

func runDrag(ctx context.Context, h step.Host, page *browser.Page, p dragParams) (any, error) {
	from, to := browser.DragEnd{Point: p.From, Target: p.target(h, p.Selector)}, browser.DragEnd{Point: p.To, Target: p.target(h, p.ToSelector)}
	return nil, p.act(ctx, h, page, func() error { return page.Drag(ctx, from, to, p.Steps) })
}

type scrollParams struct {
	DeltaX float64  `json:"deltaX" doc:"How far to the right."`
	DeltaY float64  `json:"deltaY" doc:"How far down."`
	X      *float64 `json:"x" doc:"With y, where to turn the wheel; else where the mouse is."`
	Y      *float64 `json:"y" doc:"See x."`
	settling
}

func (p scrollParams) Validate() error {
	if p.DeltaX == 0 && p.DeltaY == 0 {
		return errors.New(`it needs a "deltaX" or a "deltaY" other than 0`)
	}
	return nil
}

func runScroll(ctx context.Context, h step.Host, page *browser.Page, p scrollParams) (any, error) {
	var at *browser.Point
	if point, ok := (place{X: p.X, Y: p.Y}).point(); ok {
		at = &point
	}
	return nil, p.act(ctx, h, page, func() error { return page.Scroll(ctx, at, p.DeltaX, p.DeltaY) })
}

type tapParams struct {
	place
	finding
	settling
}

func runTap(ctx context.Context, h step.Host, page *browser.Page, p tapParams) (any, error) {
	return p.actOn(ctx, h, page, func() (*browser.Element, error) {
		if at, ok := p.point(); ok {
			return nil, page.TapAt(ctx, at)
		}
		return page.Tap(ctx, p.target(h, p.Selector))
	})
}

type swipeParams struct {
	From       *browser.Point   `json:"from" doc:"With to, the point {x, y} to start at; they win over selector."`
	To         *browser.Point   `json:"to" doc:"The point to end at."`
	Selector   browser.Selector `json:"selector" doc:"The element from whose centre to start."`
	Direction  string           `json:"direction" enum:"left,right,up,down" doc:"Which way the finger moves from the element."`
	Distance   float64          `json:"distance" min:"1" doc:"How far; by default 60% of the element's size, at most 96."`
	Steps      int              `json:"steps" default:"10" min:"1" max:"10000" doc:"The number of equal moves."`
	DurationMs step.Millis      `json:"durationMs" default:"300" min:"0" doc:"How long it takes; a short one is a flick."`
	finding
	settling
}

func (p swipeParams) Validate() error {
	if (p.From == nil || p.To == nil) && (p.Selector.IsZero() || p.Direction == "") {
		return errors.New(`it needs "from" and "to", or "selector" and "direction"`)
	}
	return nil
}

// end returns where a swipe from an element ends.
func (p swipeParams) end(el *browser.Element) browser.Point {
	to := el.Point
	axis, size := &to.X, el.Width
	if p.Direction == "up" || p.Direction == "down" {
		axis, size = &to.Y, el.Height
	}
	distance := p.Distance
	if distance == 0 {
		distance = min(0.6*size, 96)
	}
	if p.Direction == "up" || p.Direction == "left" {
		distance = -distance
	}
	*axis += distance
	return to
}

type swiped struct {
	From browser.Point `json:"from"`
	To   browser.Point `json:"to"`
}

func runSwipe(ctx context.Context, h step.Host, page *browser.Page, p swipeParams) (any, error) {
	swipe := browser.Swipe{Steps: p.Steps, Duration: p.DurationMs.Duration()}
	if p.From != nil && p.To != nil {
		swipe.From, swipe.To = *p.From, *p.To
	} else {
		el, err := page.Await(ctx, p.target(h, p.Selector), browser.Wants{Visible: true, Enabled: true, Reachable: true})
		if err != nil {
			return nil, err
		}
		swipe.From, swipe.To = el.Point, p.end(el)
	}
	err := p.act(ctx, h, page, func() (err error) {
		swipe, err = page.Swipe(ctx, swipe)
		return err
	})
	return swiped{swipe.From, swipe.To}, err
}

type pinchParams struct {
	ScaleFactor float64  `json:"scaleFactor" required:"true" min:"0.01" max:"100" doc:"Above 1 zooms in, below 1 out."`
	X           *float64 `json:"x" doc:"The point between the fingers; by default the viewport's centre."`
	Y           *float64 `json:"y" doc:"See x."`
	settling
}

func runPinch(ctx context.Context, h step.Host, page *browser.Page, p pinchParams) (any, error) {
	return nil, p.act(ctx, h, page, func() error { return page.Pinch(ctx, p.X, p.Y, p.ScaleFactor) })
}
