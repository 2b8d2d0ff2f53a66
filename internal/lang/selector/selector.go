// Package selector parses the selector grammar: CSS with text filters, the
// forms such as role= and text=, and >> between them. It checks the structure;
// the browser validates the CSS, XPath and regexes within it. The JSON form of a
// Selector is what the page script evaluates.
package selector

import (
	"errors"
	"fmt"
	"strings"
)

// A Selector is a list of parts, each searched within the matches of the one before.
type Selector []Part

// The values of Part.Engine.
const (
	EngineCSS    = "css"
	EngineRole   = "role"
	EngineLabel  = "label"
	EngineText   = "text"
	EngineTestID = "testid"
	EngineXPath  = "xpath"

	EnginePlaceholder = "placeholder"
	EngineAlt         = "alt"
	EngineTitle       = "title"
	EngineNth         = "nth"
	// EngineFocus matches the element that has the focus. No text parses to it.
	EngineFocus = "focus"
)

// A Part is what stands between two >>.
type Part struct {
	Engine string `json:"engine"`
	// Value is the role, the test id, the XPath, or CSS that has no text filter.
	Value string `json:"value,omitempty"`
	// Text is the label, text, placeholder, alt or title, or a role's accessible name.
	Text *Text `json:"text,omitempty"`
	// List holds the comma-separated alternatives of CSS that has a text filter.
	List [][]Compound `json:"list,omitempty"`
	// Deep holds any CSS taken apart, so that its combinators can be followed into shadow roots.
	Deep [][]Compound `json:"deep,omitempty"`
	// States are a role's, by name. Each is "true", "false", "mixed" or a level.
	States map[string]string `json:"states,omitempty"`
	// Filters are the text filters after a role.
	Filters []Filter `json:"filters,omitempty"`
	// Index is nth's: from 0, or from the end if it is negative.
	Index int `json:"index,omitempty"`
}

// A Text is compared for equality if Exact, and otherwise searched for, ignoring case.
type Text struct {
	Value string `json:"value"`
	Exact bool   `json:"exact"`
	// Regex is set if the text has the form of one, which only some rule sets read
	// as such. Value is then empty if it cannot be read as plain text too.
	Regex *Regex `json:"regex,omitempty"`
}

// A Regex is in JavaScript's syntax.
type Regex struct {
	Source string `json:"source"`
	Flags  string `json:"flags"`
}

// A Compound is the tests on one element, and its relation to the one before.
type Compound struct {
	// Combinator is " ", ">", "+" or "~". On a first compound it is "", unless
	// the selector is relative.
	Combinator string   `json:"combinator"`
	CSS        string   `json:"css"` // "*" when there are only filters
	Filters    []Filter `json:"filters"`
}

// The values of Filter.Kind.
const (
	FilterHasText = "has-text"
	FilterText    = "text" // :text and :text-is
	FilterNot     = "not"
	FilterIs      = "is" // :is and :where
	FilterHas     = "has"
)

// A Filter is a text filter, or a pseudo-class that has one in its List.
type Filter struct {
	Kind string       `json:"kind"`
	Text string       `json:"text"`
	List [][]Compound `json:"list,omitempty"`
}

// Parse reads a selector.
func Parse(s string) (Selector, error) {
	if trim(s) == "" {
		return nil, errors.New("the selector is empty")
	}
	var sel Selector
	for rest, more := s, true; more; {
		part, after, err := parsePart(strings.TrimLeft(rest, spaces), len(sel) > 0)
		if err == nil && strings.HasPrefix(after, ">>>") {
			err = errors.New(`">>>" is not a combinator; ">>" enters a frame or a shadow root`)
		}
		if err != nil {
			return nil, fmt.Errorf("invalid selector %s: %w", show(s), err)
		}
		sel = append(sel, part)
		rest, more = strings.CutPrefix(after, ">>")
	}
	return sel, nil
}

// Quote returns text as the argument of a text filter, or of label=, text=,
// testid= or a role's name.
func Quote(text string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`) + `"`
}

// IsPlainCSS reports whether s can be given to querySelector as it is.
func IsPlainCSS(s string) bool {
	sel, err := Parse(s)
	return err == nil && len(sel) == 1 && sel[0].Engine == EngineCSS && sel[0].List == nil &&
		!strings.HasPrefix(trim(s), EngineCSS+"=")
}

// show quotes s for a message, leaving the quotes within it readable.
func show(s string) string { return fmt.Sprintf("%#q", s) }
