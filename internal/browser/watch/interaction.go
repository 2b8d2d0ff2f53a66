package watch

import (
	"time"

	"github.com/seqtest/seqtest/internal/browser"
)

// An Interaction is one thing that happened in a page that is being watched. Its kinds:
//
//	click, drag, wheel, move, key, edit, select, upload   input
//	navigate   the person went somewhere by the browser's own means
//	arrive     the page went somewhere, or is where the watch began
//	dialog     the person answered one
//	popup      the page opened a tab
//	picked     the person pointed at an element, for a check
//	command    the person used the overlay
//	unseen     input that could not be described
type Interaction struct {
	Kind string    `json:"kind"`
	Time time.Time `json:"time"`

	// Selectors reach from the top document, and are empty if there is none. Points are in its viewport.
	Selector   string         `json:"selector,omitempty"`
	Element    string         `json:"element,omitempty"` // its tag and the start of its text
	Hidden     bool           `json:"hidden,omitempty"`  // it takes input, but does not count as visible
	Canvas     bool           `json:"canvas,omitempty"`
	At         *browser.Point `json:"at,omitempty"`
	To         *browser.Point `json:"to,omitempty"`
	ToSelector string         `json:"toSelector,omitempty"`

	Button    string   `json:"button,omitempty"`
	Count     int      `json:"count,omitempty"` // 2 for the second click of a double click
	Modifiers []string `json:"modifiers,omitempty"`
	DeltaX    float64  `json:"deltaX,omitempty"`
	DeltaY    float64  `json:"deltaY,omitempty"`

	Key     string `json:"key,omitempty"`
	InField bool   `json:"inField,omitempty"`

	Text       string `json:"text,omitempty"` // of a field, an element, a comment or an answer
	Pasted     bool   `json:"pasted,omitempty"`
	ByEnter    bool   `json:"byEnter,omitempty"` // the edit is the line break that the last key made
	IsPassword bool   `json:"isPassword,omitempty"`
	Field      string `json:"field,omitempty"` // a password field's name or id
	Password   string `json:"-"`               // its text

	Values   []string `json:"values,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	Files    []string `json:"files,omitempty"`    // their names
	ByScript bool     `json:"byScript,omitempty"` // a script opened the file chooser

	// A picked element's Selector does not depend on its text; VisibleSelector may.
	VisibleSelector string  `json:"visibleSelector,omitempty"`
	Value           *string `json:"value,omitempty"`

	URL    string `json:"url,omitempty"`
	How    string `json:"how,omitempty"` // goto, reload, back or forward; for a dialog, accept or dismiss
	Entry  int    `json:"-"`             // the page's place in the history
	Width  int    `json:"-"`             // of the viewport, where the watch began
	Height int    `json:"-"`

	Command string `json:"command,omitempty"`
}

// An Overlay is what the recorder's controls show.
type Overlay struct {
	Mode   string  `json:"mode"` // recording, paused, picking or choosing
	Paused bool    `json:"paused"`
	Events int     `json:"events"`
	Picked *Picked `json:"picked"`
}

// Picked is the element for which the overlay offers checks.
type Picked struct {
	Selector string  `json:"selector"`
	Hidden   bool    `json:"hidden"`
	Text     string  `json:"text"`
	Value    *string `json:"value"`
}
