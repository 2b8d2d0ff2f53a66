package exporter

import (
	"encoding/json"

	"github.com/seqtest/seqtest/internal/lang/rules"
)

// ruleSetHelper returns the function by which the other helpers learn how to read a page.
func ruleSetHelper(by rules.Page) string {
	fields, _ := json.Marshal(by) // it has only booleans
	return "// Says how the sequence's rule set reads a page.\nfunction ruleSet() {\n  return " + string(fields) + ";\n}"
}

// differences says what the rule set does and the exported test does not.
func (g *generator) differences() []string {
	var all []string
	for _, d := range []struct {
		applies bool
		text    string
	}{
		{g.rules.FailOnExceptions, "an uncaught exception in the page, or a script that does not load, does not fail the test"},
		{g.rules.FailOnServerErrors, "a 5xx response fails the test only where a step has expectStatus"},
		{g.rules.NegativesWait && g.checksAbsence,
			"a check that something is not there waits for the requests of the step before, but not for timers, and can pass on an error page"},
		{g.rules.Page.VisibleInContext, "an element or text that is clipped away, or that no scrolling reaches, counts as visible"},
		{g.rules.Page.RolesSkipHidden && g.usesRoles, "roles and names are not computed by seqtest, so an unusual one may match other elements"},
	} {
		if d.applies {
			all = append(all, d.text)
		}
	}
	return all
}

// single reports whether several matches fail a step, which its own strict decides if it has one.
func (g *generator) single(strict *bool) bool { return strict == nil && g.rules.Page.OneMatch }
