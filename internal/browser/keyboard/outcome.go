package keyboard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Place is where in a field text goes.
type Place string

// The places.
const (
	Replace Place = "replace"
	Append  Place = "append"
	AtCaret Place = "caret"
)

// A Field is how an element takes text.
type Field struct {
	Kind     string // keys, editable (by contenteditable), select, or value (a date or the like)
	Empty    bool
	Caret    bool // the caret could be placed
	Selected bool // text at the caret is selected, and will be replaced
}

// IsSetWhole reports whether the field takes no keys, and is given its value.
func (f Field) IsSetWhole() bool { return f.Kind == "select" || f.Kind == "value" }

// An Entry is text for a field.
type Entry struct {
	Field Field
	Place Place
	Text  string
}

// An Outcome is what the page did with an entry.
type Outcome struct {
	Value  string   // the field's
	Before string   // its value as the text began to arrive
	CutAt  int      // the maxlength that cut the text, or 0
	Others []string // the new values of other fields
	Gone   bool     // the field, or its page, is no longer there
	Added  string   // the text that appeared elsewhere in the page
}

// HeldBy reports whether the field holds the text just as it was given.
func (e Entry) HeldBy(o Outcome) bool {
	got, want := o.Value, e.Text
	if e.Field.Kind == "editable" {
		got = strings.TrimSpace(strings.ReplaceAll(got, "\u00a0", " "))
		want = strings.TrimSpace(strings.ReplaceAll(want, "\u00a0", " "))
	}
	changed := o.Value != o.Before || want == "" || e.Field.Selected
	switch {
	case e.Field.IsSetWhole() || e.Place == Replace:
		return got == want
	case e.Place == Append:
		return changed && o.CutAt == 0 && strings.HasSuffix(got, want)
	}
	return changed && o.CutAt == 0 && strings.Contains(got, want)
}

// TakenBy accepts an entry that the page formatted, filtered or passed on.
// It refuses one of which the page took nothing, or that a maxlength cut.
func (e Entry) TakenBy(o Outcome) error {
	text, value := essence(e.Text), essence(o.Value)
	changed := o.Value != o.Before
	switch {
	case e.Text == "" && (changed || !strings.ContainsFunc(o.Value, isWordRune)):
		return nil // a mask may leave its pattern
	case e.Text == "":
		return errors.New("the field was not cleared")
	case o.CutAt > 0 && (len(o.Others) == 0 || !strings.Contains(essence(o.Value+strings.Join(o.Others, "")), text)):
		return fmt.Errorf("the field's maxlength of %d cut the text", o.CutAt)
	case changed && (text == "" || resembles(value, text)), e.Place == Replace && value == text, e.passedOn(o):
		return nil
	}
	return errors.New("the field took none of the text")
}

// LostBy reports whether the page has silently emptied the field of an entry that it had taken.
// One that also shows something new has answered it, as with a code that it refuses.
func (e Entry) LostBy(o Outcome) bool {
	return e.TakenBy(o) != nil && !e.HeldBy(o) && strings.TrimSpace(o.Added) == ""
}

// resembles reports whether at least half of the characters of the shorter text are in the other.
func resembles(a, b string) bool {
	left := map[rune]int{}
	for _, r := range a {
		left[r]++
	}
	shared := 0
	for _, r := range b {
		if left[r]--; left[r] >= 0 {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
}

// passedOn reports whether the text turned up in another field, or a word of it in the page.
func (e Entry) passedOn(o Outcome) bool {
	text := essence(e.Text)
	related := func(other string) bool {
		other = essence(other)
		return other != "" && (strings.Contains(text, other) || strings.Contains(other, text))
	}
	added := wordsOf(o.Added)
	appeared := func(word string) bool { return slices.Contains(added, word) }
	words := wordsOf(e.Text)
	return text != "" && slices.ContainsFunc(o.Others, related) || len(words) > 0 && appeared(words[0]) && appeared(words[len(words)-1])
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
}

// essence is what formatting leaves alone: the letters and digits or, if there are none, all but the spaces.
func essence(text string) string {
	if words := wordsOf(text); len(words) > 0 {
		return strings.Join(words, "")
	}
	return strings.Join(strings.Fields(text), "")
}
