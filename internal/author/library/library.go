// Package library holds the sequences that an author works with: drafts that are
// only in memory, and the files of the project, of the user and of issues. Every
// lookup reads the files as they are now; while one does not load, its last good
// version stands in for it. A file that changes wins over what is in memory. Errors have codes.
package library

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// A Location is one of the folders that hold sequences.
type Location string

// The locations, in the order in which they are searched.
const (
	Project Location = "project"
	Global  Location = "global"
	Issue   Location = "issue"
)

// Roots are the folders. One that is empty or missing holds nothing.
type Roots struct{ Project, Global, Issues string }

// A Library is safe for concurrent use.
type Library struct {
	table *step.Table

	mu     sync.Mutex
	roots  []*root
	memory []held

	envNames atomic.Pointer[[]string] // apart from the lock, which is held while the files are read
}

// A root is a location as it was last read.
type root struct {
	location Location
	dir      string
	err      error
	disk     *suite.Suite               // as the files are
	usable   *suite.Suite               // with last good versions
	good     map[string]*suite.Sequence // by path
	stale    map[string]suite.Problem   // by path
}

// A held sequence is in memory: a draft, or a file that was loaded.
type held struct {
	draft *suite.Sequence
	root  *root
	file  string
	// hides is the saved sequence of its name as that was when this one was held, if there was one.
	hides *suite.Sequence
	// yielded is the name that a draft had until a file of that name changed.
	yielded string
}

func (h held) is(other held) bool {
	return h.draft == other.draft && h.root == other.root && h.file == other.file
}

// New reads the folders once, so that it knows a good version of each file.
func New(table *step.Table, roots Roots) *Library {
	l := &Library{table: table}
	for _, r := range []root{{location: Project, dir: roots.Project}, {location: Global, dir: roots.Global}, {location: Issue, dir: roots.Issues}} {
		r.good = map[string]*suite.Sequence{}
		l.roots = append(l.roots, &r)
	}
	l.refresh()
	return l
}

// read locks the library and brings it up to date. The caller must call unlock.
func (l *Library) read() (unlock func()) {
	l.mu.Lock()
	l.refresh()
	return l.mu.Unlock
}

func (l *Library) refresh() {
	var envNames []string
	for _, r := range l.roots {
		r.refresh(l.table)
		envNames = append(envNames, plan.EnvNamesIn(r.disk, os.DirFS(r.dir))...)
	}
	l.envNames.Store(&envNames)
	l.yieldToFiles()
}

// EnvNames returns the variables that the files of every location named when they were last read.
func (l *Library) EnvNames() []string { return *l.envNames.Load() }

func (r *root) refresh(table *step.Table) {
	r.disk, r.err, r.stale = &suite.Suite{}, nil, map[string]suite.Problem{}
	if r.dir != "" {
		if tree, err := suite.Load(os.DirFS(r.dir), table); err == nil {
			r.disk = tree
		} else if !errors.Is(err, fs.ErrNotExist) {
			r.err = fault.Coded(fault.LoadFailed, "%s: %w", r.dir, err)
		}
	}
	var standIns []*suite.Sequence
	for _, seq := range r.disk.Sequences {
		if problems := seq.OwnErrors(); len(problems) == 0 {
			r.good[seq.Path] = seq
		} else if good := r.good[seq.Path]; good != nil {
			standIns, r.stale[seq.Path] = append(standIns, good), problems[0]
		}
	}
	if r.usable = r.disk; standIns != nil {
		r.usable = r.disk.With(standIns...)
	}
}

// Files returns a location's files as they are, helpers and unloadable ones included.
func (l *Library) Files(location Location) ([]*suite.Sequence, error) {
	defer l.read()()
	r := l.root(location)
	return r.disk.Sequences, r.err
}

func (l *Library) root(location Location) *root {
	return l.roots[slices.IndexFunc(l.roots, func(r *root) bool { return r.location == location })]
}

// file returns a file's name as it is opened from the working directory.
func (r *root) file(rel string) string { return filepath.Join(r.dir, filepath.FromSlash(rel)) }

// treePath is a file's path in a tree: absolute outside the project, so that a run can find it.
func (r *root) treePath(rel string) string {
	if r.location == Project {
		return rel
	}
	abs, err := filepath.Abs(r.file(rel))
	if err != nil {
		return r.file(rel)
	}
	return filepath.ToSlash(abs)
}

func (r *root) placed(seq *suite.Sequence) *suite.Sequence {
	moved := *seq
	moved.Path = r.treePath(seq.Path)
	return &moved
}

func byPath(tree *suite.Suite, path string) *suite.Sequence {
	if i := slices.IndexFunc(tree.Sequences, func(seq *suite.Sequence) bool { return seq.Path == path }); i >= 0 {
		return tree.Sequences[i]
	}
	return nil
}

// sequence returns nil while the file is gone.
func (h held) sequence() *suite.Sequence {
	if h.draft != nil {
		return h.draft
	}
	return byPath(h.root.usable, h.file)
}

// hold puts h in memory, in place of whatever has its name.
func (l *Library) hold(h held) {
	name := h.sequence().Name
	h.hides = l.hiddenBy(h)
	l.memory = append(slices.DeleteFunc(l.memory, func(other held) bool {
		return other.sequence() == nil || other.sequence().Name == name
	}), h)
}

// GlobalDir returns the folder of the user's own sequences, or "" if they have no home.
func GlobalDir() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".seqtest", "sequences")
}
