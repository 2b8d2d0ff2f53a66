package format

import (
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
)

// Allow excuses what the guards would fail a run for. A file and seqtest.json both take it.
type Allow struct {
	Exceptions   []jsregex.Pattern `json:"exceptions" doc:"Regexes for uncaught exceptions, and scripts that fail to load."`
	ServerErrors []urlglob.Glob    `json:"serverErrors" doc:"Globs for the URLs that may answer with a 5xx."`
}
