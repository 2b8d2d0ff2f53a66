package capture

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

// An Album remembers the pictures that a run has saved, since a password may be known
// to be one only after a page has shown it. It is safe for concurrent use. A nil Album remembers nothing.
type Album struct {
	late bool

	mu    sync.Mutex
	saved map[string]savedPrint // by path
}

// A savedPrint has no data, which is in its file.
type savedPrint struct {
	Print
	sum      [sha256.Size]byte
	baseline bool
}

// NewAlbum returns the album of a run, given whether its steps may yet learn a secret.
func NewAlbum(late bool) *Album { return &Album{late: late} }

// Late reports whether secrets may be learnt after a picture is taken.
func (a *Album) Late() bool { return a != nil && a.late }

// Add notes that a print has been written to a file.
func (a *Album) Add(path string, p Print) { a.add(path, savedPrint{Print: p}) }

// AddBaseline is Add for a file with which later runs compare the page.
func (a *Album) AddBaseline(path string, p Print) { a.add(path, savedPrint{Print: p, baseline: true}) }

func (a *Album) add(path string, p savedPrint) {
	if a == nil || !slices.ContainsFunc(p.layouts, func(l *Layout) bool { return l != nil }) {
		return
	}
	p.sum = sha256.Sum256(p.Data)
	p.Data = nil
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.saved == nil {
		a.saved = map[string]savedPrint{}
	}
	a.saved[path] = p
}

// Finish paints over the secrets that were learnt after their pictures were saved, and returns warnings.
func (a *Album) Finish() (warnings []string) {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(a.saved)) {
		if warning := a.saved[path].finish(path); warning != "" {
			warnings = append(warnings, warning)
		}
	}
	a.saved = nil
	return warnings
}

func (p savedPrint) finish(path string) (warning string) {
	places, blank := coverOf(p.layouts)
	places = slices.DeleteFunc(places, func(place image.Rectangle) bool { return slices.ContainsFunc(p.painted, place.In) })
	if len(places) == 0 {
		return ""
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && sha256.Sum256(data) != p.sum {
		return "" // something else has taken its place
	}
	if err == nil {
		data, err = p.format.repaint(data, places)
	}
	if err == nil {
		err = atomicfile.Write(path, data)
	}
	switch {
	case err != nil && os.Remove(path) == nil:
		return fmt.Sprintf("removed %s, since a secret in it could not be painted over: %v", path, err)
	case err != nil:
		return fmt.Sprintf("%s shows a secret, which could not be painted over: %v", path, err)
	case p.baseline:
		return fmt.Sprintf(`the baseline %s showed a secret that only a later step made known; it is painted over, and so will not match: put its element in "mask"`, path)
	case blank != nil:
		return fmt.Sprintf("%s is blank: %v", path, blank)
	}
	return ""
}
