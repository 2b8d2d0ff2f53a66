package recorded

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

// A source is a value that a script can read, in place of spelling it out.
type source struct {
	code     string
	value    jsonv.Value
	variable string // the key of ctx that holds it, or "" for an argument
	saved    bool   // by a call of this step
	echo     bool   // a call had spelt it out before it was saved, so it is not the app's own
	// collection is set for the id of what a write made. It is the end of the write's URL, such as "issues".
	collection string
}

// ordinary matches a value that a variable and a call would share by chance.
var ordinary = regexp.MustCompile(`^(.?|10|100|[2-5]0\d|true|false|null)$`)

// telling reports whether text that equals the value is likely to mean it.
func (s source) telling() bool { return s.variable == "" || !ordinary.MatchString(s.value.Text()) }

// sources are all that a script can read at one of its calls.
type sources struct {
	known []source // the arguments first, then the latest variable
	args  int      // how many of those are arguments
	vars  *interp.Store
	saved []source // the variables that the calls so far have set, whole
	sent  []string // the texts in those calls
}

func newSources(args, vars jsonv.Value) *sources {
	all := &sources{vars: interp.NewStore()}
	parts := partsOf(source{code: "args", value: args})
	for _, s := range parts {
		// Two arguments with one value leave it open which was meant.
		if !slices.ContainsFunc(parts, func(other source) bool { return other.code != s.code && jsonv.Equal(other.value, s.value) }) {
			all.known = append(all.known, s)
		}
	}
	all.args = len(all.known)
	for _, m := range vars.Members() {
		all.add(source{code: member("ctx", m.Key), value: m.Value, variable: m.Key}, "")
	}
	return all
}

// record takes in a call that the script has made.
func (all *sources) record(call *step.Resolved, saved jsonv.Value) {
	call.Params.EachString(func(text string) { all.sent = append(all.sent, text) })
	for _, m := range saved.Members() {
		all.save(call, m.Key, m.Value)
	}
}

func (all *sources) save(call *step.Resolved, variable string, value jsonv.Value) {
	whole := source{code: member("ctx", variable), value: value, variable: variable, saved: true}
	all.saved = append(without(all.saved, whole.sameVariable), whole)
	collection := ""
	if call.Is(step.Writes) {
		address, _, _ := strings.Cut(call.Text(param.URL), "?")
		collection = path.Base(address)
	}
	all.add(whole, collection)
}

func (s source) sameVariable(other source) bool { return s.variable == other.variable }

// ownID matches the code that reads the id of a response's record, and not that of one which it refers to.
var ownID = regexp.MustCompile(`\.body\)?(\.data)?\.(_?id|ID|uuid|guid|number|pk)$`)

func (all *sources) add(whole source, collection string) {
	all.vars.Set(whole.variable, whole.value)
	if !whole.value.Get("statusText").IsZero() { // a response, of which the rest is boilerplate
		whole.code, whole.value = whole.code+".body", whole.value.Get("body")
	}
	var ids, others []source
	for _, part := range partsOf(whole) {
		if collection != "" && ownID.MatchString(part.code) {
			part.collection = collection
			ids = append(ids, part)
		} else if part.telling() {
			part.echo = slices.ContainsFunc(all.sent, func(text string) bool { return indexOfWord(text, part.value.Text()) >= 0 })
			others = append(others, part)
		}
	}
	all.known = slices.Insert(without(all.known, whole.sameVariable), all.args, append(ids, others...)...)
}

func without(list []source, unfit func(source) bool) []source {
	return slices.DeleteFunc(slices.Clone(list), unfit)
}

// partsOf returns the texts and numbers in a value, even inside JSON text.
func partsOf(whole source) (parts []source) {
	whole = parsed(whole)
	if whole.value.Kind() == jsonv.Number || whole.value.Str() != "" {
		return []source{whole}
	}
	part := whole
	for i, item := range whole.value.Items() {
		part.code, part.value = fmt.Sprintf("%s[%d]", whole.code, i), item
		parts = append(parts, partsOf(part)...)
	}
	for _, m := range whole.value.Members() {
		part.code, part.value = member(whole.code, m.Key), m.Value
		parts = append(parts, partsOf(part)...)
	}
	return parts
}

func parsed(s source) source {
	if inner, err := s.value.Parsed(); err == nil && inner.Kind() >= jsonv.Array && !inner.HoldsOver(jsonv.MaxUnfolded) {
		s.code, s.value = "JSON.parse("+s.code+")", inner
	}
	return s
}

// forParam returns those that may stand in a parameter. What a check expects is not read from
// what the app has just shown, but for a new id, since it would then pass whatever the app showed.
func (all *sources) forParam(call *step.Resolved, key string) []source {
	if !expects(call, key) {
		return without(all.known, func(s source) bool { return s.echo })
	}
	left := call.Params.Get("left").Str()
	return without(all.known, func(s source) bool {
		return s.saved && s.collection == "" || s.variable != "" && strings.Contains(left, s.variable)
	})
}

// expects reports whether a parameter says what a check wants to find, and not only where it looks.
func expects(call *step.Resolved, key string) bool {
	if key == "expectBody" || slices.Contains(call.Keys(param.Expected), key) {
		return true
	}
	return call.Is(step.Check) && call.Is(step.Observes) && call.Params.Get("right").IsZero()
}

// idName matches a key that is named as one which holds an id.
var idName = regexp.MustCompile(`((^|_)(id|number)|Id|ID|Number)$`)

// forReported returns the code for a reported key that no call saved under that name, or "". It reads only what
// the calls saved: a copy of an argument or an earlier value would pass a later check whatever the app did.
func (all *sources) forReported(reported jsonv.Member) string {
	if slices.ContainsFunc(all.saved, func(s source) bool { return s.variable == reported.Key }) {
		return ""
	}
	for _, s := range slices.Concat(all.saved, all.known) {
		meant := s.telling() || s.collection != "" && idName.MatchString(reported.Key)
		if s.saved && meant && jsonv.Equal(s.value, reported.Value) {
			return s.code
		}
	}
	return ""
}
