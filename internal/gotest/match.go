package gotest

import (
	"fmt"
	"regexp"
	"strings"
)

// A Matcher is a compiled -test.run pattern.
type Matcher struct {
	alternatives [][]*regexp.Regexp // each holds one expression per level
}

// NewMatcher compiles a -test.run pattern. The empty pattern matches every test.
func NewMatcher(pattern string) (*Matcher, error) {
	var m Matcher
	for _, levels := range split(pattern) {
		compiled := make([]*regexp.Regexp, len(levels))
		for i, level := range levels {
			re, err := regexp.Compile(printable(level))
			if err != nil {
				return nil, fmt.Errorf("-test.run %q: level %d: %w", pattern, i+1, err)
			}
			compiled[i] = re
		}
		m.alternatives = append(m.alternatives, compiled)
	}
	return &m, nil
}

// Match reports whether go test would start the test with this full name, such
// as "TestSequences/spine/login". Each level is matched unanchored, and levels
// that only the name or only the pattern has are not compared.
func (m *Matcher) Match(fullName string) bool {
	name := strings.Split(fullName, "/")
	for _, levels := range m.alternatives {
		if matchLevels(levels, name) {
			return true
		}
	}
	return false
}

// Selects reports whether the patterns of -run and -skip leave a test to be started.
// Package testing has refused them by now if they are not valid.
func Selects(run, skip, fullName string) bool {
	if wanted, err := NewMatcher(run); err != nil || !wanted.Match(fullName) {
		return false
	}
	unwanted, err := NewMatcher(skip)
	if skip == "" || err != nil {
		return true
	}
	name := strings.Split(fullName, "/")
	for _, levels := range unwanted.alternatives {
		if matchLevels(levels, name) {
			return len(levels) > len(name) // it then skips only tests below this one
		}
	}
	return true
}

func matchLevels(levels []*regexp.Regexp, name []string) bool {
	for i := range min(len(levels), len(name)) {
		if !levels[i].MatchString(name[i]) {
			return false
		}
	}
	return true
}

// split cuts a pattern into alternatives at "|" and those into levels at "/",
// except where the character is escaped or inside brackets or parentheses.
func split(pattern string) [][]string {
	var (
		alternatives            [][]string
		levels                  []string
		start, brackets, parens int
	)
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			brackets++
		case c == ']':
			brackets = max(brackets-1, 0)
		case brackets > 0:
		case c == '(':
			parens++
		case c == ')':
			parens--
		case parens == 0 && (c == '/' || c == '|'):
			levels = append(levels, pattern[start:i])
			start = i + 1
			if c == '|' {
				alternatives, levels = append(alternatives, levels), nil
			}
		}
	}
	return append(alternatives, append(levels, pattern[start:]))
}
