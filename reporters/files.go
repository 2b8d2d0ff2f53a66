package reporters

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/result"
)

// Files says where the reports of a suite go. An empty path means no such report.
type Files struct {
	JUnit   string
	Results string
	HTML    string

	CI      CI                            // see [DetectCI]
	Package string                        // see [JUnit]
	Rerun   func(*result.Sequence) string // see [Body]; for the HTML report
}

// Write replaces each file atomically. It tries them all and joins the errors.
func (f Files) Write(suite *result.Suite) error {
	var errs []error
	written := map[string]string{}
	for _, report := range []struct {
		name, path string
		write      func(io.Writer, *result.Suite) error
	}{
		{"results", f.Results, WriteResults},
		{"JUnit", f.JUnit, JUnit{CI: f.CI, Package: f.Package}.Write},
		{"HTML", f.HTML, HTML{Rerun: f.Rerun}.Write},
	} {
		if report.path == "" {
			continue
		}
		path := filepath.Clean(report.path)
		if other, ok := written[path]; ok {
			errs = append(errs, fmt.Errorf("%s report: %s already holds the %s report; give each its own file", report.name, report.path, other))
			continue
		}
		written[path] = report.name
		if err := atomicfile.WriteWith(report.path, func(w io.Writer) error { return report.write(w, suite) }); err != nil {
			errs = append(errs, fmt.Errorf("%s report: %w", report.name, err))
		}
	}
	return errors.Join(errs...)
}
