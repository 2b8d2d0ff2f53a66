package browser

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

// A DragEnd is where a drag starts or stops: a point or, if that is nil, a target's centre.
type DragEnd struct {
	Point  *Point
	Target Target
}

const (
	dragPace = 10 * time.Millisecond
	// dragStart is how far the mouse goes before the destination is looked for,
	// since a page may show that only once something is being dragged.
	dragStart = 12
	// releaseTime bounds the letting go of a gesture that was cut short.
	releaseTime = 2 * time.Second
)

// along returns the point that is step of steps from p to end.
func (p Point) along(end Point, step, steps int) Point {
	share := float64(step) / float64(steps)
	return Point{p.X + (end.X-p.X)*share, p.Y + (end.Y-p.Y)*share}
}

func leftButton(kind proto.InputDispatchMouseEventType, at Point) proto.InputDispatchMouseEvent {
	e := mouseEvent(kind, at)
	e.Button = proto.InputMouseButtonLeft
	if kind != proto.InputDispatchMouseEventTypeMouseMoved {
		e.ClickCount = 1
	}
	if kind != proto.InputDispatchMouseEventTypeMouseReleased {
		e.Buttons, e.Force = new(1), 0.5
	}
	return e
}

// Drag presses the left button, moves in equal steps and releases it. However it ends, the button is released.
func (p *Page) Drag(ctx context.Context, from, to DragEnd, steps int) error {
	at, err := p.grip(ctx, from)
	if err != nil {
		return err
	}
	err = p.sendMouse(ctx, at, mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, at), leftButton(proto.InputDispatchMouseEventTypeMousePressed, at))
	if err == nil {
		err = p.carry(ctx, at, to, steps)
	}
	release := leftButton(proto.InputDispatchMouseEventTypeMouseReleased, p.pointerAt())
	if err != nil {
		// The browser crashes if a drag is called off while one of its moves is on the way, so one more is waited for first.
		p.letGo(ctx, leftButton(proto.InputDispatchMouseEventTypeMouseMoved, p.pointerAt()), cdp.Command("Input.cancelDragging", nil), release)
		return err
	}
	if err = p.send(ctx, release); err != nil {
		p.letGo(ctx, release)
		return err
	}
	return p.rest(ctx) // a drop reaches the page after the reply
}

func (p *Page) grip(ctx context.Context, from DragEnd) (Point, error) {
	if from.Point != nil {
		return *from.Point, p.armAt(ctx, *from.Point)
	}
	el, err := p.Await(ctx, from.Target, Wants{Visible: true, Enabled: true, Reachable: true})
	if err != nil {
		return Point{}, err
	}
	if el.frame.Session != p.main {
		_, err = p.enterFrame(ctx, el)
	}
	return el.Point, err
}

func (p *Page) carry(ctx context.Context, at Point, to DragEnd, steps int) error {
	if to.Point != nil {
		return p.glide(ctx, at, *to.Point, steps)
	}
	moved := Point{at.X + dragStart, at.Y}
	if at.X > dragStart {
		moved.X = at.X - dragStart
	}
	if err := p.glide(ctx, at, moved, 2); err != nil {
		return err
	}
	el, err := p.Await(ctx, to.Target, Wants{Visible: true, Aim: true})
	if err != nil {
		return fault.New("the destination: %w", err)
	}
	if err := p.glide(ctx, moved, el.Point, steps); err != nil {
		return err
	}
	return p.glide(ctx, el.Point, el.Point, 1) // the move that enters a drop zone is not yet one over it
}

func (p *Page) glide(ctx context.Context, from, to Point, steps int) error {
	// A move that was sent is seen through, unless the page is stuck.
	sending, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() {
		_ = Sleep(sending, releaseTime)
		cancel(context.Cause(ctx))
	})()
	for i := 1; i <= steps; i++ {
		if err := Sleep(ctx, dragPace); err != nil {
			return err
		}
		at := from.along(to, i, steps)
		if err := p.sendMouse(sending, at, leftButton(proto.InputDispatchMouseEventTypeMouseMoved, at)); err != nil {
			return err
		}
	}
	return nil
}

// letGo ends a gesture that was cut short, whatever has become of ctx.
func (p *Page) letGo(ctx context.Context, events ...proto.Request) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTime)
	defer cancel()
	for _, e := range events {
		_ = p.main.Call(ctx, e, nil) // the gesture's own error is the one to report
	}
}

// rest waits for input that the browser passes on with its frames, and for any scrolling to stop.
func (p *Page) rest(ctx context.Context) error {
	err := p.Top().Call(ctx, pagejs.Rest, nil)
	if errors.Is(err, pagejs.ErrStale) || errors.Is(err, cdp.ErrDetached) {
		return nil // the input left the page
	}
	return unlessPaused(err)
}
