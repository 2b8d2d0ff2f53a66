package cli

import (
	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/report"
	"github.com/seqtest/seqtest/reporters"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge RESULTS...",
		Short: "Join the results files of shards into one report",
		Long: `Join files that run --results wrote into one summary and one set of reports.
It fails if a shard is missing or ran with other files than the rest, and
otherwise exits as one run would have.`,
		Example: "  seqtest merge shard-*.json --junit junit.xml --html report.html",
		Args:    needsArgs("the results files to merge", 1, -1),
	}
	options, output := addGroups(cmd, "report"), addOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		c, err := options.load()
		if err != nil {
			return err
		}
		merged, err := reporters.Merge(files...)
		if err != nil {
			return err
		}
		rerun := options.rerun(cmd.Root().Name() + " run")
		reporter, err := output.reporter(cmd, rerun)
		if err != nil {
			return err
		}
		reporter.Planned(merged.Sequences)
		for i := range merged.Sequences {
			reporter.Finished(i, &merged.Sequences[i])
		}
		return output.finish(cmd, reporter, report.New(c, reporters.Package, reporters.Parent, rerun), merged)
	}
	return cmd
}
