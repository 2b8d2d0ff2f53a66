package suite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/tags"
)

// A Filter selects the sequences that match each of its fields that is set.
// The zero Filter selects all but the helpers.
type Filter struct {
	Names       []string // any of these, as [Suite.FindCase] takes them; they may be helpers
	Folders     []string // any of these folders or doublestar globs
	Tags        []string // any of these
	ExcludeTags []string // none of these
	Search      string   // text in the name, path, case, description or tags, in any case
}

// A NoMatchError says that a filter selects nothing, and what there is to select.
type NoMatchError struct {
	Folders, Tags []string // all that exist
	message       string
}

func (e *NoMatchError) Error() string { return e.message }

// Select returns the sequences that f matches, in path order, unloadable ones included,
// and a file with cases as one sequence for each. Selecting nothing is a [*NoMatchError].
// A name or folder that matches nothing while another does is an error of a different type.
func (s *Suite) Select(f Filter) ([]*Sequence, error) {
	var err error
	if f.Tags, err = tags.Normalize(f.Tags); err != nil {
		return nil, fmt.Errorf("tags to select: %w", err)
	}
	if f.ExcludeTags, err = tags.Normalize(f.ExcludeTags); err != nil {
		return nil, fmt.Errorf("tags to exclude: %w", err)
	}
	named, err := s.selectNames(f.Names)
	if err != nil {
		return nil, err
	}
	inFolders, err := s.selectFolders(f.Folders, named)
	if err != nil {
		return nil, err
	}
	var selected []*Sequence
	for _, seq := range s.Sequences {
		placed := inFolders[seq] || len(f.Folders) == 0 && (named[seq] != nil || !seq.IsHelper())
		if !placed || !f.matchesTags(seq) {
			continue
		}
		for _, one := range seq.EachCase() {
			if (len(f.Names) == 0 || named.has(seq, one.Case.Name)) && f.matchesSearch(one) {
				selected = append(selected, one)
			}
		}
	}
	if len(selected) == 0 {
		return nil, s.explainEmpty(f)
	}
	return selected, nil
}

// A naming lists the cases that were named of each file, with "" for all of it.
type naming map[*Sequence][]string

func (n naming) has(file *Sequence, caseName string) bool {
	return slices.Contains(n[file], "") || slices.Contains(n[file], caseName)
}

func (s *Suite) selectNames(names []string) (naming, error) {
	named := naming{}
	var unknown []error
	for _, name := range names {
		file, _ := s.cutCase(name)
		matches := s.lookup(file)
		found, err := s.FindCase(name)
		switch {
		case err == nil:
			named[matches[0]] = append(named[matches[0]], found.Case.Name)
		case len(matches) <= 1:
			unknown = append(unknown, err)
		case s.byName[file] == nil:
			return nil, err
		default: // files that share a name are selected, and fail
			for _, seq := range matches {
				named[seq] = []string{""}
			}
		}
	}
	err := errors.Join(unknown...)
	if err != nil && len(named) == 0 {
		return nil, s.noMatch(err.Error())
	}
	return named, err
}

func (s *Suite) selectFolders(folders []string, named naming) (map[*Sequence]bool, error) {
	inFolders := map[*Sequence]bool{}
	var empty []string
	for _, typed := range folders {
		folder := strings.Trim(cleanPath(typed), "/")
		found, helpers := false, hasHelperSegment(folder)
		for _, seq := range s.Sequences {
			if (helpers || named[seq] != nil || !seq.IsHelper()) && seq.isUnder(folder) {
				inFolders[seq], found = true, true
			}
		}
		if !found && !doublestar.ValidatePattern(folder) {
			return nil, fmt.Errorf("folder %q is not a valid glob", typed)
		}
		if !found {
			empty = append(empty, typed)
		}
	}
	if len(empty) == 0 {
		return inFolders, nil
	}
	message := "no sequence is in folder " + quoted(empty) + existing("folders", s.folders())
	if len(inFolders) == 0 {
		return nil, s.noMatch(message)
	}
	return nil, errors.New(message)
}

// isUnder takes folder literally first, since a real one may be named "[id]".
func (s *Sequence) isUnder(folder string) bool {
	if folder == "" || folder == "." || strings.HasPrefix(s.Path+"/", folder+"/") {
		return true
	}
	if s.maybeFolder && couldHold(s.Path, folder) {
		return true
	}
	matched, _ := doublestar.Match(folder+"/**", s.Path) // the caller reports a bad pattern
	file, _ := doublestar.Match(folder, s.Path)
	return s.Path != "" && (matched || file)
}

// couldHold reports whether a pattern might match something beneath dir.
func couldHold(dir, pattern string) bool {
	parts := strings.Split(pattern, "/")
	for i, segment := range strings.Split(dir, "/") {
		if i == len(parts) {
			return true
		}
		// A part is invalid by itself where braces span segments.
		matched, err := doublestar.Match(parts[i], segment)
		if parts[i] == "**" || err != nil {
			return true
		}
		if !matched {
			return false
		}
	}
	return true
}

func (f Filter) matchesTags(seq *Sequence) bool {
	return seq.tagsUnreadable ||
		(len(f.Tags) == 0 || tags.AnyOf(seq.Tags, f.Tags)) && !tags.AnyOf(seq.Tags, f.ExcludeTags)
}

func (f Filter) matchesSearch(seq *Sequence) bool {
	search := strings.ToLower(strings.TrimSpace(f.Search))
	return search == "" || slices.ContainsFunc(append([]string{seq.Name, seq.Path, seq.Case.Name, seq.Description}, seq.Tags...),
		func(text string) bool { return strings.Contains(strings.ToLower(text), search) })
}

func (s *Suite) explainEmpty(f Filter) error {
	var terms []string
	term := func(what string, values ...string) {
		if cmp.Or(values...) != "" {
			terms = append(terms, what+" "+quoted(values))
		}
	}
	term("name", f.Names...)
	term("folder", f.Folders...)
	term("tag", f.Tags...)
	term("no tag", f.ExcludeTags...)
	term("text", f.Search)
	switch {
	case len(s.Sequences) == 0:
		return s.noMatch("no sequences found: the folder holds no sequence files")
	case len(terms) == 0:
		return s.noMatch(`no sequences found but helpers, which run only when they or their "_" folder are named` +
			existing("folders", s.folders()))
	}
	return s.noMatch("no sequence matches " + strings.Join(terms, " and ") +
		existing("tags", s.tags()) + existing("folders", s.folders()))
}

func (s *Suite) noMatch(message string) error { return &NoMatchError{s.folders(), s.tags(), message} }

func (s *Suite) folders() []string {
	set := map[string]bool{}
	for _, seq := range s.Sequences {
		for dir := path.Dir(seq.Path); dir != "." && !set[dir]; dir = path.Dir(dir) {
			set[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(set))
}

func (s *Suite) tags() []string {
	set := map[string]bool{}
	for _, seq := range s.Sequences {
		for _, tag := range seq.Tags {
			set[tag] = true
		}
	}
	return slices.Sorted(maps.Keys(set))
}

func existing(what string, all []string) string {
	if len(all) == 0 {
		return "; there are no " + what
	}
	return "; the " + what + " are " + wording.List(all, maxListed)
}

func quoted(values []string) string {
	all := make([]string, len(values))
	for i, value := range values {
		all[i] = fmt.Sprintf("%q", value)
	}
	return strings.Join(all, " or ")
}
