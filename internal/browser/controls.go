package browser

import (
	"context"
	"errors"
	"time"

	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

// A Choice names options of a <select>.
type Choice struct {
	Values  []string `json:"values"`
	ByValue bool     `json:"byValue"` // a label does not do
}

// Select picks options and no others. One that is missing is waited for, unless the target is [Target.Existing].
func (p *Page) Select(ctx context.Context, t Target, c Choice) (*Element, error) {
	c.Values = append([]string{}, c.Values...)
	deadline := time.Now().Add(t.Timeout)
	for {
		el, err := p.Await(ctx, t, Wants{Visible: true, Enabled: true, Focus: true, Control: true})
		if err != nil {
			return nil, err
		}
		var problem string
		if err = el.run(ctx, pagejs.Select, &problem, c, false); err == nil && problem == "" {
			t.sending()
			if err = el.run(ctx, pagejs.Select, &problem, c, true); problem == "" {
				return el, unlessPaused(err)
			}
		}
		if err != nil && !errors.Is(err, pagejs.ErrStale) {
			return el, err
		}
		t.Timeout = max(0, time.Until(deadline))
		if problem != "" && (t.Existing || t.Timeout == 0 || p.awaitChange(ctx, min(t.Timeout, readyInterval)) != nil) {
			return el, fault.New("%s", problem).With("target", el.Preview)
		}
	}
}

// Check clicks a checkbox, radio button or switch if its state differs, and confirms the result.
// settle, if not nil, is called once the click is sent.
func (p *Page) Check(ctx context.Context, t Target, checked bool, settle func() error) (*Element, error) {
	var last *bool
	defer p.onSignal("toggled", &last)() // the last state of a box whose page is about to go
	el, ready, err := p.click(ctx, t, Click{}, &checked)
	if err != nil || ready.Done {
		return el, err
	}
	if settle != nil {
		if err := settle(); err != nil {
			return el, err
		}
	}
	if p.Paused() {
		return el, nil
	}
	err = p.Poll(ctx, min(t.Timeout, toggleTime), readyInterval, func(ctx context.Context) (bool, error) {
		var state *bool
		err := el.frame.Call(ctx, pagejs.Toggled, &state)
		if errors.Is(err, pagejs.ErrStale) || err == nil && state == nil {
			if p.state.Update(func() { state, err = last, nil }); state == nil {
				return false, errors.New("the box went away before its state could be confirmed")
			}
		}
		return state != nil && *state == checked, err
	})
	if errors.Is(err, ErrNotYet) {
		state := "checked"
		if checked {
			state = "unchecked"
		}
		return el, fault.New("the box was clicked, but is still %s", state).With("target", el.Preview)
	}
	return el, err
}

// toggleTime is the longest that a page gets to show a box's new state.
const toggleTime = 5 * time.Second
