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
		s.nothingToRun(fmt.Sprintf("-run or -skip leaves no sequence to run; their names are like %s/FOLDER/FILE", t.Name()))
		return
	}
	for i := range outcome.Sequences {
		seq := &outcome.Sequences[i]
		if _, unstarted := s.unstarted.Load(gotest.CaseName(seq.Path, seq.Case)); unstarted && seq.Stopped {
			s.failWithoutSubtest(seq)
		}
	}
	_, _ = io.WriteString(t.Output(), reporters.Recap(outcome)+reporters.Summary(outcome)+"\n")
	if outcome.ExitCode() != result.ExitPass {
		t.Fail()
	}
	s.announce(outcome, s.saveReports(outcome))
	if len(outcome.Sequences) == 0 {
		s.nothingToRun("this shard has no sequences")
	}
}

// failWithoutSubtest prints a sequence's failure as its subtest would, when go test will start none.
// A tool that reruns failures then runs this one too.
func (s *suiteTest) failWithoutSubtest(seq *result.Sequence) {
	s.t.Fail()
	name := s.t.Name() + "/" + gotest.CaseName(seq.Path, seq.Case)
	gotest.PrintFailure(s.t, goFlag("v"), name, s.body.Render(seq))
}

// reportGoTest follows saveReports for a test that is written in Go. No test knows that it is the last, so each prints the total so far.
func (s *suiteTest) reportGoTest(outcome *result.Suite, unsaved error) {
	s.announce(outcome, unsaved)
	_, _ = io.WriteString(s.t.Output(), "so far: "+ledger.Summary()+"\n")
}

// ledger holds what the tests of this process have reported.
var ledger = report.NewLedger()

func (s *suiteTest) reportFiles() *report.Files {
	return report.New(s.config, gotest.Package(), s.t.Name(), s.body.Rerun)
}

// saveReports adds an outcome to the report files. That of a test written in Go replaces its earlier pass.
func (s *suiteTest) saveReports(outcome *result.Suite) error {
	t := s.t
	notes, err := ledger.Add(report.Entry{Test: t.Name(), InGo: s.goTest != nil, Pattern: goFlag("run"), Files: s.reportFiles(), Outcome: outcome})
	for _, note := range notes {
		_, _ = fmt.Fprintln(t.Output(), note)
	}
	return err
}

// announce tells GitHub of failures, and fails the test if err says that a report was lost.
func (s *suiteTest) announce(outcome *result.Suite, err error) {
	t := s.t
	t.Helper()
	if outcome.ExitCode() != result.ExitPass { // a pass may be cached, and the job's summary would then have gaps
		var annotations io.Writer = os.Stdout
		if goFlag("v") == "test2json" {
			annotations = io.Discard
		}
		err = errors.Join(err, reporters.DetectCI(os.Getenv).ReportToGitHub(annotations, outcome))
	}
	if err != nil {
		t.Error("seqtest: ", err)
	}
}
