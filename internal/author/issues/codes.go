package issues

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
)
