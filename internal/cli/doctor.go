package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/browser/chromium"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say which browser would be used, and whether it starts",
		Long:  "Say which settings, sequences and browser would be used, and whether that has its sandbox. The exit code is 3 if the browser cannot open a page.",
		Args:  cobra.NoArgs,
	}
	options := addOptions(cmd, "browser", "connect", "headed")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, engine, err := options.openToRead()
		if err != nil {
			return err
		}
		defer engine.Close()
		say := func(label, text string) { _, _ = fmt.Fprintf(cmd.OutOrStdout(), "%-10s %s\n", label+":", text) }
		say("version", versionLine())
		say("settings", cmp.Or(c.File, "no "+config.FileName))
		say("sequences", describeTree(c, engine))
		if err := tryBrowser(cmd.Context(), c, engine, say); err != nil {
			return exitWith(result.ExitInfrastructure, err)
		}
		return nil
	}
	return cmd
}

func describeTree(c *config.Config, engine *runner.Engine) string {
	tree, err := engine.Load()
	if err != nil {
		return err.Error()
	}
	unloadable := 0
	for _, seq := range tree.Sequences {
		if len(seq.Errors) > 0 {
			unloadable++
		}
	}
	text := fmt.Sprintf("%d in %s", len(tree.Sequences), c.Dir)
	if unloadable > 0 {
		text += fmt.Sprintf(`, %d unloadable; "seqtest check" says why`, unloadable)
	}
	return text
}

func tryBrowser(ctx context.Context, c *config.Config, engine *runner.Engine, say func(label, text string)) error {
	if address, err := url.Parse(c.Connect); err == nil && c.Connect != "" {
		say("browser", "the one at "+address.Host) // the rest may hold a token
	}
	began := time.Now()
	b, err := engine.Browsers().Shared(ctx)
	if err != nil {
		return err
	}
	for _, failure := range b.Skipped {
		say("skipped", failure.Summary())
	}
	if b.Local() {
		say("browser", b.Path)
	}
	version, err := engine.Browsers().Version(ctx)
	if err != nil {
		return err
	}
	session := engine.NewSession(false)
	defer session.Close()
	probe := jsonv.NewObject().With("action", jsonv.NewString("evaluateExpression")).With("expression", jsonv.NewString("document.readyState"))
	if called := session.Call(ctx, "inspect", probe); called.Err != nil {
		return fmt.Errorf("%s started, but cannot run a page: %w", version, called.Err)
	}
	say("starts", fmt.Sprintf("yes: %s opened a page in %v", version, time.Since(began).Round(10*time.Millisecond)))
	say("sandbox", describeSandbox(ctx, b))
	return nil
}

func describeSandbox(ctx context.Context, b *chromium.Process) string {
	ctx, cancel := context.WithTimeout(ctx, chromium.OpenTimeout)
	defer cancel()
	why, err := b.WhyNoSandbox(ctx)
	switch {
	case err != nil:
		return "unknown: " + err.Error()
	case why != "":
		return "off: " + why
	}
	return "on"
}
