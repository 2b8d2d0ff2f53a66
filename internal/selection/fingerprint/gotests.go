package fingerprint

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/seqtest/seqtest/internal/step/artifact"
)

// AddGoTests adds the test files in the working directory, what they name in testdata, and their baselines unless those are being written.
func (s Set) AddGoTests(writesBaselines bool) {
	sources, _ := filepath.Glob("*_test.go") // the pattern is valid
	for _, source := range sources {
		s.AddFile(source, source)
		code, _ := os.ReadFile(source) // AddFile leaves it out too
		for _, name := range quotedNames(string(code)) {
			if name = path.Clean(name); strings.HasPrefix(name, "testdata/") {
				s.AddFile(name, name)
			}
		}
	}
	if !writesBaselines {
		w := &walk{set: s, dir: "."}
		w.addMatches("testdata", "**/*"+artifact.BaselinesSuffix+"/**")
	}
}
