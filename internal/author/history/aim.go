package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// Aim returns the parameters with which to repeat each call, so that every one
// that needs a page names its connection. target, if not empty, retargets them.
func Aim(table *step.Table, calls []Entry, target string) ([]jsonv.Value, error) {
	var names []string
	launched := ""
	for _, e := range calls {
		call := table.ResolveCall(e.Tool, e.Params)
		names = append(names, call.Connection(), suite.NormalizeReference(call.Text(param.Connection)))
		if call.Is(step.Launches) && launched == "" {
			launched = cmp.Or(call.Text(param.Connection), suite.DefaultReference)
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
		call := table.ResolveCall(e.Tool, params)
		name := params.Get(step.ConnectionParam).Str()
		switch {
		case target != "" && (call.Is(step.Launches) || call.Text(param.Connection) != ""):
			for _, key := range call.Keys(param.Connection) {
				params = params.With(key, jsonv.NewString(target))
			}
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
