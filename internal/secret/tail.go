package secret

import (
	"strings"
	"unicode/utf8"
)

// Chromium shortens a long value in its middle, and a log may keep only its end. The end
// of a secret after an ellipsis is found as its start before one is, with both reversed.

// ofTail is stricter than for a start, since words follow an ellipsis, as in "… more".
var ofTail = enough{atEllipsis: minDistinct, atWordEnd: never, anywhere: never}

// maxTail is how many bytes after an ellipsis are looked at.
const maxTail = 8 << 10

// tails returns the reversed forms of a secret.
func (e entry) tails() (forms []form) {
	if e.compound || e.verbatim {
		return nil
	}
	for _, text := range spellings(e.text) {
		if !isShortWord(text) {
			forms = append(forms, form{text: reversed(text), enough: ofTail})
		}
	}
	return forms
}

// searchTails adds the places where an ellipsis is followed by the end of a secret. The index holds tails.
func (x *index) searchTails(found []Range, text string) []Range {
	if x.empty() {
		return found
	}
	for _, ellipsis := range []string{"…", "..."} {
		start := -1
		for piece := range strings.SplitSeq(text, ellipsis) {
			if start < 0 { // no ellipsis comes before the first
				start = len(piece) + len(ellipsis)
				continue
			}
			after := piece[:min(len(piece), maxTail)]
			end := start + len(after)
			for _, r := range x.search(nil, reversed(after)+ellipsis) {
				if r.End == len(after) {
					found = append(found, Range{start, end - r.Start})
				}
			}
			start += len(piece) + len(ellipsis)
		}
	}
	return found
}

// reversed keeps the bytes of each character, so that offsets carry over.
func reversed(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		_, size := utf8.DecodeLastRuneInString(text)
		out.WriteString(text[len(text)-size:])
		text = text[:len(text)-size]
	}
	return out.String()
}
