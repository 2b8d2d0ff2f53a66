package seqtest

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// finish prints the summary of a call of Run, and writes the reports.
func (s *suiteTest) finish(outcome *result.Suite) {
	t := s.t
	t.Helper()
	if len(outcome.Sequences) == 0 && len(s.chosen.Sequences) > 0 {
		t.Skipf("seqtest: -run or -skip leaves no sequence to run; their names are like %s/FOLDER/FILE", t.Name())
	}
	_, _ = io.WriteString(t.Output(), reporters.Recap(outcome)+reporters.Summary(outcome)+"\n")
	if outcome.ExitCode() != result.ExitPass {
		t.Fail()
	}
	s.writeReports(outcome)
	if len(outcome.Sequences) == 0 {
		t.Skip("seqtest: this shard has no sequences")
	}
}

// reportGoTest adds a test that is written in Go to the reports. No test knows that it is the last, so each prints the total so far.
func (s *suiteTest) reportGoTest(outcome *result.Suite) {
	s.writeReports(outcome)
	if len(outcome.Sequences) > 0 {
		_, _ = io.WriteString(s.t.Output(), "so far: "+ledger.Summary()+"\n")
	}
}

// ledger holds what the tests of this process have reported.
var ledger = report.NewLedger()

func (s *suiteTest) writeReports(outcome *result.Suite) {
	t := s.t
	t.Helper()
	files := report.New(s.config, gotest.Package(), t.Name(), s.body.Rerun)
	notes, err := ledger.Add(report.Entry{Test: t.Name(), InGo: s.goTest != nil, Pattern: goFlag("run"), Files: files, Outcome: outcome})
	for _, note := range notes {
		_, _ = fmt.Fprintln(t.Output(), note)
	}
	if outcome.ExitCode() != result.ExitPass { // a pass may be cached, and the job's summary would then have gaps
		var annotations io.Writer = os.Stdout
		if goFlag("v") == "test2json" {
			annotations = io.Discard
		}
		err = errors.Join(err, files.CI.ReportToGitHub(annotations, outcome))
	}
	if err != nil {
		t.Error("seqtest: ", err)
	}
}
