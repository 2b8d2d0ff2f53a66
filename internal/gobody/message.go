package gobody

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
)

// labelled matches a line of a testify failure: a label and text, or more text of the label above.
var labelled = regexp.MustCompile(`^\t(?:([A-Z][A-Za-z ]*):)? *\t(.*)$`)

// Failure returns the failure that Errorf's text stands for. Of testify's
// table it keeps what is not said by the position and the test's name.
func Failure(text string) error {
	sections := map[string][]string{}
	label := ""
	for line := range strings.SplitSeq(strings.Trim(text, "\n"), "\n") {
		match := labelled.FindStringSubmatch(line)
		if match == nil {
			clear(sections)
			break
		}
		label = cmp.Or(match[1], label)
		sections[label] = append(sections[label], match[2])
	}
	if lines := sections["Error"]; lines != nil {
		text = strings.Join(lines, "\n")
	}
	headline, more, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if sections["Error"] != nil {
		headline = strings.TrimRight(headline, ": ")
	}
	return fault.New("%s", cmp.Or(headline, "the test failed, with no message")).OfKind(fault.Assertion).
		With("message", strings.Join(sections["Messages"], "\n")).With("more", more)
}
