package wording

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known word closest to word, or "" when none is close.
// Case and separators do not count, and two swapped letters are one slip. Of
// equally close words the first wins.
func Nearest(word string, known []string) string {
	word = fold(word)
	length := utf8.RuneCountInString(word)
	best, limit := "", min((length+1)/3, 3)
	for _, candidate := range known {
		folded := fold(candidate)
		if gap := utf8.RuneCountInString(folded) - length; gap > limit || -gap > limit {
			continue
		}
		if d := distance(word, folded); d <= limit {
			best, limit = candidate, d-1
		}
	}
	return best
}

// Hint returns `; did you mean "x"?`, to end a message with, or "".
func Hint(word string, known []string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// distance is the edit distance, but with a swap at the first difference counted as one edit.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	x, y := []rune(a), []rune(b)
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	if len(x) > 1 && len(y) > 1 && x[0] == y[1] && x[1] == y[0] {
		return min(d, 1+levenshtein.ComputeDistance(string(x[2:]), string(y[2:])))
	}
	return d
}

// HintOrList is [Hint], or else lists the known words.
func HintOrList(word string, known []string) string {
	if hint := Hint(word, known); hint != "" || len(known) == 0 {
		return hint
	}
	return "; the choices are " + strings.Join(known, ", ")
}
