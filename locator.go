package seqtest

import (
	"fmt"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/step"
)

// A Locator says how to find an element, or several. It holds no element: each step
// looks anew, so a Locator outlasts changes to the page. Its methods do not change it.
//
// Input waits until exactly one match is shown and can take it, sends real events, and
// then waits for the work that it started. By default it gives up after 5 seconds; see [Locator.Timeout].
type Locator struct {
	session  *Session
	selector string
	timeout  *time.Duration
	dialog   *Dialog
	unused   *gobody.Debt
}

// Find returns a locator for a selector, such as label=Email, role=button[name="Pay"],
// text=Thank you, testid=cart or any CSS. It looks for nothing yet, so the test
// fails if the result is thrown away. Put text from a variable in it with [Quote].
func (s *Session) Find(selector string) *Locator { return (&Locator{session: s}).derive(selector) }

// Quote returns text in quotes, for a selector that is to match it exactly, whatever it holds:
//
//	s.Find("text=" + seqtest.Quote(title))
func Quote(text string) string { return selector.Quote(text) }

func (l *Locator) derive(selector string) *Locator {
	l.unused.Pay()
	unused := fault.New("nothing is done with the locator %s, so it checks nothing", step.Quote(selector)).
		With("hint", "to check the element, go on with Expect and a condition, such as .Expect().Visible()")
	return &Locator{session: l.session, selector: selector, timeout: l.timeout, dialog: l.dialog, unused: l.session.code.OweIfDiscarded(unused)}
}

// Find returns a locator for what matches inside l's matches, or in the frame that l is.
func (l *Locator) Find(selector string) *Locator { return l.derive(l.selector + " >> " + selector) }

// Nth returns a locator for one of l's matches, counted from 0, or back from -1.
func (l *Locator) Nth(index int) *Locator { return l.derive(fmt.Sprint(l.selector, " >> nth=", index)) }

// Timeout returns a locator whose steps wait this long for the page. [Options.StepTimeout] still bounds them.
func (l *Locator) Timeout(d time.Duration) *Locator {
	derived := l.derive(l.selector)
	derived.timeout = &d
	return derived
}

// String returns the selector, as [Session.Step] takes it.
func (l *Locator) String() string {
	l.unused.Pay()
	return l.selector
}

func (l *Locator) do(tool string, params Args) step.Done {
	return l.session.code.Do(l.made(tool, params))
}

func (l *Locator) made(tool string, params Args) step.Made {
	params["selector"] = l.String()
	if l.timeout != nil {
		params["timeoutMs"] = l.session.millis(*l.timeout)
	}
	if l.dialog != nil {
		params["dialog"] = l.dialog.params()
	}
	return l.session.made(tool, params)
}

// Text returns the text that the element shows, once there is exactly one. To wait for a text, use [Expectation.Text].
func (l *Locator) Text() string { return l.read(Args{"what": "text"}).Text() }

// Value returns what the field holds, once there is exactly one.
func (l *Locator) Value() string { return l.read(Args{"what": "value"}).Text() }

// Attribute returns an attribute's value, once there is exactly one element and it has the attribute.
func (l *Locator) Attribute(name string) string {
	return l.read(Args{"what": "attribute", "attribute": name}).Text()
}

// Count returns how many elements match, once the page has no work pending.
func (l *Locator) Count() int { return int(l.read(Args{"what": "count"}).Num()) }

// Texts returns the texts that the matches show, in order, once the page has no work pending.
func (l *Locator) Texts() []string {
	var all []string
	for _, text := range l.read(Args{"what": "texts"}).Items() {
		all = append(all, text.Str())
	}
	return all
}

func (l *Locator) read(params Args) jsonv.Value {
	params["action"] = "read"
	return l.do("dom", params).Output.Get("value")
}
