// Package secret hides known secrets, and the encodings that they commonly
// travel in, from text and values that are about to be shown or saved.
package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const mask = "***"

// A Masker replaces its secrets with ***. It is safe for concurrent use. A nil
// Masker masks nothing.
type Masker struct {
	parent *Masker

	mu    sync.RWMutex
	known map[string]bool
	forms []form // only ever appended to, so readers may keep the slice
}

// New returns a Masker with no secrets.
func New() *Masker { return &Masker{} }

// Child returns a Masker that also masks m's secrets, present and future. What
// is added to the child is not added to m.
func (m *Masker) Child() *Masker { return &Masker{parent: m} }

// Add makes value a secret. One under 6 bytes is masked only as a whole word.
// A single character, such as one box of a code holds, gives nothing away and is ignored.
func (m *Masker) Add(value string) {
	trimmed := strings.TrimSpace(value)
	if m == nil || !Telling(trimmed) {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = map[string]bool{}
	}
	for _, secret := range []string{value, trimmed} {
		if !m.known[secret] {
			m.known[secret] = true
			m.forms = append(m.forms, formsOf(secret)...)
		}
	}
}

// Telling reports whether text is long enough to be a secret.
func Telling(text string) bool { return utf8.RuneCountInString(text) > 1 }

// AddAll adds the secrets that other masks now.
func (m *Masker) AddAll(other *Masker) {
	for ; other != nil; other = other.parent {
		other.mu.RLock()
		values := slices.Collect(maps.Keys(other.known))
		other.mu.RUnlock()
		for _, value := range values {
			m.Add(value)
		}
	}
}

// Mask returns text with each secret replaced. Secrets that overlap become one ***.
func (m *Masker) Mask(text string) string {
	spans := m.find(text)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(mask)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// Contains reports whether text holds anything that Mask would replace.
func (m *Masker) Contains(text string) bool { return len(m.find(text)) > 0 }

func (m *Masker) find(text string) (spans []span) {
	if m.empty() {
		return nil
	}
	cuts := cutsIn(text)
	for ; m != nil; m = m.parent {
		for _, f := range m.own() {
			spans = f.appendCut(f.appendWhole(spans, text), text, cuts)
		}
	}
	return spans
}

func (m *Masker) own() []form {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.forms
}

func (m *Masker) empty() bool { return m == nil || len(m.own()) == 0 && m.parent.empty() }
