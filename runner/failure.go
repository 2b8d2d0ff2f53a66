package runner

import (
	"errors"

	"github.com/seqtest/seqtest/internal/fault"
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
	failure := fault.Failure(at.err, at.callers)
	failure.File = at.file
	failure.Line = at.line
	failure.Path = at.path
	failure.Step = at.summary
	if test := f.run.top.goTest(); test != nil && failure.Line == 0 && failure.File == test.File {
		failure.Line = test.Line
	}
	if len(at.path) > 0 && at.path[0] <= len(f.seq.Steps) {
		failure.Of = len(f.seq.Steps)
	}
	return failure
}
