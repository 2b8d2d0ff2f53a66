package fingerprint

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/seqtest/seqtest/internal/step/artifact"
)

// AddTestFiles adds the test files in the working directory.
func (s Set) AddTestFiles() {
	for _, source := range testFiles() {
		s.AddFile(source, source)
	}
}

// AddTestData adds what the test files name in testdata, and their baselines unless those are being written.
func (s Set) AddTestData(writesBaselines bool) {
	w := &walk{set: s, dir: ".", written: map[string]bool{}}
	var names []string
	for _, source := range testFiles() {
		code, _ := os.ReadFile(source) // AddTestFiles leaves it out too
		w.noteWritten(".", string(code))
		names = append(names, quotedNames(string(code))...)
	}
	if !writesBaselines {
		names = append(names, w.matches("testdata", "**/*"+artifact.BaselinesSuffix+"/**")...)
	}
	for _, name := range names {
		if clean := path.Clean(name); strings.HasPrefix(clean, "testdata/") {
			w.add(clean)
		}
	}
}

func testFiles() []string {
	sources, _ := filepath.Glob("*_test.go") // the pattern is valid
	return sources
}
