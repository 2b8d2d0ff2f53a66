// Package outline reads a whole page: its structure with a selector for each control, or its text.
package outline

import (
	"context"
	"errors"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
)

// Options say what an outline shows.
type Options struct {
	Limit    int `json:"limit"`    // the most lines
	MaxDepth int `json:"maxDepth"` // the most levels

	// ControlsOnly makes it a flat list of the controls that the other fields let through.
	ControlsOnly bool     `json:"controlsOnly"`
	Types        []string `json:"types"`
	Search       string   `json:"search"`
	ShowHidden   bool     `json:"showHidden"`
}

// An Outline shows a page as a screen reader would, with a selector for each control:
//
//	form "Sign in"
//	  textbox "Email" [required] -> #email
type Outline struct {
	Title string
	Text  string
	// Total counts the controls, if only they were asked for. It is nil if there were too many to count.
	Total     *int
	Truncated bool
}

type outlineLine struct {
	Depth          int
	Text, Selector string
	Frame          string // the handle of an iframe
}

// An outliner joins the outlines of a page's documents.
type outliner struct {
	Options
	Outline
	page  *browser.Page
	lines []string
	found int
	cut   bool // part of a document was not read
}

// Read reads the page, its shadow roots and its iframes.
func Read(ctx context.Context, p *browser.Page, options Options) (Outline, error) {
	var o outliner
	err := p.Retrying(ctx, func() error {
		o = outliner{Options: options, page: p}
		return o.read(ctx, p.Top(), "", 0)
	})
	if err == nil {
		err = p.ErrorPage()
	}
	o.Text, o.Truncated = strings.Join(o.lines, "\n"), o.cut || o.found > len(o.lines)
	if !o.cut {
		o.Total = &o.found
	}
	return o.Outline, err
}

// read adds the lines of one document. path is the selector that leads into it.
func (o *outliner) read(ctx context.Context, f browser.Frame, path string, depth int) error {
	options := o.Options
	options.Limit, options.MaxDepth = o.Limit-len(o.lines), o.MaxDepth-depth
	var found struct {
		Title string
		Lines []outlineLine
		Total int
		Cut   bool
	}
	script := "(api, options) => " + pagejs.Operand(pagejs.Outline) + "(api, " + pagejs.Operand(pagejs.Suggest) + ", options)"
	if err := f.Run(ctx, script, &found, options); err != nil {
		return err
	}
	if f.IsTop() {
		o.Title = found.Title
	}
	o.found, o.cut = o.found+found.Total, o.cut || found.Cut
	for _, line := range found.Lines {
		if line.Frame == "" || !o.ControlsOnly {
			o.add(depth+line.Depth, line, path)
		}
		if line.Frame == "" || line.Selector == "" {
			continue
		}
		inner, err := f.Inner(ctx, line.Frame)
		if err == nil {
			err = o.read(ctx, inner, path+line.Selector+" >> ", depth+line.Depth+1)
		}
		// An iframe that is loading, or that allows no scripts, shows nothing.
		if _, threw := errors.AsType[*pagejs.ScriptError](err); threw || errors.Is(err, pagejs.ErrStale) {
			o.page.Remark("the frame %s cannot be read now", path+line.Selector)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (o *outliner) add(depth int, line outlineLine, path string) {
	if len(o.lines) >= o.Limit {
		return
	}
	if !o.ControlsOnly {
		line.Text = strings.Repeat("  ", depth) + line.Text
	}
	if line.Selector != "" {
		line.Text += " -> " + path + line.Selector
	}
	o.lines = append(o.lines, line.Text)
}
