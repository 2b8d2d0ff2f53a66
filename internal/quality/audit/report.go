package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/result"
)

// A Report is the outcome of an audit.
type Report struct {
	Sequences []*Sequence `json:"sequences"` // in path order
	Caught    int         `json:"caught"`
	Total     int         `json:"total"` // of the sabotages that ran
	Timing    bool        `json:"timing,omitempty"`
}

// A Sequence is the audit of one file, or of one of its cases.
type Sequence struct {
	Path    string `json:"path"`
	File    string `json:"file"`
	Case    string `json:"case,omitempty"`
	Skipped string `json:"skipped,omitempty"` // why
	// Inconclusive is set, for the Reason given, if it did not pass twice as it is.
	Inconclusive bool           `json:"inconclusive"`
	Reason       string         `json:"reason,omitempty"`
	Sabotages    []Sabotage     `json:"sabotages"`
	Trials       []result.Trial `json:"trials,omitempty"` // of a timing audit
	// Notes say what was left alone, and why.
	Notes []string `json:"notes,omitempty"`

	timing bool
	inGo   bool
	line   int // of a test written in Go
}

func (s *Sequence) giveUp(reason string) {
	s.Inconclusive = true
	s.Reason = reason
}

func (s *Sequence) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// A Kind is a way to sabotage a sequence.
type Kind string

// The kinds of sabotage.
const (
	NoInput    Kind = "no-input"    // every input step is left out
	WriteFails Kind = "write-fails" // one write gets status 500, and does not reach the app
	WriteLost  Kind = "write-lost"  // one write gets its recorded success, and does not reach the app
)

// A Sabotage that is neither caught nor inconclusive has survived.
type Sabotage struct {
	Kind         Kind   `json:"kind"`
	Target       string `json:"target"` // such as POST /api/notes
	Caught       bool   `json:"caught"`
	Inconclusive bool   `json:"inconclusive"`
	File         string `json:"file"` // with Line, the step that was sabotaged
	Line         int    `json:"line"`
	// Message is the failure that caught it, why it is inconclusive, or what its survival shows.
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`

	ran bool // it fired
}

func (s *Sabotage) event() string {
	switch s.Kind {
	case NoInput:
		return "its input steps were left out"
	case WriteFails:
		return s.Target + " failed with status 500"
	default:
		return s.Target + " never reached the app"
	}
}

func (r *Report) add(s *Sequence) {
	r.Sequences = append(r.Sequences, s)
	r.Caught += s.caught()
	r.Total += s.ran()
}

// Passed reports whether every sabotage was caught, and no sequence was inconclusive.
func (r *Report) Passed() bool { return !slices.ContainsFunc(r.Sequences, (*Sequence).failed) }

// Summary returns the lines that end the text form.
func (r *Report) Summary() string {
	var inconclusive, skipped, sound, weak int
	for _, s := range r.Sequences {
		sound += s.trialsWith(result.TrialSound)
		weak += s.trialsWith(result.TrialWeak)
		if s.Inconclusive {
			inconclusive++
		} else if s.Skipped != "" {
			skipped++
		}
	}
	text := fmt.Sprintf("%d of %d sabotages caught\n", r.Caught, r.Total)
	if r.Timing {
		text = fmt.Sprintf("%d of %d timing trials passed\n", sound, sound+weak)
	}
	if inconclusive+skipped > 0 {
		return fmt.Sprintf("%d of %d sequences not audited: %d inconclusive, %d skipped\n%s", inconclusive+skipped, len(r.Sequences), inconclusive, skipped, text)
	}
	return text
}

func (s *Sequence) name() string { return gotest.CaseStem(s.Path, s.Case) }

func (s *Sequence) caught() (n int) {
	for i := range s.Sabotages {
		if s.Sabotages[i].Caught {
			n++
		}
	}
	return n
}

func (s *Sequence) ran() (n int) {
	for i := range s.Sabotages {
		if s.Sabotages[i].ran {
			n++
		}
	}
	return n
}

func (s *Sequence) failed() bool {
	return s.Inconclusive || s.caught() < len(s.Sabotages) || s.trialsWith(result.TrialSound) < len(s.Trials)
}

// Text returns a line for the sequence, and under it what was not caught or, if verbose, everything.
func (s *Sequence) Text(verbose bool) string {
	mark, counts := "ok  ", fmt.Sprintf("caught %d of %d", s.caught(), s.ran())
	switch {
	case s.Skipped != "":
		return fmt.Sprintf("SKIP %s: %s\n", s.name(), s.Skipped)
	case s.Inconclusive:
		return fmt.Sprintf("FAIL %s: inconclusive\n%s", s.name(), indented(s.File+": "+s.Reason))
	case s.timing && len(s.Trials) == 0:
		counts = "no page to slow down"
	case s.timing:
		sound := s.trialsWith(result.TrialSound)
		counts = fmt.Sprintf("passed %d of %d", sound, sound+s.trialsWith(result.TrialWeak))
	case len(s.Sabotages) == 0:
		counts = "no input or write to sabotage"
	}
	if s.failed() {
		mark = "FAIL"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s: %s\n", mark, s.name(), counts)
	for _, each := range s.Sabotages {
		at := (&result.Failure{File: each.File, Line: each.Line}).Position()
		switch {
		case each.Inconclusive:
			text.WriteString(indented(fmt.Sprintf("%s: inconclusive: %s %s: %s", at, each.Kind, each.Target, each.Message)))
		case !each.Caught:
			text.WriteString(indented(fmt.Sprintf("%s: %s\n  remedy: %s", at, each.Message, each.Remedy)))
		case verbose:
			text.WriteString(indented(fmt.Sprintf("%s: caught: %s\n  by: %s", at, each.event(), each.Message)))
		}
	}
	text.WriteString(s.trialsText(verbose))
	if verbose {
		for _, note := range s.Notes {
			text.WriteString(indented("note: " + note))
		}
	}
	return text.String()
}

func indented(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n" }
