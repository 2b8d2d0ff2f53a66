package devserver

import "fmt"

const (
	codeMissingID       = "SERVER_MISSING_ID"
	codeMissingCommand  = "SERVER_MISSING_COMMAND"
	codeMissingServerID = "SERVER_MISSING_SERVER_ID"
	codeNotFound        = "SERVER_NOT_FOUND"
	codeStartFailed     = "SERVER_START_FAILED"
	codeInvalid         = "INVALID_PARAMETER"
)

// An Error is a failure with a code that programs can branch on.
type Error struct {
	code string
	err  error
}

func errorf(code, format string, args ...any) error {
	return &Error{code: code, err: fmt.Errorf(format, args...)}
}

// Code returns a code such as SERVER_NOT_FOUND.
func (e *Error) Code() string  { return e.code }
func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }
