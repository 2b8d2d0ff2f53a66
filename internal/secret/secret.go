// Package secret hides known secrets from text and values that are about to be shown or saved.
//
// A secret is found behind escapes, which are undone in the text (escapes.go), and in the
// forms that are made from it (forms.go), which an index holds with case and white space
// folded away (index.go). So the time to mask grows with the text, and hardly with the secrets.
package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode/utf8"
)

const mask = "***"

// A Masker replaces its secrets with ***. It is safe for concurrent use. A nil
// Masker masks nothing.
type Masker struct {
	parent *Masker

	mu      sync.RWMutex
	known   map[entry]bool
	pending []entry // known, and indexed only once there is text to mask
	index   index
	tails   index
}

// An entry is one secret.
type entry struct {
	text string
	// compound is set if it has public parts, such as keys, and secret ones that are
	// entries too. It is then masked only where it is whole.
	compound bool
	// verbatim is set if it is ordinary text once decoded or in another case. It is then masked only as it is.
	verbatim bool
}

// New returns a Masker with no secrets.
func New() *Masker { return &Masker{} }

// Child returns a Masker that also masks m's secrets, present and future. What
// is added to the child is not added to m.
func (m *Masker) Child() *Masker { return &Masker{parent: m} }

// Root returns the Masker that m descends from, whose secrets all its children mask.
func (m *Masker) Root() *Masker {
	for m.parent != nil {
		m = m.parent
	}
	return m
}

// Add makes value a secret, and those of its parts that are shown alone: the fields of JSON, long
// lines and the password of a URL. One under 6 bytes is masked only as a whole word. A single
// character, such as one box of a code holds, gives nothing away and is ignored, as is a word like true.
func (m *Masker) Add(value string) {
	value = strings.TrimSpace(value)
	if m == nil || slices.Contains(settingWords, value) {
		return
	}
	parts, compound := partsOf(value)
	if m.learn(entry{text: value, compound: compound}) {
		for _, part := range parts {
			m.Add(part)
		}
	}
}

var settingWords = []string{"true", "false", "null", "yes", "no", "on", "off", "{}", "[]"}

// A value shorter than this that no step has used is more likely a count or a status than a secret.
const minUnused = 4

// AddUnused is [Masker.Add] for a value that a file names, and that no step may ever use.
func (m *Masker) AddUnused(value string) {
	if len(strings.TrimSpace(value)) >= minUnused {
		m.Add(value)
	}
}

// AddVariables is [Masker.AddUnused] for the values of environment variables. Unlike os.Getenv it does not
// tell go test that they were read: a token that changes with each job would keep every result from its cache.
func (m *Masker) AddVariables(names []string) {
	for _, name := range names {
		value, _ := syscall.Getenv(name)
		m.AddUnused(value)
	}
}

func (m *Masker) learn(e entry) (isNew bool) {
	if m == nil || !Telling(e.text) {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known[e] {
		return false
	}
	if m.known == nil {
		m.known = map[entry]bool{}
	}
	e.text = strings.Clone(e.text) // it may be a small part of a large answer
	m.known[e] = true
	m.pending = append(m.pending, e)
	return true
}

// Telling reports whether text is long enough to be a secret.
func Telling(text string) bool { return utf8.RuneCountInString(text) > 1 }

// AddAll adds the secrets that other masks now.
func (m *Masker) AddAll(other *Masker) {
	for ; other != nil; other = other.parent {
		other.mu.RLock()
		entries := slices.Collect(maps.Keys(other.known))
		other.mu.RUnlock()
		for _, e := range entries {
			m.learn(e)
		}
	}
}

// A Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// Ranges returns the places in text that hold secrets, in order. Secrets that overlap share a range.
func (m *Masker) Ranges(text string) []Range {
	if text == "" || m.Empty() {
		return nil
	}
	return behindEscapes(text, maxEscapings, m.search)
}

// Copies is [Masker.Ranges] without what is only like a secret, as a user's name may be like its
// password: a text in another case or spacing, or a start that no ellipsis follows.
func (m *Masker) Copies(text string) []Range {
	ranges := m.Ranges(text)
	if len(ranges) == 0 {
		return nil
	}
	all := New()
	all.AddAll(m)
	var finders []*Finder
	for e := range all.known {
		finders = append(finders, NewFinder(e.text))
	}
	return slices.DeleteFunc(ranges, func(r Range) bool {
		found := text[r.Start:r.End]
		spells := func(f *Finder) bool { return len(f.All(found)) > 0 || len(f.All(unescape(found))) > 0 }
		isCut := strings.HasPrefix(text[r.End:], "…") || strings.HasSuffix(text[:r.Start], "…")
		return !isCut && !slices.ContainsFunc(finders, spells)
	})
}

func (m *Masker) search(text string) (found []Range) {
	for ; m != nil; m = m.parent {
		m.indexPending()
		m.mu.RLock()
		found = m.index.search(found, text)
		found = m.tails.searchTails(found, text)
		m.mu.RUnlock()
	}
	return found
}

func (m *Masker) indexPending() {
	m.mu.RLock()
	none := len(m.pending) == 0
	m.mu.RUnlock()
	if none {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.pending {
		for _, f := range e.forms() {
			m.index.insert(f)
		}
		for _, f := range e.tails() {
			m.tails.insert(f)
		}
	}
	m.pending = nil
}

// merged puts ranges in order, and joins those that overlap.
func merged(ranges []Range) []Range {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	out := ranges[:0]
	for _, r := range ranges {
		if last := len(out) - 1; last >= 0 && r.Start < out[last].End {
			out[last].End = max(out[last].End, r.End)
		} else {
			out = append(out, r)
		}
	}
	return out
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

// Shows reports whether saved is text with any of its secrets masked, or none. What
// was saved earlier may hold a text that was not yet known to be a secret.
func (m *Masker) Shows(text, saved string) bool {
	done := 0
	for _, r := range m.Ranges(text) {
		rest, ok := strings.CutPrefix(saved, text[done:r.End])
		if !ok {
			rest, ok = strings.CutPrefix(saved, text[done:r.Start]+mask)
		}
		if !ok {
			return false
		}
		saved = rest
		done = r.End
	}
	return saved == text[done:]
}

// Contains reports whether text holds anything that Mask would replace.
func (m *Masker) Contains(text string) bool { return len(m.Ranges(text)) > 0 }

// Empty reports whether m has no secrets.
func (m *Masker) Empty() bool {
	if m == nil {
		return true
	}
	m.mu.RLock()
	own := len(m.known)
	m.mu.RUnlock()
	return own == 0 && m.parent.Empty()
}
