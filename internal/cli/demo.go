package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/app"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/demoapp"
	"github.com/seqtest/seqtest/internal/quality/audit"
	"github.com/seqtest/seqtest/sequences"
)

func newDemoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "demo [NAME...]",
		Short:   "Run the built-in suite against the built-in demo app",
		Example: "  seqtest demo -v\n  seqtest demo --tags ui --trace --html report.html",
	}
	r := &runCommand{cmd: cmd, options: addRunOptions(cmd, "dir", "config", "base-url", "openapi", "last-failed"), output: addOutput(cmd), transient: true}
	audits := cmd.Flags().Bool("audit", false, "Audit the suite, as seqtest audit does, instead of running it.")
	var o audit.Options
	cmd.Flags().BoolVar(&o.Timing, "timing", false, "Audit its timing, as seqtest audit --timing does.")
	cmd.Flags().StringVar(&o.Trial, "trial", "", "Make only this timing `TRIAL`.")
	for _, other := range []string{"format", "junit", "results", "html"} {
		cmd.MarkFlagsMutuallyExclusive("audit", other)
		cmd.MarkFlagsMutuallyExclusive("timing", other)
	}
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		c, err := config.Load(config.Inputs{Flags: r.options.given, Getenv: os.Getenv, NoFile: true})
		if err != nil {
			return err
		}
		temp, err := os.MkdirTemp("", "seqtest-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(temp)
		c.Dir = filepath.Join(temp, "sequences")
		if err := os.CopyFS(c.Dir, sequences.FS); err != nil {
			return fmt.Errorf("unpack the demo's sequences: %w", err)
		}
		server, err := (&app.Host{}).Serve(demoapp.New(), nil)
		if err != nil {
			return err
		}
		defer server.Close()
		c.BaseURL = server.URL
		c.OpenAPI = demoapp.DocumentPath
		if *audits || o.Timing || o.Trial != "" {
			return runAudit(cmd, c, names, withRerun(o, r.options, cmd.CommandPath()), r.output.json, r.output.verbose)
		}
		return r.run(c, names)
	}
	return cmd
}
