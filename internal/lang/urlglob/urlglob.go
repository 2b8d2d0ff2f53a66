// Package urlglob matches URLs against the globs of routes and auditIgnore.
package urlglob

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// A Glob matches whole URLs. "**", and a "*" that starts the glob, stand for any
// text; another "*" for any text without a "/"; "{a,b}" for one of its choices.
// Everything else, "?" included, is itself, and "\" makes the next character so.
// A glob that starts with "/" is a path on any origin.
type Glob struct {
	re     *regexp.Regexp
	source string
}

// Compile reads a glob.
func Compile(glob string) (Glob, error) {
	if glob = strings.TrimSpace(glob); glob == "" {
		return Glob{}, errors.New("the URL glob is empty")
	}
	var re strings.Builder
	if glob[0] == '/' {
		re.WriteString(`[^/]*//[^/]*`)
	}
	depth := 0
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case strings.HasPrefix(glob[i:], "/**/"):
			re.WriteString(`/(?:.*/)?`)
			i += len("**/")
		case c == '*' && (i == 0 || glob[i-1] == '*'):
			re.WriteString(`.*`)
		case c == '*':
			re.WriteString(`[^/]*`)
		case c == '{':
			re.WriteString(`(?:`)
			depth++
		case c == ',' && depth > 0:
			re.WriteByte('|')
		case c == '}' && depth > 0:
			re.WriteByte(')')
			depth--
		default:
			if c == '\\' && i+1 < len(glob) {
				i++
			}
			re.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	if depth > 0 {
		return Glob{}, fmt.Errorf(`the URL glob %q has a "{" that is never closed`, glob)
	}
	compiled, err := regexp.Compile(`(?s)^` + re.String() + `$`)
	if err != nil {
		return Glob{}, fmt.Errorf("cannot use the URL glob %q: %w", glob, err)
	}
	return Glob{compiled, glob}, nil
}

// UnmarshalText compiles a glob.
func (g *Glob) UnmarshalText(text []byte) (err error) {
	*g, err = Compile(string(text))
	return err
}

// String returns the glob as it was written.
func (g Glob) String() string { return g.source }

// Match reports whether the URL fits, with its query or without, percent-encoded or not.
func (g Glob) Match(address string) bool {
	address, _, _ = strings.Cut(address, "#")
	bare, _, _ := strings.Cut(address, "?")
	for _, form := range []string{address, bare} {
		if decoded, err := url.PathUnescape(form); g.re.MatchString(form) || err == nil && g.re.MatchString(decoded) {
			return true
		}
	}
	return false
}
