package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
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
	engine, err := newEngine(c)
	if err != nil {
		return err
	}
	defer engine.Close()
	engine.NoteFailedReplays()
	choose := func() (*selection.Selection, error) {
		chosen, err := selection.Load(engine, names...)
		if err != nil {
			return nil, err
		}
		return chosen, r.keepMatching(chosen)
	}
	chosen, err := choose()
	if err != nil {
		return err
	}
	defer outliveReader()()
	webServer := app.NewCommand(c)
	defer webServer.Close()
	if r.watching {
		return r.watch(choose, chosen, webServer)
	}
	reports := r.reports(chosen)
	chosen.Config.Rerun = reports.KeepsFull(r.pattern, reporters.Parent, false)
	outcome, reporter, err := r.runSelection(chosen, webServer)
	if err != nil {
		return err
	}
	for _, note := range reports.SpareFull(r.pattern, reporters.Parent, outcome) {
		warnf(r.cmd, "%s", note)
	}
	return r.output.finish(r.cmd, reporter, reports, outcome)
}

func (r *runCommand) keepMatching(chosen *selection.Selection) error {
	if r.pattern == "" {
		return nil
	}
	matcher, err := gotest.NewMatcher(r.pattern)
	if err != nil {
		return err
	}
	chosen.Patterns.Run = r.pattern
	chosen.Keep(func(seq *suite.Sequence) bool {
		return matcher.Match(reporters.Parent + "/" + gotest.CaseName(seq.Path, seq.Case.Name))
	})
	if len(chosen.Sequences) == 0 {
		return fmt.Errorf("-test.run %q matches no selected sequence; a test's name is %s", r.pattern, reporters.TestName("FOLDER/FILE"))
	}
	return nil
}

// runSelection returns the outcome, and the reporter that has yet to finish printing it.
func (r *runCommand) runSelection(chosen *selection.Selection, webServer *app.Command) (*result.Suite, reporters.Reporter, error) {
	reporter, err := r.output.reporter(r.cmd, r.options.rerun(r.cmd.CommandPath()))
	if err != nil {
		return nil, nil, err
	}
	chosen.Warm()
	outcome := chosen.Run(r.cmd.Context(), runner.SuiteOptions{Harness: webServer, Observer: reporter})
	if !r.transient {
		if err := chosen.RememberFailures(outcome); err != nil {
			warnf(r.cmd, "--last-failed will not know of this run: %v", err)
		}
	}
	return outcome, reporter, nil
}

func (r *runCommand) reports(chosen *selection.Selection) *report.Files {
	return report.New(chosen.Config, reporters.Package, reporters.Parent, r.options.rerun(r.cmd.CommandPath()))
}
