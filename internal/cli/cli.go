// Package cli is the seqtest command: a file per subcommand, each listed in
// commands. A subcommand takes options with addOptions or addGroups, prints to
// cmd.OutOrStdout, stops when cmd.Context ends, and sets the exit code by the
// error that it returns (see exit.go).
package cli

import "github.com/spf13/cobra"

func commands() []*cobra.Command {
	return []*cobra.Command{
		newRunCommand(),
		newCheckCommand(),
		newAuditCommand(),
		newSchemaCommand(),
		newDeclareCommand(),
		newIssueCommand(),
		newMCPCommand(),
		newListCommand(),
		newMergeCommand(),
		newDemoCommand(),
		newInitCommand(),
		newDoctorCommand(),
		newExportCommand(),
		newImportCommand(),
		newVersionCommand(),
		newRecordCommand(),
		newBatchCommand(),
		newStatusCommand(),
	}
}

// Main runs the command with these arguments and returns its exit code.
func Main(args []string) int {
	root := &cobra.Command{
		Use:   "seqtest",
		Short: "Run JSON sequences of browser and HTTP steps as tests",
		Long: `seqtest runs JSON sequences of browser and HTTP steps as tests, in Chromium.

Exit codes: 0 all passed; 1 a sequence failed; 2 usage error or nothing
selected; 3 only infrastructure failed (no browser, app not listening).`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Version = versionLine()
	root.SetVersionTemplate("{{.Version}}\n")
	root.AddCommand(commands()...)
	root.SetFlagErrorFunc(explainFlagError)
	root.SetArgs(normalizeArgs(args))
	ctx, stop := interruptible(root.ErrOrStderr())
	defer stop()
	return printError(root.ErrOrStderr(), root.ExecuteContext(ctx))
}
