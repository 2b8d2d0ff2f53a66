package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/author/exporter"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/result"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export NAME --format go|playwright|puppeteer",
		Short:   "Write a sequence as a test in Go, Playwright Test or Puppeteer",
		Example: "  seqtest export shop/checkout --format go",
		Args:    needsArgs("the name or path of one sequence", 1, 1),
	}
	options, asJSON := addOptions(cmd, "base-url", "keep-origin", "arg"), addJSON(cmd)
	format := cmd.Flags().String("format", "", "The `TOOL` to write for: go, playwright or puppeteer.")
	file := cmd.Flags().StringP("output", "o", "", "The `FILE` to write, or - to print the code. The default is NAME_test.go, or under tests/.")
	overwrite := cmd.Flags().Bool("overwrite", false, "Replace the file if it exists.")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if exporter.DefaultPath(exporter.Format(*format), "") == "" {
			return errors.New("--format must be go, playwright or puppeteer")
		}
		c, engine, err := options.openToRead()
		if err != nil {
			return err
		}
		defer engine.Close()
		tree, err := engine.Load()
		if err != nil {
			return err
		}
		seq, err := tree.FindCase(selection.NameIn(tree, c.Dir, args[0]))
		if err != nil {
			return err
		}
		from := exporter.Source{Sequence: seq, Tree: tree, Dir: c.Dir, Table: engine.Table(), Settings: c}
		out, err := export(from, exporter.Format(*format), *file, *overwrite)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, out)
		}
		return out.print(cmd)
	}
	return cmd
}

// export writes the code to a file: for "" the format's usual one, and for "-" none.
func export(from exporter.Source, format exporter.Format, file string, overwrite bool) (exported, error) {
	file = cmp.Or(file, filepath.FromSlash(exporter.DefaultPath(format, exporter.NameOf(from.Sequence))))
	code, err := exporter.Export(from, format, filepath.Dir(file))
	if err != nil {
		return exported{}, exitWith(result.ExitFail, err)
	}
	out := exported{NotGenerated: append([]exporter.Omission{}, code.NotGenerated...), Warnings: append([]string{}, code.Warnings...)}
	if file == "-" {
		out.Source = code.Text
		return out, nil
	}
	if err := cmp.Or(exporter.CheckPath(format, file), checkFree(file, overwrite)); err != nil {
		return out, err
	}
	out.Path = file
	return out, atomicfile.Write(file, []byte(code.Text))
}

// exported is what export --json prints. It has a Path or a Source.
type exported struct {
	Path         string              `json:"path,omitempty"`
	Source       string              `json:"source,omitempty"`
	NotGenerated []exporter.Omission `json:"notGenerated"`
	Warnings     []string            `json:"warnings"`
}

func (e exported) print(cmd *cobra.Command) error {
	for _, omission := range e.NotGenerated {
		warnf(cmd, "not generated: %s", escapeControls(omission.String()))
	}
	for _, warning := range e.Warnings {
		warnf(cmd, "%s", escapeControls(warning))
	}
	_, err := io.WriteString(cmd.OutOrStdout(), cmp.Or(e.Source, "wrote "+e.Path+"\n"))
	return err
}

// checkFree refuses to replace a file without leave.
func checkFree(path string, overwrite bool) error {
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return fmt.Errorf("%s exists; pass --overwrite to replace it", path)
	}
	return nil
}
