package step

import (
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// An Answer is a response that a step has asked for, or waited for.
type Answer struct {
	Method, URL string
	Status      int
	Body        string        // if the step has read it
	Page        *browser.Page // that got it; nil if seqtest itself did
	Checked     bool          // the step says which statuses pass
	SavedAs     string
	Document    bool // a goto asked for it
}

// Check notes that the run has looked at the status.
func (a *Answer) Check() {
	a.Checked = true
	if a.Page != nil {
		a.Page.ExpectStatus(a.URL, a.Status)
	}
}

var (
	// statusInScript finds a property, a destructuring and an object to compare with.
	statusInScript = regexp.MustCompile(
		`(\.|\[['"])(status|statusText|ok)($|[^\w(])|\{[^{}]*\b(status|statusText|ok)\b[^{}]*\}\s*=|\bstatus['"]?\s*:\s*5\d\d\b`)
	statusKey = regexp.MustCompile(`"(status|statusText|ok)"\s*:`)
)

// What follows a variable's name in a token for its status, and in one for all of it.
const (
	itsStatus = `(?:\.|\[['"])(?:status|statusText|ok)\b`
	allOfIt   = `\s*\}\}`
)

// mentions reports whether a value has a token for a part of a variable, which an include may have put under another.
func mentions(v jsonv.Value, variable, part string) (found bool) {
	token := regexp.MustCompile(`[:.'"]\s*` + regexp.QuoteMeta(variable) + `(?:['"]\])?(?:` + part + `)`)
	v.EachString(func(text string) { found = found || token.MatchString(text) })
	return found
}

// ReadsStatus reports whether the step, as it is written, seems to read the status of the response in a variable.
func (r *Resolved) ReadsStatus(variable string) bool {
	script := r.Text(param.Script)
	return r.HidesScript() || mentions(r.Params, variable, itsStatus+"|"+allOfIt) || strings.Contains(script, variable) && statusInScript.MatchString(script)
}

// JudgesStatus reports whether the step passes, fails or branches by the status of the
// response in a variable, or hands it to another sequence. A script says so only as it runs.
func (r *Resolved) JudgesStatus(variable string) bool {
	switch operator := r.Params.Get("operator").Str(); {
	case r.Def == nil || r.Is(Scripted):
		return false
	case r.Def.Class == Flow:
		return mentions(r.Def.Interpolated(r.Params), variable, itsStatus)
	case !r.Is(Check) || !r.Is(Observes) || operator == "exists" || operator == "notExists":
		return false
	case mentions(r.Params.Get("left"), variable, allOfIt):
		right := r.Params.Get("right")
		inFile := operator == "schema" && right.Kind() == jsonv.String
		return inFile || operator == "equals" || statusKey.MatchString(right.String())
	}
	return mentions(r.Params.Without("message"), variable, itsStatus)
}

// StatusPath returns the variable that a path starts with, and whether it leads to the status of a response there.
func StatusPath(path string) (variable string, isStatus bool) {
	variable = path[:strings.IndexAny(path+".", ".[")]
	return variable, mentions(jsonv.NewString("{{var:"+path+"}}"), variable, itsStatus)
}
