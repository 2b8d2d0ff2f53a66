package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/internal/author/library"
	"github.com/seqtest/seqtest/internal/author/repro"
	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/result"
)

func personAtTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// withReplayer gives cmd the flags of a replay. A person at a terminal sees the browser, if one can be shown.
func withReplayer(cmd *cobra.Command, run func(r repro.Replayer, id int, asJSON bool) error) *cobra.Command {
	options, asJSON := addOptions(cmd, "browser", "connect", "headed", "allow-commands", "rules", "base-url", "step-timeout", "total-timeout"), addJSON(cmd)
	cmd.Args = needsArgs("the id of one issue", 1, 1)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		id, err := parseIssueID(args[0])
		if err != nil {
			return err
		}
		c, err := options.load()
		if err != nil {
			return err
		}
		if c.Source("headed") == config.FromDefault {
			c.Headed = personAtTerminal() && whyHeadless(c.Browser) == ""
		}
		engine, err := newEngine(c)
		if err != nil {
			return err
		}
		defer engine.Close()
		session := engine.NewSession(true)
		defer session.Close()
		tree := library.New(engine.Table(), library.Roots{Project: engine.Options().Dir}).Tree()
		return run(repro.Replayer{Store: issueStore(engine), Engine: engine, Session: session, Tree: tree}, id, *asJSON)
	}
	return cmd
}

func exitCodeOf(outcome *result.Sequence) int {
	return (&result.Suite{Sequences: []result.Sequence{*outcome}}).ExitCode()
}

func newIssueWorkOnCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "work-on ID",
		Short: "Put an issue in progress and replay its repro",
		Long:  "Put an issue in progress and replay its repro. A visible browser stays open until you press Enter.",
	}
	return withReplayer(cmd, func(r repro.Replayer, id int, asJSON bool) error {
		issue, outcome, err := r.WorkOn(cmd.Context(), id)
		if err != nil {
			return err
		}
		if asJSON {
			err = printJSON(cmd, struct {
				Issue issues.Issue     `json:"issue"`
				Run   *result.Sequence `json:"run"`
			}{issue, outcome})
		} else if err = printIssue(cmd, issue, false); outcome != nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(fmt.Sprintf("repro: %s\n%s", outcome.Verdict, outcome.Error)))
		}
		if err != nil || outcome == nil {
			return err
		}
		if r.Engine.Options().Headed && personAtTerminal() && len(r.Session.Connections()) > 0 {
			cmd.PrintErr("Press Enter to close the browser. ")
			_, _ = repro.ReadLine(cmd.Context(), bufio.NewReader(os.Stdin)) // any end of the wait closes it
		}
		return exitCode(exitCodeOf(outcome))
	})
}

func newIssueResolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resolve ID",
		Short: "Replay an issue's repro, and ask you whether it is fixed",
		Long:  "Replay an issue's repro, and ask on the terminal whether it is fixed. Only a yes closes it.",
	}
	return withReplayer(cmd, func(r repro.Replayer, id int, asJSON bool) error {
		if !personAtTerminal() {
			return errors.New(`only a person closes an issue, and there is no terminal to ask on; use "seqtest issue comment" instead`)
		}
		issue, _, err := r.Resolve(cmd.Context(), id, repro.OnTerminal(os.Stdin, cmd.ErrOrStderr()))
		if failed, ok := errors.AsType[*repro.ReplayError](err); ok {
			return exitWith(exitCodeOf(failed.Outcome), err)
		} else if err != nil {
			return err
		}
		return printIssue(cmd, issue, asJSON)
	})
}
