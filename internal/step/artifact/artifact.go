// Package artifact names the files and folders that runs leave.
package artifact

import (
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
		return strings.TrimSuffix(seq.Path, filepath.Ext(seq.Path)) + suffix
	}
	return notInFileName.ReplaceAllString(seq.Name, "-") + suffix
}
