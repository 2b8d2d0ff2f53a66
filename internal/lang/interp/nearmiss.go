package interp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/wording"
)

var (
	// opening finds a word after two braces, and what follows it.
	opening = regexp.MustCompile(`\{\{\s*([A-Za-z]+)\s*(.?)(\s*\d)?`)
	// pathAlone is what follows the word in a token that lacks only its colon.
	pathAlone = regexp.MustCompile(`^(?:\s+|\s*;\s*)[A-Za-z_][\w-]*(?:\.[\w-]+|\.\*|\[[^\]{}]+\])*\s*\}\}`)
	// oneBrace is narrow, since JavaScript's objects look much the same.
	oneBrace = regexp.MustCompile(`\{(?:var:[A-Za-z_][\w.]*|env:[A-Z][A-Z0-9_]+)\}`)
)

// NearMiss returns the first part of s that looks meant for a token and is none, such
// as {{var.x}}, or "". Another template's text, such as {{ name }}, is no near miss.
func NearMiss(s string) string {
	starts := nearMisses(s)
	if len(starts) == 0 {
		return ""
	}
	text := s[starts[0]:]
	if end := strings.Index(text, "}"); end >= 0 {
		after := strings.TrimPrefix(text[end+1:], "}")
		text = text[:len(text)-len(after)]
	}
	return wording.Clip(text, 60)
}

// IsLiteral reports whether a file can hold s as it is: it has no token, and nothing that looks meant for one.
func IsLiteral(s string) bool { return !HasToken(s) && NearMiss(s) == "" }

// nearMisses returns where each starts, in order.
func nearMisses(s string) (starts []int) {
	if !strings.Contains(s, "{{") && !strings.Contains(s, "{var:") && !strings.Contains(s, "{env:") || isVariableAlone(s) {
		return nil
	}
	tokens := findTokens(s)
	startsToken := func(at int) bool {
		return slices.ContainsFunc(tokens, func(span []int) bool {
			return span[0] == at && !strings.Contains(s[at+2:span[1]], "{{") // else it ran on to the next one's braces
		})
	}
	for from := 0; ; {
		m := opening.FindStringSubmatchIndex(s[from:])
		if m == nil {
			break
		}
		rest, at := s[from:], from+m[0]
		o := opened{word: strings.ToLower(rest[m[2]:m[3]]), next: rest[m[4]:m[5]], thenDigit: m[6] >= 0}
		o.thenPath = pathAlone.MatchString(rest[m[3]:])
		o.closed = strings.Contains(s[at:], "}}")
		o.afterDollar = strings.HasSuffix(s[:at], "$")
		if !startsToken(at) && o.meansToken() {
			starts = append(starts, at)
		}
		from += m[3]
	}
	for _, span := range oneBrace.FindAllStringIndex(s, -1) {
		if !strings.HasSuffix(s[:span[0]], "{") && !strings.HasSuffix(s[:span[0]], "$") {
			starts = append(starts, span[0])
		}
	}
	slices.Sort(starts)
	return starts
}

// opened is the start of something in double braces.
type opened struct {
	word        string // in lower case
	next        string // the character after it
	thenDigit   bool
	thenPath    bool // as in {{var r.status}}
	closed      bool
	afterDollar bool // as in a CI workflow's ${{ env.HOME }}
}

func (o opened) meansToken() bool {
	sources := []string{"var", "vars", "env", "envs", "arg", "args"}
	swapped := slices.Contains([]string{"vra", "avr", "evn", "nev", "agrs", "rags"}, o.word) // one edit away is too near to other words, such as val and end
	spelt := wording.Nearest(o.word, []string{"variable", "environment", "argument"}) != ""
	if o.next == ":" && (swapped || spelt) {
		return true
	}
	if slices.Contains(sources, o.word) {
		return slices.Contains([]string{".", "[", "="}, o.next) && !o.afterDollar || o.next == ":" || o.thenPath
	}
	if o.word != "uniq" && wording.Nearest(o.word, []string{"unique", "timestamp"}) == "" {
		return false
	}
	return !o.closed || slices.Contains([]string{"}", ":", "(", "+"}, o.next) || o.next == "-" && o.thenDigit
}

// SplitTokens cuts text after the opening braces of each token and near miss,
// since the format has no escape for them. No piece holds either.
func SplitTokens(text string) []string {
	starts := nearMisses(text)
	for _, span := range findTokens(text) {
		starts = append(starts, span[0])
	}
	slices.Sort(starts)
	var pieces []string
	done := 0
	for _, start := range slices.Compact(starts) {
		cut := len(text) - len(strings.TrimLeft(text[start:], "{"))
		pieces = append(pieces, text[done:cut])
		done = cut
	}
	if done == 0 {
		return []string{text}
	}
	return append(pieces, SplitTokens(text[done:])...)
}
