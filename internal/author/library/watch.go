package library

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet lets a burst of changes, such as a checkout, cost one reading.
const quiet = 30 * time.Millisecond

// Watch reads the folders whenever they change, until ctx ends, so that a file's
// last good version is the last that was saved and not the last that was used.
// Lookups are up to date without it.
func (l *Library) Watch(ctx context.Context) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	due := time.NewTimer(0)
	defer due.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
			due.Reset(quiet)
		case _, open := <-watcher.Errors: // events were lost
			if !open {
				return nil
			}
			due.Reset(quiet)
		case <-due.C:
			before := len(watcher.WatchList())
			for dir := range l.folders() {
				_ = watcher.Add(dir) // one that is missing is tried again
			}
			if len(watcher.WatchList()) > before { // a change may have come before the watch
				due.Reset(quiet)
			}
		}
	}
}

// folders reads the library, and returns the folders that hold its files or may come to hold a root.
func (l *Library) folders() map[string]bool {
	defer l.read()()
	dirs := map[string]bool{}
	for _, r := range l.roots {
		if r.dir == "" {
			continue
		}
		dirs[r.dir] = true
		if len(r.disk.Sequences) == 0 {
			dirs[filepath.Dir(r.dir)] = true
		}
		for _, seq := range r.disk.Sequences {
			for dir := filepath.Dir(seq.Path); dir != "."; dir = filepath.Dir(dir) {
				dirs[r.file(dir)] = true
			}
		}
	}
	return dirs
}
