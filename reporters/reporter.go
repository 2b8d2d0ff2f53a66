package reporters

import (
	"fmt"
	"io"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/result"
)

// The names under which the command line reports a suite.
const (
	Package = "sequences"
	Parent  = "TestSequences"
)

// A Reporter prints one suite while it runs.
type Reporter interface {
	result.Observer
	// Finish prints the end of the report. It returns the first error met in writing any of it.
	Finish(suite *result.Suite) error
}

// TestName returns the name under which the command line reports the sequence at path.
func TestName(path string) string { return Parent + "/" + gotest.Name(path) }

func testNameOf(seq *result.Sequence) string { return Parent + "/" + subtestOf(seq) }

// Replay reports a suite that has already run, such as a merged one.
func Replay(r Reporter, suite *result.Suite) error {
	r.Planned(suite.Sequences)
	for i := range suite.Sequences {
		r.Finished(i, &suite.Sequences[i])
	}
	return r.Finish(suite)
}

// A plan remembers the test names of a selection and which have been announced.
type plan struct {
	names     []string
	announced []bool
}

func planOf(sequences []result.Sequence) plan {
	p := plan{make([]string, len(sequences)), make([]bool, len(sequences))}
	for i := range sequences {
		p.names[i] = testNameOf(&sequences[i])
	}
	return p
}

// announce reports whether this is the first call for index.
func (p plan) announce(index int) bool {
	first := !p.announced[index]
	p.announced[index] = true
	return first
}

// A stream keeps the first error of a writer and writes nothing after it.
type stream struct {
	w   io.Writer
	err error
}

func (s *stream) print(text string) {
	if s.err == nil && text != "" {
		_, s.err = io.WriteString(s.w, text)
	}
}

// The words of go test for how a test ended.
const (
	wordPass = "PASS"
	wordFail = "FAIL"
	wordSkip = "SKIP"
)

// word returns SKIP for a quarantined sequence, which must neither fail a suite nor count as passed.
// It returns FAIL for one that a stop left unrun, so that a tool which reruns failures runs it.
func word(seq *result.Sequence) string {
	if seq.Stopped {
		return wordFail
	}
	switch standingOf(seq) {
	case failed:
		return wordFail
	case passed, flaky:
		return wordPass
	default:
		return wordSkip
	}
}

// suiteWord returns SKIP for a suite in which nothing failed, but nothing passed either.
func suiteWord(suite *result.Suite) string {
	if suite.ExitCode() != result.ExitPass {
		return wordFail
	}
	for i := range suite.Sequences {
		if word(&suite.Sequences[i]) == wordPass {
			return wordPass
		}
	}
	return wordSkip
}

func resultLine(word, name string, took result.Millis) string {
	return fmt.Sprintf("--- %s: %s (%.2fs)", word, name, took.Duration().Seconds())
}
