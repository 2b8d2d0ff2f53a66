package secret

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	camelHump = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordBreak = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// Variable returns the environment variable that stands for the password in the field of this name or id, which may be empty.
func Variable(field string) string {
	field = strings.Trim(wordBreak.ReplaceAllString(camelHump.ReplaceAllString(field, "${1}_$2"), "_"), "_")
	return "SEQTEST_SECRET_" + strings.ToUpper(cmp.Or(field, "password"))
}
