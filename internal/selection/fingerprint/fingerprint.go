// Package fingerprint sums up what decides the verdicts of a selection, so that shards which
// ran with different files can be told apart. One checkout has one fingerprint, in any folder
// and on any system. The environment, and so its secrets, has no part in it.
package fingerprint

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/result"
)

// A Set gathers the parts of a fingerprint, by the names that a person knows them by.
type Set map[string][]byte

// AddText adds a part, unless it is empty.
func (s Set) AddText(name, text string) {
	if text != "" {
		sum := sha256.Sum256([]byte(text))
		s[name] = sum[:]
	}
}

// AddFile adds a file, if it can be read, whatever its encoding and its line ends are.
func (s Set) AddFile(name, path string) {
	if s[name] != nil {
		return
	}
	info, err := os.Stat(path) // first, since opening a pipe would block
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var content io.Reader = file
	if info.Size() <= textfile.MaxSize {
		if text, err := textfile.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path)); err == nil {
			content = strings.NewReader(text)
		}
	}
	hash := sha256.New()
	if _, err := io.Copy(withoutReturns{hash}, content); err == nil {
		s[name] = hash.Sum(nil)
	}
}

// withoutReturns drops the carriage returns that git adds on Windows.
type withoutReturns struct{ io.Writer }

func (w withoutReturns) Write(p []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(p, []byte("\r"), nil))
	return len(p), err
}

// Sum gives each part one byte only: enough to name what differs, and too little to confirm a guess at a file that holds a secret.
func (s Set) Sum(of string) result.Fingerprint {
	all := sha256.New()
	parts := make(map[string]string, len(s))
	for _, name := range slices.Sorted(maps.Keys(s)) {
		_, _ = fmt.Fprintf(all, "%q %x\n", name, s[name])
		parts[name] = fmt.Sprintf("%.1x", s[name])
	}
	return result.Fingerprint{Of: of, Digest: fmt.Sprintf("%.8x", all.Sum(nil)), Parts: parts}
}

// NameIn returns the way from a folder to a file, with forward slashes.
func NameIn(dir, path string) string {
	from, _ := filepath.Abs(dir) // without a working directory, Rel fails
	to, _ := filepath.Abs(path)
	if rel, err := filepath.Rel(from, to); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
