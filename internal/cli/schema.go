package cli

import (
	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/step/schema"
)

func newSchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a sequence file",
		Long: `Print the JSON Schema of a sequence file, with which editors complete and check it.
It includes the steps that seqtest.json lists in goSteps.`,
		Example: "  seqtest schema > sequence.schema.json",
		Args:    cobra.NoArgs,
	}
	options := addOptions(cmd)
	settings := cmd.Flags().Bool("settings", false, "Print the schema of seqtest.json instead.")
	cmd.RunE = func(*cobra.Command, []string) error {
		if *settings {
			return printJSON(cmd, schema.ForSettings(config.FileParams()))
		}
		_, engine, err := options.openToRead()
		if err != nil {
			return err
		}
		defer engine.Close()
		return printJSON(cmd, schema.ForFile(engine.Table()))
	}
	return cmd
}
