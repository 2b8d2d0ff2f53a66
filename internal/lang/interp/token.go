package interp

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
)

// A Kind says where a token's value comes from.
type Kind uint8

// The kinds of token.
const (
	Var       Kind = iota // {{var:PATH}}
	Timestamp             // {{timestamp}}, {{timestamp+N}}, {{timestamp-N}}
	Unique                // {{unique}}
	Env                   // {{env:NAME}}
	Args                  // {{args.x}}
)

// A Token is one {{...}} that interpolation replaces.
type Token struct {
	Text string // as written, braces included
	Kind Kind
	Name string // of the variable, environment variable or argument
}

// A TokenError says why a token has no value.
type TokenError struct {
	Token string
	// MissingKey is set when the path leads to an object and only its final key is missing.
	MissingKey bool
	// Variable is the variable that a {{var:}} token starts from.
	Variable string
	Err      error
}

func (e *TokenError) Error() string { return e.Token + ": " + e.Err.Error() }

func (e *TokenError) Unwrap() error { return e.Err }

var tokenPattern = regexp.MustCompile(`\{\{\s*(?:var:[^}]*|env:[^}]*|args[.\[][^}]*|unique\s*|timestamp\s*(?:[+-]\s*\d+\s*)?)\}\}`)

// Tokens returns the tokens in s, in order, malformed ones included.
func Tokens(s string) []Token {
	var tokens []Token
	for _, span := range findTokens(s) {
		t, _ := parseToken(s[span[0]:span[1]])
		tokens = append(tokens, t.Token)
	}
	return tokens
}

// EnvNames returns the variables that the {{env:}} tokens in s name.
func EnvNames(s string) (names []string) {
	if !strings.Contains(s, "env:") {
		return nil
	}
	for _, token := range Tokens(s) {
		if token.Kind == Env {
			names = append(names, token.Name)
		}
	}
	return names
}

// HasToken reports whether s holds a token.
func HasToken(s string) bool {
	return isVariableAlone(s) || strings.Contains(s, "{{") && tokenPattern.MatchString(s)
}

// WholeToken reports whether s is exactly one token, and so takes the type of its value.
func WholeToken(s string) bool { return isWhole(s, findTokens(s)) }

// FieldRead returns the variable and the key that s reads, if it is just {{var:VARIABLE.KEY}}.
func FieldRead(s string) (variable, key string) {
	if !WholeToken(s) {
		return "", ""
	}
	t, err := parseToken(s)
	if err != nil || t.Kind != Var || len(t.path) != 2 {
		return "", ""
	}
	return t.Name, t.path[1].key
}

// CheckSyntax returns a *TokenError for the first token in s that no run could resolve.
func CheckSyntax(s string) error {
	for _, span := range findTokens(s) {
		if t, err := parseToken(s[span[0]:span[1]]); err != nil {
			return t.fault(err)
		}
	}
	return nil
}

func findTokens(s string) [][]int {
	if !strings.Contains(s, "{{") {
		return nil
	}
	if isVariableAlone(s) {
		return [][]int{{0, len(s)}}
	}
	return tokenPattern.FindAllStringIndex(s, -1)
}

// isVariableAlone tells the commonest use of a token without a search for the others.
func isVariableAlone(s string) bool {
	rest, opens := strings.CutPrefix(s, "{{var:")
	path, closes := strings.CutSuffix(rest, "}}")
	return opens && closes && !strings.ContainsAny(path, "{}")
}

func isWhole(s string, spans [][]int) bool {
	return len(spans) == 1 && spans[0][0] == 0 && spans[0][1] == len(s)
}

type parsedToken struct {
	Token
	path   []segment // of Var and Args, starting with Name
	offset int64     // of Timestamp
}

// parseToken reads text that tokenPattern matched. Token is filled in even on error.
func parseToken(text string) (t parsedToken, err error) {
	t.Text = text
	body := strings.TrimSpace(text[2 : len(text)-2])
	switch {
	case strings.HasPrefix(body, "var:"):
		t.Kind = Var
		t.path, err = parsePath(strings.TrimSpace(body[len("var:"):]))
	case strings.HasPrefix(body, "args"):
		t.Kind = Args
		t.path, err = parsePath(body)
		t.path = t.path[1:]
		if len(t.path) > 0 && t.path[0].filter != nil {
			err = errors.New(`the name of an argument must follow "args"`)
		}
	case strings.HasPrefix(body, "env:"):
		t.Kind, t.Name = Env, strings.TrimSpace(body[len("env:"):])
		if t.Name == "" || strings.ContainsAny(t.Name, "={\x00 \t\r\n") {
			err = errors.New(`"env:" must be followed by the name of an environment variable`)
		}
	case body == "unique":
		t.Kind = Unique
	default:
		t.Kind = Timestamp
		if offset := strings.Join(strings.Fields(body[len("timestamp"):]), ""); offset != "" {
			// 53 bits keep the sum a whole number that JavaScript can hold.
			if t.offset, err = strconv.ParseInt(offset, 10, 53); err != nil {
				err = errors.New("the offset is too large")
			}
		}
	}
	if len(t.path) > 0 {
		t.Name = t.path[0].key
	}
	return t, err
}

func (t parsedToken) fault(cause error) *TokenError {
	e := &TokenError{Token: t.Text, Err: cause}
	if t.Kind == Var {
		e.Variable = t.Name
	}
	return e
}
