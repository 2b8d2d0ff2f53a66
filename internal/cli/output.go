package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// An output is how a command prints a suite.
type output struct {
	json    bool
	verbose bool
	format  string
}

func addOutput(cmd *cobra.Command) *output {
	o := &output{}
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "Print every sequence and its steps.")
	cmd.Flags().BoolVar(&o.json, "json", false, "Print the events of go test -json.")
	cmd.Flags().StringVar(&o.format, "format", "", "Print in gotestsum's format of this `NAME`, such as dots, testname or testdox.")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
	return o
}

func (o *output) isJSON() bool { return o.json || o.format == "standard-json" }

func (o *output) reporter(cmd *cobra.Command, rerun func(*result.Sequence) string) (reporters.Reporter, error) {
	stdout := cmd.OutOrStdout()
	text := reporters.TextOptions{Body: reporters.Body{Verbose: o.verbose, Rerun: rerun}, Terminal: reporters.DetectTerminal(stdout, os.Getenv)}
	switch {
	case o.json:
		return reporters.NewTest2JSON(stdout, text.Body), nil
	case o.format != "":
		return newFormatted(stdout, o.format, text)
	}
	return reporters.NewText(stdout, text), nil
}

// finish writes the reports and returns the command's exit. A report that is lost is never exit 0.
func (o *output) finish(cmd *cobra.Command, reporter reporters.Reporter, reports *report.Files, outcome *result.Suite) error {
	annotations := cmd.OutOrStdout()
	if o.isJSON() {
		annotations = io.Discard
	}
	err := errors.Join(reports.Write(outcome), reporter.Finish(outcome), reports.CI.ReportToGitHub(annotations, outcome))
	if code := outcome.ExitCode(); code != result.ExitPass || err == nil {
		return exitWith(code, err)
	}
	return exitWith(result.ExitUsage, err)
}
