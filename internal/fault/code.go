package fault

import (
	"errors"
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

// The codes of failures that the runner, or a front, treats apart.
const (
	DeclaredFailed    = "DECLARED_CONNECTION_FAILED"
	BrowserNotStarted = "BROWSER_NOT_STARTED"
	AppNotStarted     = "APP_NOT_STARTED"
	AppEnded          = "APP_ENDED"
)

// Coded is [New] with a code.
func Coded(code, format string, args ...any) *Error {
	e := New(format, args...)
	e.Code = code
	return e
}

// CodeOf returns the outermost code in err, or "".
func CodeOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// HasCode reports whether err has a code, even under another.
func HasCode(err error, code string) bool {
	for e, ok := errors.AsType[*Error](err); ok; e, ok = errors.AsType[*Error](e.cause) {
		if e.Code == code {
			return true
		}
	}
	return false
}

// InParams reports whether err says that a parameter is missing, unknown or wrong.
func InParams(err error) bool {
	code := CodeOf(err)
	return code == MissingParameter || code == InvalidParameter || code == InvalidAction
}

// A Warning is a remark with a code, about something that went ahead.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}
