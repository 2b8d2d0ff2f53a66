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

func (c *check) malformed(where, want string, at node, why error) {
	c.add(contract.Finding{Name: c.name(where, "is malformed"), Message: fmt.Sprintf("%s is malformed: %v", where, why), Want: want, At: at.position()})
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
		if m.flaw != "" {
			c.unchecked(m.path, m.at, errors.New(m.flaw))
			continue
		}
		what, want := m.describe()
		name := c.name(m.path, what)
		if !c.named[name] { // which spares a long list the quoting
			c.add(contract.Finding{Name: name, Message: m.path + " " + what, Got: m.quote(), Want: want, At: m.at})
		}
	}
}

// describe says in two words what is wrong, and then what is wanted.
func (m misfit) describe() (what, want string) {
	rule := m.schema.Get(m.keyword)
	what = "fails " + m.keyword
	want = m.keyword + " " + wording.Clip(rule.String(), maxQuoted)
	switch m.keyword {
	case "required":
		return "is missing", "a value, since it is required"
	case "false":
		return "is unexpected", "no value here"
	case "type":
		var types []string
		rule.EachString(func(name string) { types = append(types, name) })
		return "is " + m.got.Kind().String(), strings.Join(types, " or ")
	case "anyOf":
		want = fmt.Sprintf("a value that fits any of the %d choices", len(rule.Items()))
	case "oneOf":
		want = fmt.Sprintf("a value that fits exactly one of the %d choices", len(rule.Items()))
	case "not", "contains", "propertyNames":
		want = fmt.Sprintf("what %q says", m.keyword)
	}
	if m.got.Kind() == jsonv.Null {
		what = "is null"
	}
	return what, want
}

var sensitive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass|pwd|secret|token|key|auth($|[^o]|ori[sz])|credential|session|cookie|jwt|signature|otp|\bpin\b|^(request\.)?header\.`)
})

// quote shows a value, unless it may be a secret: the run knows only of those that it has been told of.
func (m misfit) quote() string {
	switch kind := m.got.Kind(); {
	case kind == jsonv.Undefined:
		return ""
	case kind == jsonv.Array:
		return "an array of " + wording.Count(m.got.Len(), "item")
	case kind == jsonv.Object:
		return "an object with " + wording.Count(m.got.Len(), "key")
	case kind == jsonv.Null || kind == jsonv.Bool:
		return m.got.Describe()
	case m.keyword == "false" || m.schema.Get("format").Str() == "password" || sensitive().MatchString(m.path):
		return kindOf(m.got) + ", which is not shown since it may be a secret"
	case !strings.ContainsAny(m.path, ".[") && kind == jsonv.String: // a whole body may hold anything
		return "text of " + wording.Count(len(m.got.Str()), "byte")
	}
	return fmt.Sprintf("%s (%s)", wording.Clip(m.got.String(), maxQuoted), m.got.Kind())
}
