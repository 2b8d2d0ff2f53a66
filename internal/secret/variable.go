package secret

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var (
	camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordBreak = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// UpperSnake spells text as the name of an environment variable would.
func UpperSnake(text string) string {
	return strings.ToUpper(strings.Trim(wordBreak.ReplaceAllString(camelHump.ReplaceAllString(text, "${1}_$2"), "_"), "_"))
}

// Variable returns the environment variable that stands for the password in the field of
// this name or id, which may be empty. It is numbered if another password has taken it.
func Variable(field string, taken func(variable string) bool) string {
	base := "SEQTEST_SECRET_" + cmp.Or(UpperSnake(field), "PASSWORD")
	variable := base
	for n := 2; taken(variable); n++ {
		variable = fmt.Sprintf("%s_%d", base, n)
	}
	return variable
}

// Token returns what stands in a sequence for the password that a variable holds.
func Token(variable string) string { return "{{env:" + variable + "}}" }
