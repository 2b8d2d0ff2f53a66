package wording

import (
	"strings"
	"unicode/utf8"
)

// Head returns at most limit bytes of text, ending between characters.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Clip returns the head of text, and then "…" if it left any out. Masking
// relies on that mark to recognise a secret that was cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(Head(text, limit), "") + "…"
}

// OneLine returns the words of text with one space between each two. Unlike
// strings.Fields it makes no list of them, which is many times the size of a long text.
func OneLine(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}
