package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// addJSON gives cmd a --json flag.
func addJSON(cmd *cobra.Command) *bool { return cmd.Flags().Bool("json", false, "Print JSON.") }

// printJSON prints v, indented.
func printJSON(cmd *cobra.Command, v any) error {
	out := json.NewEncoder(cmd.OutOrStdout())
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(v)
}

// warnf starts its line as gotestsum requires of anything on standard error.
func warnf(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("warning: " + fmt.Sprintf(format, args...))
}

// escapeControls keeps text from a file on one line, and from driving the terminal.
func escapeControls(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
