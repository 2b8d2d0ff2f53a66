// Package condition parses the {{TYPE:VALUE}} conditions of a conditional step,
// and the {{selectorAll:CSS}} source of a loop. It reads no page.
package condition

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Kind is what a condition looks at.
type Kind string

// The kinds of condition, as they are written.
const (
	Selector     Kind = "selector"
	URL          Kind = "url"
	Cookie       Kind = "cookie"
	LocalStorage Kind = "localStorage"
	IndexedDB    Kind = "indexedDB"
)

// A Mode is how a URL condition compares.
type Mode uint8

// The modes of a URL condition.
const (
	Equals Mode = iota
	Contains
	Matches
)

// A Condition is one test of a page.
type Condition struct {
	Negated bool
	Kind    Kind
	// Value is what follows the type, less the "contains:" or "matches:" of a URL.
	Value string
	Mode  Mode

	// The parts of an IndexedDB condition's Value.
	DB, Store, Key string
	HasKey         bool
}

var secondCondition = regexp.MustCompile(`\}\}.*\{\{\s*!?(selector|url|cookie|localStorage|indexedDB):`)

// Parse reads a condition whose tokens have been replaced. A regex may be at
// most maxRegexLength characters long; 0 sets no limit.
func Parse(text string, maxRegexLength int) (Condition, error) {
	var c Condition
	if err := c.read(text, maxRegexLength); err != nil {
		return Condition{}, fmt.Errorf("invalid condition %#q: %w", text, err)
	}
	return c, nil
}

func (c *Condition) read(text string, maxRegexLength int) error {
	kind, value, ok := cut(text)
	if !ok {
		return errors.New("write {{TYPE:VALUE}} or {{!TYPE:VALUE}}, such as {{selector:#save}}")
	}
	kind, c.Negated = strings.CutPrefix(kind, "!")
	c.Kind, c.Value = Kind(strings.TrimSpace(kind)), value
	known := []string{string(Selector), string(URL), string(Cookie), string(LocalStorage), string(IndexedDB)}
	if !slices.Contains(known, string(c.Kind)) {
		return fmt.Errorf("unknown type %q; the types are %s%s", c.Kind, strings.Join(known, ", "), wording.Hint(string(c.Kind), known))
	}
	if value == "" {
		return fmt.Errorf(`nothing follows "%s:"`, c.Kind)
	}
	// Read as one name, two conditions would be absent, and so hold when negated.
	if c.Kind != Selector && secondCondition.MatchString(value) {
		return errors.New("a step tests only one condition")
	}
	switch c.Kind {
	case Selector:
		_, err := selector.Parse(value)
		return err
	case URL:
		return c.readURL(maxRegexLength)
	case IndexedDB:
		var rest string
		c.DB, rest, _ = strings.Cut(value, "/")
		c.Store, c.Key, c.HasKey = strings.Cut(rest, "/")
		if c.DB == "" || c.Store == "" || c.HasKey && c.Key == "" {
			return errors.New("write DB/STORE or DB/STORE/KEY, with none of them empty")
		}
	}
	return nil
}

func (c *Condition) readURL(maxRegexLength int) error {
	mode, operand, found := strings.Cut(c.Value, ":")
	switch {
	case found && mode == "contains":
		c.Mode = Contains
	case found && mode == "matches":
		c.Mode = Matches
	default:
		return nil
	}
	if c.Value = operand; operand == "" {
		return fmt.Errorf(`nothing follows "url:%s:"`, mode)
	}
	if c.Mode == Contains {
		return nil
	}
	if n := utf8.RuneCountInString(operand); maxRegexLength > 0 && n > maxRegexLength {
		return fmt.Errorf("the regex has %d characters, over the limit of %d (replay.maxRegexLength)", n, maxRegexLength)
	}
	_, err := jsregex.Compile(operand, "")
	return err
}

// MatchURL reports whether url passes the test of a URL condition. As with the
// other kinds, the caller applies Negated.
func (c Condition) MatchURL(url string) (bool, error) {
	switch {
	case c.Kind != URL:
		return false, fmt.Errorf("a %s condition does not test a URL", c.Kind)
	case c.Mode == Contains:
		return strings.Contains(url, c.Value), nil
	case c.Mode == Matches:
		re, err := jsregex.Compile(c.Value, "")
		if err != nil {
			return false, err
		}
		return re.Match(url)
	}
	return url == c.Value, nil
}

// SelectorAll returns the selector of {{selectorAll:CSS}}, unchecked, and whether text has that form.
func SelectorAll(text string) (sel string, ok bool) {
	if kind, value, ok := cut(text); ok && kind == "selectorAll" {
		return value, true
	}
	return "", false
}

// cut splits {{kind:value}}.
func cut(text string) (kind, value string, ok bool) {
	body, opened := strings.CutPrefix(strings.TrimSpace(text), "{{")
	body, closed := strings.CutSuffix(body, "}}")
	kind, value, ok = strings.Cut(body, ":")
	return strings.TrimSpace(kind), strings.TrimSpace(value), opened && closed && ok
}
