package recorder

import (
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/lang/interp"
)

// caretKey matches the keys that, in a field, only move the caret or use the selection.
var caretKey = regexp.MustCompile(`(^|\+)(ArrowLeft|ArrowRight|Home|End)$|^(Control|Meta)\+[ac]$`)

func (c *converter) key(e Event) {
	if _, err := browser.ParseChord(e.Key); err != nil {
		c.warn("the key %s cannot be replayed, and is not recorded", e.Key)
		return
	}
	p := params{Action: "press", Key: e.Key}
	if !e.Hidden {
		p.Selector = e.Selector
	}
	c.add("input", p, e)
}

func (c *converter) edit(e Event) {
	if !c.named(e) {
		return
	}
	if enter := c.lastOf("key"); e.ByEnter && enter != nil && strings.HasSuffix(enter.Params.Key, "Enter") {
		c.dropFrom(len(c.commands) - 1)
	}
	for i := len(c.commands) - 1; i >= 0; i-- {
		earlier := c.commands[i]
		if earlier.last.Kind == "edit" && earlier.last.Selector == e.Selector {
			earlier.last = e
			c.dropFrom(i + 1)
			return
		}
		if !earlier.staysIn(e.Selector) {
			break
		}
	}
	c.add("input", params{Action: "type", Selector: e.Selector, Force: e.Hidden}, e)
}

// staysIn reports whether a step is only part of editing a field.
func (s *command) staysIn(field string) bool {
	e := s.last
	return e.Kind == "move" || e.Selector == field && s.Params.Dialog == nil &&
		(e.Kind == "click" || e.Kind == "key" && caretKey.MatchString(e.Key))
}

// spellOutEdits gives each edit its final text, which may take several steps. A password's is given later.
func (c *converter) spellOutEdits() {
	var all []*command
	for _, s := range c.commands {
		var steps []params
		switch e := s.last; {
		case e.Kind != "edit", e.Password != "":
			all = append(all, s)
			continue
		case e.Text == "":
			for _, key := range []string{"Control+a", "Delete"} {
				steps = append(steps, params{Action: "press", Selector: e.Selector, Key: key, Force: e.Hidden})
			}
		default:
			for i, piece := range interp.SplitTokens(e.Text) {
				steps = append(steps, params{Action: "type", Selector: e.Selector, Text: piece, Append: i > 0, Force: e.Hidden})
			}
		}
		s.Params = steps[0]
		all = append(all, s)
		for _, p := range steps[1:] {
			all = append(all, &command{Tool: "input", Params: p})
		}
	}
	c.commands = all
}

func (c *converter) choose(e Event) {
	if !c.named(e) {
		return
	}
	step := c.lastOf("select")
	if step == nil || step.Params.Selector != e.Selector {
		step = c.add("input", params{Action: "select", Selector: e.Selector, Force: e.Hidden}, e)
	}
	if step.Params.Value = append([]string{}, e.Values...); !e.Multiple && len(e.Values) == 1 {
		step.Params.Value = e.Values[0]
	}
	for _, value := range e.Values {
		c.warnOfToken(value)
	}
}

func (c *converter) upload(e Event) {
	// What opened the chooser is not replayed by itself, since nobody would answer it.
	if opener := c.lastOf("click"); e.ByScript && opener != nil && opener.last.Selector != "" {
		if c.dropFrom(len(c.commands) - 1); e.Selector == "" {
			e.Selector = opener.last.Selector
		}
	}
	if c.named(e) {
		c.add("input", params{Action: "upload", Selector: e.Selector, Files: e.Files}, e)
		c.warn("put %s beside the sequence's file, where its upload step looks", strings.Join(e.Files, " and "))
	}
}
