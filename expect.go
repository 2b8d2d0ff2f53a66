package seqtest

import (
	"fmt"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gobody"
	"github.com/seqtest/seqtest/internal/step"
)

// An Expectation checks what a locator finds. Each method looks until its condition holds,
// and fails the test if it does not within the locator's timeout. A condition about one
// element also waits until only one is meant. One that holds when something is
// missing is judged only when the page has no work pending.
//
// Text is what a person sees, with its white space folded.
type Expectation struct {
	locator *Locator
	unmade  *gobody.Debt
}

// Expect begins a check of what l finds. The test fails unless a condition follows.
func (l *Locator) Expect() *Expectation {
	return &Expectation{l, l.session.expectCondition(fmt.Sprintf("Find(%s).Expect()", step.Quote(l.String())), "Visible()")}
}

func (s *Session) expectCondition(chain, example string) *gobody.Debt {
	return s.code.Owe(fault.New("%s checks nothing", chain).With("hint", "go on with a condition, such as ."+example))
}

// Timeout is [Locator.Timeout].
func (e *Expectation) Timeout(d time.Duration) *Expectation {
	e.unmade.Pay()
	return e.locator.Timeout(d).Expect()
}

func (e *Expectation) do(tool string, params Args) {
	e.unmade.Pay()
	e.locator.do(tool, params)
}

func (e *Expectation) is(condition string) { e.do("assert", Args{"condition": condition}) }

func (e *Expectation) has(condition, operator string, right any) {
	e.do("assert", Args{"condition": condition, "operator": operator, "right": right})
}

func (e *Expectation) filled(text string) string { return e.locator.session.filled(lookedFor, text) }

const lookedFor = "text to look for"

// Visible holds if a person can see the element, perhaps after scrolling.
func (e *Expectation) Visible() { e.is("visible") }

// Hidden holds if no match is visible, or there is none.
func (e *Expectation) Hidden() { e.is("hidden") }

// Present holds if something matches, visible or not.
func (e *Expectation) Present() { e.is("present") }

// Absent holds if nothing matches.
func (e *Expectation) Absent() { e.is("absent") }

// Hittable holds if the element is in the viewport, and nothing covers its centre.
func (e *Expectation) Hittable() { e.is("hittable") }

// Enabled holds if the control can be used.
func (e *Expectation) Enabled() { e.is("enabled") }

// Disabled holds if the control cannot be used.
func (e *Expectation) Disabled() { e.is("disabled") }

// Checked holds if the checkbox, radio button or switch is on.
func (e *Expectation) Checked() { e.is("checked") }

// Unchecked holds if it is off.
func (e *Expectation) Unchecked() { e.is("unchecked") }

// Focused holds if the element has the focus.
func (e *Expectation) Focused() { e.is("focused") }

// Text holds if the element's whole text is want.
func (e *Expectation) Text(want string) { e.has("text", "equals", want) }

// TextContains holds if the element's text contains part.
func (e *Expectation) TextContains(part string) { e.has("text", "contains", e.filled(part)) }

// TextLacks holds if the element is there, and its text does not contain part.
func (e *Expectation) TextLacks(part string) { e.has("text", "notContains", e.filled(part)) }

// TextMatches holds if a JavaScript regex matches in the element's text.
func (e *Expectation) TextMatches(pattern string) { e.has("text", "matches", e.filled(pattern)) }

// Texts holds if the matches show exactly these texts, in this order.
func (e *Expectation) Texts(want ...string) { e.has("texts", "equals", texts(want)) }

// Count holds if this many elements match, visible or not.
func (e *Expectation) Count(want int) { e.has("count", "equals", want) }

// Value holds if the field holds want.
func (e *Expectation) Value(want string) { e.has("value", "equals", want) }

// Attribute holds if the element has the attribute, with the value want.
func (e *Expectation) Attribute(name, want string) {
	e.do("assert", Args{"condition": "attribute", "attribute": name, "operator": "equals", "right": want})
}

