package result

import (
	"fmt"
	"strings"
)

// A Failure says where a sequence went wrong, what was expected and what was there.
type Failure struct {
	File string `json:"file" mask:"-"`
	Line int    `json:"line"` // 0 when the fault has no place in the file
	// Path leads to the step at fault: {3, 2} is step 2 inside step 3. File and
	// Line are those of the innermost step. It is empty when no step is at fault.
	Path []int `json:"path,omitempty"`
	// Of is the number of top-level steps, or 0 for a test written in Go.
	Of      int      `json:"of,omitempty"`
	Step    string   `json:"step,omitempty"` // the innermost step's summary
	Message string   `json:"message"`
	Details []Detail `json:"details,omitempty"`
	// Class is "defect" after a handler's panic, a 5xx or an uncaught exception. Any
	// other failure of a script or agent step is "defect" or "drift".
	Class string `json:"failureClass,omitempty" mask:"-"`
	// OutcomeUnknown is set when an agent step failed after it had changed something. It is not retried.
	OutcomeUnknown bool `json:"outcomeUnknown,omitempty"`
	// Code is set for the causes that a program may branch on, such as DECLARED_CONNECTION_FAILED. It is in no report.
	Code string `json:"-" mask:"-"`
}

// A Detail is one labelled piece of evidence, such as "got" or "cover". Its text may span lines.
type Detail struct {
	Label string `json:"label" mask:"-"`
	Text  string `json:"text"`
}

// Position returns file:line, or the file alone.
func (f *Failure) Position() string {
	if f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// Headline returns the line that stands alone, without the position:
// `step 4 of 9: click "#pay": element is covered`.
func (f *Failure) Headline() string {
	var b strings.Builder
	if len(f.Path) > 0 {
		fmt.Fprintf(&b, "step %d", f.Path[0])
		if f.Of > 0 {
			fmt.Fprintf(&b, " of %d", f.Of)
		}
		for _, n := range f.Path[1:] {
			fmt.Fprintf(&b, " > step %d", n)
		}
		b.WriteString(": ")
	}
	if f.Step != "" {
		b.WriteString(f.Step + ": ")
	}
	return b.String() + f.Message
}

// String returns the position and headline, then the details with their texts aligned.
func (f *Failure) String() string {
	var b strings.Builder
	if f.File != "" {
		b.WriteString(f.Position() + ": ")
	}
	b.WriteString(f.Headline())
	for _, d := range f.Details {
		label := fmt.Sprintf("  %-8s ", d.Label+":")
		b.WriteString("\n" + label + strings.ReplaceAll(d.Text, "\n", "\n"+strings.Repeat(" ", len(label))))
	}
	return b.String()
}
