// Package cli is the seqtest command: a file per subcommand, each listed in
// commands. A subcommand takes options with addOptions or addGroups, prints to
// cmd.OutOrStdout, stops when cmd.Context ends, and sets the exit code by the
// error that it returns (see exit.go).
package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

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
	return report(root.ErrOrStderr(), root.ExecuteContext(ctx))
}

// normalizeArgs rewrites what the flag parser would misread. It drops -test.*
// without a word, and takes the level after --strict for a name.
func normalizeArgs(args []string) []string {
	out := []string{}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(out, args[i:]...)
		case strings.HasPrefix(arg, "-test."):
			out = append(out, "-"+arg)
		case arg == "--strict" && i+1 < len(args) && (args[i+1] == "errors" || args[i+1] == "warnings" || args[i+1] == "off"):
			i++
			out = append(out, arg+"="+args[i])
		default:
			out = append(out, arg)
		}
	}
	return out
}

// needsArgs accepts from least to most arguments, or any number more if most is negative.
func needsArgs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s\nusage: %s", cmd.Name(), what, cmd.UseLine())
		}
		return nil
	}
}

// warnf starts its line as gotestsum requires of anything on standard error.
func warnf(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("warning: " + fmt.Sprintf(format, args...))
}
