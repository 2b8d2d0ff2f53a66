package tamper

import "github.com/seqtest/seqtest/internal/browser/network"

// A Tamper says how to watch or sabotage one run. It is not told of
// teardown, of auth sequences, or of what routes answer and auditIgnore lists.
// In such a run click validation is off, and no baseline is written.
// Its functions are called one at a time.
type Tamper struct {
	// Input is told of each input step, and says whether to leave it out.
	Input func(file string, line int) (skip bool)
	// Write says what becomes of a write: it may be answered or observed. Nil sends it.
	Write func(Write) *network.Ruling
	// MeantToFail keeps the run from leaving evidence.
	MeantToFail bool
}

// HooksOf serves the released [Tamper], which package runner has by another name.
func HooksOf(t *Tamper) Hooks {
	return Hooks{
		Evidence: !t.MeantToFail,
		Step:     func(s *Step) bool { return s.IsInput() && t.Input(s.File, s.Line) },
		Request: func(r *Request) *network.Ruling {
			if !r.IsWrite() {
				return nil
			}
			return t.Write(r.Write)
		},
	}
}
