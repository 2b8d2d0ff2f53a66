// Package artifact names the files and folders that runs leave.
package artifact

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/suite"
)

var notInFileName = regexp.MustCompile(`[^\pL\pN._-]+`)

// FileName returns one that any system takes, and that leads to no other folder.
func FileName(name string) string { return filepath.Base(notInFileName.ReplaceAllString(name, "-")) }

// Folder returns where a sequence's artifacts go, or for nil those of live calls. Its suffix keeps a.json apart from a/b.json.
func Folder(seq *suite.Sequence) string {
	const suffix = ".run"
	switch {
	case seq == nil:
		return "live" + suffix
	case seq.GoTest != nil:
		return gotest.Folder(seq.Path) + suffix
	case filepath.IsLocal(seq.Path):
		return OfCase(strings.TrimSuffix(seq.Path, filepath.Ext(seq.Path)), seq) + suffix
	}
	return OfCase(notInFileName.ReplaceAllString(seq.Name, "-"), seq) + suffix
}

// OfCase returns the folder that is a case's own within that of its file, or for any other sequence the folder itself.
func OfCase(folder string, seq *suite.Sequence) string {
	const maxBytes = 100
	if seq.Case.Name == "" {
		return folder
	}
	name := gotest.Folder(gotest.Level(seq.Case.Name))
	if len(name) > maxBytes {
		name = fmt.Sprintf("%s-%.4x", strings.ToValidUTF8(name[:maxBytes], ""), sha256.Sum256([]byte(name)))
	}
	return folder + "/" + name
}
