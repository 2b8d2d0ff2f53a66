package browser

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	tempPrefix = "seqtest-browser-"
	tempLock   = "in-use"
)

// A tempDir is a browser's temporary folder. It is locked while in use, so
// that a later run can tell one that a killed process left.
type tempDir struct {
	path string
	lock *flock.Flock
}

func newTempDir() (*tempDir, error) {
	path, err := os.MkdirTemp("", tempPrefix)
	if err != nil {
		return nil, err
	}
	d := &tempDir{path, flock.New(filepath.Join(path, tempLock))}
	// The marker is written under the lock: without it, an unlocked folder may just be new.
	if err = d.lock.Lock(); err == nil {
		err = os.Mkdir(filepath.Join(path, "data"), 0o700)
	}
	if err != nil {
		d.remove()
		return nil, errors.Join(errors.New("cannot make a temporary folder"), err)
	}
	return d, nil
}

func (d *tempDir) remove() {
	_ = os.RemoveAll(d.path)
	_ = d.lock.Close()
	_ = os.RemoveAll(d.path) // Windows cannot remove an open lock file; what still stays, sweep takes
}

// sweep removes the folders of processes that were killed.
func sweep() {
	paths, _ := filepath.Glob(filepath.Join(os.TempDir(), tempPrefix+"*"))
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil || !info.IsDir() {
			continue
		}
		if _, err := os.Stat(filepath.Join(path, "data")); err != nil && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		d := &tempDir{path, flock.New(filepath.Join(path, tempLock))}
		if free, _ := d.lock.TryLock(); free {
			d.remove()
		}
	}
}
