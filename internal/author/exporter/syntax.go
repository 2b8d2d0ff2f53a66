package exporter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtest/seqtest/internal/step"
)

// quote returns s as a JavaScript string.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('\'')
	for _, r := range s {
		switch {
		case r == '\'' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\u{%x}`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + "'"
}

// comment returns text as comment lines, whichever line ends it holds.
func comment(text string) []string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
	for i, line := range lines {
		lines[i] = "// " + line
	}
	return lines
}

func indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = "  " + line
	}
	return indented
}

func block(start string, lines []string, end string) []string {
	return slices.Concat([]string{start}, indent(lines), []string{end})
}

// options are the members of an object literal. Zero values are left out.
type options []string

func (o options) code(key, code string) options {
	if code == "" {
		return o
	}
	return append(slices.Clip(o), key+": "+code)
}

func (o options) number(key string, n int) options {
	if n == 0 {
		return o
	}
	return o.code(key, fmt.Sprint(n))
}

func (o options) millis(key string, ms step.Millis) options { return o.number(key, int(ms)) }

func (o options) flag(key string, set bool) options {
	if !set {
		return o
	}
	return o.code(key, "true")
}

func (o options) word(key, word string) options {
	if word == "" {
		return o
	}
	return o.code(key, quote(word))
}

// String gives the literal, or "" when it would be empty.
func (o options) String() string {
	if len(o) == 0 {
		return ""
	}
	return "{ " + strings.Join(o, ", ") + " }"
}

// call writes a call. Empty arguments, which come last, are left out.
func call(function string, args ...string) string {
	return function + "(" + strings.Join(slices.DeleteFunc(args, func(arg string) bool { return arg == "" }), ", ") + ")"
}

// thunk delays an expression.
func thunk(expression string) string {
	if strings.Contains(withoutStrings(expression), "await ") {
		return "async () => " + expression
	}
	return "() => " + expression
}

func array(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
