package contract

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

const maxListed = 10

func (c *charge) headline() string { return c.exchange + ": " + c.Message }

// line is all of a charge. It leaves out an exchange that has just been named.
func (c *charge) line(named string) string {
	text := c.headline()
	if c.exchange == named {
		text = c.Message
	}
	for _, part := range [][2]string{{"got", c.Got}, {"want", c.Want}, {"see", c.At}} {
		if part[1] != "" {
			text += "; " + part[0] + " " + part[1]
		}
	}
	return text
}

// explain makes a failure of the first charge, which lists the others and says how to allow them.
// A step's own error stays its headline.
func (w *Watch) explain(own error, charges []*charge) error {
	first := charges[0]
	failure := fault.New("%s", first.headline()).OfKind(fault.Assertion).With("got", first.Got).With("want", first.Want).With("openapi", first.At)
	if own != nil {
		failure = fault.From(own).With("openapi", first.line(""))
	}
	listed := charges[:min(len(charges), maxListed)]
	for i, c := range listed[1:] {
		failure = failure.With("also", c.line(listed[i].exchange))
	}
	if more := len(charges) - len(listed); more > 0 {
		failure = failure.With("also", fmt.Sprintf("%d more, which the results file names", more))
	}
	return fault.AsDefect(failure.With("hint", w.hint(listed)))
}

func (w *Watch) hint(charges []*charge) string {
	masked := regexp.MustCompile(`\*{3,}`)
	var entries []jsonv.Value
	var quoted []string
	for _, c := range charges {
		entry := masked.ReplaceAllString(w.secrets.Mask(c.Name), "*")
		entries = append(entries, jsonv.NewString(entry))
		quoted = append(quoted, strconv.Quote(entry))
	}
	if file := charges[0].step.File; file != "" {
		return fmt.Sprintf(`if that is known, add to %s or to seqtest.json: "allow": {"openapi": %s}`, file, jsonv.NewArray(entries...))
	}
	return fmt.Sprintf("if that is known, set Sequence.Allow to seqtest.Allow{OpenAPI: []string{%s}}", strings.Join(quoted, ", "))
}
