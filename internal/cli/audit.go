package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/result"
)

func newAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [NAME...]",
		Short: "Sabotage sequences, and report those that still pass",
		Long: `Run each sequence twice as it is, and then once for each sabotage: its input
left out, each write failed, each write lost. A sabotage that the sequence
still passes shows a check that is missing.

With --timing, hold back each answer of the app in turn, swap those that
overlap, and slow the page's processor. Each such run must pass.

It exits 1 if it finds a fault or is inconclusive. The options for retries and
counts have no effect, and --strict has none without --timing.`,
		Example: "  seqtest audit --base-url http://localhost:3000 --tags ui",
	}
	options, asJSON := addGroups(cmd, "engine", "select", "run", "suite"), addJSON(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "Print the sabotages that were caught too.")
	var o audit.Options
	cmd.Flags().BoolVar(&o.Timing, "timing", false, "Ask whether sequences pass only when things are fast.")
	cmd.Flags().StringVar(&o.Trial, "trial", "", "Make only this timing `TRIAL`, as a rerun line gives it.")
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		c, err := options.load()
		if err != nil {
			return err
		}
		return runAudit(cmd, c, names, withRerun(o, options, cmd.CommandPath()), *asJSON, *verbose)
	}
	return cmd
}

// withRerun has a trial imply --timing, and gives timing trials their command.
func withRerun(o audit.Options, options *optionSet, command string) audit.Options {
	o.Timing = o.Timing || o.Trial != ""
	rerun := options.rerun(command)
	o.Rerun = func(seq *result.Sequence, trial string) string {
		if trial == "" {
			return rerun(seq)
		}
		return rerun(seq) + " --timing --trial " + gotest.ShellQuote(trial)
	}
	return o
}

func runAudit(cmd *cobra.Command, c *config.Config, names []string, o audit.Options, asJSON, verbose bool) error {
	engine, err := newEngine(c)
	if err != nil {
		return err
	}
	defer engine.Close()
	chosen, err := selection.Load(engine, names...)
	if err != nil {
		return err
	}
	webServer := app.NewCommand(c)
	defer webServer.Close()
	defer outliveReader()()
	report, err := audit.Run(cmd.Context(), chosen, webServer, o, func(s *audit.Sequence) {
		if !asJSON {
			_, _ = fmt.Fprint(cmd.OutOrStdout(), s.Text(verbose))
		}
	})
	if err != nil {
		return err
	}
	if asJSON {
		err = printJSON(cmd, report)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report.Summary())
	}
	if !report.Passed() {
		return exitWith(result.ExitFail, err)
	}
	return err
}
