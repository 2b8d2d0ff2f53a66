package issues

import "fmt"

const (
	codeMissingType      = "ISSUES_MISSING_TYPE"
	codeMissingTitle     = "ISSUES_MISSING_TITLE"
	codeMissingStartURL  = "ISSUES_MISSING_START_URL"
	codeMissingID        = "ISSUES_MISSING_ID"
	codeMissingText      = "ISSUES_MISSING_TEXT"
	codeNotFound         = "ISSUES_NOT_FOUND"
	codeSequenceNotFound = "ISSUES_SEQUENCE_NOT_FOUND"
	codeReadFailed       = "ISSUES_READ_FAILED"
	codeWriteFailed      = "ISSUES_WRITE_FAILED"
	codeInvalid          = "INVALID_PARAMETER"
)

// An Error is a failure with a code that programs can branch on.
type Error struct {
	code string
	err  error
}

func errorf(code, format string, args ...any) error {
	return &Error{code: code, err: fmt.Errorf(format, args...)}
}

// Code returns a code such as ISSUES_NOT_FOUND.
func (e *Error) Code() string  { return e.code }
func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }
