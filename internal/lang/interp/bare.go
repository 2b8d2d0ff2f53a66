package interp

import (
	"regexp"
	"strings"
)

var barePath = regexp.MustCompile(`\{\{\s*([A-Za-z_][\w-]*)(?:\.[\w-]+|\.\*|\[[^\]{}]+\])*\s*\}\}`)

// BareVariable returns the first part of s, such as {{r.status}}, that would read a
// variable if it had "var:", or "". Only the name tells it from another template's text.
func BareVariable(s string, isVariable func(name string) bool) string {
	if !strings.Contains(s, "{{") || isVariableAlone(s) {
		return ""
	}
	for _, m := range barePath.FindAllStringSubmatch(s, -1) {
		if !HasToken(m[0]) && isVariable(m[1]) {
			return m[0]
		}
	}
	return ""
}
