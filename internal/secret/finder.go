package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An Encoding is a way to spell a secret. Its text ends the name of the variable that holds that spelling.
type Encoding string

// The encodings.
const (
	Plain      Encoding = ""
	URLEncoded Encoding = "URLENCODED"
	Escaped    Encoding = "ESCAPED" // as within quotes in JSON, a script or HTML
	Base64     Encoding = "BASE64"  // perhaps with other text, such as a user's name
)

// A Spelling is a place in a text that holds a secret.
type Spelling struct {
	Range
	Encoding Encoding
}

// A Finder finds one secret however it is encoded. Unlike a [Masker] it gives only whole
// spellings, in the secret's own case, so that they can be put back.
type Finder struct {
	secret    string
	spellings []string
	base64    []base64Form
}

// NewFinder returns a Finder for a secret that is not empty.
func NewFinder(secret string) *Finder {
	return &Finder{secret: secret, spellings: spellings(secret), base64: base64Forms(secret)}
}

// All returns the spellings of the secret in text, in order.
func (f *Finder) All(text string) (found []Spelling) {
	var inBase64 []Range
	for _, b := range f.base64 {
		for _, r := range appendPlaces(nil, text, b.text[:b.certain]) {
			inBase64 = append(inBase64, base64Around(text, r))
		}
	}
	for _, r := range merged(append(behindEscapes(text, maxEscapings, f.search), inBase64...)) {
		encoding := f.encodingOf(text[r.Start:r.End])
		if slices.ContainsFunc(inBase64, func(b Range) bool { return r.Start <= b.Start && b.End <= r.End }) {
			encoding = Base64
		}
		found = append(found, Spelling{r, encoding})
	}
	return found
}

func (f *Finder) search(text string) (found []Range) {
	for _, spelling := range f.spellings {
		found = appendPlaces(found, text, spelling)
	}
	return found
}

func appendPlaces(found []Range, text, part string) []Range {
	for from := 0; ; from += len(part) {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return found
		}
		from += i
		found = append(found, Range{from, from + len(part)})
	}
}

// base64Around widens r to the base64 text that it is in. A slash ends that, since it may be a path's.
func base64Around(text string, r Range) Range {
	isDigit := func(c rune) bool { return c == '+' || c < utf8.RuneSelf && isWordRune(c) }
	after := strings.TrimLeftFunc(text[r.End:], isDigit)
	after = strings.TrimPrefix(strings.TrimPrefix(after, "="), "=")
	return Range{len(strings.TrimRightFunc(text[:r.Start], isDigit)), len(text) - len(after)}
}

func (f *Finder) encodingOf(spelling string) Encoding {
	more := func(mark string) bool { return strings.Count(spelling, mark) > strings.Count(f.secret, mark) }
	switch {
	case spelling == f.secret:
		return Plain
	case more(`\`), more(";"):
		return Escaped
	}
	return URLEncoded
}
