// Package rules holds the rule sets. A file chooses one as go.mod chooses a language
// version, so that better behaviour can arrive without changing a stored file's verdict.
// Code asks a [Set] what it does, and never which one it is.
package rules

import "fmt"

// The numbers of the rule sets.
const (
	First  = 1
	Latest = 2
	// OfGo is the one that steps made in Go follow. It stays when Latest moves on, since they cannot name one.
	OfGo = 2
)

// A Set is how one rule set differs from the first, which is the zero Set.
type Set struct {
	Page Page

	// NegativesWait keeps a check that something is not there from being judged
	// while the page has work pending, or on an error page that no step expected.
	// It also fails a condition, or a loop over elements, in a tab that has had no page.
	NegativesWait bool

	// FailOnExceptions fails a run whose page throws, or cannot load a script.
	FailOnExceptions bool
	// FailOnServerErrors fails a run to which the app gives an unexpected 5xx.
	FailOnServerErrors bool
	// ConsoleErrorsWarn makes a click's console.error a warning, and not a failure.
	ConsoleErrorsWarn bool
	// RefuseIgnored makes an error of whatever is written and would have no effect.
	RefuseIgnored bool
	// StrictComparisons checks a schema's formats, and orders no strings but numbers and ISO dates.
	StrictComparisons bool
	// WholeLoops fails a forEach that has no items, or more than it would visit.
	WholeLoops bool
	// ExplicitRedirects fails a request whose expected 2xx came through a redirect that it did not ask to follow.
	ExplicitRedirects bool
	// EveryReadSaves lets "saveAs" store the output of each step that reads, where the first rule set fails most.
	EveryReadSaves bool
}

// Page is the part of a [Set] by which a page is read. The page script gets it as JSON.
type Page struct {
	// PierceShadows has selectors and text go through open shadow roots.
	PierceShadows bool `json:"pierceShadows,omitempty"`
	// RolesSkipHidden has role= leave out what is hidden from a screen reader.
	RolesSkipHidden bool `json:"rolesSkipHidden,omitempty"`
	// ShownText reads text as it is shown, and not as it is in the markup.
	ShownText bool `json:"shownText,omitempty"`
	// OneMatch fails input, and a check of one element, when several match.
	OneMatch bool `json:"oneMatch,omitempty"`
	// VisibleInContext lets what is around an element hide it, by opacity or by clipping.
	VisibleInContext bool `json:"visibleInContext,omitempty"`
	// ControlsStandIn has a label, a part of a control, or a component that wraps one stand for the control.
	ControlsStandIn bool `json:"controlsStandIn,omitempty"`
	// ClassesMayBeFrames has a negative check doubt a missing ".x >>" too, and not only what an id or a name picks.
	ClassesMayBeFrames bool `json:"classesMayBeFrames,omitempty"`
	// ScreensBlockKeys keeps keys, and not only the pointer, from an element under something that covers the whole page.
	ScreensBlockKeys bool `json:"screensBlockKeys,omitempty"`
	// ChecksKeepScroll keeps a check from scrolling the page.
	ChecksKeepScroll bool `json:"checksKeepScroll,omitempty"`
	// Regexes reads /.../ in a selector as a regex.
	Regexes bool `json:"regexes,omitempty"`
	// FieldsMayFormat lets a page format, filter or pass on what is typed.
	FieldsMayFormat bool `json:"fieldsMayFormat,omitempty"`
}

// Of returns the rule set with a number that [Check] accepts.
func Of(number int) Set {
	if number <= First {
		return Set{}
	}
	return Set{
		Page: Page{
			PierceShadows:      true,
			RolesSkipHidden:    true,
			ShownText:          true,
			OneMatch:           true,
			VisibleInContext:   true,
			ControlsStandIn:    true,
			ClassesMayBeFrames: true,
			ScreensBlockKeys:   true,
			ChecksKeepScroll:   true,
			Regexes:            true,
			FieldsMayFormat:    true,
		},
		EveryReadSaves:     true,
		NegativesWait:      true,
		FailOnExceptions:   true,
		FailOnServerErrors: true,
		ConsoleErrorsWarn:  true,
		RefuseIgnored:      true,
		StrictComparisons:  true,
		WholeLoops:         true,
		ExplicitRedirects:  true,
	}
}

// Check refuses a number that names no rule set.
func Check(number int) error {
	switch {
	case number > Latest:
		return fmt.Errorf(`"rules" is %d, and this seqtest has rule sets up to %d; upgrade seqtest`, number, Latest)
	case number < First:
		return fmt.Errorf(`"rules" must be from %d to %d, not %d`, First, Latest, number)
	}
	return nil
}
