package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/atomicfile"
	"github.com/seqtest/seqtest/internal/export"
	"github.com/seqtest/seqtest/result"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export NAME --format playwright|puppeteer",
		Short:   "Write a sequence as a Playwright Test or Puppeteer file",
		Example: "  seqtest export shop/checkout --format playwright",
		Args:    needsArgs("the name or path of one sequence", 1, 1),
	}
	options := addOptions(cmd)
	format := cmd.Flags().String("format", "", "The `TOOL` to write for: playwright or puppeteer.")
	file := cmd.Flags().StringP("output", "o", "", "The `FILE` to write, or - to print the code. The default is under tests/.")
	overwrite := cmd.Flags().Bool("overwrite", false, "Replace the file if it exists.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if export.DefaultPath(export.Format(*format), "") == "" {
			return errors.New("--format must be playwright or puppeteer")
		}
		_, engine, err := options.openToRead()
		if err != nil {
			return err
		}
		defer engine.Close()
		tree, err := engine.Load()
		if err != nil {
			return err
		}
		seq, err := tree.Find(args[0])
		if err != nil {
			return err
		}
		code, err := export.Generate(seq, export.Format(*format))
		if err != nil {
			return exitWith(result.ExitFail, err)
		}
		for _, omission := range code.NotGenerated {
			warnf(cmd, "not generated: %s", escapeControls(omission.String()))
		}
		for _, warning := range code.Warnings {
			warnf(cmd, "%s", escapeControls(warning))
		}
		if *file == "-" {
			_, err := io.WriteString(cmd.OutOrStdout(), code.Text)
			return err
		}
		path := cmp.Or(*file, filepath.FromSlash(export.DefaultPath(export.Format(*format), seq.Name)))
		return writeNew(cmd, path, *overwrite, func() error { return atomicfile.Write(path, []byte(code.Text)) })
	}
	return cmd
}

// writeNew calls write unless that would replace a file without leave.
func writeNew(cmd *cobra.Command, path string, overwrite bool, write func() error) error {
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return fmt.Errorf("%s exists; pass --overwrite to replace it", path)
	}
	if err := write(); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "wrote", path)
	return err
}
