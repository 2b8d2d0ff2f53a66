// Package flaws knows when the parameters of a built-in step would not do what
// they say: one makes another pointless, or together they check nothing. It reads
// them as JSON, before or after interpolation, and passes over what a token hides.
package flaws

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/scenario/sandbox"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/webclient"
)

// Of returns the function that finds a step's flaws, or nil.
func Of(def *step.Def) func(params jsonv.Value) []step.Flaw {
	find := finders[def.Name()]
	if find == nil {
		find = finders[def.Tool]
	}
	if find == nil {
		return nil
	}
	return func(params jsonv.Value) []step.Flaw {
		r := review{action: def.Action, params: params}
		find(&r)
		return r.flaws
	}
}

// finders go by a step's name, or else by its tool's.
var finders = map[string]func(*review){
	"assert":              assertion,
	"dom read":            read,
	"input":               input,
	"wait":                wait,
	"screenshot":          screenshot,
	"script":              script,
	"forEach":             func(r *review) { r.mustRun("where") },
	"breakpoint":          func(r *review) { r.mustRun("condition") },
	"inspect":             inspect,
	"request":             request,
	"content extractText": extractText,
	"dismissModal":        dismissModal,
	"replay run":          replay,
	"network route":       route,
}

// A review is one step's parameters, and the flaws found in them so far.
type review struct {
	action string
	params jsonv.Value
	flaws  []step.Flaw
}

// has reports whether all of these parameters are given.
func (r *review) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return r.params.Get(name).Kind() <= jsonv.Null })
}

func (r *review) text(name string) string { return r.params.Get(name).Str() }

// pending reports whether a token hides a parameter's value.
func (r *review) pending(name string) bool { return step.HasToken(r.text(name)) }

func (r *review) isFalse(name string) bool {
	return jsonv.Equal(r.params.Get(name), jsonv.NewBool(false))
}

// unusedIf reports those of the parameters that are given, if a condition holds, and each only once.
func (r *review) unusedIf(holds bool, why string, names ...string) {
	if !holds {
		return
	}
	for _, flaw := range step.Unused(r.params, why, names...) {
		if !slices.ContainsFunc(r.flaws, func(other step.Flaw) bool { return slices.Equal(other.Unused, flaw.Unused) }) {
			r.flaws = append(r.flaws, flaw)
		}
	}
}

// mustRun reports JavaScript that only defines a function.
func (r *review) mustRun(name string) {
	if sandbox.OnlyDefines(r.text(name)) {
		r.flaws = append(r.flaws, Uncalled(name))
	}
}

// Uncalled is the flaw of a parameter that only defines a function.
func Uncalled(name string) step.Flaw {
	return step.Flaw{Message: fmt.Sprintf("%q only defines a function, which nothing calls; give its body, or call it", name), AtStep: true}
}

// EndsUncalled reports whether an expression, whose value is the function with this source,
// ends by writing that function, and gives it to nothing. It finds what the text alone did not show.
func EndsUncalled(expression, function string) bool {
	at := strings.LastIndex(expression, function)
	return function != "" && at >= 0 && statementStart.MatchString(expression[:at]) &&
		strings.Trim(expression[at+len(function):], "); \t\r\n") == "" && !sandbox.OnlyDefines(expression)
}

var statementStart = regexp.MustCompile(`(^|[;}])(\s|\(|//.*\n|/\*(?s:.*?)\*/)*$`)

func script(r *review) {
	if sandbox.ScriptOnlyDefines(r.text("script")) {
		r.flaws = append(r.flaws, Uncalled("script"))
	}
}

func wait(r *review) {
	r.unusedIf(r.has("ms"), `beside "ms"`, "timeoutMs", "pollIntervalMs")
	r.unusedIf(!r.has("selector"), `without "selector"`, "strict")
	r.mustRun("expression")
}

func inspect(r *review) {
	r.unusedIf(r.isFalse("expandObjects"), `beside "expandObjects": false`, "maxDepth")
	r.mustRun("expression")
}

func request(r *review) {
	r.unusedIf(r.text("destination") == "browser", "by a request from the browser, which has the page's cookies", "cookies")
	if r.text("destination") != "browser" {
		return
	}
	for _, header := range r.params.Get("headers").Members() {
		if webclient.FetchForbids(header.Key, header.Value.Str()) {
			r.flaws = append(r.flaws, step.Flaw{
				Message: fmt.Sprintf(`the header %q would be ignored, since a page may not set it; leave out the header, or "destination"`, header.Key),
				Unused:  []string{"headers", header.Key},
			})
		}
	}
}

func route(r *review) {
	r.unusedIf(r.params.Get("abort").Bool(), `beside "abort"`, "status")
}

func screenshot(r *review) {
	png := r.text("type") == "png" || !r.has("type") && strings.EqualFold(path.Ext(r.text("saveToDisk")), ".png")
	r.unusedIf(png, "for a PNG", "quality")
	r.unusedIf(!r.has("selector"), `without "selector"`, "strict")
}

func extractText(r *review) {
	r.unusedIf(r.text("mode") != "section" && !r.pending("mode"), `without "mode": "section"`, "section")
}

func dismissModal(r *review) {
	r.unusedIf(r.has("selector"), `beside "selector"`, "index")
	r.unusedIf(r.text("strategy") == "remove", "by the strategy remove", "retryAttempts")
}

func replay(r *review) {
	r.unusedIf(r.text("name") != "" && !r.pending("name"), `beside "name"`, "sequenceId")
}
