package step

import (
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/param"
)

// An Answer is a response that a step has asked for, or waited for.
type Answer struct {
	Method, URL string
	Status      int
	Page        *browser.Page // that got it; nil if seqtest itself did
	Checked     bool          // the step says which statuses pass
	SavedAs     string
}

// statusInScript finds a property, a destructuring and an object to compare with.
var statusInScript = regexp.MustCompile(
	`(\.|\[['"])(status|statusText|ok)\b|\{[^{}]*\b(status|statusText|ok)\b[^{}]*\}\s*=|\bstatus['"]?\s*:\s*5\d\d\b`)

// ScriptReadsStatus reports whether the step has a script that looks at the status of some response.
func (r *Resolved) ScriptReadsStatus() bool { return statusInScript.MatchString(r.Text(param.Script)) }

// ReadsStatus reports whether the step reads the status of the response in a variable.
func (r *Resolved) ReadsStatus(variable string) (found bool) {
	// The status, or the whole response. An include may have put the variable under another.
	status := regexp.MustCompile(`[:.'"]\s*` + regexp.QuoteMeta(variable) + `(?:['"]\])?(?:\s*\}\}|(?:\.|\[['"])(?:status|statusText|ok)\b)`)
	r.Params.EachString(func(text string) { found = found || status.MatchString(text) })
	return found || strings.Contains(r.Text(param.Script), variable) && r.ScriptReadsStatus()
}
