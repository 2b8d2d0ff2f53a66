package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// A placedError is an error with its position.
type placedError struct {
	file    string
	line    int
	path    []int // empty if no step is at fault
	summary string
	callers []string // the steps that led there, innermost first
	err     error
}

func (e *placedError) Error() string { return e.err.Error() }

func (e *placedError) Unwrap() error { return e.err }

// withDetail adds evidence to an error, which keeps its position if it has one.
func withDetail(err error, label, text string) error {
	at, placed := errors.AsType[*placedError](err)
	if !placed {
		return fault.From(err).With(label, text)
	}
	more := *at
	more.err = fault.From(at.err).With(label, text)
	return &more
}

// failure renders err, which happened in f's sequence or below it.
func (f *frame) failure(err error) *result.Failure {
	at, ok := errors.AsType[*placedError](err)
	if !ok {
		at = &placedError{file: f.file, err: err}
	}
	cause := fault.From(at.err)
	message, more, _ := strings.Cut(cause.Error(), "\n")
	cause = cause.With("more", more)
	for _, caller := range at.callers {
		cause = cause.With("in", caller)
	}
	failure := &result.Failure{
		File: at.file, Line: at.line, Path: at.path, Step: at.summary, Message: message, Details: cause.Details, Class: cause.Class,
		OutcomeUnknown: cause.OutcomeUnknown, Code: cause.Code,
	}
	if test := f.run.top.goTest(); test != nil && failure.Line == 0 && failure.File == test.File {
		failure.Line = test.Line
	}
	if len(at.path) > 0 {
		failure.Of = len(f.seq.Steps)
	}
	// A hint reads best last.
	slices.SortStableFunc(failure.Details, func(a, b result.Detail) int { return isHint(a) - isHint(b) })
	return failure
}

func isHint(d result.Detail) int {
	if d.Label == "hint" {
		return 1
	}
	return 0
}

const (
	maxSummary = 160
	maxMessage = 600
	maxDetail  = 2000
	maxOutput  = 2000
)

// abridge shortens text, which must already be masked, since half a secret would not be recognised.
func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s (%d bytes)", wording.Clip(text, limit), len(text))
}

func oneLine(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// finishFailure masks and clips a failure.
func (r *run) finishFailure(failure *result.Failure) *result.Failure {
	r.secrets.Scrub(failure)
	failure.Step, failure.Message = abridge(oneLine(failure.Step), maxSummary), abridge(failure.Message, maxMessage)
	for i := range failure.Details {
		failure.Details[i].Text = abridge(failure.Details[i].Text, maxDetail)
	}
	return failure
}

// finishSteps returns the steps masked and clipped.
func (r *run) finishSteps(steps []result.Step) []result.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		s := &steps[i]
		s.Summary, s.Output = abridge(oneLine(r.secrets.Mask(s.Summary)), maxSummary), abridge(r.secrets.Mask(s.Output), maxOutput)
		s.Notes, s.Steps = r.finishTexts(s.Notes), r.finishSteps(s.Steps)
	}
	return steps
}

func (r *run) finishTexts(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = abridge(r.secrets.Mask(text), maxDetail)
	}
	return texts
}
