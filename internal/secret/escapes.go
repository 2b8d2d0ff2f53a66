package secret

import (
	"html"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxEscapings is how many layers of escapes are undone, as for JSON in a URL in a URL in HTML.
const maxEscapings = 4

// behindEscapes returns what search finds in text as it is, and with each further layer of escapes undone.
func behindEscapes(text string, layers int, search func(text string) []Range) []Range {
	found := search(text)
	if layers == 0 {
		return merged(found)
	}
	if plain := unescape(text); plain != text {
		found = append(found, inEscaped(text, behindEscapes(plain, layers-1, search))...)
	}
	return merged(found)
}

// unescape undoes one layer of the escapes of URLs, quoted strings and HTML.
func unescape(text string) string {
	var out strings.Builder
	done := 0
	for at, meaning := range escapesIn(text) {
		if done == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[done:at.Start])
		out.WriteString(meaning)
		done = at.End
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// inEscaped moves merged ranges of unescape(text) to where they are in text.
func inEscaped(text string, ranges []Range) []Range {
	if len(ranges) == 0 {
		return nil
	}
	offsets := make([]*int, 0, 2*len(ranges))
	for i := range ranges {
		offsets = append(offsets, &ranges[i].Start, &ranges[i].End)
	}
	shift := 0 // how much longer the escapes so far are than their meanings
	for at, meaning := range escapesIn(text) {
		for ; len(offsets) > 0 && *offsets[0]+shift <= at.Start; offsets = offsets[1:] {
			*offsets[0] += shift
		}
		shift += at.End - at.Start - len(meaning)
	}
	for _, offset := range offsets {
		*offset += shift
	}
	return ranges
}

// escapesIn yields the place and the meaning of each escape.
func escapesIn(text string) iter.Seq2[Range, string] {
	return func(yield func(Range, string) bool) {
		for i := 0; i < len(text); i++ {
			var meaning string
			var size int
			switch text[i] {
			case '%':
				meaning, size = percentEscape(text[i:])
			case '\\':
				meaning, size = backslashEscape(text[i:])
			case '&':
				meaning, size = entity(text[i:])
			}
			if size == 0 {
				continue
			}
			if !yield(Range{i, i + size}, meaning) {
				return
			}
			i += size - 1
		}
	}
}

func percentEscape(s string) (meaning string, size int) {
	if b, ok := hexAt(s, 1, 2); ok {
		return string([]byte{byte(b)}), 3
	}
	return "", 0
}

func backslashEscape(s string) (meaning string, size int) {
	const letters, controls = "abfnrtv", "\a\b\f\n\r\t\v"
	if len(s) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(letters, s[1]); i >= 0 {
		return controls[i : i+1], 2
	}
	if s[1] < utf8.RuneSelf && !isWordRune(rune(s[1])) {
		return s[1:2], 2
	}
	var digits int
	switch s[1] {
	case 'x':
		digits = 2
	case 'u':
		digits = 4
	case 'U':
		digits = 8
	}
	r, ok := hexAt(s, 2, digits)
	if !ok {
		return "", 0
	}
	if low, ok := hexAt(s, 8, 4); ok && utf16.IsSurrogate(r) && s[6:8] == `\u` {
		return string(utf16.DecodeRune(r, low)), 12
	}
	return string(r), 2 + digits
}

func hexAt(s string, at, digits int) (r rune, ok bool) {
	if digits == 0 || len(s) < at+digits || !unicode.Is(unicode.ASCII_Hex_Digit, rune(s[at])) {
		return 0, false
	}
	n, err := strconv.ParseInt(s[at:at+digits], 16, 32)
	return rune(n), err == nil
}

func entity(s string) (meaning string, size int) {
	const longest = 32
	size = strings.IndexByte(s[:min(len(s), longest)], ';') + 1
	if size < len("&lt;") {
		return "", 0
	}
	meaning = html.UnescapeString(s[:size])
	if utf8.RuneCountInString(meaning) != 1 {
		return "", 0
	}
	return meaning, size
}
