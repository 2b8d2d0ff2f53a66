package interp

import "strings"

// MapLiterals returns s with each stretch of text between its tokens passed through change.
func MapLiterals(s string, change func(string) string) string {
	var b strings.Builder
	for _, token := range Tokens(s) {
		var before string
		before, s, _ = strings.Cut(s, token.Text)
		b.WriteString(change(before) + token.Text)
	}
	return b.String() + change(s)
}
