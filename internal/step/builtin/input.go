package builtin

import (
	"context"
	"errors"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/keyboard"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

func inputSteps() []step.Def {
	tab := func(keys string) func(context.Context, step.Host, *browser.Page, tabKeyParams) (any, error) {
		return func(ctx context.Context, h step.Host, page *browser.Page, p tabKeyParams) (any, error) {
			chord, err := keyboard.ParseChord(keys)
			for i := 0; i < p.Count && err == nil; i++ {
				err = p.act(ctx, h, page, func() error { return page.Press(ctx, browser.Target{}, chord) })
			}
			return nil, err
		}
	}
	defs := actions(step.Input,
		step.OnPage("input", "click", "Clicks an element's centre, or a point, and validates the click.", runClick),
		step.OnPage("input", "type", "Replaces a field's text key by key, and confirms its value. On a <select> it picks an option.", runType).With(step.Types).ForAgents(),
		step.OnPage("input", "fill", "Replaces a field's or editor's text in one insertion, and confirms its value.", runFill).With(step.Types),
		step.OnPage("input", "press", "Presses one key.", runPress),
		step.OnPage("input", "hover", "Moves the mouse to an element's centre.", runHover),
		step.OnPage("input", "focus", "Gives an element the focus.", runFocus),
		step.OnPage("input", "focusNext", "Presses Tab.", tab("Tab")),
		step.OnPage("input", "focusPrevious", "Presses Shift+Tab.", tab("Shift+Tab")),
		step.OnPage("input", "mousemove", "Moves the mouse to a point.", runMouseMove),
		step.OnPage("input", "select", "Picks options of a <select>.", runSelect),
		step.OnPage("input", "check", "Clicks a checkbox, radio button or switch if its state differs, and confirms it.", runCheck),
		step.OnPage("input", "upload", "Sets the files of a file input, hidden or not, or answers the chooser that an element opens.", runUpload).
			Reading(step.FilesIn("files")),
		step.OnPage("input", "drag", "Drags with the mouse between points or elements.", runDrag).ForAgents(),
		step.OnPage("input", "scroll", "Turns the mouse wheel.", runScroll).ForAgents(),
		step.OnPage("input", "tap", "Touches an element's centre, or a point.", runTap),
		step.OnPage("input", "swipe", "Drags a finger between points, or from an element in a direction.", runSwipe),
		step.OnPage("input", "pinch", "Pinches with two fingers.", runPinch),
	)
	for i, def := range defs {
		defs[i] = def.WithIf(step.Check, step.Given(param.Names(param.Of[causing]())...))
	}
	return defs
}

// settling is taken by every input action.
type settling struct {
	DetectChanges *bool        `json:"detectChanges" default:"true" doc:"Wait afterwards for the work that the input started."`
	SettleTimeout *step.Millis `json:"settleTimeout" min:"0" doc:"The longest such wait, in ms (2000); running out is no failure."`
}

// act sends input, and waits for what it started.
func (s settling) act(ctx context.Context, h step.Host, page *browser.Page, send func() error) error {
	mark := page.Mark()
	if err := send(); err != nil {
		return err
	}
	_, err := s.settle(ctx, h, page, mark)
	return err
}

// actOn is act for input on an element.
func (s settling) actOn(ctx context.Context, h step.Host, page *browser.Page, send func() (*browser.Element, error)) (any, error) {
	var el *browser.Element
	err := s.act(ctx, h, page, func() (err error) {
		el, err = send()
		return err
	})
	return actedOn(el, err)
}

func (s settling) settle(ctx context.Context, h step.Host, page *browser.Page, since browser.Mark) (changed bool, err error) {
	if !*s.DetectChanges {
		return true, nil
	}
	limit := h.Settings().SettleTimeout
	if s.SettleTimeout != nil {
		limit = s.SettleTimeout.Duration()
	}
	defer glanceAhead(ctx, h, page)()
	return page.Settle(ctx, since, limit)
}

// finding is taken by every action that has a selector.
type finding struct {
	TimeoutMs step.Millis `json:"timeoutMs" role:"patience" default:"5000" min:"0" doc:"How long to wait for the element to be ready."`
	Strict    *bool       `json:"strict" doc:"With false, take the first of several matches."`
	Force     bool        `json:"force" doc:"Wait only for the element to be attached."`
}

func (f finding) target(h step.Host, sel browser.Selector) browser.Target {
	t := browser.Target{Selector: sel, Force: f.Force, Timeout: f.TimeoutMs.Duration()}
	if f.Strict != nil {
		t.Strict = *f.Strict
		return t
	}
	t.Single = h.Rules().Page.OneMatch
	t.OnFirst = func(count int) { _ = h.Enforce(false, tookFirst(sel, count)) } // which only warns
	return t
}

type element struct {
	Selector browser.Selector `json:"selector" required:"true" doc:"The element."`
}

// pointing is taken by the actions that can aim within their element.
type pointing struct {
	Position *browser.Point `json:"position" doc:"A point {x, y} from the element's top left corner, in place of its centre."`
}

// place is an element or a point.
type place struct {
	Selector browser.Selector `json:"selector" doc:"The element."`
	X        *float64         `json:"x" doc:"With y, a point in the viewport, which wins over selector."`
	Y        *float64         `json:"y" doc:"See x."`
}

func (p place) point() (browser.Point, bool) {
	if p.X == nil || p.Y == nil {
		return browser.Point{}, false
	}
	return browser.Point{X: *p.X, Y: *p.Y}, true
}

func (p place) Validate() error {
	if _, ok := p.point(); !ok && p.Selector.IsZero() {
		return errors.New(`it needs "selector", or "x" and "y"`)
	}
	return nil
}

// acted is the output of input on an element.
type acted struct {
	Target string `json:"target,omitempty"`
}

func actedOn(el *browser.Element, err error) (any, error) {
	if el == nil {
		return nil, err
	}
	return acted{el.Preview}, err
}

type clickParams struct {
	place
	pointing
	ClickCount         int               `json:"clickCount" default:"1" min:"1" max:"10" doc:"2 is a double click."`
	Button             string            `json:"button" default:"left" enum:"left,right,middle" doc:"The mouse button."`
	Modifiers          []string          `json:"modifiers" enum:"Alt,Control,Meta,Shift,ControlOrMeta" doc:"Keys held during the click."`
	AllowConsoleErrors []jsregex.Pattern `json:"allowConsoleErrors" doc:"Regexes that excuse a console error which the click causes."`
	causing
	uncovering
	finding
	settling
}

func (p clickParams) Validate() error {
	if _, ok := p.point(); ok && p.Position != nil {
		return errors.New(`"position" is within the element of "selector", and would be ignored beside "x" and "y"`)
	}
	return p.place.Validate()
}

func runClick(ctx context.Context, h step.Host, page *browser.Page, p clickParams) (any, error) {
	watch, err := watchClick(ctx, h, page, p.AllowConsoleErrors)
	if err != nil {
		return nil, err
	}
	caused, err := p.watch(ctx, h, page)
	defer caused.stop()
	if err != nil {
		return nil, err
	}
	pasted := func() {}
	begin := func() {
		if p.Button == "middle" {
			pasted = h.State().Clipboard.ExpectMiddleClick(ctx, page)
		}
		watch.begin()
		caused.begin()
	}
	click := browser.Click{Button: p.Button, Count: p.ClickCount, Modifiers: p.Modifiers}
	var el *browser.Element
	if at, ok := p.point(); ok {
		begin()
		err = page.ClickAt(ctx, at, click)
	} else {
		target := p.uncover(h, page, p.target(h, p.Selector))
		target.Position = p.Position
		target.OnSend = begin
		el, err = page.Click(ctx, target, click)
	}
	pasted()
	if err != nil {
		return nil, err
	}
	if err := caused.wait(ctx, p.TimeoutMs.Duration()); err != nil {
		return nil, watch.explain(err)
	}
	changed, err := p.settle(ctx, h, page, watch.mark)
	if err != nil {
		return nil, err
	}
	if !*p.DetectChanges && watch.rules.Enabled {
		page.CatchUp(ctx, watch.mark)
	}
	return actedOn(el, watch.validate(changed))
}

// A key is a chord with the text that names it.
type key struct {
	Text  string
	chord keyboard.Chord
}

func (k *key) UnmarshalText(text []byte) error {
	k.Text = string(text)
	return k.chord.UnmarshalText(text)
}

type pressParams struct {
	Key      key              `json:"key" required:"true" doc:"A DOM key or code name (Enter, a, KeyA), after any of Control+, Alt+, Shift+, Meta+ and ControlOrMeta+."`
	Selector browser.Selector `json:"selector" doc:"The element to focus first."`
	causing
	finding
	settling
}

func runPress(ctx context.Context, h step.Host, page *browser.Page, p pressParams) (any, error) {
	caused, err := p.watch(ctx, h, page)
	defer caused.stop()
	if err != nil {
		return nil, err
	}
	target := p.target(h, p.Selector)
	pasted := func() {}
	target.OnSend = func() {
		if p.Key.chord.Pastes() {
			pasted() // of an earlier attempt
			pasted = h.State().Clipboard.ExpectPaste(ctx, page)
		}
		caused.begin()
	}
	return nil, p.act(ctx, h, page, func() error {
		err := page.Press(ctx, target, p.Key.chord)
		pasted()
		if err != nil {
			return err
		}
		if p.Key.chord.Copies() {
			h.State().Clipboard.AfterCopyKey(ctx, page)
		}
		return caused.wait(ctx, p.TimeoutMs.Duration())
	})
}

type hoverParams struct {
	element
	pointing
	uncovering
	finding
	settling
}

func runHover(ctx context.Context, h step.Host, page *browser.Page, p hoverParams) (any, error) {
	return p.actOn(ctx, h, page, func() (*browser.Element, error) {
		target := p.uncover(h, page, p.target(h, p.Selector))
		target.Position = p.Position
		return page.Hover(ctx, target)
	})
}

type focusParams struct {
	element
	finding
	settling
}

func runFocus(ctx context.Context, h step.Host, page *browser.Page, p focusParams) (any, error) {
	return p.actOn(ctx, h, page, func() (*browser.Element, error) { return page.Focus(ctx, p.target(h, p.Selector)) })
}

type tabKeyParams struct {
	Count int `json:"count" default:"1" min:"1" max:"1000" doc:"How many times."`
	settling
}

type mouseMoveParams struct {
	X float64 `json:"x" required:"true" doc:"From the viewport's left edge."`
	Y float64 `json:"y" required:"true" doc:"From its top."`
	settling
}

func runMouseMove(ctx context.Context, h step.Host, page *browser.Page, p mouseMoveParams) (any, error) {
	return nil, p.act(ctx, h, page, func() error { return page.MoveMouse(ctx, browser.Point{X: p.X, Y: p.Y}) })
}
