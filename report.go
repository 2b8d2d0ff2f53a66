package seqtest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// finish prints the summary and writes the reports.
func (s *suiteTest) finish(pkg string, outcome *result.Suite) {
	t := s.t
	t.Helper()
	if len(outcome.Sequences) == 0 && len(s.chosen.Sequences) > 0 {
		t.Skipf("seqtest: -run or -skip leaves no sequence to run; their names are like %s/FOLDER/FILE", t.Name())
	}
	_, _ = io.WriteString(t.Output(), reporters.Recap(outcome)+reporters.Summary(outcome)+"\n")
	failed := outcome.ExitCode() != result.ExitPass
	if failed {
		t.Fail()
	}
	if c := s.chosen.Config; failed || c.JUnit+c.Results+c.HTML != "" {
		if err := s.writeReports(pkg, outcome, failed); err != nil {
			t.Error("seqtest: ", err)
		}
	}
	if len(outcome.Sequences) == 0 {
		t.Skip("seqtest: this shard has no sequences")
	}
}

// processStart tells the reports of this process's other tests from those of earlier runs.
var processStart = time.Now()

func (s *suiteTest) writeReports(pkg string, outcome *result.Suite, failed bool) error {
	t := s.t
	reports := report.New(s.chosen.Config, pkg, t.Name(), s.body.Rerun)
	reports.Package = report.Expand("{pkg}.{test}", cmp.Or(pkg, reporters.Package), t.Name())
	notes := slices.Concat(
		reports.SpareFull(goFlag("run"), t.Name(), outcome),
		reports.Spare(t.Name(), func(file os.FileInfo) bool { return file.ModTime().After(processStart) }),
	)
	for _, note := range notes {
		_, _ = fmt.Fprintln(t.Output(), note)
	}
	err := reports.Write(outcome)
	if !failed { // a pass may be cached, and the job's summary would then have gaps
		return err
	}
	var annotations io.Writer = os.Stdout
	if goFlag("v") == "test2json" {
		annotations = io.Discard
	}
	return errors.Join(err, reports.CI.ReportToGitHub(annotations, outcome))
}
