// Package watch says which files were saved in a folder of sequences, and which sequences they affect.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/seqtest/seqtest/suite"
)

// A Watcher follows a folder and all beneath it.
type Watcher struct {
	root    string
	ignored []string
	events  *fsnotify.Watcher
}

// New starts to watch root, except for the ignored files and folders. The Watcher must be closed.
func New(root string, ignored ...string) (*Watcher, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	w := &Watcher{root: root}
	for _, name := range ignored {
		if abs, err := filepath.Abs(name); err == nil && name != "" {
			w.ignored = append(w.ignored, abs)
		}
	}
	if w.events, err = fsnotify.NewWatcher(); err == nil {
		if err = w.add(root, map[string]bool{}); err == nil {
			return w, nil
		}
		w.Close()
	}
	return nil, fmt.Errorf("cannot watch %s: %w", root, err)
}

// Close ends the watch.
func (w *Watcher) Close() { _ = w.events.Close() } // nothing is left to watch either way

func (w *Watcher) ignores(file string) bool {
	name := filepath.Base(file)
	return file != w.root && (strings.HasPrefix(name, ".") || name == "node_modules" ||
		strings.HasSuffix(name, ".cache.json") || slices.Contains(w.ignored, file))
}

// add watches dir, if it is a folder, and those in it. It follows each link once.
func (w *Watcher) add(dir string, seen map[string]bool) error {
	target, _ := filepath.EvalSymlinks(dir)
	if _, err := os.ReadDir(dir); err != nil || seen[target] || w.ignores(dir) {
		return nil //nolint:nilerr // a file, or a folder that loading reports
	}
	seen[target] = true
	if err := w.events.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	entries, _ := os.ReadDir(dir) // only now, so that a folder made meanwhile is either listed or reported
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			if err := w.add(filepath.Join(dir, entry.Name()), seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// Saved lists files and folders, relative to the root and with forward slashes.
type Saved struct {
	paths []string
	data  []string // those of them that are files saved since the last run
}

// quiet is how long the several events of one save may lie apart.
const quiet = 80 * time.Millisecond

// Next waits for saves. A run may write files of its own, so one last written
// before since counts only as a sequence, and not as a step's data.
func (w *Watcher) Next(ctx context.Context, since time.Time) (Saved, error) {
	var saved Saved
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return saved, context.Cause(ctx)
		case <-settled:
			return saved, nil
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return saved, err
			}
			saved.paths, settled = append(saved.paths, "."), time.After(quiet)
		case event := <-w.events.Events:
			rel, err := filepath.Rel(w.root, event.Name)
			if err != nil || event.Op == fsnotify.Chmod || w.ignores(event.Name) {
				continue
			}
			info, err := os.Stat(event.Name)
			switch rel = filepath.ToSlash(rel); {
			case err == nil && info.IsDir() && !event.Has(fsnotify.Create):
				continue // some systems report a folder whose file has changed
			case err == nil && info.IsDir():
				if err := w.add(event.Name, map[string]bool{}); err != nil {
					return saved, err
				}
			case err == nil && info.ModTime().After(since):
				saved.data = append(saved.data, rel)
			}
			saved.paths, settled = append(saved.paths, rel), time.After(quiet)
		}
	}
}

// Affect reports whether seq, of the tree now, is or calls a saved file, did so
// in the tree before, or names one that is data.
func (s Saved) Affect(seq *suite.Sequence, now, before *suite.Suite) bool {
	reached := now.Reach(seq)
	if i := slices.IndexFunc(before.Sequences, func(old *suite.Sequence) bool { return old.Path == seq.Path }); i >= 0 {
		if !slices.Equal(before.Sequences[i].Errors, seq.Errors) {
			return true
		}
		reached = append(reached, before.Reach(before.Sequences[i])...)
	}
	return slices.ContainsFunc(reached, s.touch)
}

func (s Saved) touch(seq *suite.Sequence) bool {
	touched := slices.ContainsFunc(s.paths, func(saved string) bool {
		return saved == "." || strings.HasPrefix(seq.Path+"/", saved+"/")
	})
	seq.Document.EachString(func(text string) {
		touched = touched || len(s.data) > 0 && slices.Contains(s.data, path.Join(path.Dir(seq.Path), text))
	})
	return touched
}
