package exporter

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

func (g *generator) input(page string, p params) error {
	write, known := map[string]func(page string, p params) (string, error){
		"click": g.click, "type": g.typeText, "press": g.press, "hover": g.hover, "focus": g.focus,
		"focusNext": g.tab, "focusPrevious": g.tab, "select": g.choose, "check": g.check, "upload": g.upload,
		"mousemove": g.mousemove, "drag": g.drag, "scroll": g.scroll, "tap": g.tap, "swipe": g.swipe, "pinch": g.pinch,
	}[p.Action]
	if !known {
		return errNoEquivalent
	}
	action, err := write(page, p)
	if err != nil {
		return err
	}
	if p.HandleModals {
		g.warnf("%s: handleModals is not exported: the step fails if its element is covered", g.place)
	}
	o := options{}.
		code("dialog", g.tokens.literal(p.Dialog)).
		code("response", g.tokens.literal(p.Response.Without("saveAs"))).
		flag("download", !p.Download.IsZero()).
		flag("popup", p.Popup != "")
	if len(o) > 0 && p.Action != "click" && p.Action != "press" {
		return errors.New("only click and press can say what they must cause")
	}
	if len(o) > 0 {
		o = o.number("timeout", p.TimeoutMs)
	}
	if p.DetectChanges != nil && !*p.DetectChanges {
		o = o.code("settle", "0")
	} else {
		o = o.number("settle", p.SettleTimeout)
	}
	g.act(page, action, o)
	if p.Popup != "" {
		popup, last := g.page(p.Popup), &g.lines[len(g.lines)-1]
		popup.open, *last = true, popup.variable+" = "+*last
	}
	return nil
}

// element gives the element of the step's selector, once it can take the action.
func (g *generator) element(page string, p params, n needs) (string, error) {
	if p.Selector == "" {
		return "", missing("selector")
	}
	matches, err := g.matches(page, p.Selector, p)
	if p.Force {
		n = needs{hidden: true, disabled: true}
	}
	n.timeoutMs = p.TimeoutMs
	return g.dialect.element(matches, n), err
}

// argument drops the brackets that an awaited element needs only before a dot.
func argument(code string) string {
	if strings.HasPrefix(code, "(await ") {
		return code[1 : len(code)-1]
	}
	return code
}

func (g *generator) click(page string, p params) (action string, err error) {
	if !slices.Contains([]string{"", "left", "right", "middle"}, p.Button) {
		return "", fmt.Errorf("the button %q is unknown", p.Button)
	}
	if at := p.at(); at != nil {
		p.Force, p.TimeoutMs = false, 0
		action = call(page+".mouse.click", fmt.Sprint(at.X), fmt.Sprint(at.Y), g.dialect.clickOptions(p).String())
	} else {
		element, err := g.element(page, p, needs{pointer: true})
		if err != nil {
			return "", err
		}
		action = call(element+".click", g.dialect.clickOptions(p).String())
	}
	return holding(page, p.Modifiers, action), nil
}

func holding(page string, modifiers []string, action string) string {
	if len(modifiers) == 0 {
		return action
	}
	keys := make([]string, len(modifiers))
	for i, key := range modifiers {
		keys[i] = quote(key)
	}
	return call("holding", page, array(keys), thunk(action))
}

func (g *generator) typeText(page string, p params) (string, error) {
	if p.Text == nil {
		return "", missing("text")
	}
	element, err := g.element(page, p, needs{})
	o := options{}.flag("append", p.Append).number("delay", p.Delay)
	return call("typeInto", page, argument(element), g.tokens.text(*p.Text), o.String()), err
}

func (g *generator) press(page string, p params) (string, error) {
	if p.Key == "" {
		return "", missing("key")
	}
	var modifiers []string
	key := p.Key
	for {
		name, rest, _ := strings.Cut(key, "+")
		if rest == "" || !slices.Contains([]string{"Control", "Alt", "Shift", "Meta"}, name) {
			break
		}
		modifiers, key = append(modifiers, name), rest
	}
	target := page + ".keyboard"
	var err error
	if p.Selector != "" {
		target, err = g.element(page, p, needs{})
	}
	return holding(page, modifiers, call(target+".press", g.tokens.text(key))), err
}

func (g *generator) hover(page string, p params) (string, error) {
	element, err := g.element(page, p, needs{pointer: true, disabled: true})
	return call(element+".hover", g.dialect.clickOptions(params{Force: p.Force, TimeoutMs: p.TimeoutMs}).String()), err
}

func (g *generator) focus(page string, p params) (string, error) {
	element, err := g.element(page, p, needs{hidden: true, disabled: true})
	return call("focusOn", argument(element)), err
}

func (g *generator) tab(page string, p params) (string, error) {
	action := call("pressTab", page, fmt.Sprint(cmp.Or(p.Count, 1)))
	if p.Action == "focusPrevious" {
		action = holding(page, []string{"Shift"}, action)
	}
	return action, nil
}

func (g *generator) choose(page string, p params) (string, error) {
	if p.Value.IsZero() {
		return "", missing("value")
	}
	element, err := g.element(page, p, needs{})
	return call("choose", argument(element), g.tokens.literal(asList(p.Value))), err
}

func (g *generator) check(page string, p params) (string, error) {
	element, err := g.element(page, p, needs{hidden: true})
	return call("setChecked", argument(element), fmt.Sprint(p.Checked == nil || *p.Checked)), err
}

func (g *generator) upload(page string, p params) (string, error) {
	if p.Files.IsZero() {
		return "", missing("files")
	}
	element, err := g.element(page, p, needs{hidden: true})
	if err != nil {
		return "", err
	}
	var files []string
	for _, item := range asList(p.Files).Items() {
		if file := item.Str(); path.IsAbs(file) || strings.HasPrefix(file, markStart) {
			files = append(files, g.tokens.text(file))
		} else {
			files = append(files, call("sequenceFile", g.tokens.text(path.Join(path.Dir(g.seq.Path), file))))
			g.warnf(`uploaded files are read from the folder of sequences: set SEQTEST_DIR unless that is "sequences"`)
		}
	}
	return call("upload", page, argument(element), array(files)), nil
}

func asList(v jsonv.Value) jsonv.Value {
	if v.Kind() == jsonv.Array {
		return v
	}
	return jsonv.NewArray(v)
}
