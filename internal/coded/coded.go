// Package coded holds errors with a code that programs can branch on. Any error
// with a method Code() string counts as one.
package coded

import (
	"errors"
	"fmt"
)

// The codes that several packages give.
const (
	MissingParameter = "MISSING_PARAMETER"
	InvalidParameter = "INVALID_PARAMETER"
	InvalidAction    = "INVALID_ACTION"
	InvalidIndices   = "INVALID_INDICES"
	SequenceNotFound = "SEQUENCE_NOT_FOUND"
	NoActiveSequence = "NO_ACTIVE_SEQUENCE"
	UnknownTool      = "UNKNOWN_TOOL"
	LoadFailed       = "LOAD_FAILED"
)

type coder interface {
	error
	Code() string
}

type codedError struct {
	code string
	err  error
}

func (e *codedError) Code() string  { return e.code }
func (e *codedError) Error() string { return e.err.Error() }
func (e *codedError) Unwrap() error { return e.err }

// Errorf formats an error as fmt.Errorf does, and gives it a code.
func Errorf(code, format string, args ...any) error {
	return &codedError{code, fmt.Errorf(format, args...)}
}

// Of returns the outermost code in err, or "".
func Of(err error) string {
	if c, ok := errors.AsType[coder](err); ok {
		return c.Code()
	}
	return ""
}

// A Warning is a remark with a code, about something that went ahead.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}
