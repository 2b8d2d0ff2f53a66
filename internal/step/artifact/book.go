package artifact

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	bookFolder   = ".claims"
	entrySuffix  = ".json"
	ownerSuffix  = ".owner"
	extrasExpire = 7 * 24 * time.Hour
)

// A book says who has written each folder under a root. Where it cannot be
// written neither can the evidence, so its errors are left for that to report.
type book struct{ root string }

// An entry is a file of the book.
type entry struct {
	Folder   string    `json:"folder"`
	Replaces string    `json:"replaces,omitempty"` // the folder that an extra one stands in for
	Owner    string    `json:"owner"`
	Package  string    `json:"package,omitempty"`
	Rerun    bool      `json:"rerun,omitempty"`
	Claimed  time.Time `json:"claimed"`

	used time.Time // when its run was last known to be under way: the file's time
}

func (b book) path(name string) string { return filepath.Join(b.root, bookFolder, name) }

func (b book) entryOf(folder string) string {
	return b.path(fmt.Sprintf("%.12x%s", sha256.Sum256([]byte(folder)), entrySuffix))
}

func (b book) presenceOf(owner string) string { return b.path(FileName(owner) + ownerSuffix) }

// lock keeps other processes from the book.
func (b book) lock() (unlock func()) {
	_ = os.MkdirAll(b.path(""), 0o777)
	lock := flock.New(b.path("lock"), flock.SetPermissions(0o666))
	_ = lock.Lock()
	return func() { _ = lock.Close() }
}

func (b book) read(file string) (e entry, known bool) {
	info, err := os.Stat(file)
	if err != nil {
		return entry{}, false
	}
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, &e) != nil {
		return entry{}, false
	}
	e.used = info.ModTime()
	return e, b.entryOf(e.Folder) == file && filepath.IsLocal(e.Folder)
}

// write need not be atomic, since whoever reads holds the lock.
func (b book) write(e entry) {
	data, _ := json.Marshal(e) // it holds nothing that can fail
	_ = os.WriteFile(b.entryOf(e.Folder), data, 0o666)
	b.touch(e.Folder)
}

// touch gives the time itself, since a file system's clock may be coarse, or another machine's.
func (b book) touch(folder string) { _ = os.Chtimes(b.entryOf(folder), time.Time{}, time.Now()) }

func (b book) discard(folder string) {
	_ = os.RemoveAll(filepath.Join(b.root, folder))
	_ = os.Remove(b.entryOf(folder))
}

// sweep forgets owners that are gone and entries that have expired, and removes the extra
// folders among those. It returns the other extra folders, by the folder that each stands in for.
func (b book) sweep() (extras map[string][]string) {
	extras = map[string][]string{}
	files, _ := os.ReadDir(b.path(""))
	for _, file := range files {
		path := b.path(file.Name())
		if strings.HasSuffix(path, ownerSuffix) && !isPresent(path) {
			_ = os.Remove(path)
		}
		if !strings.HasSuffix(path, entrySuffix) {
			continue
		}
		e, known := b.read(path)
		expired := !known || time.Since(e.used) > extrasExpire && !isPresent(b.presenceOf(e.Owner))
		extra := known && e.Replaces != "" && strings.Contains(filepath.Base(e.Folder), runSuffix)
		switch {
		case expired && extra:
			b.discard(e.Folder)
		case expired:
			_ = os.Remove(path)
		case extra:
			extras[e.Replaces] = append(extras[e.Replaces], e.Folder)
		}
	}
	return extras
}

// ClaimedAt returns when a run took the folder that holds a file, or the zero time if that is not known.
func ClaimedAt(file string) time.Time {
	for folder := filepath.Dir(file); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if !strings.Contains(filepath.Base(folder), runSuffix) {
			continue
		}
		for root := folder; root != filepath.Dir(root); {
			root = filepath.Dir(root)
			name, _ := filepath.Rel(root, folder) // it is within
			b := book{root}
			if e, known := b.read(b.entryOf(filepath.ToSlash(name))); known {
				return e.Claimed
			}
		}
	}
	return time.Time{}
}
