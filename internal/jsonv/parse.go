package jsonv

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 200

// A SyntaxError says where text stops being JSON, and why.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

// Parse reads one JSON value. Of a repeated key the last value counts, as in
// JavaScript. Errors are of type *SyntaxError.
func Parse(text string) (Value, error) { return (&parser{text: text}).document() }

// ParseStrict is Parse for files that people write. It refuses a repeated key,
// whose first value would otherwise vanish.
func ParseStrict(text string) (Value, error) { return (&parser{text: text, strict: true}).document() }

type parser struct {
	text       string
	strict     bool
	commented  bool // comments and trailing commas are allowed
	sawComment bool
	pos        int
	line       int
	lineStart  int
}

func (p *parser) document() (Value, error) {
	p.line = 1
	v, err := p.value(0)
	if err != nil {
		return Value{}, err
	}
	if err := p.end(); err != nil {
		return Value{}, err
	}
	return v, nil
}

func (p *parser) end() error {
	if p.skipSpace(); p.pos < len(p.text) {
		return p.unexpected("the end of the text")
	}
	return nil
}

func (p *parser) errorf(format string, args ...any) error {
	return &SyntaxError{p.line, p.pos - p.lineStart + 1, fmt.Sprintf(format, args...)}
}

func (p *parser) unexpected(want string) error {
	rest := p.text[p.pos:]
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return p.errorf("the text ends where %s should be", want)
	case p.commented && strings.HasPrefix(rest, "/*"):
		return p.errorf("the comment is not closed with */")
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
		return p.errorf("JSON has no comments")
	case strings.ContainsRune("'“”‘’", r):
		return p.errorf(`found %c where %s should be; JSON strings take straight double quotes (")`, r, want)
	}
	return p.errorf("found %q where %s should be", r, want)
}

// skipSpace moves to the next byte that is not white space or a comment, and returns it, or 0 at the end.
func (p *parser) skipSpace() byte {
	for ; p.pos < len(p.text); p.pos++ {
		switch c := p.text[p.pos]; c {
		case ' ', '\t':
		case '\n', '\r':
			p.countLine()
		case '/':
			if !p.skipComment() {
				return c
			}
		default:
			return c
		}
	}
	return 0
}

// countLine counts the line break that is here, unless this is only its first half.
func (p *parser) countLine() {
	if !strings.HasPrefix(p.text[p.pos:], "\r\n") {
		p.line++
		p.lineStart = p.pos + 1
	}
}

func (p *parser) value(depth int) (v Value, err error) {
	c := p.skipSpace()
	line, col := p.line, p.pos-p.lineStart+1
	switch {
	case (c == '{' || c == '[') && depth >= MaxDepth:
		err = p.errorf("JSON nests more than %d deep", MaxDepth)
	case c == '{':
		v, err = p.object(depth + 1)
	case c == '[':
		v, err = p.array(depth + 1)
	case c == '"':
		v.kind = String
		v.text, err = p.string()
	case c == '-' || isDigit(c):
		v, err = p.number()
	case p.take("true"):
		v = NewBool(true)
	case p.take("false"):
		v = NewBool(false)
	case p.take("null"):
		v = NewNull()
	default:
		err = p.unexpected("a value")
	}
	v.line, v.col = int32(line), int32(col)
	return v, err
}

func (p *parser) take(word string) bool {
	found := strings.HasPrefix(p.text[p.pos:], word)
	if found {
		p.pos += len(word)
	}
	return found
}

// list reads the comma-separated entries between an opening bracket and end.
func (p *parser) list(end string, entry func() error) error {
	p.pos++
	if p.skipSpace(); p.take(end) {
		return nil
	}
	for {
		if err := entry(); err != nil {
			return err
		}
		if p.skipSpace(); p.take(end) {
			return nil
		}
		comma := *p
		if !p.take(",") {
			return p.unexpected("a comma or " + end)
		}
		if p.skipSpace() != end[0] {
			continue
		}
		if !p.commented {
			return comma.errorf("JSON allows no comma before %s", end)
		}
		p.pos++
		return nil
	}
}

