package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func newAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [NAME...]",
		Short: "Sabotage sequences, and report those that still pass",
		Long: `Run each sequence twice as it is, and then once for each sabotage: its input
left out, each write failed, each write lost. A sabotage that the sequence
still passes shows a check that is missing.

It exits 1 if a sabotage survives or is inconclusive. The options for retries,
counts and --strict have no effect.`,
		Example: "  seqtest audit --base-url http://localhost:3000 --tags ui",
	}
	options, asJSON := addGroups(cmd, "engine", "select", "run", "suite"), addJSON(cmd)
	verbose := cmd.Flags().BoolP("verbose", "v", false, "Print the sabotages that were caught too.")
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		c, err := options.load()
		if err != nil {
			return err
		}
		return runAudit(cmd, c, names, *asJSON, *verbose)
	}
	return cmd
}

func runAudit(cmd *cobra.Command, c *config.Config, names []string, asJSON, verbose bool) error {
	engine, err := runner.New(runner.Options{Settings: c})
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
	report, err := audit.Run(cmd.Context(), chosen, webServer, audit.Options{}, func(s *audit.Sequence) {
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
