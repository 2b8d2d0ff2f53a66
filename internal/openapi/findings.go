package openapi

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

const maxQuoted = 200

// name writes each index of a path as [], so that it is the same for every item.
func (c *check) name(where, what string) string {
	var b strings.Builder
	for i, part := range strings.Split(where, ".") {
		rest := strings.TrimLeft(part, "0123456789")
		switch {
		case i == 0:
			b.WriteString(part)
		case rest != part && (rest == "" || rest[0] == '['):
			b.WriteString("[]" + rest)
		default:
			b.WriteString("." + part)
		}
	}
	return c.answer + " " + b.String() + " " + what
}

func (c *check) missing(where string, at node) {
	c.add(contract.Finding{Name: c.name(where, "is missing"), Message: where + " is missing", Want: "a value, since it is required", At: at.position()})
}

func (c *check) unchecked(where, at string, why error) {
	c.add(contract.Finding{
		Kind: contract.KindOf(why), Name: c.name(where, "is unchecked"), At: at,
		Message: fmt.Sprintf("%s cannot be checked against the OpenAPI document: %v", where, why),
	})
}

func (c *check) value(s *schema, v jsonv.Value, where string) {
	misfits, err := s.misfits(v, where)
	if err != nil {
		c.unchecked(where, s.at.position(), err)
	}
	for _, m := range misfits {
		if flaw := m.Schema.Get(flawKey).Str(); flaw != "" {
			c.unchecked(m.Path, m.at, errors.New(flaw))
			continue
		}
		what, want := m.describe()
		name := c.name(m.Path, what)
		if !c.named[name] { // which spares a long list the quoting
			c.add(contract.Finding{Name: name, Message: m.Path + " " + what, Got: m.quote(), Want: want, At: m.at})
		}
	}
}

// describe says in two words what is wrong, and then what is wanted.
func (m misfit) describe() (what, want string) {
	rule := m.Schema.Get(m.Keyword)
	what = "fails " + m.Keyword
	want = m.Keyword + " " + wording.Clip(rule.String(), maxQuoted)
	switch m.Keyword {
	case "required":
		return "is missing", "a value, since it is required"
	case "false":
		return "is unexpected", "no value here"
	case "type":
		var types []string
		rule.EachString(func(name string) { types = append(types, name) })
		return "is " + m.Got.Kind().String(), strings.Join(types, " or ")
	case "anyOf":
		want = fmt.Sprintf("a value that fits any of the %d choices", len(rule.Items()))
	case "oneOf":
		want = fmt.Sprintf("a value that fits exactly one of the %d choices", len(rule.Items()))
	case "not", "contains", "propertyNames":
		want = fmt.Sprintf("what %q says", m.Keyword)
	}
	if m.Got.Kind() == jsonv.Null {
		what = "is null"
	}
	return what, want
}

var sensitive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass|pwd|secret|token|key|auth($|[^o]|ori[sz])|credential|session|cookie|jwt|signature|otp|\bpin\b|^(request\.)?header\.`)
})

// quote shows a value, unless it may be a secret: the run knows only of those that it has been told of.
func (m misfit) quote() string {
	switch kind := m.Got.Kind(); {
	case kind == jsonv.Undefined:
		return ""
	case kind == jsonv.Array:
		return "an array of " + wording.Count(len(m.Got.Items()), "item")
	case kind == jsonv.Object:
		return "an object with " + wording.Count(len(m.Got.Members()), "key")
	case kind == jsonv.Null || kind == jsonv.Bool:
		return m.Got.Describe()
	case m.Keyword == "false" || m.Schema.Get("format").Str() == "password" || sensitive().MatchString(m.Path):
		return kindOf(m.Got) + ", which is not shown since it may be a secret"
	case !strings.ContainsAny(m.Path, ".[") && kind == jsonv.String: // a whole body may hold anything
		return "text of " + wording.Count(len(m.Got.Str()), "byte")
	}
	return fmt.Sprintf("%s (%s)", wording.Clip(m.Got.String(), maxQuoted), m.Got.Kind())
}
