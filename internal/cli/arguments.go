package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/wording"
)

// normalizeArgs rewrites what the flag parser would misread. It drops -test.*
// without a word, and takes the level after --strict for a name. That of check has no level.
func normalizeArgs(args []string) []string {
	out := []string{}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(out, args[i:]...)
		case strings.HasPrefix(arg, "-test."):
			out = append(out, "-"+arg)
		case arg == "--strict" && args[0] != "check" && i+1 < len(args) && slices.Contains([]string{"errors", "warnings", "off"}, args[i+1]):
			i++
			out = append(out, arg+"="+args[i])
		default:
			out = append(out, arg)
		}
	}
	return out
}

// needsArgs accepts from least to most arguments, or any number more if most is negative.
func needsArgs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s\nusage: %s", cmd.Name(), what, cmd.UseLine())
		}
		return nil
	}
}

var flagInUsage = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w.-]+)`)

// explainFlagError says which flags exist.
func explainFlagError(cmd *cobra.Command, err error) error {
	hint := fmt.Sprintf("; see %q", cmd.CommandPath()+" --help")
	if name, unknown := strings.CutPrefix(err.Error(), "unknown flag: "); unknown {
		var known []string
		for _, match := range flagInUsage.FindAllStringSubmatch(cmd.Flags().FlagUsages(), -1) {
			known = append(known, match[1])
		}
		if hint = wording.Hint(name, known); hint == "" {
			hint = "; the flags are " + strings.Join(known, ", ")
		}
	}
	return fmt.Errorf("%w%s", err, hint)
}
