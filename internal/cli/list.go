package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/selection"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/tags"
)

// A listEntry is one sequence as list --json prints it.
type listEntry struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"`
	Case        string   `json:"case,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags"`
	Steps       int      `json:"steps"`
	Skip        string   `json:"skip,omitempty"`
	Quarantine  string   `json:"quarantine,omitempty"`
	Errors      []string `json:"errors,omitempty"`
}

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [NAME...]",
		Short: "List the sequences that run would select",
		Long:  "List the sequences that run would select. The exit code is 1 if one of them cannot be loaded.",
	}
	options, asJSON := addOptions(cmd, "folder", "tags", "exclude-tags", "last-failed", "shard", "timings"), addJSON(cmd)
	search := cmd.Flags().String("search", "", "Select what has this `TEXT` in its name, path, case, description or tags.")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		c, engine, err := options.openToRead()
		if err != nil {
			return err
		}
		defer engine.Close()
		tree, err := engine.Load()
		if err != nil {
			return err
		}
		filter := c.Filter(names...)
		filter.Search = *search
		chosen, err := selection.From(engine, tree, filter)
		if err != nil {
			return err
		}
		entries, code := listEntries(chosen)
		if *asJSON {
			err = printJSON(cmd, map[string][]listEntry{"sequences": entries})
		} else {
			err = printList(cmd, entries)
		}
		if err != nil {
			return err
		}
		return exitCode(code)
	}
	return cmd
}

func listEntries(chosen *selection.Selection) (entries []listEntry, code int) {
	entries = []listEntry{}
	for _, seq := range chosen.Sequences {
		entry := listEntry{
			Name: seq.Name, Path: seq.Path, Case: seq.Case.Name, Description: seq.Description, Tags: append([]string{}, seq.Tags...),
			Steps: len(seq.Steps), Skip: seq.Skip, Quarantine: seq.Quarantine,
		}
		for _, problem := range seq.Errors {
			failure := result.Failure{File: chosen.Engine.File(seq), Line: problem.Line, Message: problem.Message}
			entry.Errors, code = append(entry.Errors, failure.String()), result.ExitFail
		}
		entries = append(entries, entry)
	}
	return entries, code
}

func printList(cmd *cobra.Command, entries []listEntry) error {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(columns, "PATH\tNAME\tTAGS\tSTEPS\t")
	var tagLists [][]string
	for _, e := range entries {
		var remark string
		switch {
		case len(e.Errors) > 0:
			remark = "unloadable: " + e.Errors[0]
		case e.Skip != "":
			remark = "skip: " + e.Skip
		case e.Quarantine != "":
			remark = "quarantine: " + e.Quarantine
		}
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%s\t%d\t%s\n",
			escapeControls(gotest.ID(e.Path, e.Case)), escapeControls(e.Name), escapeControls(strings.Join(e.Tags, ",")), e.Steps, escapeControls(remark))
		tagLists = append(tagLists, e.Tags)
	}
	_ = columns.Flush() // a Builder does not fail
	var out strings.Builder
	for line := range strings.Lines(table.String()) {
		out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	fmt.Fprintf(&out, "%d selected", len(entries))
	if len(entries) > 0 {
		fmt.Fprintf(&out, " (%s)", escapeControls(tags.Split(tagLists)))
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), out.String())
	return err
}
