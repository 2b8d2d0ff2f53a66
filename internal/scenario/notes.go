package scenario

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

// NotesDir returns the folder, within the state folder, in which failed replays are noted.
func NotesDir(stateDir string) string { return filepath.Join(stateDir, "replay-failures") }

// notes is a folder with a file, named by its hash, for each script whose last replay drifted. "" keeps none.
type notes string

func (n notes) file(script string) string { return filepath.Join(string(n), digest(script)) }

func (n notes) add(script, failure string) error {
	if n == "" {
		return nil
	}
	return atomicfile.Write(n.file(script), []byte(failure))
}

func (n notes) clear(script string) error {
	if n == "" {
		return nil
	}
	if err := os.Remove(n.file(script)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (n notes) find(script string) (failure string, noted bool) {
	data, err := os.ReadFile(n.file(script))
	return string(data), n != "" && err == nil
}
