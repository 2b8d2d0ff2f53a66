package suite

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/wording"
)

// A Suite is a tree of sequences. It is not changed once made, so goroutines
// may share it. The zero Suite is empty.
type Suite struct {
	// Sequences are in path order, helpers and unloadable files included.
	// Those that are only in memory come last.
	Sequences []*Sequence

	byName, byID, byPath, byFoldedPath, byBase index

	hints *hints
}

type index map[string][]*Sequence

func (x index) add(key string, seq *Sequence) {
	if key != "" {
		x[key] = append(x[key], seq)
	}
}

func newSuite(seqs []*Sequence) *Suite {
	slices.SortStableFunc(seqs, inPathOrder)
	s := &Suite{seqs, index{}, index{}, index{}, index{}, index{}, &hints{byName: map[string]string{}}}
	for _, seq := range seqs {
		if !seq.nameless {
			s.byName.add(seq.Name, seq)
		}
		s.byID.add(seq.ID, seq)
		if seq.Path != "" {
			folded := foldPath(seq.Path)
			s.byPath.add(seq.Path, seq)
			s.byFoldedPath.add(folded, seq)
			s.byBase.add(path.Base(folded), seq)
		}
	}
	return s
}

func inPathOrder(a, b *Sequence) int {
	if (a.Path == "") != (b.Path == "") {
		return len(b.Path) - len(a.Path)
	}
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Name, b.Name), strings.Compare(a.Case.Name, b.Case.Name))
}

func foldPath(file string) string { return strings.ToLower(format.TrimExt(file)) }

// cleanPath tolerates "./" and backslashes in a path that someone typed.
func cleanPath(typed string) string { return path.Clean(strings.ReplaceAll(typed, `\`, "/")) }

// A FindError says that a name or id stands for no sequence, or for several.
type FindError struct {
	Matches []*Sequence // empty if there is no such sequence
	message string
	hint    func() string // it searches every name, so it waits until the error is read
}

func (e *FindError) Error() string {
	if e.hint == nil {
		return e.message
	}
	return e.message + e.hint()
}

// Find returns the sequence with this name, else this path, else this file name.
// In the last two, case and the extension do not count. It returns an unloadable
// sequence like any other. Errors are of type [*FindError].
func (s *Suite) Find(name string) (*Sequence, error) {
	matches := s.lookup(name)
	if len(matches) == 0 {
		return nil, &FindError{message: fmt.Sprintf("no sequence is named %q", name), hint: func() string { return s.nameHint(name) }}
	}
	return only(matches, fmt.Sprintf("%q", name))
}

// FindID returns the one sequence with this id. Errors are of type [*FindError].
func (s *Suite) FindID(id string) (*Sequence, error) {
	if len(s.byID[id]) == 0 {
		return nil, &FindError{message: fmt.Sprintf("no sequence has the id %q", id)}
	}
	return only(s.byID[id], fmt.Sprintf("the id %q", id))
}

func (s *Suite) lookup(name string) []*Sequence {
	if matches := s.byName[name]; matches != nil {
		return matches
	}
	file := cleanPath(name)
	for _, matches := range [][]*Sequence{
		s.byPath[file], s.byPath[file+".json"], s.byPath[file+".jsonc"], s.byFoldedPath[foldPath(file)], s.byBase[foldPath(file)],
	} {
		if matches != nil {
			return matches
		}
	}
	return nil
}

func only(matches []*Sequence, what string) (*Sequence, error) {
	if len(matches) == 1 {
		return matches[0], nil
	}
	return nil, &FindError{Matches: slices.Clone(matches), message: fmt.Sprintf("%s is ambiguous: it matches %s", what, wording.List(labels(matches), maxListed))}
}

// hints are those of the missing names that have been looked for.
type hints struct {
	mu     sync.Mutex
	byName map[string]string
}

// nameHint searches for each name once, and in a large tree only for the first few, since each search reads the whole tree.
func (s *Suite) nameHint(name string) string {
	const mostNamesRead = 100_000
	if s.hints == nil {
		return ""
	}
	s.hints.mu.Lock()
	defer s.hints.mu.Unlock()
	hint, known := s.hints.byName[name]
	if !known && len(s.hints.byName)*len(s.Sequences) < mostNamesRead {
		hint = s.searchNames(name)
		s.hints.byName[name] = hint
	}
	return hint
}

func (s *Suite) searchNames(name string) string {
	var names, paths, unread []string
	for _, seq := range s.Sequences {
		if seq.nameless {
			unread = append(unread, seq.Path)
		} else {
			names = append(names, seq.Name)
		}
		paths = append(paths, format.TrimExt(seq.Path))
	}
	hint := wording.Hint(format.TrimExt(name), slices.Concat(names, paths))
	if hint != "" {
		return hint
	}
	if len(names) > 0 {
		hint = "; the names are " + wording.List(names, maxListed)
	}
	if len(unread) > 0 {
		hint += "; no name could be read from " + wording.List(unread, maxListed)
	}
	return hint
}

func (s *Suite) resolve(c call) (*Sequence, error) {
	if c.kind == callByID {
		return s.FindID(c.target)
	}
	return s.Find(c.target)
}

// Reach returns seq, then once each every sequence that it can run, at any
// depth, auth included. A target that is missing or behind a token is left out.
func (s *Suite) Reach(seq *Sequence) []*Sequence {
	reached, seen := []*Sequence{seq}, map[*Sequence]bool{seq: true}
	for i := 0; i < len(reached); i++ {
		for _, c := range reached[i].calls {
			if target, err := s.resolve(c); err == nil && !seen[target] {
				seen[target] = true
				reached = append(reached, target)
			}
		}
	}
	return reached
}

// With returns a suite in which seqs replace the sequences that have their names
// or paths, with the checks across files done afresh. Among seqs the later wins,
// except that two files with one name are duplicates. The new suite holds
// copies of seqs, so look them up in it.
func (s *Suite) With(seqs ...*Sequence) *Suite {
	var kept []*Sequence
	paths, names, memoryNames := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, seq := range slices.Backward(seqs) {
		inMemory := seq.Path == ""
		if paths[seq.Path] || memoryNames[seq.Name] || inMemory && names[seq.Name] {
			continue
		}
		kept = append(kept, seq)
		paths[seq.Path] = !inMemory
		if !seq.nameless {
			names[seq.Name], memoryNames[seq.Name] = true, inMemory
		}
	}
	for _, seq := range s.Sequences {
		if !paths[seq.Path] && (seq.nameless || !names[seq.Name]) {
			kept = append(kept, seq)
		}
	}
	for i, seq := range kept {
		own := *seq
		own.Errors, own.crossErrors = seq.OwnErrors(), 0
		own.twin = false
		kept[i] = &own
	}
	return link(kept)
}

// maxListed is how many things a message lists.
const maxListed = 30

func labels(seqs []*Sequence) []string {
	all := make([]string, len(seqs))
	for i, seq := range seqs {
		all[i] = seq.label()
	}
	return all
}
