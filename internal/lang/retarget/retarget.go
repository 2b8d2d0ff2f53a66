// Package retarget points a sequence at another server by swapping the scheme,
// host and port of its URLs. The rest of each string stays byte for byte, so
// tokens in it survive.
package retarget

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Map swaps recorded origins for a base one. It is safe for concurrent use.
// A nil Map changes nothing.
type Map struct {
	base     location
	kept     map[string]bool
	recorded sync.Map // a set of origins
	last     atomic.Pointer[located]
}

// New returns a Map onto the origin of baseURL that leaves keepOrigins alone.
// With an empty baseURL it changes nothing. A user name and password in baseURL reach no URL.
func New(baseURL string, keepOrigins []string) (*Map, error) {
	m := &Map{kept: map[string]bool{}}
	if baseURL != "" {
		var err error
		if m.base, err = parseOption("base URL", baseURL); err != nil {
			return nil, err
		}
	}
	for _, keep := range keepOrigins {
		l, err := parseOption("origin to keep", keep)
		if err != nil {
			return nil, err
		}
		if l.user != "" {
			return nil, fmt.Errorf("origin to keep for %s cannot hold a user name or password: only its scheme, host and port are used", l.origin())
		}
		m.kept[l.origin()] = true
	}
	return m, nil
}

// Base returns the origin that URLs are sent to, with no final slash, or "".
func (m *Map) Base() string {
	if m.idle() {
		return ""
	}
	return m.base.origin()
}

func (m *Map) idle() bool { return m == nil || m.base.host == "" }

// URL swaps the origin of an absolute http or https URL, unless that origin is
// kept or its host holds a token.
func (m *Map) URL(u string) string {
	if l, ok := m.movable(u); ok {
		return m.move(l)
	}
	return u
}

// Learn notes u's origin as a recorded one, for Text to swap.
func (m *Map) Learn(u string) {
	if l, ok := m.movable(u); ok {
		m.recorded.Store(l.origin(), true)
	}
}

var urlCondition = regexp.MustCompile(`^\s*\{\{\s*!?\s*url:\s*(?:contains:|matches:\^?)?`)

// Text swaps the origin that s starts with, or that the operand of a {{url:...}}
// condition starts with, if it is a learnt one.
func (m *Map) Text(s string) string {
	if m.idle() || !strings.Contains(s, "://") {
		return s
	}
	prefix := urlCondition.FindString(s)
	text := strings.TrimLeft(s[len(prefix):], " \t\r\n\f")
	if l, ok := m.movable(text); ok {
		if _, learnt := m.recorded.Load(l.origin()); learnt {
			return s[:len(s)-len(text)] + m.move(l)
		}
	}
	return s
}

// Params applies URL to the parameters of a step that urlKeys names, and Text to every other string.
func (m *Map) Params(params jsonv.Value, urlKeys []string) jsonv.Value {
	if m.idle() {
		return params
	}
	out := mapText(params, m.Text)
	for _, key := range urlKeys {
		if u := params.Get(key); u.Kind() == jsonv.String {
			out = out.With(key, mapText(u, m.URL))
		}
	}
	return out
}

func mapText(v jsonv.Value, change func(string) string) jsonv.Value {
	out, _ := v.MapStrings(func(s jsonv.Value) (jsonv.Value, error) { return jsonv.NewString(change(s.Str())), nil })
	return out
}

func (m *Map) movable(s string) (location, bool) {
	if m.idle() {
		return location{}, false
	}
	l, ok := m.locate(s)
	return l, ok && !m.kept[l.origin()]
}

// locate spares the search where s starts as the last URL did, which most do.
func (m *Map) locate(s string) (location, bool) {
	if last := m.last.Load(); last != nil && strings.HasPrefix(s, last.start) {
		l := last.location
		l.rest = s[len(last.start)-len("/"):]
		return l, true
	}
	l, ok := locate(s)
	if ok && strings.HasPrefix(l.rest, "/") {
		m.last.Store(&located{l, s[:len(s)-len(l.rest)] + "/"})
	}
	return l, ok
}

// A located is a location, and its text up to the slash that begins its path.
type located struct {
	location
	start string
}

func (m *Map) move(l location) string { return m.base.scheme + l.user + m.base.host + l.rest }
