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

// A Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// Ranges returns the places in text that hold secrets, in order. Secrets that overlap share a range.
func (m *Masker) Ranges(text string) (ranges []Range) {
	spans := m.find(text)
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, s := range spans {
		if last := len(ranges) - 1; last >= 0 && s.start < ranges[last].End {
			ranges[last].End = max(ranges[last].End, s.end)
		} else {
			ranges = append(ranges, Range{s.start, s.end})
		}
	}
	return ranges
}

// Mask returns text with each of its [Masker.Ranges] replaced.
func (m *Masker) Mask(text string) string {
	ranges := m.Ranges(text)
	if len(ranges) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, r := range ranges {
		out.WriteString(text[done:r.Start])
		out.WriteString(mask)
		done = r.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// Contains reports whether text holds anything that Mask would replace.
func (m *Masker) Contains(text string) bool { return len(m.find(text)) > 0 }

func (m *Masker) find(text string) (spans []span) {
	if m.Empty() {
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

// Empty reports whether m has no secrets.
func (m *Masker) Empty() bool { return m == nil || len(m.own()) == 0 && m.parent.Empty() }
