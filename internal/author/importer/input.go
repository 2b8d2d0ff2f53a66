package importer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/browser"
	keys "github.com/seqtest/seqtest/internal/browser/keyboard"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

// surface matches the end of a selector for an element on which the place of a click matters.
var surface = regexp.MustCompile(`(^|[\s>/])(canvas|body|html)([.#\[:][^\s>/]*)?$|role="slider"`)

// A keyboard turns separate downs and ups into presses and chords.
type keyboard struct {
	held []string // modifiers
	used bool     // something happened while they were held
}

// modifiers returns the modifiers that apply to an input.
func (k *keyboard) modifiers() []string {
	k.used = true
	return slices.Clone(k.held)
}

func (c *converter) point(s step) error {
	selector, err := c.selector(s)
	if err != nil {
		return err
	}
	// A hover takes its selector and timeout as a click does.
	action, p := "hover", &builtin.Click{}
	p.Selector.Text = selector
	p.TimeoutMs = s.timeoutMs()
	if s.Type != "hover" {
		action = "click"
		p.Modifiers = c.keyboard.modifiers()
		if !c.secrets.inField(selector) {
			c.secrets.leave()
		}
		if slices.ContainsFunc(s.selectors, func(a chain) bool { return surface.MatchString(a[len(a)-1]) }) {
			c.aim(p, s)
		}
	}
	if s.Type == "doubleClick" {
		p.ClickCount = 2
	}
	switch s.Button {
	case "", "primary":
	case "auxiliary":
		p.Button = "middle"
	case "secondary":
		p.Button = "right"
	default:
		return fmt.Errorf("the mouse button %q has no equivalent in a sequence", s.Button)
	}
	if s.Duration > 0 {
		c.warnf("the button was held for %v ms; the click releases it at once", s.Duration)
	}
	c.add(draft.Input(action, p))
	return nil
}

// aim has a click land where it was recorded.
func (c *converter) aim(p *builtin.Click, s step) {
	if s.OffsetX == nil || s.OffsetY == nil {
		c.warnf("the click has no offset, so it lands on the centre of %s; give it a position if that matters", p.Selector.Text)
		return
	}
	p.Position = &browser.Point{X: math.Floor(*s.OffsetX), Y: math.Floor(*s.OffsetY)}
}

func (c *converter) change(s step) error {
	selector, err := c.selector(s)
	if err != nil {
		return err
	}
	c.keyboard.used = true
	switch {
	case isCheckable(s):
		p := &builtin.Check{Checked: new(s.Value != "")}
		p.Selector.Text = selector
		p.TimeoutMs = s.timeoutMs()
		c.add(draft.Input("check", p))
	case !c.typeSecret(s, selector):
		pieces := interp.SplitTokens(s.Value)
		for i, piece := range pieces {
			c.typeInto(s, selector, &builtin.Type{Fill: builtin.Fill{Text: piece, Append: i > 0}})
		}
		if len(pieces) > 1 {
			c.warnf("its text looks like a {{token}}, so it is typed in %d pieces to keep it literal", len(pieces))
		}
	}
	return nil
}

func (c *converter) typeInto(s step, selector string, p *builtin.Type) {
	p.Selector.Text = selector
	p.TimeoutMs = s.timeoutMs()
	c.add(draft.Input("type", p))
}

func (c *converter) press(chord []string) {
	p := &builtin.Press{}
	p.Key.Text = keys.Portable(strings.Join(chord, "+"))
	c.add(draft.Input("press", p))
}

func isCheckable(s step) bool {
	return slices.ContainsFunc(s.selectors, func(alternative chain) bool {
		kind, body := splitKind(alternative[len(alternative)-1])
		role, _ := parseAria(body)
		return kind == "aria" && slices.Contains([]string{"checkbox", "radio", "switch"}, role)
	})
}

// modifier returns the name that a chord gives to key, or "".
func modifier(key string) string {
	key = strings.TrimSuffix(strings.TrimSuffix(key, "Left"), "Right")
	if slices.Contains([]string{"Control", "Alt", "Shift", "Meta"}, key) {
		return key
	}
	return ""
}

func (c *converter) keyDown(s step) error {
	k := &c.keyboard
	if name := modifier(s.Key); name != "" {
		if !slices.Contains(k.held, name) {
			k.held, k.used = append(k.held, name), false
		}
		return nil
	}
	key := s.Key
	switch {
	case key == " ":
		key = "Space"
	case key == "Dead", key == "Process", key == "Unidentified", interp.HasToken(key):
		return fmt.Errorf("the key %q cannot be pressed; remove the step", key)
	}
	chord := append(k.modifiers(), key)
	if !c.secrets.swallows(s, chord) {
		c.press(chord)
	}
	return nil
}

// keyUp adds a step only for a modifier that was pressed by itself.
func (c *converter) keyUp(s step) {
	k := &c.keyboard
	i := slices.Index(k.held, modifier(s.Key))
	if i < 0 {
		return
	}
	if !k.used && c.secrets.typing == nil {
		c.press(k.modifiers())
	}
	k.held = slices.Delete(k.held, i, i+1)
}

// scroll becomes a script: the recorded position is absolute, and the wheel is not.
func (c *converter) scroll(s step) error {
	target := windowScript(s)
	if s.selectors != nil {
		elements, err := elementsScript(s)
		if err != nil {
			return err
		}
		target = elements + "[0]"
		c.add(waitUntil(elements+".length > 0", s.Timeout))
	}
	p := &builtin.Evaluate{Expression: fmt.Sprintf("%s.scroll(%v, %v)", target, s.X, s.Y)}
	c.add(draft.Step{Tool: "inspect", Action: "evaluateExpression", Params: p})
	return nil
}
