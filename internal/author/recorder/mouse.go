package recorder

import (
	"math"
	"time"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

const (
	maxClickCount = 10                     // that one step takes
	burstGap      = 500 * time.Millisecond // between the wheel events of one step
)

// whole rounds a point down, which keeps it in the viewport.
func whole(at *browser.Point) *browser.Point {
	return &browser.Point{X: math.Floor(at.X), Y: math.Floor(at.Y)}
}

// coordinates returns a point, rounded down, as a step's x and y.
func coordinates(at *browser.Point) (x, y *float64) {
	at = whole(at)
	return &at.X, &at.Y
}

func (c *converter) click(e Event) {
	if last := c.lastOf("click"); last != nil && e.Count > 1 && e.Count <= maxClickCount {
		p := last.Params.(*builtin.Click)
		if max(1, p.ClickCount) == e.Count-1 && last.last.Button == e.Button && last.Causing.Dialog == nil {
			p.ClickCount = e.Count
			last.last.Time = e.Time
			return
		}
	}
	p := &builtin.Click{Modifiers: e.Modifiers}
	if e.Button != "left" {
		p.Button = e.Button
	}
	switch {
	case !c.PreferSelectors && (c.PreferCoordinates || e.Canvas):
		p.X, p.Y = coordinates(e.At)
	case e.Selector == "":
		c.fallbacks++
		p.X, p.Y = coordinates(e.At)
	default:
		p.Selector.Text = e.Selector
		p.Force = e.Hidden
	}
	c.add(draft.Input("click", p), e)
}

func (c *converter) drag(e Event) {
	p := &builtin.Drag{}
	if e.Selector != "" && e.ToSelector != "" && (c.PreferSelectors || !c.PreferCoordinates) {
		p.Selector.Text, p.ToSelector.Text = e.Selector, e.ToSelector
	} else {
		p.From, p.To = whole(e.At), whole(e.To)
	}
	c.add(draft.Input("drag", p), e)
}

func (c *converter) wheel(e Event) {
	if e.DeltaX == 0 && e.DeltaY == 0 {
		return
	}
	if last := c.lastOf("wheel"); last != nil && !c.KeepBursts && e.Time.Sub(last.last.Time) <= burstGap {
		// A turn the other way starts a new step: the first may have reached the end.
		if p := last.Params.(*builtin.Scroll); p.DeltaX*e.DeltaX >= 0 && p.DeltaY*e.DeltaY >= 0 {
			p.DeltaX += e.DeltaX
			p.DeltaY += e.DeltaY
			last.last = e
			return
		}
	}
	p := &builtin.Scroll{DeltaX: e.DeltaX, DeltaY: e.DeltaY}
	p.X, p.Y = coordinates(e.At)
	c.add(draft.Input("scroll", p), e)
}

func (c *converter) move(e Event) {
	if !c.IncludeHovers {
		return
	}
	// Where the mouse came to rest is kept, since a menu may have opened there.
	step := c.lastOf("move")
	if step == nil || c.KeepBursts || e.Time.Sub(step.last.Time) > burstGap {
		step = c.add(draft.Input("mousemove", nil), e)
	}
	at := whole(e.At)
	step.Params = &builtin.MouseMove{X: at.X, Y: at.Y}
	step.last = e
}