// AttributeContains holds if the element has the attribute, with a value that contains part.
func (e *Expectation) AttributeContains(name, part string) {
	e.do("assert", Args{"condition": "attribute", "attribute": name, "operator": "contains", "right": e.filled(part)})
}

// NoAttribute holds if the element is there, and does not have the attribute.
func (e *Expectation) NoAttribute(name string) {
	e.do("assert", Args{"condition": "attribute", "attribute": name, "operator": "notExists"})
}

// Screenshot holds if the element looks like the baseline testdata/TEST.snapshots/NAME.png,
// which a run with SEQTEST_UPDATE_SNAPSHOTS=1 writes.
func (e *Expectation) Screenshot(name string) {
	e.do("screenshot", Args{"action": "compare", "name": name})
}

// Outline holds if the roles, names, states and texts of the element and of what is in it are those in
// the baseline testdata/TEST.snapshots/NAME.txt, which a run with SEQTEST_UPDATE_SNAPSHOTS=1 writes.
func (e *Expectation) Outline(name string) {
	e.do("assert", Args{"condition": "outline", "name": e.locator.session.filled("baseline's name", name)})
}

// A PageExpectation checks the page as a whole. Each method looks until its condition
// holds, and fails the test if it does not in time, by default [Options.ExpectTimeout]; see [PageExpectation.Timeout].
type PageExpectation struct {
	session *Session
	timeout *time.Duration
	unmade  *gobody.Debt
}

// Expect begins a check of the page. The test fails unless a condition follows.
func (s *Session) Expect() *PageExpectation {
	return &PageExpectation{session: s, unmade: s.expectCondition("Expect()", `URL("/cart")`)}
}

// Timeout returns an expectation that waits this long. [Options.StepTimeout] still bounds it.
func (e *PageExpectation) Timeout(d time.Duration) *PageExpectation {
	e.unmade.Pay()
	longer := e.session.Expect()
	longer.timeout = &d
	return longer
}

func (e *PageExpectation) do(tool string, params Args) { e.session.code.Do(e.made(tool, params)) }

func (e *PageExpectation) made(tool string, params Args) step.Made {
	e.unmade.Pay()
	if e.timeout != nil {
		params["timeoutMs"] = max(1, e.session.millis(*e.timeout)) // the step wait takes no less
	}
	return e.session.made(tool, params)
}

func (e *PageExpectation) has(condition, operator, right string) {
	if operator != "equals" {
		e.session.filled(lookedFor, right)
	}
	e.do("assert", Args{"condition": condition, "operator": operator, "right": right})
}

// URL holds if the page's whole URL is want, query and fragment included. One that starts with / is the app's.
func (e *PageExpectation) URL(want string) {
	if strings.HasPrefix(want, "/") {
		want = browser.WebOrigin(e.session.env.BaseURL) + want
	}
	e.has("url", "equals", want)
}

// URLContains holds if the page's URL contains part.
func (e *PageExpectation) URLContains(part string) { e.has("url", "contains", part) }

// URLMatches holds if a JavaScript regex matches in the page's URL.
func (e *PageExpectation) URLMatches(pattern string) { e.has("url", "matches", pattern) }

// Title holds if the page's title is want.
func (e *PageExpectation) Title(want string) { e.has("title", "equals", want) }

// TitleContains holds if the page's title contains part.
func (e *PageExpectation) TitleContains(part string) { e.has("title", "contains", part) }

// Clipboard holds if the text that the test has copied last is want.
func (e *PageExpectation) Clipboard(want string) { e.has("clipboard", "equals", want) }

// Truthy holds if JavaScript gives a truthy value at once, with no promise. script and args are as for [Session.Eval].
func (e *PageExpectation) Truthy(script string, args ...any) {
	made := e.made("wait", Args{"expression": e.session.call(script, args), "timeoutMs": max(1, e.session.code.Driver().ExpectTimeout().Milliseconds())})
	made.Summary = "wait until " + step.Quote(script)
	e.session.code.Do(made)
}

// Screenshot is [Expectation.Screenshot] for the viewport.
func (e *PageExpectation) Screenshot(name string) {
	e.do("screenshot", Args{"action": "compare", "name": name})
}
