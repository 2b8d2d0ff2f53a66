package runtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/keyboard"
)

// A Person uses a page with real input events, and fails the test if they cannot.
type Person struct {
	T    testing.TB
	Page *browser.Page
}

// Target returns the target for a selector.
func (p Person) Target(selector string) browser.Target {
	p.T.Helper()
	if selector == "" {
		return browser.Target{}
	}
	sel, err := browser.ParseSelector(selector)
	require.NoError(p.T, err)
	return browser.Target{Selector: sel, Timeout: Patience / 3}
}

// Do sends input, and waits for what it starts.
func (p Person) Do(send func() error) {
	p.T.Helper()
	mark := p.Page.Mark()
	require.NoError(p.T, send())
	_, _ = p.Page.Settle(p.T.Context(), mark, Patience) // the input may have ended the browser
}

// See waits for an element to be visible.
func (p Person) See(selector string) *browser.Element {
	p.T.Helper()
	el, err := p.Page.Await(p.T.Context(), p.Target(selector), browser.Wants{Visible: true})
	require.NoError(p.T, err, selector)
	return el
}

// Click clicks each element in turn.
func (p Person) Click(selectors ...string) {
	p.T.Helper()
	for _, selector := range selectors {
		p.ClickWith(selector, browser.Click{})
	}
}

// ClickWith clicks in a particular way.
func (p Person) ClickWith(selector string, how browser.Click) {
	p.T.Helper()
	p.Do(func() error {
		_, err := p.Page.Click(p.T.Context(), p.Target(selector), how)
		return err
	})
}

// Type replaces a field's text, key by key.
func (p Person) Type(selector, text string) {
	p.T.Helper()
	_, err := p.Page.Type(p.T.Context(), p.Target(selector), browser.Typing{Text: text}, nil)
	require.NoError(p.T, err, selector)
}

// Press presses each key in turn, on an element or, for "", on what has the focus.
func (p Person) Press(selector string, keys ...string) {
	p.T.Helper()
	for _, key := range keys {
		chord, err := keyboard.ParseChord(key)
		require.NoError(p.T, err)
		p.Do(func() error { return p.Page.Press(p.T.Context(), p.Target(selector), chord) })
	}
}

// Overlay is the start of a selector for a part of the recorder's overlay.
const Overlay = "seqtest-recorder >> "

// Use clicks the buttons of the recorder's overlay that have these names.
func (p Person) Use(names ...string) {
	p.T.Helper()
	for _, name := range names {
		p.Click(Overlay + "button[name=" + name + "]")
	}
}

// Finish clicks the overlay's "done" or "cancel", after which the page may be gone at any moment.
func (p Person) Finish(name string) {
	p.T.Helper()
	at := p.See(Overlay + "button[name=" + name + "]").Point
	_ = p.Page.ClickAt(p.T.Context(), at, browser.Click{}) // the caller waits for the recording
}

// Assert has the recorder check an element: "visible", "text" or "value".
func (p Person) Assert(selector, check string) {
	p.T.Helper()
	p.Use("assert")
	p.See(Overlay + ".picking")
	p.Do(func() error {
		el, err := p.Page.Hover(p.T.Context(), p.Target(selector))
		if err != nil {
			return err
		}
		return p.Page.ClickAt(p.T.Context(), el.Point, browser.Click{})
	})
	p.Use(check)
	p.See(Overlay + `.state:text("Recording")`)
}
