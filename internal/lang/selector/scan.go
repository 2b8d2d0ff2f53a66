package selector

import (
	"errors"
	"fmt"
	"strings"
)

const (
	spaces   = " \t\n\r\f"
	maxDepth = 32
)

func trim(s string) string { return strings.Trim(s, spaces) }

func isSpace(c byte) bool { return strings.IndexByte(spaces, c) >= 0 }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isNameByte(c byte) bool {
	return c == '-' || c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func closer(open byte) byte {
	if open == '(' {
		return ')'
	}
	return ']'
}

func unclosed(c byte) error { return fmt.Errorf("a %c is never closed", c) }

func unopened(c byte) error { return fmt.Errorf("a %c closes nothing", c) }

// unquote reads the string that s starts with. A backslash takes the next character literally.
func unquote(s string) (text, rest string, err error) {
	var b strings.Builder
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] {
			return b.String(), s[i+1:], nil
		}
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		b.WriteByte(s[i])
	}
	return "", "", unclosed(s[0])
}

// unitLen returns the length of the piece of CSS that s starts with: a string,
// a comment, an escape, a bracket with all that it holds, or else one byte.
func unitLen(s string, depth int) (int, error) {
	switch c := s[0]; {
	case isQuote(c):
		_, rest, err := unquote(s)
		return len(s) - len(rest), err
	case c == '\\':
		return escapeLen(s)
	case strings.HasPrefix(s, "/*"):
		n := strings.Index(s[2:], "*/")
		if n < 0 {
			return 0, errors.New("a comment is never closed")
		}
		return n + 4, nil
	case c == ')' || c == ']':
		return 0, unopened(c)
	case c == '(' || c == '[':
		if depth >= maxDepth {
			return 0, fmt.Errorf("brackets nest more than %d deep", maxDepth)
		}
		for i := 1; i < len(s); {
			if s[i] == closer(c) {
				return i + 1, nil
			}
			n, err := unitLen(s[i:], depth+1)
			if err != nil {
				return 0, err
			}
			i += n
		}
		return 0, unclosed(c)
	}
	return 1, nil
}

// escapeLen measures a CSS escape. One space after hex digits belongs to it, as in `#\31 23`.
func escapeLen(s string) (int, error) {
	if len(s) == 1 {
		return 0, errors.New("nothing follows the backslash")
	}
	digits := s[1:min(len(s), 7)]
	n := 1 + len(digits) - len(strings.TrimLeft(digits, "0123456789abcdefABCDEF"))
	switch {
	case n == 1:
		return 2, nil
	case n < len(s) && isSpace(s[n]):
		return n + 1, nil
	}
	return n, nil
}

// next returns the first unit of CSS whose units are known to be well formed.
func next(s string) string {
	n, err := unitLen(s, 0)
	if err != nil {
		return s
	}
	return s[:n]
}

// skipBlank drops leading whitespace and comments.
func skipBlank(s string) string {
	for s != "" && (isSpace(s[0]) || strings.HasPrefix(s, "/*")) {
		s = s[len(next(s)):]
	}
	return s
}
