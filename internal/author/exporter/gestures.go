package exporter

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/step/builtin"
)

func (g *generator) mousemove(page string) (string, error) {
	at := g.at()
	if at == nil {
		return "", missing("x and y")
	}
	return fmt.Sprintf("%s.mouse.move(%v, %v)", page, at.X, at.Y), nil
}

func (g *generator) scroll(page string) (string, error) {
	p := read[builtin.Scroll](g)
	if p.DeltaX == 0 && p.DeltaY == 0 {
		return "", missing("deltaX or deltaY")
	}
	if move, err := g.mousemove(page); err == nil {
		g.emit("await %s;", move)
	}
	return call(page+".mouse.wheel", g.dialect.wheel(p.DeltaX, p.DeltaY)), nil
}

func (g *generator) drag(page string) (string, error) {
	p := read[builtin.Drag](g)
	o := options{}.number("steps", p.Steps).String()
	if p.From != nil && p.To != nil {
		return call("dragMouse", page, point(p.From), point(p.To), o), nil
	}
	if p.ToSelector.IsZero() {
		return "", missing("from and to, or selector and toSelector")
	}
	from, err := g.element(page, p.Selector, needs{pointer: true})
	if err != nil {
		return "", err
	}
	to, err := g.element(page, p.ToSelector, needs{disabled: true})
	return call("dragMouse", page, argument(from), argument(to), o), err
}

func (g *generator) tap(page string) (string, error) {
	p := read[builtin.Place](g)
	g.touch = true
	if at := g.at(); at != nil {
		return fmt.Sprintf("%s.touchscreen.tap(%v, %v)", page, at.X, at.Y), nil
	}
	element, err := g.element(page, p.Selector, needs{pointer: true})
	return call(element+".tap", g.dialect.clickOptions(g.pointing()).String()), err
}

func (g *generator) swipe(page string) (string, error) {
	p := read[builtin.Swipe](g)
	g.touch = true
	o := options{}.number("steps", p.Steps).millis("duration", p.DurationMs)
	if p.From != nil && p.To != nil {
		return call("swipe", page, point(p.From), point(p.To), o.String()), nil
	}
	if !slices.Contains([]string{"left", "right", "up", "down"}, p.Direction) {
		return "", missing("from and to, or selector and direction")
	}
	if p.Distance != 0 {
		o = o.code("distance", fmt.Sprint(p.Distance))
	}
	element, err := g.element(page, p.Selector, needs{pointer: true})
	return call("swipeFrom", page, argument(element), quote(p.Direction), o.String()), err
}

func (g *generator) pinch(page string) (string, error) {
	p := read[builtin.Pinch](g)
	if p.ScaleFactor <= 0 {
		return "", missing("scaleFactor")
	}
	g.touch = true
	centre := ""
	if at := g.at(); at != nil {
		centre = point(at)
	}
	return call("pinch", page, fmt.Sprint(p.ScaleFactor), centre), nil
}
