package recorder

import (
	"math"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
)

const (
	maxClickCount = 10                     // that one step takes
	burstGap      = 500 * time.Millisecond // between the wheel events of one step
)

// whole rounds a point down, which keeps it in the viewport.
func whole(at *browser.Point) *browser.Point {
	return &browser.Point{X: math.Floor(at.X), Y: math.Floor(at.Y)}
}

func (p *params) place(at *browser.Point) {
	at = whole(at)
	p.X, p.Y = &at.X, &at.Y
}

func (c *converter) click(e Event) {
	if last := c.lastOf("click"); last != nil && e.Count > 1 && e.Count <= maxClickCount &&
		max(1, last.Params.ClickCount) == e.Count-1 && last.last.Button == e.Button && last.Params.Dialog == nil {
		last.Params.ClickCount, last.last.Time = e.Count, e.Time
		return
	}
	p := params{Action: "click", Modifiers: e.Modifiers}
	if e.Button != "left" {
		p.Button = e.Button
	}
	switch {
	case !c.PreferSelectors && (c.PreferCoordinates || e.Canvas):
		p.place(e.At)
	case e.Selector == "":
		c.fallbacks++
		p.place(e.At)
	default:
		p.Selector, p.Force = e.Selector, e.Hidden
	}
	c.add("input", p, e)
}

func (c *converter) drag(e Event) {
	p := params{Action: "drag", From: whole(e.At), To: whole(e.To)}
	if e.Selector != "" && e.ToSelector != "" && (c.PreferSelectors || !c.PreferCoordinates) {
		p = params{Action: "drag", Selector: e.Selector, ToSelector: e.ToSelector}
	}
	c.add("input", p, e)
}

func (c *converter) wheel(e Event) {
	if e.DeltaX == 0 && e.DeltaY == 0 {
		return
	}
	// A turn the other way starts a new step: the first may have reached the end.
	if last := c.lastOf("wheel"); last != nil && !c.KeepBursts && e.Time.Sub(last.last.Time) <= burstGap &&
		last.Params.DeltaX*e.DeltaX >= 0 && last.Params.DeltaY*e.DeltaY >= 0 {
		last.Params.DeltaX, last.Params.DeltaY, last.last = last.Params.DeltaX+e.DeltaX, last.Params.DeltaY+e.DeltaY, e
		return
	}
	p := params{Action: "scroll", DeltaX: e.DeltaX, DeltaY: e.DeltaY}
	p.place(e.At)
	c.add("input", p, e)
}

func (c *converter) move(e Event) {
	if !c.IncludeHovers {
		return
	}
	// Where the mouse came to rest is kept, since a menu may have opened there.
	step := c.lastOf("move")
	if step == nil || c.KeepBursts || e.Time.Sub(step.last.Time) > burstGap {
		step = c.add("input", params{Action: "mousemove"}, e)
	}
	step.Params.place(e.At)
	step.last = e
}
