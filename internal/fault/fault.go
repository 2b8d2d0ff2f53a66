// Package fault holds the one error type, which carries its evidence, a code to
// branch on and the path of the value at fault, so that nobody reads a message
// for them. The runner adds the position in the file.
package fault

import (
	"errors"
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/result"
)

// A Kind says what a fault means for the run.
type Kind uint8

// The kinds of fault.
const (
	// Ordinary is a step that could not be carried out.
	Ordinary Kind = iota
	// Assertion is a check that failed on values that were read without error.
	Assertion
	// Infrastructure is a missing browser or app, which is never the app's fault.
	Infrastructure
	// Validation is a click that was sent and then failed its validation.
	Validation
)

// An Error is a message of one line with labelled evidence.
type Error struct {
	Kind    Kind
	Code    string // for programs, such as MISSING_PARAMETER; it may be empty
	Path    string // of the parameter or option at fault, such as "webServer.url"
	Problem string // what is wrong there, if the message is that after the path
	Details []result.Detail
	Class   string // Drift, Defect or ""
	// OutcomeUnknown says that the step failed after it had changed something.
	OutcomeUnknown bool

	cause  error
	title  string
	goHint string
}

// New formats a fault as fmt.Errorf does. It inherits all but the message of a fault that it wraps.
func New(format string, args ...any) *Error { return From(fmt.Errorf(format, args...)) }

// From returns a new fault with err's message, and all else that a fault in err says.
func From(err error) *Error {
	var e Error
	if inner, ok := errors.AsType[*Error](err); ok {
		e = *inner
		e.Details = slices.Clone(inner.Details)
	}
	e.cause = err
	e.title = ""
	return &e
}

// At sets the path and returns e.
func (e *Error) At(path string) *Error {
	e.Path = path
	return e
}

// With adds a piece of evidence, unless text is empty, and returns e.
func (e *Error) With(label, text string) *Error {
	if text != "" {
		e.Details = append(e.Details, result.Detail{Label: label, Text: text})
	}
	return e
}

// WithHint adds a hint in the words of a file, and keeps those for Go. It returns e.
func (e *Error) WithHint(forFile, forGo string) *Error {
	e.goHint = forGo
	return e.With("hint", forFile)
}

// ForGo returns err with its hint, if it has one in two wordings, in that for Go.
func ForGo(err error) error {
	e := From(err)
	i := slices.IndexFunc(e.Details, func(d result.Detail) bool { return d.Label == "hint" })
	if i < 0 || e.goHint == "" {
		return err
	}
	e.Details[i].Text = e.goHint
	return e
}

// OfKind sets the kind and returns e.
func (e *Error) OfKind(kind Kind) *Error {
	e.Kind = kind
	return e
}

// Retitled replaces the message, which becomes the first detail, and returns e.
func (e *Error) Retitled(title string) *Error {
	e.Details = append([]result.Detail{{Label: "check", Text: e.Error()}}, e.Details...)
	e.title = title
	return e
}

func (e *Error) Error() string {
	if e.title != "" {
		return e.title
	}
	return e.cause.Error()
}

func (e *Error) Unwrap() error { return e.cause }

// The classes of failure.
const (
	Drift  = "drift"  // the test no longer fits the app
	Defect = "defect" // the app gave a wrong value, panicked, threw or answered with a 5xx
)

// Classified returns err with the class that its kind calls for, unless it has one. Infrastructure has none.
func Classified(err error) *Error {
	e := From(err)
	switch {
	case e.Class != "" || e.Kind == Infrastructure:
	case e.Kind == Assertion:
		e.Class = Defect
	default:
		e.Class = Drift
	}
	return e
}

// AsDefect returns err with the class Defect, unless it is the infrastructure's.
func AsDefect(err error) *Error {
	e := From(err)
	if e.Kind != Infrastructure {
		e.Class = Defect
	}
	return e
}

// ClassOf returns the class of the outermost fault in err, or "".
func ClassOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Class
	}
	return ""
}

// KindOf returns the kind of the outermost fault in err.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Ordinary
}
