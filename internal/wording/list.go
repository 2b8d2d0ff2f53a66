package wording

import "strconv"

// Count writes a number with its noun, whose plural must end in a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
