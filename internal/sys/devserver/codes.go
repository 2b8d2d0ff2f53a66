package devserver

const (
	codeMissingID       = "SERVER_MISSING_ID"
	codeMissingCommand  = "SERVER_MISSING_COMMAND"
	codeMissingServerID = "SERVER_MISSING_SERVER_ID"
	codeNotFound        = "SERVER_NOT_FOUND"
	codeStartFailed     = "SERVER_START_FAILED"
)
