package check

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/seqtest/seqtest/suite"
)

// choose returns, in path order, the sequences at paths and those that they reach.
func choose(tree *suite.Suite, root string, paths []string) ([]*suite.Sequence, error) {
	if len(tree.Sequences) == 0 {
		return nil, fmt.Errorf("%s holds no sequence files", root)
	}
	chosen := map[*suite.Sequence]bool{}
	under := map[string][]*suite.Sequence{".": tree.Sequences} // by their paths, and those of their folders
	for _, seq := range tree.Sequences {
		for at := seq.Path; at != path.Dir(at) && at != ""; at = path.Dir(at) {
			under[at] = append(under[at], seq)
		}
	}
	for _, typed := range paths {
		found, err := at(tree, under, root, typed)
		if err != nil {
			return nil, err
		}
		for _, seq := range found {
			for _, reached := range tree.Reach(seq) {
				chosen[reached] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(tree.Sequences), func(seq *suite.Sequence) bool { return len(paths) > 0 && !chosen[seq] }), nil
}

// at reads typed as a path from the working directory, else from the root, else as a name.
func at(tree *suite.Suite, under map[string][]*suite.Sequence, root, typed string) ([]*suite.Sequence, error) {
	relative, inside := within(root, typed)
	if _, holdsRoot := within(typed, root); holdsRoot {
		return tree.Sequences, nil
	}
	if found := under[relative]; inside && len(found) > 0 {
		return found, nil
	}
	if found := under[path.Clean(filepath.ToSlash(typed))]; len(found) > 0 {
		return found, nil
	}
	seq, err := tree.Find(typed)
	if err == nil {
		return []*suite.Sequence{seq}, nil
	}
	if _, missing := os.Stat(typed); missing != nil {
		return nil, err
	} else if inside {
		return nil, fmt.Errorf("there is no sequence at %s", typed)
	}
	return nil, fmt.Errorf("%s is outside the sequences folder %s; name its folder with --dir", typed, root)
}

// Overlaps reports whether both paths exist, and one is or holds the other.
func Overlaps(a, b string) bool {
	_, holds := within(a, b)
	_, held := within(b, a)
	return holds || held
}

// within returns the way from a folder to a file, and whether it stays inside. Links within the folder are not followed.
func within(folder, file string) (relative string, inside bool) {
	top, err := os.Stat(folder)
	at, absErr := filepath.Abs(file)
	if _, missing := os.Lstat(file); err != nil || absErr != nil || missing != nil {
		return "", false
	}
	for relative = "."; ; at, relative = filepath.Dir(at), path.Join(filepath.Base(at), relative) {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, top) {
			return relative, true
		}
		if at == filepath.Dir(at) {
			return "", false
		}
	}
}