func (p *parser) array(depth int) (Value, error) {
	var items []Value
	err := p.list("]", func() error {
		item, err := p.value(depth)
		items = append(items, item)
		return err
	})
	return NewArray(tight(items)...), err
}

func (p *parser) object(depth int) (Value, error) {
	var members []Member
	seen := map[string]int{}
	err := p.list("}", func() error {
		p.skipSpace()
		at := *p
		key, err := p.key()
		if err != nil {
			return err
		}
		value, err := p.value(depth)
		switch i, repeated := seen[key]; {
		case !repeated:
			seen[key] = len(members)
			members = append(members, Member{key, value})
		case p.strict:
			return at.errorf("key %q is repeated; it is also on line %d", key, members[i].Value.line)
		default:
			members[i].Value = value
		}
		return err
	})
	return NewObject(tight(members)...), err
}

// tight returns a list without the room that appending left, since a suite keeps what it has parsed.
func tight[T any](list []T) []T {
	if len(list) == cap(list) {
		return list
	}
	return slices.Clone(list)
}

// key reads a member's key and the colon after it.
func (p *parser) key() (string, error) {
	if p.skipSpace() != '"' {
		return "", p.unexpected("a key in double quotes")
	}
	key, err := p.string()
	if err != nil {
		return "", err
	}
	if p.skipSpace(); !p.take(":") {
		return "", p.unexpected("a colon")
	}
	return key, nil
}

func (p *parser) string() (string, error) {
	start, escaped := p.pos, false
	for p.pos++; p.pos < len(p.text); p.pos++ {
		switch c := p.text[p.pos]; {
		case c == '"':
			p.pos++
			if !escaped {
				return strings.ToValidUTF8(p.text[start+1:p.pos-1], "\uFFFD"), nil
			}
			var s string
			err := json.Unmarshal([]byte(p.text[start:p.pos]), &s)
			return s, err
		case c == '\\':
			if !validEscape(p.text[p.pos+1:]) {
				return "", p.errorf(`invalid escape in a string; write a backslash as \\`)
			}
			escaped = true
			p.pos++
		case c == '\n' || c == '\r':
			return "", p.errorf(`the string is not closed on its line; write a line break as \n`)
		case c < ' ':
			return "", p.errorf(`a string holds the control character %q, which must be escaped`, c)
		}
	}
	return "", p.unexpected("a closing quote")
}

func validEscape(s string) bool {
	if len(s) >= 5 && s[0] == 'u' {
		_, err := strconv.ParseUint(s[1:5], 16, 16)
		return err == nil
	}
	return s != "" && strings.IndexByte(`"\/bfnrt`, s[0]) >= 0
}

func (p *parser) number() (Value, error) {
	rest := p.text[p.pos:]
	length := 0
	for length < len(rest) && (isDigit(rest[length]) || strings.IndexByte("+-.eE", rest[length]) >= 0) {
		length++
	}
	literal := rest[:length]
	if isPlainInteger(literal) {
		p.pos += len(literal)
		return Value{kind: Number, text: literal}, nil
	}
	if !json.Valid([]byte(literal)) {
		return Value{}, p.errorf("%.40s is not a JSON number", literal)
	}
	d, ok := ParseDecimal(literal)
	if !ok {
		return Value{}, p.errorf("the exponent of %.40s is too large", literal)
	}
	p.pos += len(literal)
	return Value{kind: Number, text: d.String()}, nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isPlainInteger reports whether a literal is a few digits that are their own canonical spelling, as most numbers are.
func isPlainInteger(literal string) bool {
	for i := range len(literal) {
		if !isDigit(literal[i]) {
			return false
		}
	}
	return len(literal) == 1 || len(literal) < 20 && literal[0] != '0'
}
