package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/keyboard"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

type pointerState struct {
	at    Point
	frame string // the id of the one that last took input
}

// A Click says how the mouse is pressed.
type Click struct {
	Button    string // left, right or middle; "" is left
	Count     int
	Modifiers []string // Alt, Control, Meta, Shift, ControlOrMeta

	touch bool // it is a tap
}

func mouseEvent(kind proto.InputDispatchMouseEventType, at Point) proto.InputDispatchMouseEvent {
	return proto.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y}
}

func (c Click) events(at Point, on keyboard.System) []proto.Request {
	button, held := proto.InputMouseButtonLeft, 1
	switch c.Button {
	case "right":
		button, held = proto.InputMouseButtonRight, 2
	case "middle":
		button, held = proto.InputMouseButtonMiddle, 4
	}
	return on.WithModifiers(c.Modifiers, func(modifiers int) []proto.Request {
		e := mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, at)
		e.Modifiers = modifiers
		events := []proto.Request{e}
		e.Button = button
		for e.ClickCount = 1; e.ClickCount <= max(1, c.Count); e.ClickCount++ {
			down, up := e, e
			down.Type, down.Buttons, down.Force = proto.InputDispatchMouseEventTypeMousePressed, &held, 0.5
			up.Type = proto.InputDispatchMouseEventTypeMouseReleased
			events = append(events, down, up)
		}
		return events
	})
}

// send dispatches input events together and waits until the page has handled them.
func (p *Page) send(ctx context.Context, events ...proto.Request) error {
	if err := p.Err(); err != nil {
		return err
	}
	if p.Paused() {
		return ErrPaused
	}
	ctx, cancel := p.WhileRunning(ctx)
	defer cancel()
	err := p.main.CallAll(ctx, events...)
	if errors.Is(err, cdp.ErrDetached) || err != nil && ctx.Err() == nil && errors.Is(p.Err(), cdp.ErrDetached) {
		return nil // the input closed the tab
	}
	return unlessPaused(err)
}

func (p *Page) sendMouse(ctx context.Context, at Point, events ...proto.Request) error {
	p.state.Update(func() { p.pointer.at = at })
	return p.send(ctx, events...)
}

func (p *Page) sendClick(ctx context.Context, at Point, c Click) error {
	if c.touch {
		return p.tap(ctx, at)
	}
	return p.sendMouse(ctx, at, c.events(at, p.system())...)
}

// pointerAt returns where the mouse is.
func (p *Page) pointerAt() Point {
	p.state.Lock()
	defer p.state.Unlock()
	return p.pointer.at
}

// Click clicks the target's centre. If the page moves something else under the
// pointer at the last moment, the page script swallows the press unseen, and
// the target is looked for again.
func (p *Page) Click(ctx context.Context, t Target, c Click) (*Element, error) {
	el, _, err := p.click(ctx, t, c, nil)
	return el, err
}

func (p *Page) click(ctx context.Context, t Target, c Click, toggle *bool) (*Element, readiness, error) {
	deadline := time.Now().Add(t.Timeout)
	for {
		el, ready, err := p.await(ctx, t, Wants{Visible: true, Enabled: true, Reachable: true, Guard: true, Toggle: toggle})
		if err != nil || ready.Done {
			return el, ready, err
		}
		t.sending()
		landing, err := p.press(ctx, el, c, !t.Force)
		if err != nil || landing.Hit {
			return el, ready, err
		}
		if landing.Instead == "" {
			return el, ready, fault.New("the click did not reach the element").With("target", el.Preview)
		}
		if t.Timeout = time.Until(deadline); t.Timeout <= 0 {
			return el, ready, fault.New("element is covered as soon as the pointer reaches it").With("target", el.Preview).With("cover", landing.Instead)
		}
	}
}

// A landing is where a press went.
type landing struct {
	Hit     bool
	Instead string // what was under the pointer, if the press was swallowed
}

func (p *Page) press(ctx context.Context, el *Element, c Click, guarded bool) (landing, error) {
	if guarded && (el.frame.Session != p.main || el.scriptless) {
		if arrived, err := p.enterFrame(ctx, el); err != nil || !arrived {
			return landing{Instead: "the frame around it"}, err
		}
	}
	var landed landing
	defer p.onSignal("landed", &landed)()
	if err := p.sendClick(ctx, el.Point, c); err != nil || !guarded || el.scriptless || p.Paused() || p.Closed() {
		return landing{Hit: true}, err
	}
	// The page script reports the press as it happens, by a path that may be slower than the reply.
	waiting, cancel := context.WithTimeoutCause(ctx, lookGrace, ErrNotYet)
	defer cancel()
	var seen landing
	err := p.wait(waiting, func() bool { seen = landed; return seen != landing{} })
	if errors.Is(err, cdp.ErrDetached) {
		return landing{Hit: true}, nil // the click closed the tab
	} else if errors.Is(err, ErrNotYet) {
		err = nil
	}
	return seen, err
}

// enterFrame moves the mouse until a frame in another process, or with no scripts, has it. The browser
// routes input by what was last drawn, which lags behind a frame's loading or scrolling.
func (p *Page) enterFrame(ctx context.Context, el *Element) (arrived bool, err error) {
	for range 20 {
		if err = p.sendMouse(ctx, el.Point, mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, el.Point)); err == nil {
			err = el.frame.Call(ctx, pagejs.PointerAt, &arrived, el.local)
		}
		if errors.Is(err, pagejs.ErrStale) {
			return false, nil
		} else if arrived || err != nil {
			break
		}
	}
	return arrived, err
}

// ClickAt clicks whatever is at a point.
func (p *Page) ClickAt(ctx context.Context, at Point, c Click) error {
	if err := p.armAt(ctx, at); err != nil {
		return err
	}
	return p.sendMouse(ctx, at, c.events(at, p.system())...)
}

// armAt is arm for input at a point, which must be in the viewport.
func (p *Page) armAt(ctx context.Context, at Point) error {
	var size viewport
	if err := p.ask(ctx, pagejs.Arm, &size); err != nil {
		return err
	}
	return size.holds(at)
}

func (size viewport) holds(at Point) error {
	if at.X < 0 || at.Y < 0 || at.X >= size.Width || at.Y >= size.Height {
		return fmt.Errorf("(%v, %v) is outside the viewport, which is %vx%v", at.X, at.Y, size.Width, size.Height)
	}
	return nil
}

// Hover moves the mouse to the target's centre.
func (p *Page) Hover(ctx context.Context, t Target) (*Element, error) {
	el, err := p.Await(ctx, t, Wants{Visible: true, Reachable: true})
	if err != nil {
		return nil, err
	}
	t.sending()
	if el.frame.Session == p.main {
		return el, p.sendMouse(ctx, el.Point, mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, el.Point))
	}
	arrived, err := p.enterFrame(ctx, el)
	if err == nil && !arrived && !t.Force {
		err = fault.New("the mouse did not reach the element").With("target", el.Preview)
	}
	return el, err
}

// MoveMouse moves the mouse to a point.
func (p *Page) MoveMouse(ctx context.Context, to Point) error {
	if err := p.arm(ctx); err != nil {
		return err
	}
	return p.sendMouse(ctx, to, mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, to))
}
