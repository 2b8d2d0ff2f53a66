package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A node is part of a radix tree of folded forms. Unlike an Aho-Corasick automaton it takes
// one more form without being built again, and it knows how much of a form a text has.
type node struct {
	label    string // what follows the parent's
	enough   enough // the least of all forms that pass through it
	literals []literal
	firsts   []rune // of the children's labels
	children []*node
}

// skipped is what white space folds to.
const skipped = -1

func fold(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case ' ' < r && r < utf8.RuneSelf:
		return r
	case unicode.IsSpace(r):
		return skipped
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func folded(text string) string { return strings.Map(fold, text) }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func (n *node) child(first rune) *node {
	if i := slices.Index(n.firsts, first); i >= 0 {
		return n.children[i]
	}
	return nil
}

// insert takes a form whose text is folded.
func (n *node) insert(f form) {
	for rest := f.text; rest != ""; rest = rest[len(n.label):] {
		child := n.child(firstRune(rest))
		if child == nil {
			child = &node{label: rest, enough: f.enough}
			n.firsts = append(n.firsts, firstRune(rest))
			n.children = append(n.children, child)
		}
		child.splitAt(sharedLength(child.label, rest))
		child.enough = child.enough.or(f.enough)
		n = child
	}
	if f.literal.text != "" {
		n.literals = append(n.literals, f.literal)
	}
}

func sharedLength(a, b string) int {
	for i, r := range a {
		if i >= len(b) || firstRune(b[i:]) != r {
			return i
		}
	}
	return len(a)
}

func (n *node) splitAt(at int) {
	if at == len(n.label) {
		return
	}
	tail := *n
	tail.label = n.label[at:]
	*n = node{label: n.label[:at], enough: n.enough, firsts: []rune{firstRune(tail.label)}, children: []*node{&tail}}
}

// match returns the end of the longest secret that text has at start, or else start.
func (n *node) match(text string, start int) (end int) {
	end = start
	at, count := start, 0 // the end of what has matched, and its characters
	for n != nil {
		for _, want := range n.label {
			got, next := nextFolded(text, at)
			if got != want {
				return max(end, n.enough.end(text, at, count))
			}
			if count >= n.enough.atWordEnd && unicode.IsSpace(firstRune(text[at:])) {
				end = max(end, at) // the next word may start like the rest by chance
			}
			at = next
			count++
		}
		end = max(end, n.enough.end(text, at, count))
		for _, l := range n.literals {
			if l.isAt(text, start, at) {
				end = max(end, at)
			}
		}
		following, _ := nextFolded(text, at)
		n = n.child(following)
	}
	return end
}

// nextFolded returns the first character from an offset on that is not white space, and its end.
func nextFolded(text string, at int) (r rune, end int) {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		at += size
		if r = fold(r); r != skipped {
			return r, at
		}
	}
	return skipped, at
}

// cutMark is an ellipsis, perhaps after half an escape.
var cutMark = regexp.MustCompile(`^([%\\&][%\\#\w]{0,16})?(?:…|\.\.\.)`)

// end returns where to stop masking if a match of count characters that ends at an offset is enough, or else 0.
func (e enough) end(text string, at, count int) int {
	if count < e.atEllipsis && count < e.anywhere {
		return 0
	}
	rest := text[at:]
	if strings.ContainsRune(`%\&….`, firstRune(rest)) {
		if mark := cutMark.FindStringSubmatch(rest[:min(len(rest), 24)]); mark != nil {
			return at + len(mark[1])
		}
	}
	if count >= e.anywhere || count >= e.atWordEnd && !isWordRune(firstRune(rest)) {
		return at
	}
	return 0
}

func (l literal) isAt(text string, start, end int) bool {
	if found := text[start:end]; found != l.text && (!l.anyCase || !strings.EqualFold(found, l.text)) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	return !l.wholeWord || !isWordRune(before) && !isWordRune(firstRune(text[end:]))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
