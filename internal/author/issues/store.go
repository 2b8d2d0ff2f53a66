package issues

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

const (
	lockTimeout = 30 * time.Second
	lockPoll    = 5 * time.Millisecond
)

// A Store is a folder of issues. Writers take turns through a lock file;
// readers need none, since files are replaced whole.
type Store struct {
	dir string
	now func() time.Time
}

// NewStore returns the store in dir, usually .seqtest/issues. The folder is
// created with the first issue.
func NewStore(dir string) *Store {
	return &Store{dir: dir, now: func() time.Time { return time.Now().UTC() }}
}

func (s *Store) itemDir() string { return filepath.Join(s.dir, "items") }

// An entry is one file in the store.
type entry struct {
	Issue // if err is set, only Path, and ID as far as it is known
	doc   *document
	err   error
}

// scan reads every issue, in order of id.
func (s *Store) scan() ([]entry, error) {
	files, err := os.ReadDir(s.itemDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Coded(codeReadFailed, "read the issues: %w", err)
	}
	var entries []entry
	for _, file := range files {
		name := file.Name()
		if !file.IsDir() && !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), ".md") {
			path := filepath.Join(s.itemDir(), name)
			data, err := os.ReadFile(path)
			entries = append(entries, s.parse(path, data, err))
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.ID, b.ID) })
	return entries, nil
}

// parse turns the outcome of reading or encoding a file into an entry.
func (s *Store) parse(path string, data []byte, err error) entry {
	var e entry
	if err == nil {
		e.doc, err = parseDocument(data)
	}
	if err == nil {
		e.Issue, err = e.doc.issue()
	}
	if err != nil {
		known := Issue{ID: cmp.Or(e.ID, idInName(filepath.Base(path))), Path: path}
		return entry{Issue: known, err: fault.Coded(codeReadFailed, "%s: %w", path, err)}
	}
	e.Path = path
	if e.SequenceFile == "" {
		if _, err := os.Stat(filepath.Join(s.ReproDir(), reproFileOf(path))); err == nil {
			e.SequenceFile = reproFileOf(path)
		}
	}
	return e
}

var numberedName = regexp.MustCompile(`^(?:bug|feature)-(\d+)`)

// idInName returns the id in the name of an issue or a repro, or 0.
func idInName(name string) int {
	if match := numberedName.FindStringSubmatch(name); match != nil {
		if id, err := parseID(match[1]); err == nil {
			return id
		}
	}
	return 0
}

// Get returns one issue. An id of 0 counts as not given.
func (s *Store) Get(id int) (Issue, error) {
	e, err := s.find(id)
	return e.Issue, err
}

func (s *Store) find(id int) (entry, error) {
	if id == 0 {
		return entry{}, fault.Coded(codeMissingID, `"id" is required: the number of an issue`)
	}
	entries, err := s.scan()
	if err != nil {
		return entry{}, err
	}
	matches := slices.DeleteFunc(entries, func(e entry) bool { return e.ID != id })
	switch len(matches) {
	case 0:
		return entry{}, fault.Coded(codeNotFound, "there is no issue %d in %s", id, s.itemDir())
	case 1:
		return matches[0], matches[0].err
	default:
		return entry{}, fault.Coded(codeReadFailed, "%s and %s both have id %d; change one", matches[0].Path, matches[1].Path, id)
	}
}

// lock keeps other writers out until unlock is called.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return nil, fault.Coded(codeWriteFailed, "create the issues folder: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockTimeout, fmt.Errorf("another process has held it for %v", lockTimeout))
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fault.Coded(codeWriteFailed, "lock %s: %w", lock.Path(), cmp.Or(context.Cause(ctx), err))
	}
	return func() { _ = lock.Unlock() }, nil
}

// update changes one issue's document under the lock.
func (s *Store) update(ctx context.Context, id int, change func(entry) error) (Issue, error) {
	// Looking first keeps a refused call from creating the folder.
	if _, err := s.find(id); err != nil {
		return Issue{}, err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return Issue{}, err
	}
	defer unlock()
	e, err := s.find(id)
	if err != nil {
		return Issue{}, err
	}
	if err := change(e); err != nil {
		return Issue{}, err
	}
	return s.write(e.Path, e.doc)
}

// write saves a document, unless it could not be read back.
func (s *Store) write(path string, doc *document) (Issue, error) {
	data, err := doc.encode()
	e := s.parse(path, data, err)
	if e.err != nil {
		return Issue{}, fault.Coded(codeWriteFailed, "the change would leave an unreadable file: %w", e.err)
	}
	if err := atomicfile.Write(path, data); err != nil {
		return Issue{}, fault.Coded(codeWriteFailed, "%w", err)
	}
	return e.Issue, nil
}
