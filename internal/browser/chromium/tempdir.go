package chromium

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

// A TempDir is a browser's temporary folder. It is locked while in use, so
// that a later run can tell one that a killed process left.
type TempDir struct {
	Path string
	lock *flock.Flock
}

// NewTempDir makes a folder and locks it.
func NewTempDir() (*TempDir, error) {
	path, err := os.MkdirTemp("", tempPrefix)
	if err != nil {
		return nil, err
	}
	d := &TempDir{path, flock.New(filepath.Join(path, tempLock))}
	// The marker is written under the lock: without it, an unlocked folder may just be new.
	if err = d.lock.Lock(); err == nil {
		err = os.Mkdir(filepath.Join(path, "data"), 0o700)
	}
	if err != nil {
		d.Remove()
		return nil, errors.Join(errors.New("cannot make a temporary folder"), err)
	}
	return d, nil
}

// Remove deletes the folder with all that is in it.
func (d *TempDir) Remove() {
	_ = os.RemoveAll(d.Path)
	_ = d.lock.Close()
	_ = os.RemoveAll(d.Path) // Windows cannot remove an open lock file; what still stays, Sweep takes
}

// Sweep removes the folders of processes that were killed.
func Sweep() {
	paths, _ := filepath.Glob(filepath.Join(os.TempDir(), tempPrefix+"*"))
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil || !info.IsDir() {
			continue
		}
		if _, err := os.Stat(filepath.Join(path, "data")); err != nil && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		d := &TempDir{path, flock.New(filepath.Join(path, tempLock))}
		if free, _ := d.lock.TryLock(); free {
			d.Remove()
		}
	}
}
