package browser

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
	"github.com/seqtest/seqtest/internal/browser/keyboard"
	"github.com/seqtest/seqtest/internal/browser/pagejs"
	"github.com/seqtest/seqtest/internal/fault"
)

// Focus gives the target the focus.
func (p *Page) Focus(ctx context.Context, t Target) (*Element, error) {
	var given atomic.Bool
	defer p.Listen(func(_ *cdp.Session, e *cdp.Event) {
		if e.Method == "seqtest.focused" {
			given.Store(true)
		}
	})()
	el, err := p.Await(ctx, t, Wants{Focus: true, Control: true})
	if given.Load() {
		err = unlessPaused(err)
	}
	return el, err
}

// Press presses a key on the target or, if that has no selector, on whatever has the focus.
func (p *Page) Press(ctx context.Context, t Target, c keyboard.Chord) (err error) {
	if t.Selector.IsZero() {
		err = p.arm(ctx)
	} else {
		_, err = p.Await(ctx, t, Wants{Visible: true, Enabled: true, Focus: true, Control: true})
	}
	if err != nil {
		return err
	}
	t.sending()
	return p.send(ctx, c.Events()...)
}

// Typing says what is typed, and how.
type Typing struct {
	Text   string
	Append bool
	Delay  time.Duration // between characters
	// OnPassword, if set, is called before anything is typed into a password field.
	OnPassword func()
}

type typing struct {
	Append bool `json:"append"`
}

// A field is how an element takes text.
type field struct {
	Kind  string // keys, editable (by contenteditable), select, or value (a date or the like, which is set whole)
	Empty bool
	Caret bool // the caret could be placed
}

// Type replaces the target's text, or adds to it, and confirms the result.
// settle, if not nil, is called once the keys are sent.
func (p *Page) Type(ctx context.Context, t Target, how Typing, settle func() error) (*Element, error) {
	el, ready, err := p.await(ctx, t, Wants{
		Visible: true, Enabled: true, Editable: true, Reachable: t.OnCover != nil, Focus: true, Control: true, Prepare: &typing{how.Append},
	})
	if err != nil {
		return nil, err
	}
	if el.Password && how.OnPassword != nil {
		how.OnPassword()
	}
	var got *string
	defer p.onSignal("typed", &got)() // the last value of a field whose page is about to go
	t.sending()
	want := strings.ReplaceAll(how.Text, "\r\n", "\n")
	if ready.Field.Kind == "select" || ready.Field.Kind == "value" {
		err = unlessPaused(el.frame.Call(ctx, pagejs.SetValue, &want, el.id, want))
	} else {
		err = p.sendText(ctx, ready.Field, want, how)
	}
	if err != nil || p.Paused() {
		return el, err
	}
	confirm := func() error {
		var value *string
		err := el.frame.Call(ctx, pagejs.Typed, &value, el.id)
		if errors.Is(err, pagejs.ErrStale) {
			if p.state.Update(func() { value = got }); value == nil {
				return errors.New("the field went away before its value could be confirmed")
			}
		} else if err != nil {
			return err
		}
		return checkTyped(el, ready.Field, *value, want, how.Append)
	}
	if err = confirm(); settle != nil {
		if err := settle(); err != nil {
			return el, err
		}
		if err != nil && confirm() == nil { // the page put the value in later
			err = nil
		}
	}
	return el, err
}

func checkTyped(el *Element, f field, got, want string, suffix bool) error {
	if f.Kind == "editable" {
		got, want = strings.TrimSpace(strings.ReplaceAll(got, "\u00a0", " ")), strings.TrimSpace(strings.ReplaceAll(want, "\u00a0", " "))
	}
	if got == want || suffix && strings.HasSuffix(got, want) {
		return nil
	}
	show := strconv.Quote
	if el.Password {
		show = func(s string) string { return fmt.Sprintf("%d characters", len([]rune(s))) }
	}
	return fault.New("the field does not hold what was typed").With("target", el.Preview).With("got", show(got)).With("want", show(want))
}

// keyBatch is how many events are sent together. Between batches a cancelled step stops.
const keyBatch = 64

func (p *Page) sendText(ctx context.Context, f field, text string, how Typing) error {
	var batch []proto.Request
	switch {
	case f.Empty:
	case !how.Append:
		batch = keyboard.Stroke("Delete") // all of it is selected
	case !f.Caret:
		batch = keyboard.Stroke("End")
	}
	flush := func() error {
		events := batch
		if batch = nil; len(events) == 0 {
			return nil
		}
		return p.send(ctx, events...)
	}
	for i, r := range text {
		if i > 0 && how.Delay > 0 {
			if err := flush(); err != nil {
				return err
			}
			if err := Sleep(ctx, how.Delay); err != nil {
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
