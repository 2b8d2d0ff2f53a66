package browser

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/keyboard"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

// Typing says what is typed, and how.
type Typing struct {
	Text   string
	Append bool
	Whole  bool          // as one insertion, with no keys
	Delay  time.Duration // between characters
	// OnPassword, if set, is called before anything is typed into a password field.
	OnPassword func()
}

// Typed is a field that has been given text.
type Typed struct {
	*Element
	// Instead is what the field holds, if that is not the text.
	Instead *string
}

// Show quotes a value of the field, or for a password gives its length.
func (t Typed) Show(value string) string {
	if t.Password {
		return fmt.Sprintf("%d characters", len([]rune(value)))
	}
	return strconv.Quote(value)
}

// Type replaces the target's text, or adds to it, and confirms the result. Without a selector
// the text goes to the focused element, at its caret. settle, if not nil, is called once it is sent.
func (p *Page) Type(ctx context.Context, t Target, how Typing, settle func() error) (Typed, error) {
	wants := Wants{Visible: true, Enabled: true, Editable: true, Reachable: t.OnCover != nil, Focus: true, Control: true, Prepare: keyboard.Replace}
	if t.Selector.IsZero() {
		t.Selector = focused
		wants = Wants{Enabled: true, Editable: true, Prepare: keyboard.AtCaret}
	}
	if how.Append {
		wants.Prepare = keyboard.Append
	}
	el, ready, err := p.await(ctx, t, wants)
	if err != nil {
		return Typed{}, err
	}
	if el.Password && how.OnPassword != nil {
		how.OnPassword()
	}
	var last *keyboard.Outcome
	defer p.onSignal("typed", &last)() // of a field whose page is about to go
	t.sending()
	entry := keyboard.Entry{Field: ready.Field, Place: wants.Prepare, Text: strings.ReplaceAll(how.Text, "\r\n", "\n")}
	switch {
	case entry.Field.IsSetWhole():
		err = unlessPaused(el.frame.Call(ctx, pagejs.SetValue, &entry.Text, el.id, entry.Text))
	case how.Whole && entry.Text != "":
		err = p.insertText(ctx, entry)
	default:
		err = p.sendKeys(ctx, entry, how.Delay)
	}
	if err != nil || p.Paused() {
		return Typed{Element: el}, err
	}
	// What is read first counts unless the page changes its mind while it settles.
	first, err := p.readOutcome(ctx, el, &last)
	typed := Typed{Element: el}
	if err == nil {
		typed, err = p.judgeEntry(el, entry, first)
	}
	if settle == nil {
		return typed, err
	}
	if err := settle(); err != nil {
		return typed, err
	}
	mayFormat := p.Rules().FieldsMayFormat
	if err == nil && !mayFormat {
		return typed, nil
	}
	later, readErr := p.readOutcome(ctx, el, &last)
	if readErr != nil {
		return typed, err
	}
	laterTyped, laterErr := p.judgeEntry(el, entry, later)
	switch {
	case laterErr == nil:
		return laterTyped, nil
	case err == nil && !later.Gone && entry.LostBy(later):
		return laterTyped, fault.New("the page took the text, and then dropped it").With("target", el.Preview).With("got", typed.Show(later.Value))
	case err == nil && !later.Gone:
		return laterTyped, nil
	}
	return typed, err
}

// readOutcome reads what became of an entry or, if its page has gone, what that last signalled.
func (p *Page) readOutcome(ctx context.Context, el *Element, last **keyboard.Outcome) (keyboard.Outcome, error) {
	var outcome *keyboard.Outcome
	if err := el.frame.Call(ctx, pagejs.Typed, &outcome); err != nil && !errors.Is(err, pagejs.ErrStale) {
		return keyboard.Outcome{}, err
	}
	if outcome != nil {
		return *outcome, nil
	}
	if p.state.Update(func() { outcome = *last }); outcome == nil {
		return keyboard.Outcome{}, errors.New("the field went away before its value could be confirmed")
	}
	left := *outcome
	left.Gone = true
	return left, nil
}

func (p *Page) judgeEntry(el *Element, entry keyboard.Entry, outcome keyboard.Outcome) (Typed, error) {
	typed := Typed{Element: el}
	if entry.HeldBy(outcome) {
		return typed, nil
	}
	typed.Instead = &outcome.Value
	err := errors.New("the field does not hold what was typed")
	if p.Rules().FieldsMayFormat && !entry.Field.IsSetWhole() {
		if err = entry.TakenBy(outcome); err == nil {
			return typed, nil
		}
	}
	return typed, fault.From(err).With("target", el.Preview).With("got", typed.Show(outcome.Value)).With("want", typed.Show(entry.Text))
}

func (p *Page) insertText(ctx context.Context, entry keyboard.Entry) error {
	if !entry.Field.Caret {
		if err := p.send(ctx, keyboard.Stroke("End")...); err != nil {
			return err
		}
	}
	return p.send(ctx, proto.InputInsertText{Text: entry.Text})
}

// keyBatch is how many events are sent together. Between batches a cancelled step stops.
const keyBatch = 64

func (p *Page) sendKeys(ctx context.Context, entry keyboard.Entry, delay time.Duration) error {
	var batch []proto.Request
	switch {
	case entry.Field.Empty:
	case entry.Place == keyboard.Replace:
		batch = keyboard.Stroke("Delete") // all of it is selected
	case !entry.Field.Caret:
		batch = keyboard.Stroke("End")
	}
	flush := func() error {
		events := batch
		if batch = nil; len(events) == 0 {
			return nil
		}
		return p.send(ctx, events...)
	}
	for i, r := range entry.Text {
		if i > 0 && delay > 0 {
			if err := flush(); err != nil {
				return err
			}
			if err := Sleep(ctx, delay); err != nil {
				return err
			}
		}
		stroke := keyboard.Stroke(string(r))
		if r == '\n' {
			stroke = keyboard.Stroke("Enter")
		}
		if stroke != nil {
			if batch = append(batch, stroke...); len(batch) < keyBatch {
				continue
			}
		}
		if err := flush(); err != nil {
			return err
		}
		if stroke == nil { // inserting takes another path than keys do, so it may not overlap them
			if err := p.send(ctx, proto.InputInsertText{Text: string(r)}); err != nil {
				return err
			}
		}
	}
	return flush()
}
