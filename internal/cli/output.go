package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/front"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// An output is how a command prints a suite.
type output struct {
	json    bool
	verbose bool
}

func addOutput(cmd *cobra.Command) *output {
	o := &output{}
	cmd.Flags().BoolVarP(&o.verbose, "verbose", "v", false, "Print every sequence and its steps.")
	cmd.Flags().BoolVar(&o.json, "json", false, "Print the events of go test -json.")
	return o
}

func (o *output) reporter(cmd *cobra.Command, rerun func(*result.Sequence) string) (reporters.Reporter, error) {
	stdout, body := cmd.OutOrStdout(), reporters.Body{Verbose: o.verbose, Rerun: rerun}
	if o.json {
		return reporters.NewTest2JSON(stdout, body), nil
	}
	return reporters.NewText(stdout, reporters.TextOptions{Body: body, Terminal: reporters.DetectTerminal(stdout, os.Getenv)}), nil
}

// finish writes the reports and returns the command's exit. A report that is lost is never exit 0.
func (o *output) finish(cmd *cobra.Command, reporter reporters.Reporter, reports *front.Reports, outcome *result.Suite) error {
	annotations := cmd.OutOrStdout()
	if o.json {
		annotations = io.Discard
	}
	err := errors.Join(reports.Write(outcome), reporter.Finish(outcome), reports.CI.ReportToGitHub(annotations, outcome))
	if code := outcome.ExitCode(); code != result.ExitPass || err == nil {
		return exitWith(code, err)
	}
	return exitWith(result.ExitUsage, err)
}
