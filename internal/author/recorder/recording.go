package recorder

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/author/draft"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Recording is what a person recorded. Its JSON form is its summary.
type Recording struct {
	Cancelled bool `json:"cancelled"`
	Steps     int  `json:"steps"`
	// CoordinateClicks counts the clicks that are at a point because no selector would do.
	CoordinateClicks int      `json:"coordinateClicks"`
	Secrets          []string `json:"secrets,omitempty"` // the environment variables that a replay needs
	Warnings         []string `json:"warnings,omitempty"`

	Document jsonv.Value `json:"-"` // the sequence
	Events   []Event     `json:"-"`
}

// ErrEmpty is the error for a recording that has no step.
var ErrEmpty = errors.New("nothing was recorded")

// defaultViewport is what a sequence gets when it names none.
var defaultViewport = format.Viewport{Width: 1280, Height: 720}

func (t *take) recording(options Options) (*Recording, error) {
	c := converter{Conversion: options.Conversion, warnings: t.warnings}
	if c.convert(t.events); len(c.commands) == 0 && c.description == "" {
		return nil, ErrEmpty
	}
	file := format.File{Name: options.Name, Description: c.description, Tags: options.Tags}
	if t.startURL != blank {
		file.StartURL = literalURL(t.startURL)
	}
	if len(c.commands) == 0 { // only a comment, about the page as it opens
		c.navigate(Event{How: "goto", URL: t.startURL})
	}
	if size := (format.Viewport{Width: t.start.Width, Height: t.start.Height}); size != defaultViewport && size.Width > 0 && size.Height > 0 {
		file.Emulate.Viewport = size
	}

	var p passwords
	for _, s := range c.commands {
		if typing, ok := s.Params.(*builtin.Type); ok && s.last.Password != "" {
			typing.Text = p.token(s.last)
		}
	}
	p.hideFinal(t.unrecorded)
	for _, s := range c.commands {
		file.Commands = append(file.Commands, p.scrubStep(s))
	}
	p.scrub(&file.StartURL, &file.Description)
	r := &Recording{Steps: len(c.commands), CoordinateClicks: c.fallbacks, Secrets: p.variables, Warnings: p.scrubList(c.warnings), Events: t.events}
	for i := range r.Events {
		p.scrubEvent(&r.Events[i])
	}
	if !slices.ContainsFunc(c.commands, func(s *command) bool { return s.Tool == "assert" }) {
		r.Warnings = append(r.Warnings, "the recording checks nothing; use the Assert button, or add an assert step")
	}
	var err error
	r.Document, err = draft.Document(file)
	return r, err
}

// Summary says in a line or two what was recorded, and what a replay needs.
func (r *Recording) Summary() string {
	if r.Cancelled {
		return "The recording was cancelled; nothing was kept."
	}
	text := fmt.Sprintf("Recorded %s as %q; %s fell back to coordinates.",
		wording.Count(r.Steps, "step"), r.Document.Get("name").Str(), wording.Count(r.CoordinateClicks, "click"))
	if len(r.Secrets) > 0 {
		text += "\nPasswords were left out. To replay it, set " + strings.Join(r.Secrets, " and ") + "."
	}
	return text
}
