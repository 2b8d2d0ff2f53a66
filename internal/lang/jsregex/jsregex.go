// Package jsregex matches regular expressions written in JavaScript's syntax,
// with a time limit on each match.
package jsregex

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const matchLimit = time.Second

// A Regexp is a compiled expression. It is safe for concurrent use.
type Regexp struct {
	re     *regexp2.Regexp
	source string
}

// Compile compiles pattern. flags may hold i, m, s, u and y, and also d and g,
// which make no difference to whether a text matches.
func Compile(pattern, flags string) (*Regexp, error) {
	source := "/" + pattern + "/" + flags
	options := regexp2.ECMAScript
	for i, flag := range flags {
		if strings.ContainsRune(flags[:i], flag) {
			return nil, fmt.Errorf("invalid regex %s: the flag %q is repeated", source, flag)
		}
		switch flag {
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm':
			options |= regexp2.Multiline
		case 's':
			options |= regexp2.Singleline
		case 'u':
			options |= regexp2.Unicode
		case 'd', 'g', 'y':
		default:
			return nil, fmt.Errorf("invalid regex %s: the flag %q is not one of d, g, i, m, s, u, y", source, flag)
		}
	}
	re, err := regexp2.Compile(pattern, options)
	if err == nil && strings.Contains(flags, "y") {
		re, err = regexp2.Compile(`(?<![\s\S])(?:`+pattern+`)`, options)
	}
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		return nil, fmt.Errorf("invalid regex %s: %s", source, strings.TrimSuffix(cause, " in `"+pattern+"`"))
	}
	re.MatchTimeout = matchLimit
	return &Regexp{re, source}, nil
}

// Match reports whether the expression matches anywhere in s. An error means
// that there is no answer, not that there is no match.
func (r *Regexp) Match(s string) (bool, error) {
	matched, err := r.re.MatchString(s)
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		return false, fmt.Errorf("regex %s ran past the limit of 1 s for one match", r.source)
	case err != nil:
		return false, fmt.Errorf("regex %s could not be matched against %d bytes: %w", r.source, len(s), err)
	}
	return matched, nil
}

// String returns the expression as a JavaScript literal.
func (r *Regexp) String() string { return r.source }

// A Pattern is a parameter that holds a JavaScript regular expression.
type Pattern struct {
	*Regexp
	Source string
}

// UnmarshalText compiles the expression.
func (r *Pattern) UnmarshalText(text []byte) (err error) {
	r.Source = string(text)
	r.Regexp, err = Compile(r.Source, "")
	return err
}
