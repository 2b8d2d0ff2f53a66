package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/front"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/suite"
)

// A runCommand runs a selection and reports it.
type runCommand struct {
	cmd     *cobra.Command
	options *optionSet
	output  *output
	pattern string // of -test.run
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
	cmd.RunE = func(_ *cobra.Command, names []string) error { return r.run(names) }
	return cmd
}

func (r *runCommand) run(names []string) error {
	c, engine, err := r.options.open()
	if err != nil {
		return err
	}
	defer engine.Close()
	if last := len(names) - 1; r.pattern != "" && last >= 0 && names[last] == reporters.Package {
		names = names[:last] // gotestsum names the package after the pattern
	}
	selection, err := front.Select(c, engine, names...)
	if err != nil {
		return err
	}
	if err := r.keepMatching(selection); err != nil {
		return err
	}
	app := front.NewApp(c, engine)
	defer app.Stop()
	return r.runSelection(selection, app)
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

func (r *runCommand) runSelection(selection *front.Selection, app *front.App) error {
	rerun := r.options.rerun(r.cmd.CommandPath())
	reporter, err := r.output.reporter(r.cmd, rerun)
	if err != nil {
		return err
	}
	selection.Warm()
	defer outliveReader()()
	options := selection.Config.SuiteOptions()
	options.Observer = reporter
	outcome := selection.Run(r.cmd.Context(), app, options)

	if err := selection.RememberFailures(outcome); err != nil {
		warnf(r.cmd, "--last-failed will not know of this run: %v", err)
	}
	reports := front.NewReports(selection.Config, reporters.Package, reporters.Parent, rerun)
	for _, note := range reports.SpareFull(r.pattern, reporters.Parent, outcome) {
		warnf(r.cmd, "%s", note)
	}
	return r.output.finish(r.cmd, reporter, reports, outcome)
}
