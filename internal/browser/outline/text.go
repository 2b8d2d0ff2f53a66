package outline

import (
	"cmp"
	"context"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/wording"
)

// TextOptions say which of a page's text to read.
type TextOptions struct {
	// Mode is "full", "section", or "outline" for the headings and the start of what follows each.
	Mode    string `json:"mode"`
	Section string `json:"section"` // a heading
	Search  string `json:"search"`  // keeps the lines that have it
	Limit   int    `json:"limit"`   // the most characters
}

// Text is what the top document shows, with a line for each block and # before headings.
type Text struct {
	Title     string `json:"title"`
	Words     int    `json:"words"` // in the page or the section
	Truncated bool   `json:"truncated,omitempty"`
	Text      string `json:"text"`
}

// ReadText reads the page's text. It fails if a section is asked for and no heading names it.
func ReadText(ctx context.Context, p *browser.Page, options TextOptions) (Text, error) {
	var found struct {
		Text
		Missing  bool
		Headings []string
	}
	err := p.Read(ctx, pagejs.Text, &found, options)
	if err == nil {
		err = p.ErrorPage()
	}
	if err == nil && found.Missing {
		err = fault.New("no heading is %q%s", options.Section, wording.Hint(options.Section, found.Headings)).
			With("headings", cmp.Or(strings.Join(found.Headings, "; "), "none"))
	}
	return found.Text, err
}
