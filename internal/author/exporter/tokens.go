package exporter

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/suite"
)

// A token whose value comes when the test runs is held in a string as a mark:
// its index, between two characters that the selector grammar takes for letters.
const markStart, markEnd = "\uE000", "\uE001"

var (
	markPattern = regexp.MustCompile(markStart + `(\d+)` + markEnd)
	identifier  = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)
	offset      = regexp.MustCompile(`([+-])\s*0*(\d+)`)
)

// tokens turns {{...}} into JavaScript.
type tokens struct {
	args jsonv.Value // the defaults of the sequence's params
	used []interp.Token
}

func newTokens(seq *suite.Sequence) *tokens {
	t := &tokens{args: jsonv.NewObject()}
	for _, p := range seq.Params {
		if !p.Default.IsZero() {
			t.args = t.args.With(p.Name, p.Default)
		}
	}
	return t
}

// mark replaces each token in v by a mark, or an argument by its default.
func (t *tokens) mark(v jsonv.Value) (jsonv.Value, error) {
	return v.MapStrings(func(s jsonv.Value) (jsonv.Value, error) {
		rest, marked := s.Str(), ""
		if markPattern.MatchString(rest) {
			return s, fmt.Errorf("it holds the private character %+q", markStart)
		}
		for _, token := range interp.Tokens(rest) {
			value, err := t.value(token)
			if err != nil || token.Text == s.Str() {
				return value, err
			}
			before, after, _ := strings.Cut(rest, token.Text)
			marked, rest = marked+before+value.Text(), after
		}
		return jsonv.NewString(marked + rest), nil
	})
}

func (t *tokens) value(token interp.Token) (jsonv.Value, error) {
	if err := interp.CheckSyntax(token.Text); err != nil {
		return jsonv.Value{}, err
	}
	switch token.Kind {
	case interp.Var:
		return jsonv.Value{}, fmt.Errorf("it needs %s", token.Text)
	case interp.Args:
		value, err := interp.Scope{Args: t.args}.Expand(jsonv.NewString(token.Text))
		if err != nil {
			return value, fmt.Errorf("it needs %s, which has no default", token.Text)
		}
		return value, nil
	}
	t.used = append(t.used, token)
	return jsonv.NewString(markStart + strconv.Itoa(len(t.used)-1) + markEnd), nil
}

// marked returns the token that a mark stands for.
func (t *tokens) marked(mark string) (interp.Token, bool) {
	i, err := strconv.Atoi(strings.Trim(mark, markStart+markEnd))
	if err != nil || i >= len(t.used) {
		return interp.Token{}, false
	}
	return t.used[i], true
}

// restore makes a message readable that may quote marks.
func (t *tokens) restore(message string) string {
	return markPattern.ReplaceAllString(message, "{{...}}")
}

// text gives the expression for a marked string.
func (t *tokens) text(s string) string {
	var terms []string
	start := 0
	for _, at := range markPattern.FindAllStringIndex(s, -1) {
		token, ok := t.marked(s[at[0]:at[1]])
		if !ok {
			continue
		}
		if at[0] > start {
			terms = append(terms, quote(s[start:at[0]]))
		}
		if token.Kind == interp.Timestamp {
			terms = append(terms, "String("+expression(token)+")")
		} else {
			terms = append(terms, expression(token))
		}
		start = at[1]
	}
	if start < len(s) || len(terms) == 0 {
		terms = append(terms, quote(s[start:]))
	}
	return strings.Join(terms, " + ")
}

// literal gives the expression for a marked value. A timestamp by itself is a number (I6).
func (t *tokens) literal(v jsonv.Value) string {
	var parts options
	switch v.Kind() {
	case jsonv.Undefined:
		return ""
	case jsonv.String:
		mark := markPattern.FindString(v.Str())
		if token, ok := t.marked(mark); ok && token.Kind == interp.Timestamp && mark == v.Str() {
			return expression(token)
		}
		return t.text(v.Str())
	case jsonv.Array:
		for _, item := range v.Items() {
			parts = append(parts, t.literal(item))
		}
		return array(parts)
	case jsonv.Object:
		for _, m := range v.Members() {
			key := m.Key
			if !identifier.MatchString(key) {
				key = quote(key)
			}
			parts = parts.code(key, t.literal(m.Value))
		}
		if parts != nil {
			return parts.String()
		}
	}
	return v.String()
}

func expression(token interp.Token) string {
	switch {
	case token.Kind == interp.Unique:
		return "unique"
	case token.Kind == interp.Timestamp:
		if m := offset.FindStringSubmatch(token.Text); m != nil {
			return "timestamp " + m[1] + " " + m[2]
		}
		return "timestamp"
	case identifier.MatchString(token.Name):
		return "process.env." + token.Name
	}
	return "process.env[" + quote(token.Name) + "]"
}

// declarations gives the lines that must come before the first step.
func (t *tokens) declarations() []string {
	var lines []string
	for _, token := range t.used {
		line := call("requireEnv", quote(token.Name)) + ";"
		switch token.Kind {
		case interp.Unique:
			line = "const unique = Date.now().toString(36) + Math.random().toString(36).slice(2, 8);"
		case interp.Timestamp:
			line = "const timestamp = Date.now();"
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
