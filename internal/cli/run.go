package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/report"
	front "github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// A runCommand runs a selection and reports it.
type runCommand struct {
	cmd       *cobra.Command
	options   *optionSet
	output    *output
	pattern   string // of -test.run
	watching  bool
	transient bool // the files are temporary, so their failures are not remembered
}

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [NAME...]",
		Short: "Run sequences",
		Long:  "Run the sequences with these names or paths, or else all that the flags select.",
		Example: `  seqtest run --base-url http://localhost:3000
  seqtest run --tags ui --junit reports/junit.xml
  seqtest run shop/checkout --headed --slow-mo 300ms`,
	}
	r := &runCommand{cmd: cmd, options: addRunOptions(cmd), output: addOutput(cmd)}
	cmd.Flags().StringVar(&r.pattern, "test.run", "", "Select by test name, as go test -run does with this `PATTERN`.")
	cmd.Flags().BoolVar(&r.watching, "watch", false, "Keep running what each saved file affects, in a warm browser.")
	cmd.MarkFlagsMutuallyExclusive("watch", "last-failed")
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		c, err := r.options.load()
		if err != nil {
			return err
		}
		if last := len(names) - 1; r.pattern != "" && last >= 0 && names[last] == reporters.Package {
			names = names[:last] // gotestsum names the package after the pattern
		}
		return r.run(c, names)
	}
	return cmd
}

func (r *runCommand) run(c *config.Config, names []string) error {
	engine, err := c.NewEngine()
	if err != nil {
		return err
	}
	defer engine.Close()
	engine.NoteFailedReplays()
	choose := func() (*front.Selection, error) {
		selection, err := front.Select(c, engine, names...)
		if err != nil {
			return nil, err
		}
		return selection, r.keepMatching(selection)
	}
	selection, err := choose()
	if err != nil {
		return err
	}
	defer outliveReader()()
	app := front.NewApp(c, engine)
	defer app.Stop()
	if r.watching {
		return r.watch(choose, selection, app)
	}
	outcome, reporter, err := r.runSelection(selection, app)
	if err != nil {
		return err
	}
	reports := r.reports(selection)
	for _, note := range reports.SpareFull(r.pattern, reporters.Parent, outcome) {
		warnf(r.cmd, "%s", note)
	}
	return r.output.finish(r.cmd, reporter, reports, outcome)
}

func (r *runCommand) keepMatching(selection *front.Selection) error {
	if r.pattern == "" {
		return nil
	}
	matcher, err := gotest.NewMatcher(r.pattern)
	if err != nil {
		return err
	}
	selection.Keep(func(seq *suite.Sequence) bool { return matcher.Match(reporters.TestName(seq.Path)) })
	if len(selection.Sequences) == 0 {
		return fmt.Errorf("-test.run %q matches no selected sequence; a test's name is %s", r.pattern, reporters.TestName("FOLDER/FILE"))
	}
	return nil
}

// runSelection returns the outcome, and the reporter that has yet to finish printing it.
func (r *runCommand) runSelection(selection *front.Selection, app *front.App) (*result.Suite, reporters.Reporter, error) {
	reporter, err := r.output.reporter(r.cmd, r.options.rerun(r.cmd.CommandPath()))
	if err != nil {
		return nil, nil, err
	}
	selection.Warm()
	options := selection.Config.SuiteOptions()
	options.Observer = reporter
	outcome := selection.Run(r.cmd.Context(), app, options)
	if !r.transient {
		if err := selection.RememberFailures(outcome); err != nil {
			warnf(r.cmd, "--last-failed will not know of this run: %v", err)
		}
	}
	return outcome, reporter, nil
}

func (r *runCommand) reports(selection *front.Selection) *report.Reports {
	return report.NewReports(selection.Config, reporters.Package, reporters.Parent, r.options.rerun(r.cmd.CommandPath()))
}
