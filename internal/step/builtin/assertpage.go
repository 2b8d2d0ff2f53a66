package builtin

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

const assertInterval step.Millis = 50

func (p assertParams) assertPage(ctx context.Context, h step.Host) error {
	page, err := h.Page(ctx)
	if err != nil {
		return err
	}
	if p.Condition == "outline" {
		return p.assertOutline(ctx, h, page)
	}
	return p.onPage(h, page).poll(ctx, h, page)
}

func (p assertParams) pageCheck(h step.Host, page *browser.Page) (pageCheck, bool) {
	return p.onPage(h, page), p.Condition != "" && p.Condition != "outline"
}

func (p assertParams) onPage(h step.Host, page *browser.Page) pageCheck {
	p.rules = h.Rules()
	check := pageCheck{limit: p.TimeoutMs, interval: assertInterval, negative: p.isNegative(), selector: p.Selector}
	check.alwaysWaits = p.Condition == "texts"
	check.look = func(ctx context.Context, q browser.Question) (sighting, error) {
		if p.aboutPage() {
			return p.lookAtPage(ctx, h, page)
		}
		q.Name, q.Attribute = p.Condition, p.Attribute
		return p.lookAtElement(ctx, h, page, q)
	}
	return check
}

// aboutAll reports whether the condition compares something of all the matches together.
func (p assertParams) aboutAll() bool { return p.Condition == "count" || p.Condition == "texts" }

func (p assertParams) isNegative() bool {
	if p.aboutAll() {
		none := jsonv.NewInt(0)
		if p.Condition == "texts" {
			none = jsonv.NewArray()
		}
		whyNot, err := p.compare(none)
		if whyNot == nil && err == nil {
			return true
		}
	}
	return p.Condition == "absent" || p.Condition == "hidden" || strings.HasPrefix(p.Operator, "not")
}

func (p assertParams) lookAtElement(ctx context.Context, h step.Host, page *browser.Page, q browser.Question) (sighting, error) {
	probe, err := page.Probe(ctx, p.Selector, q)
	if err != nil {
		return sighting{}, err
	}
	if probe.Password && (p.Condition == "value" || p.Condition == "attribute" && strings.EqualFold(p.Attribute, "value")) {
		h.Secrets().Add(probe.Value.Str())
		h.Secrets().Add(p.Right.Str())
	}
	strict := p.Strict != nil && *p.Strict
	if err := checkStrict(strict && !p.aboutAll() && p.Condition != "absent", probe); err != nil {
		return sighting{}, err
	}
	seen := sighting{probe: probe}
	if p.Strict == nil && probe.Ambiguous && p.Condition != "hidden" && !p.aboutAll() {
		seen.rivals = p.Selector
	}
	if p.Condition == "text" && h.Rules().Page.ShownText {
		p.Right = p.foldedRight(probe.KeepsSpace, probe.Value.Str())
	}
	seen.whyNot, err = p.judge(probe)
	if seen.whyNot == nil && err == nil && p.compares() && !p.aboutAll() {
		seen.lenient = p.leniency(probe.Value)
	}
	if seen.whyNot != nil && probe.Count > 0 && p.Condition != "texts" {
		seen.whyNot = seen.whyNot.With("target", probe.Preview).With("cover", probe.Cover)
		if p.Condition != "count" {
			seen.whyNot = seen.whyNot.With("matches", strconv.Itoa(probe.Count))
		}
	}
	return seen, err
}

// As in the page script's text.js, these even out the characters that a person cannot see or tell apart.
var (
	sameOnScreen = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\r\n", "\n")
	zeroWidth    = regexp.MustCompile(`[\x{ad}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}\x{2066}-\x{2069}\x{feff}]`)
)

// foldedRight returns the expected text, with its white space folded unless the page preserves that of the shown one.
func (p assertParams) foldedRight(keepsSpace bool, shown string) jsonv.Value {
	if p.Right.Kind() != jsonv.String || p.Operator == "matches" || p.Operator == "schema" {
		return p.Right
	}
	want := evenOut(p.Right.Str())
	if !strings.HasSuffix(strings.ToLower(p.Operator), "contains") {
		want = strings.TrimSpace(want)
	}
	return jsonv.NewString(foldText(want, keepsSpace, shown))
}

func evenOut(text string) string { return sameOnScreen.Replace(zeroWidth.ReplaceAllString(text, "")) }

func foldText(want string, keepsSpace bool, shown string) string {
	if keepsSpace || strings.Contains(shown, want) { // a part of the element may preserve it
		return want
	}
	return cmp.Or(strings.Join(strings.Fields(want), " "), want)
}

func (p assertParams) lookAtPage(ctx context.Context, h step.Host, page *browser.Page) (seen sighting, err error) {
	at, err := page.Location(ctx)
	if err != nil {
		return seen, err
	}
	value := jsonv.NewString(at.Title)
	switch p.Condition {
	case "url":
		value = jsonv.NewString(at.URL)
	case "clipboard":
		text, err := h.State().Clipboard.Text()
		if err != nil {
			return seen, err
		}
		value = jsonv.NewString(text)
	}
	seen.whyNot, err = p.compare(value)
	if seen.whyNot == nil && err == nil {
		seen.lenient = p.leniency(value)
	}
	return seen, err
}

// judge returns why the condition does not hold of what was seen, or nil.
func (p assertParams) judge(probe browser.Probe) (*fault.Error, error) {
	negative := p.Condition == "absent" || p.Condition == "hidden" || p.aboutAll()
	switch {
	case negative && probe.Loading:
		return fault.From(errStillLoading), nil
	case p.Condition == "count":
		return p.compare(jsonv.NewInt(probe.Count))
	case p.Condition == "texts":
		return p.judgeTexts(probe)
	case probe.Count == 0 && negative:
		return nil, nil
	case probe.Count == 0:
		return fault.From(&browser.NoMatchError{Selector: p.Selector}).With("matches", "0"), nil
	case p.Condition == "present" || probe.Holds:
		return nil, nil
	case p.Condition == "absent":
		return fault.From(errPresent).OfKind(fault.Assertion), nil
	case p.compares() && probe.Why == "":
		return p.compare(probe.Value)
	case p.compares():
		return fault.New("%s", probe.Why), nil
	}
	return fault.New("the element is not %s", p.Condition).OfKind(fault.Assertion).With("why", probe.Why), nil
}

var errPresent = errors.New("the element is present")
