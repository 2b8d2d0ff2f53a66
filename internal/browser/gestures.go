package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// A viewport is the size of what a page shows.
type viewport struct{ Width, Height float64 }

// armGesture is arm for input that may scroll, and so needs the page to have been drawn.
func (p *Page) armGesture(ctx context.Context) (size viewport, err error) {
	err = p.ask(ctx, pagejs.ArmGesture, &size)
	return size, err
}

// Scroll turns the wheel at a point or, if that is nil, where the mouse is.
func (p *Page) Scroll(ctx context.Context, at *Point, deltaX, deltaY float64) error {
	size, err := p.armGesture(ctx)
	if err != nil {
		return err
	}
	var events []proto.Request
	if at == nil {
		at = new(p.pointerAt())
	} else {
		events = append(events, mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, *at))
	}
	if err := size.holds(*at); err != nil {
		return err
	}
	wheel := mouseEvent(proto.InputDispatchMouseEventTypeMouseWheel, *at)
	wheel.DeltaX, wheel.DeltaY = deltaX, deltaY
	if err := p.sendMouse(ctx, *at, append(events, wheel)...); err != nil {
		return err
	}
	return p.rest(ctx)
}

func touchEvent(kind proto.InputDispatchTouchEventType, fingers ...Point) proto.Request {
	e := proto.InputDispatchTouchEvent{Type: kind, TouchPoints: []*proto.InputTouchPoint{}}
	for _, at := range fingers {
		e.TouchPoints = append(e.TouchPoints, &proto.InputTouchPoint{X: at.X, Y: at.Y})
	}
	return e
}

func (p *Page) tap(ctx context.Context, at Point) error {
	err := p.send(ctx, touchEvent(proto.InputDispatchTouchEventTypeTouchStart, at), touchEvent(proto.InputDispatchTouchEventTypeTouchEnd))
	if err != nil {
		return err
	}
	return p.rest(ctx) // the click that a tap makes comes after the reply
}

// Tap touches the target's centre.
func (p *Page) Tap(ctx context.Context, t Target) (*Element, error) {
	if _, err := p.armGesture(ctx); err != nil {
		return nil, err
	}
	return p.Click(ctx, t, Click{touch: true})
}

// TapAt touches whatever is at a point.
func (p *Page) TapAt(ctx context.Context, at Point) error {
	size, err := p.armGesture(ctx)
	if err == nil {
		err = size.holds(at)
	}
	if err != nil {
		return err
	}
	return p.tap(ctx, at)
}

// A Swipe is one finger's way over the screen.
type Swipe struct {
	From, To Point
	Steps    int
	Duration time.Duration
}

// Swipe drags a finger. However it ends, the finger is lifted.
func (p *Page) Swipe(ctx context.Context, s Swipe) (Swipe, error) {
	size, err := p.armGesture(ctx)
	if err == nil {
		err = size.holds(s.From)
	}
	if err != nil {
		return s, err
	}
	s.To = Point{max(1, min(s.To.X, size.Width-1)), max(1, min(s.To.Y, size.Height-1))}
	err = p.send(ctx, touchEvent(proto.InputDispatchTouchEventTypeTouchStart, s.From))
	began := time.Now()
	for i := 1; i <= s.Steps && err == nil; i++ {
		if err = Sleep(ctx, time.Until(began.Add(s.Duration/time.Duration(s.Steps)*time.Duration(i)))); err == nil {
			err = p.send(ctx, touchEvent(proto.InputDispatchTouchEventTypeTouchMove, s.From.along(s.To, i, s.Steps)))
		}
	}
	return s, p.lift(ctx, err)
}

// A zoom is what is on the screen: how large it is drawn, and how much of the page that is.
type zoom struct {
	Scale float64
	viewport
}

const (
	pinchSteps = 8
	pinchSpan  = 160 // screen pixels; fingers much closer than this do not zoom
)

// Pinch spreads two fingers by a factor around a point. A nil coordinate is the viewport's centre.
func (p *Page) Pinch(ctx context.Context, x, y *float64, factor float64) error {
	var start zoom
	_, err := p.armGesture(ctx)
	if err == nil {
		err = p.Top().Call(ctx, pagejs.Zoom, &start)
	}
	if err != nil {
		return err
	}
	at := Point{*cmp.Or(x, new(start.Width/2)), *cmp.Or(y, new(start.Height/2))}
	if err := start.holds(at); err != nil {
		return err
	}
	// The fingers lie along the axis that has more room, and start on the screen.
	axis, room := Point{X: 1}, min(at.X, start.Width-at.X)
	if down := min(at.Y, start.Height-at.Y); down > room {
		axis, room = Point{Y: 1}, down
	}
	reach := max(1, min(pinchSpan/2/start.Scale/min(factor, 1), room-1))
	now := start
	fingers := func(kind proto.InputDispatchTouchEventType, spread float64) error {
		// The browser reads a point by the present zoom, which the gesture itself changes.
		k, r := start.Scale/now.Scale, reach*spread
		return p.send(ctx, touchEvent(kind, Point{k * (at.X - r*axis.X), k * (at.Y - r*axis.Y)}, Point{k * (at.X + r*axis.X), k * (at.Y + r*axis.Y)}))
	}
	err = fingers(proto.InputDispatchTouchEventTypeTouchStart, 1)
	for i := 1; i <= pinchSteps && err == nil; i++ {
		if err = fingers(proto.InputDispatchTouchEventTypeTouchMove, 1+(factor-1)*float64(i)/pinchSteps); err == nil {
			err = p.Top().Call(ctx, pagejs.Zoom, &now)
		}
	}
	return p.lift(ctx, err)
}

// lift ends a touch, which err, if not nil, has cut short.
func (p *Page) lift(ctx context.Context, err error) error {
	if err == nil {
		err = p.send(ctx, touchEvent(proto.InputDispatchTouchEventTypeTouchEnd))
	}
	if err != nil {
		p.letGo(ctx, touchEvent(proto.InputDispatchTouchEventTypeTouchCancel))
		return err
	}
	return p.rest(ctx)
}
