package cli

import (
	"embed"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/suite"
)

//go:embed starter
var starter embed.FS

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first sequence, a Go test and seqtest.json",
		Long: `Write a first sequence, a Go test that runs it, and seqtest.json. No file is replaced.
With --base-url the sequence opens your app; without, it needs none.`,
		Args: cobra.NoArgs,
	}
	options := addMatching(cmd, func(o *config.Option) bool { return o.Flag == "dir" || o.Flag == "base-url" })
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := options.load()
		if err != nil {
			return err
		}
		settings, first := jsonv.NewObject().With("dir", jsonv.NewString(filepath.ToSlash(c.Dir))), "offline.json"
		if !followOption(c.Dir) {
			settings = settings.With("rules", jsonv.NewInt(rules.Latest))
		}
		if c.BaseURL != "" {
			settings, first = settings.With("baseUrl", jsonv.NewString(c.BaseURL)), "app.json"
		}
		for _, file := range []struct{ path, content string }{
			{format.FileFor(filepath.Join(c.Dir, "first.json")), starterFile(first)},
			{"sequences_test.go", strings.Replace(starterFile("test.go.txt"), "PACKAGE", testPackage(), 1)},
			{config.FileName, string(settings.Indent())},
		} {
			verb := "kept   "
			if _, err := os.Lstat(file.path); err != nil && (file.path != config.FileName || c.File == "") {
				if verb, err = "created", atomicfile.Write(file.path, []byte(file.content)); err != nil {
					return err
				}
			} else if file.path == config.FileName {
				file.path = c.File // a new one would hide it
			}
			_, _ = fmt.Fprintln(cmd.OutOrStdout(), verb, file.path)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), `
Run it with "seqtest run", or with "go test" once go.mod requires github.com/seqtest/seqtest.
Add .seqtest/ to .gitignore: it holds the evidence of failures, and browser profiles.`)
		return err
	}
	return cmd
}

// followOption reports whether a folder has sequences whose rule set the option would change.
func followOption(dir string) bool {
	tree, err := suite.Load(os.DirFS(dir), nil)
	return err == nil && slices.ContainsFunc(tree.Sequences, func(seq *suite.Sequence) bool { return seq.Rules == 0 })
}

func starterFile(name string) string {
	data, _ := starter.ReadFile("starter/" + name) // embedded
	return string(data)
}

// testPackage names the external test package of the Go files in the working directory.
func testPackage() string {
	files, _ := filepath.Glob("*.go") // the pattern is valid
	for _, file := range files {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || len(parsed.Comments) > 0 && parsed.Comments[0].List[0].Text == "//go:build ignore" {
			continue
		}
		return strings.TrimSuffix(parsed.Name.Name, "_test") + "_test"
	}
	return "app_test"
}
