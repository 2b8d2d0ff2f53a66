package exporter

import (
	"fmt"
	"slices"
)

func (g *generator) mousemove(page string, p params) (string, error) {
	at := p.at()
	if at == nil {
		return "", missing("x and y")
	}
	return fmt.Sprintf("%s.mouse.move(%v, %v)", page, at.X, at.Y), nil
}

func (g *generator) scroll(page string, p params) (string, error) {
	if p.DeltaX == 0 && p.DeltaY == 0 {
		return "", missing("deltaX or deltaY")
	}
	if move, err := g.mousemove(page, p); err == nil {
		g.emit("await %s;", move)
	}
	return call(page+".mouse.wheel", g.dialect.wheel(p.DeltaX, p.DeltaY)), nil
}

func (g *generator) drag(page string, p params) (string, error) {
	o := options{}.number("steps", p.Steps).String()
	if p.From != nil && p.To != nil {
		return call("dragMouse", page, p.From.String(), p.To.String(), o), nil
	}
	if p.ToSelector == "" {
		return "", missing("from and to, or selector and toSelector")
	}
	from, err := g.element(page, p, needs{pointer: true})
	if err != nil {
		return "", err
	}
	p.Selector = p.ToSelector
	to, err := g.element(page, p, needs{disabled: true})
	return call("dragMouse", page, argument(from), argument(to), o), err
}

func (g *generator) tap(page string, p params) (string, error) {
	g.touch = true
	if at := p.at(); at != nil {
		return fmt.Sprintf("%s.touchscreen.tap(%v, %v)", page, at.X, at.Y), nil
	}
	element, err := g.element(page, p, needs{pointer: true})
	return call(element+".tap", g.dialect.clickOptions(params{Force: p.Force, TimeoutMs: p.TimeoutMs}).String()), err
}

func (g *generator) swipe(page string, p params) (string, error) {
	g.touch = true
	o := options{}.number("steps", p.Steps).number("duration", p.DurationMs)
	if p.From != nil && p.To != nil {
		return call("swipe", page, p.From.String(), p.To.String(), o.String()), nil
	}
	if !slices.Contains([]string{"left", "right", "up", "down"}, p.Direction) {
		return "", missing("from and to, or selector and direction")
	}
	if p.Distance != 0 {
		o = o.code("distance", fmt.Sprint(p.Distance))
	}
	element, err := g.element(page, p, needs{pointer: true})
	return call("swipeFrom", page, argument(element), quote(p.Direction), o.String()), err
}

func (g *generator) pinch(page string, p params) (string, error) {
	if p.ScaleFactor <= 0 {
		return "", missing("scaleFactor")
	}
	g.touch = true
	centre := ""
	if at := p.at(); at != nil {
		centre = at.String()
	}
	return call("pinch", page, fmt.Sprint(p.ScaleFactor), centre), nil
}
