// Package artifact names the files and folders that runs leave, and keeps each run's apart from the others'.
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

// runSuffix ends the name of a run's folder. It keeps a.json apart from a/b.json.
const runSuffix = ".run"

// BaselinesSuffix follows the name of a file or a test in that of its folder of baselines.
const BaselinesSuffix = ".snapshots"

// Plain replaces what some system does not take in a file's name.
func Plain(name string) string { return notInFileName.ReplaceAllString(name, "-") }

// FileName returns one that any system takes, and that leads to no other folder.
func FileName(name string) string { return filepath.Base(Plain(name)) }

// Shorten cuts a name that is longer than maxBytes, and adds a hash of what it stands for, which keeps it apart from others.
func Shorten(name string, maxBytes int, standsFor string) string {
	if len(name) <= maxBytes {
		return name
	}
	return fmt.Sprintf("%s-%.4x", strings.ToValidUTF8(name[:maxBytes], ""), sha256.Sum256([]byte(standsFor)))
}

// Folder returns where a sequence's artifacts go, or for nil those of live calls.
func Folder(seq *suite.Sequence) string {
	switch {
	case seq == nil:
		return "live" + runSuffix
	case seq.GoTest != nil:
		return gotest.Folder(seq.Path) + runSuffix
	case filepath.IsLocal(seq.Path):
		return OfCase(strings.TrimSuffix(seq.Path, filepath.Ext(seq.Path)), seq) + runSuffix
	}
	return OfCase(Plain(seq.Name), seq) + runSuffix
}

// OfCase returns the folder that is a case's own within that of its file, or for any other sequence the folder itself.
func OfCase(folder string, seq *suite.Sequence) string {
	const maxBytes = 100
	if seq.Case.Name == "" {
		return folder
	}
	name := gotest.Folder(gotest.Level(seq.Case.Name))
	return folder + "/" + Shorten(name, maxBytes, name)
}
