package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// Aim returns the parameters with which to repeat each call, so that every one
// that needs a page names its connection. target, if not empty, retargets them.
func Aim(table *step.Table, calls []Entry, target string) ([]jsonv.Value, error) {
	var names []string
	launched := ""
	for _, e := range calls {
		names = append(names, suite.NormalizeReference(e.Params.Get(step.ConnectionParam).Str()), suite.NormalizeReference(e.Params.Get("reference").Str()))
		if e.Tool == "launchChrome" && launched == "" {
			launched = cmp.Or(e.Params.Get("reference").Str(), suite.DefaultReference)
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	if target != "" && len(names) > 1 {
		return nil, fault.Coded(fault.InvalidParameter,
			"%s cannot retarget calls on several connections (%s); leave it out, and each runs on its own", step.ConnectionParam, strings.Join(names, ", "))
	}
	aimed := make([]jsonv.Value, len(calls))
	for i, e := range calls {
		params := e.Typed()
		name := params.Get(step.ConnectionParam).Str()
		switch {
		case target != "" && (e.Tool == "launchChrome" || params.Get("reference").Str() != ""):
			params = params.With("reference", jsonv.NewString(target))
		case name == "" && !NeedsPage(table, e.Tool, params):
		case cmp.Or(target, name, launched) == "":
			return nil, fault.Coded(fault.MissingParameter, "call %d (%s) names no connection, so %q is required", e.Index, e.Tool, step.ConnectionParam)
		default:
			params = params.With(step.ConnectionParam, jsonv.NewString(cmp.Or(target, name, launched)))
		}
		aimed[i] = params
	}
	return aimed, nil
}

// NeedsPage reports whether a call acts on a connection, and can say on which.
func NeedsPage(table *step.Table, tool string, params jsonv.Value) bool {
	def, err := table.Lookup(tool, params)
	return err == nil && table.Tool(tool).Connects && def.Needs(params).Page
}
