package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

// A tree is a file system as discovery sees it. Its listings leave out what
// holds no sequences, and record the failures that a glob would pass over.
type tree struct {
	fs.FS
	files   []string
	broken  []*Sequence
	links   []string // linked folders, still to be searched
	folders []fs.FileInfo
	linked  bool // the search has passed through a link, so folders can repeat
}

// discover returns the files that may be sequences, and a failed Sequence for
// each place that could not be searched.
func discover(fsys fs.FS) (files []string, broken []*Sequence, err error) {
	if _, err := fs.ReadDir(fsys, "."); err != nil {
		return nil, nil, fmt.Errorf("read the folder of sequences: %w", textfile.WithoutPath(err))
	}
	// Links come last, so that a file keeps its real path if it has one in the tree.
	t := &tree{FS: fsys, links: []string{"."}}
	for ; len(t.links) > 0; t.linked = true {
		root := t.links[0]
		t.links = t.links[1:]
		err := doublestar.GlobWalk(subtree{t, root}, "**", func(name string, _ fs.DirEntry) error {
			t.files = append(t.files, path.Join(root, name))
			return nil
		}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, nil, fmt.Errorf("search %s for sequences: %w", root, err)
		}
	}
	return t.files, t.broken, nil
}

// A subtree is the part of a tree under one folder.
type subtree struct {
	tree *tree
	root string
}

func (s subtree) Open(name string) (fs.File, error) { return s.tree.Open(path.Join(s.root, name)) }

func (s subtree) ReadDir(name string) ([]fs.DirEntry, error) {
	return s.tree.list(path.Join(s.root, name)), nil
}

func (t *tree) list(dir string) []fs.DirEntry {
	info, err := fs.Stat(t.FS, dir)
	if err == nil && t.linked && slices.ContainsFunc(t.folders, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		return nil
	}
	t.folders = append(t.folders, info)
	entries, err := fs.ReadDir(t.FS, dir)
	if err != nil {
		t.fail(dir, "cannot read the folder", err)
	}
	var kept []fs.DirEntry
	for _, entry := range entries {
		if t.keep(dir, entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (t *tree) keep(dir string, entry fs.DirEntry) bool {
	name := entry.Name()
	if strings.HasPrefix(name, ".") || name == "node_modules" {
		return false
	}
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir() || mayBeSequence(name)
	}
	link := path.Join(dir, name)
	switch target, err := fs.Stat(t.FS, link); {
	case err != nil:
		t.fail(link, "cannot follow the symbolic link", err)
	case !target.IsDir():
		return mayBeSequence(name)
	case !os.SameFile(target, target): // only the system's own files have an identity
		t.fail(link, "cannot follow the symbolic link", errors.New("this file system cannot show whether it loops"))
	default:
		t.links = append(t.links, link)
	}
	return false
}

func (t *tree) fail(name, what string, err error) {
	seq := unloadable(name, "", Problem{Message: fmt.Sprintf("%s: %v", what, textfile.WithoutPath(err))})
	seq.maybeFolder = !mayBeSequence(path.Base(name))
	t.broken = append(t.broken, seq)
}

func mayBeSequence(name string) bool { return format.IsFileName(name) || isYAMLName(name) }
