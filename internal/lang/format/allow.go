package format

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/lang/urlglob"
)

// Allow excuses what the guards would fail a run for. A file and seqtest.json both take it.
type Allow struct {
	Exceptions   []jsregex.Pattern `json:"exceptions" doc:"Regexes for uncaught exceptions, and scripts that fail to load."`
	ServerErrors []urlglob.Glob    `json:"serverErrors" doc:"Globs for the URLs that may answer with a 5xx."`
	OpenAPI      []KnownMismatch   `json:"openapi" doc:"Mismatches with the OpenAPI document, as failures name them. A * stands for any text."`
}

// A KnownMismatch matches the names of mismatches, such as "GET /notes 200 body[].tags is null".
// It must spell out what is wrong, so that it cannot hide a mismatch of another kind.
type KnownMismatch struct {
	source string
	re     *regexp.Regexp
	// operations says that it is for undocumented operations, which only warn, and so not for undocumented statuses.
	operations bool
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *KnownMismatch) UnmarshalText(text []byte) (err error) {
	k.source = string(text)
	words := strings.Fields(k.source)
	n := len(words)
	if n < 3 || words[n-2] != "is" && words[n-2] != "fails" || strings.Contains(words[n-1], "*") {
		return fmt.Errorf(`%q must end in what is wrong, such as "is null" or "fails format"; copy it from the failure`, k.source)
	}
	// A status is the third word of a name, and the last before what is wrong.
	namesStatus := n == 5 || strings.ContainsAny(words[n-3][:1], "12345")
	k.operations = words[n-1] == "undocumented" && !namesStatus
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), `\*`, ".*")
	k.re, err = regexp.Compile("^" + pattern + "$")
	return err
}

// Match reports whether a mismatch of this name is meant.
func (k KnownMismatch) Match(name string) bool {
	words := strings.Fields(name)
	if k.operations && len(words) > 4 { // more than METHOD PATH is undocumented
		return false
	}
	return k.re.MatchString(strings.Join(words, " "))
}

// String returns it as it was written.
func (k KnownMismatch) String() string { return k.source }
