// Package gotest names and selects tests as package testing does, so that a
// sequence has one name, and a -run pattern one meaning, under go test and the CLI.
package gotest

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Name returns the subtest name of the sequence at a slash-separated path:
// its [Stem], with white space as "_" and unprintable characters escaped.
func Name(path string) string { return printable(Stem(path)) }

// Stem returns a sequence's path less ".json" or ".jsonc".
func Stem(path string) string {
	if stem, ok := strings.CutSuffix(path, ".jsonc"); ok {
		return stem
	}
	return strings.TrimSuffix(path, ".json")
}

func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case unicode.IsSpace(r):
			b.WriteByte('_')
		case strconv.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// RunPattern returns the -run pattern that selects the test with this full
// name, such as "TestApp/shop/checkout", and no sibling. It is [Portable].
func RunPattern(fullName string) string {
	var b strings.Builder
	b.WriteByte('^')
	for _, r := range fullName {
		switch {
		case r == '/':
			b.WriteString("$/^")
		case r == '$' || !Portable(string(r)):
			fmt.Fprintf(&b, `\x{%x}`, r)
		default:
			b.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return b.String() + "$"
}

var notInFolder = regexp.MustCompile(`[^\pL\pN_=,#+.-]|^\.|\.$`)

// Folder returns a relative path, with forward slashes, that is this test's alone and that every system allows.
func Folder(fullName string) string {
	levels := strings.Split(fullName, "/")
	for i, level := range levels {
		levels[i] = cmp.Or(notInFolder.ReplaceAllStringFunc(level, func(s string) string { return fmt.Sprintf("%%%X", s) }), "%")
	}
	return strings.Join(levels, "/")
}
