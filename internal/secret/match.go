package secret

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	ellipsis  = "…"
	minPrefix = 4 // bytes of a clipped secret that give it away
)

type span struct{ start, end int }

// appendWhole adds the places where text holds all of f, overlapping ones too.
func (f form) appendWhole(spans []span, text string) []span {
	for from := 0; ; from++ {
		i := strings.Index(text[from:], f.text)
		if i < 0 {
			return spans
		}
		from += i
		if end := from + len(f.text); !f.wholeWord || !endsInWord(text[:from]) && !startsWithWord(text[end:]) {
			spans = append(spans, span{from, end})
		}
	}
}

// appendCut adds the places where the start of f runs up to one of cuts.
func (f form) appendCut(spans []span, text string, cuts []int) []span {
	for _, cut := range cuts {
		for start := max(0, cut-len(f.text)); start <= cut-minPrefix; start++ {
			if strings.HasPrefix(f.text, text[start:cut]) && (!f.wholeWord || !endsInWord(text[:start])) {
				spans = append(spans, span{start, cut})
				break
			}
		}
	}
	return spans
}

// cutsIn returns the offsets at which text was clipped.
func cutsIn(text string) (cuts []int) {
	for from := 0; ; from += len(ellipsis) {
		i := strings.Index(text[from:], ellipsis)
		if i < 0 {
			return cuts
		}
		from += i
		cuts = append(cuts, from)
	}
}

var escapeAtEnd = regexp.MustCompile(`(\\[bfnrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})$`)

// endsInWord does not count the last character of an escape, such as \n or %3D, as a letter.
func endsInWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return isWordRune(r) && !escapeAtEnd.MatchString(s[max(0, len(s)-6):])
}

func startsWithWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
