package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/author/issues"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/runner"
)

func newIssueCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "issue",
		Short: "Keep local bugs and features, each with a sequence that reproduces it",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newIssueListCommand(), newIssueCreateCommand(), newIssueCommentCommand(), newIssueWorkOnCommand(), newIssueResolveCommand())
	return cmd
}

func issueStore(engine *runner.Engine) *issues.Store {
	return issues.NewStore(filepath.Join(engine.Options().StateDir, "issues"))
}

// withIssues gives cmd --dir and --json, and runs it with an engine that only reads.
func withIssues(cmd *cobra.Command, run func(engine *runner.Engine, args []string, asJSON bool) error) *cobra.Command {
	options, asJSON := addOptions(cmd), addJSON(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		_, engine, err := options.openToRead()
		if err != nil {
			return err
		}
		defer engine.Close()
		return run(engine, args, *asJSON)
	}
	return cmd
}

func parseIssueID(text string) (int, error) {
	id, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
	if err != nil || id < 1 {
		return 0, fmt.Errorf("an issue's id is a number from 1, not %q", text)
	}
	return id, nil
}

func printIssue(cmd *cobra.Command, issue issues.Issue, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, issue)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n", issue, issue.Path)
	return err
}

func newIssueListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the open issues", Args: cobra.NoArgs}
	var filter issues.Filter
	cmd.Flags().StringVar((*string)(&filter.Type), "type", "", "Only this `TYPE`: bug or feature.")
	cmd.Flags().StringVar((*string)(&filter.Status), "status", "", "Only this `STATUS`: pending, acknowledged, in_progress, fixed or implemented.")
	cmd.Flags().StringSliceVar(&filter.Labels, "labels", nil, "Only those with any of these `LABELS`.")
	cmd.Flags().StringVar(&filter.Search, "search", "", "Only those with this id, or this `TEXT` in the title, body or comments.")
	cmd.Flags().BoolVar(&filter.IncludeCompleted, "include-completed", false, "List closed issues too.")
	return withIssues(cmd, func(engine *runner.Engine, _ []string, asJSON bool) error {
		listing, err := issueStore(engine).List(filter)
		if err != nil {
			return err
		}
		if asJSON {
			err = printJSON(cmd, struct {
				Issues []issues.Issue `json:"issues"`
			}{append([]issues.Issue{}, listing.Issues...)})
		} else {
			for _, issue := range listing.Issues {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), issue)
			}
		}
		for _, unreadable := range listing.Unreadable {
			warnf(cmd, "%v", unreadable)
		}
		if err == nil && len(listing.Unreadable) > 0 {
			return exitCode(result.ExitFail)
		}
		return err
	})
}

func newIssueCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "create [TITLE]", Short: "Add an issue", Args: needsArgs("one title, in quotes", 0, 1),
		Example: `  seqtest issue create "The total ignores the coupon" --type bug --sequence checkout`,
	}
	var draft issues.Draft
	cmd.Flags().StringVar((*string)(&draft.Type), "type", "", "Its `TYPE`: bug or feature.")
	cmd.Flags().StringVar(&draft.Title, "title", "", "Its `TITLE`, if that is not the argument.")
	cmd.Flags().StringVar(&draft.Body, "body", "", "Its description, as Markdown `TEXT`.")
	cmd.Flags().StringSliceVar(&draft.Labels, "labels", nil, "Its `LABELS`, separated by commas.")
	sequence := cmd.Flags().String("sequence", "", "Copy the sequence of this `NAME` as its repro.")
	cmd.Flags().StringVar(&draft.StartURL, "start-url", "", "The `URL` at which it shows.")
	cmd.Flags().BoolVar(&draft.NoRepro, "no-repro", false, "Allow an issue with neither a sequence nor a URL.")
	cmd.MarkFlagsMutuallyExclusive("sequence", "no-repro")
	return withIssues(cmd, func(engine *runner.Engine, args []string, asJSON bool) error {
		if len(args) > 0 {
			if draft.Title != "" {
				return fmt.Errorf("the title is given twice: %q and %q", args[0], draft.Title)
			}
			draft.Title = args[0]
		}
		if *sequence+draft.StartURL == "" && !draft.NoRepro {
			return errors.New("an issue needs --sequence or --start-url, or else --no-repro")
		}
		if *sequence != "" {
			tree, err := engine.Load()
			if err != nil {
				return err
			}
			if draft.Repro, err = issues.CopyOf(tree, *sequence); err != nil {
				return err
			}
		}
		issue, err := issueStore(engine).Create(cmd.Context(), draft)
		if err != nil {
			return err
		}
		return printIssue(cmd, issue, asJSON)
	})
}

func newIssueCommentCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "comment ID TEXT", Short: "Add a comment to an issue", Args: needsArgs("an id and a text, in quotes", 2, 2)}
	return withIssues(cmd, func(engine *runner.Engine, args []string, asJSON bool) error {
		id, err := parseIssueID(args[0])
		if err != nil {
			return err
		}
		issue, err := issueStore(engine).Comment(cmd.Context(), id, args[1])
		if err != nil {
			return err
		}
		return printIssue(cmd, issue, asJSON)
	})
}
