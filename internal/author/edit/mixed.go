package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/author/history"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// MixedConnections warns if some of seq's steps name a connection and others that
// take one do not. line is that of the first of those. Otherwise it returns nil.
func MixedConnections(table *step.Table, seq *suite.Sequence) (warning *fault.Warning, line int) {
	var named, popups, bare []string
	inherits := map[*step.Resolved]bool{} // from the step whose list it is in
	for place, call := range table.Written(seq) {
		popups = append(popups, suite.NormalizeReference(call.Text(param.Popup)))
		name := call.Connection()
		for _, inner := range call.All("") {
			inherits[inner] = inherits[inner] || name != ""
		}
		switch {
		case !history.NeedsPage(table, call.Tool, call.Params), name == "" && inherits[call]:
		case name == "":
			bare, line = append(bare, place), cmp.Or(line, call.Line)
		case !slices.Contains(named, name) && !slices.Contains(popups, name): // a popup can be reached only by name
			named = append(named, name)
		}
	}
	if named == nil || bare == nil {
		return nil, 0
	}
	return &fault.Warning{Code: "MIXED_CONNECTIONS", Message: fmt.Sprintf(
		"some steps name a connection (%s) and others do not (%s), so those may act on another browser; name it in each, or record them again with %s",
		strings.Join(named, ", "), strings.Join(bare, ", "), step.ConnectionParam)}, line
}
