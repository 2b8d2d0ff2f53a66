// Package report says where the report files of a run go, so that no run replaces those of another.
package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/step/artifact"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// maxLabelBytes leaves room for the rest of a file's name.
const maxLabelBytes = 160

// Expand puts the names of a package and a test for {pkg} and {test} in a path.
func Expand(path, pkg, test string) string {
	return strings.NewReplacer("{pkg}", artifact.Plain(pkg), "{test}", artifact.Plain(test)).Replace(path)
}

// Files says where the report files of one test go.
type Files struct{ reporters.Files }

// New returns the reports that c asks for.
func New(c *config.Config, pkg, test string, rerun func(*result.Sequence) string) *Files {
	return &Files{reporters.Files{
		JUnit: Expand(c.JUnit, pkg, test), Results: Expand(c.Results, pkg, test), HTML: Expand(c.HTML, pkg, test),
		CI: reporters.DetectCI(os.Getenv), Rerun: rerun,
	}}
}

// Spare moves each report aside, to a name with the label in it, if a file that
// is worth keeping has its place. It returns a line about each.
func (r *Files) Spare(label string, worthKeeping func(os.FileInfo) bool) (notes []string) {
	for _, path := range []*string{&r.JUnit, &r.Results, &r.HTML} {
		if info, err := os.Lstat(*path); err == nil && info.Mode().IsRegular() && worthKeeping(info) {
			kept, ext := *path, filepath.Ext(*path)
			*path = strings.TrimSuffix(kept, ext) + "." + artifact.Shorten(artifact.Plain(label), maxLabelBytes, label) + ext
			notes = append(notes, fmt.Sprintf("%s holds another run's report and is kept; this run's is %s", kept, *path))
		}
	}
	return notes
}

// SpareFull keeps a run that a -run pattern narrowed to some of a test's subtests, as a
// rerun of a failure is, from replacing the reports of a full one.
func (r *Files) SpareFull(pattern, test string, outcome *result.Suite) (notes []string) {
	if !isRerun(pattern, test, false) {
		return nil
	}
	label := "rerun"
	if len(outcome.Sequences) == 1 {
		label += "-" + gotest.CaseStem(outcome.Sequences[0].Path, outcome.Sequences[0].Case)
	}
	return r.Spare(label, func(os.FileInfo) bool { return true })
}

// KeepsFull reports whether a run with this -run pattern will leave a fuller run's report in place.
func (r *Files) KeepsFull(pattern, test string, inGo bool) bool {
	return isRerun(pattern, test, inGo) && slices.ContainsFunc([]string{r.JUnit, r.Results, r.HTML}, func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.Mode().IsRegular()
	})
}

// isRerun reports whether a pattern names some of a test's subtests, or just the test if that is written in Go.
func isRerun(pattern, test string, inGo bool) bool {
	if inGo {
		return pattern == gotest.RunPattern(test)
	}
	return strings.Count(pattern, "/") > strings.Count(test, "/")
}
