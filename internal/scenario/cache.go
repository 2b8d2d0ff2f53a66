package scenario

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

// An entry is a script that carries out an intent, and what it was written against.
type entry struct {
	Script         string   `json:"script" required:"true"`
	Intent         string   `json:"intent"`
	ResolvedCommit string   `json:"resolvedCommit"`
	CoveredPaths   []string `json:"coveredPaths"`
	// CoveredDigest stands for what the covered files held. Without it, they held what the commit does.
	CoveredDigest string        `json:"coveredDigest,omitempty"`
	Irreversible  bool          `json:"irreversible"`
	Replacements  []Replacement `json:"replacements,omitempty"` // oldest first
}

// A Replacement says why a step's script gave way to another.
type Replacement struct {
	Reason  string `json:"reason"`
	Failure string `json:"failure,omitempty"` // of an assertion of the old script
}

func (r Replacement) String() string {
	if r.Failure == "" {
		return fmt.Sprintf("its script was replaced: %q", r.Reason)
	}
	return fmt.Sprintf("its script was replaced after an assertion failed (%s): %q", r.Failure, r.Reason)
}

const entriesKey = "byStepName"

// A cacheFile is the path of the file beside a scenario that holds its entries.
type cacheFile string

func cacheOf(scenarioFile string) cacheFile { return cacheFile(format.CacheOf(scenarioFile)) }

// read returns undefined if there is no file.
func (c cacheFile) read() (jsonv.Value, error) {
	doc, err := textfile.ReadJSONFile(string(c))
	entries := doc.Get(entriesKey)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return jsonv.Value{}, nil
	case err != nil:
		return doc, fmt.Errorf("cannot read the cache %s: %w", c, err)
	case doc.Kind() != jsonv.Object || !entries.IsZero() && entries.Kind() != jsonv.Object:
		return doc, fmt.Errorf(`cannot read the cache %s: it must be {%q: {...}}`, c, entriesKey)
	}
	return doc, nil
}

// find returns the entry of a step, or else why there is none.
func (c cacheFile) find(name, intent string) (found *entry, whyNot string, err error) {
	found, err = c.entry(name)
	switch {
	case found == nil:
		return nil, "it has no cached script", err
	case found.Intent != intent:
		return nil, "its intent has changed since its script was cached", nil
	}
	return found, "", nil
}

// entry returns that of a step, whatever its intent, or nil.
func (c cacheFile) entry(name string) (*entry, error) {
	doc, err := c.read()
	value := doc.Get(entriesKey).Get(name)
	if err != nil || value.IsZero() {
		return nil, err
	}
	known := jsonv.NewObject()
	for _, param := range param.Of[entry]() {
		known = known.With(param.Name, value.Get(param.Name))
	}
	e, err := param.Decode[entry](known)
	if err == nil && strings.TrimSpace(e.Script) == "" {
		err = errors.New(`"script" is empty`)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the cache %s:%d: %q: %w", c, value.Line(), name, err)
	}
	return &e, nil
}

// save sets one entry, and keeps whatever else the file holds.
func (c cacheFile) save(ctx context.Context, name string, e entry) error {
	unlock, err := c.lock(ctx)
	if err != nil {
		return fmt.Errorf("cannot lock the cache %s: %w", c, err)
	}
	defer unlock()
	doc, err := c.read()
	if err != nil {
		return err
	}
	e.CoveredPaths = append([]string{}, e.CoveredPaths...)
	fresh, err := jsonv.Of(e)
	if err != nil {
		return err
	}
	entries := doc.Get(entriesKey)
	value := entries.Get(name).Without("coveredDigest") // it is the old script's
	for _, m := range fresh.Members() {
		value = value.With(m.Key, m.Value)
	}
	return atomicfile.Write(string(c), sorted(doc.With(entriesKey, sorted(entries.With(name, sorted(value))))).Indent())
}

func sorted(object jsonv.Value) jsonv.Value {
	return jsonv.NewObject(slices.SortedFunc(slices.Values(object.Members()), func(a, b jsonv.Member) int {
		return strings.Compare(a.Key, b.Key)
	})...)
}

// lock keeps other processes out, by a file that is kept out of the repository.
func (c cacheFile) lock(ctx context.Context) (unlock func(), err error) {
	dir, err := filepath.Abs(filepath.Dir(string(c)))
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("seqtest-%d-%s.lock", os.Getuid(), digest(dir))))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }
