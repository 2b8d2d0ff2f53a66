package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// A coverageView is what the reports say of one OpenAPI document.
type coverageView struct {
	Title, Counts string
	Operations    []operationView // those that are covered least come first
	Remarks       []remarkList
	Gaps          []remarkList
}

type operationView struct {
	Name     string
	Covered  bool
	Statuses []statusView
}

type statusView struct {
	Status  string
	Covered bool
}

// A remarkList is some names, under a heading.
type remarkList struct {
	Heading string
	Names   []string
}

func coverageViews(suite *result.Suite) (views []coverageView) {
	for _, c := range suite.OpenAPI {
		views = append(views, viewOfCoverage(c))
	}
	return views
}

func viewOfCoverage(c result.Coverage) coverageView {
	v := coverageView{Title: c.Title}
	operationsLeft := remarkList{Heading: "operations not covered"}
	statusesLeft := remarkList{Heading: "statuses not covered"}
	var statuses, coveredStatuses int
	var covered []operationView
	for _, o := range c.Operations {
		row := operationView{Name: coverage.Name(o), Covered: len(o.Covered) > 0}
		var left []string
		for _, status := range o.Statuses {
			has := slices.Contains(o.Covered, status)
			row.Statuses = append(row.Statuses, statusView{status, has})
			if !has {
				left = append(left, status)
			}
		}
		statuses += len(o.Statuses)
		coveredStatuses += len(o.Statuses) - len(left)
		if !row.Covered {
			v.Operations = append(v.Operations, row)
			operationsLeft.Names = append(operationsLeft.Names, row.Name)
			continue
		}
		covered = append(covered, row)
		if left != nil {
			statusesLeft.Names = append(statusesLeft.Names, row.Name+" "+strings.Join(left, " "))
		}
	}
	v.Operations = append(v.Operations, covered...)
	v.Counts = fmt.Sprintf("%d of %d operations and %d of %d statuses covered", len(covered), len(c.Operations), coveredStatuses, statuses)
	v.Gaps = withNames(operationsLeft, statusesLeft)
	v.Remarks = withNames(
		remarkList{"mismatched", c.Mismatches}, remarkList{"allowed", c.Allowed},
		remarkList{"undocumented", c.Undocumented}, remarkList{"unchecked", c.Unchecked},
	)
	for _, list := range v.Remarks {
		v.Counts += fmt.Sprintf(", %d %s", len(list.Names), list.Heading)
	}
	return v
}

func withNames(lists ...remarkList) []remarkList {
	return slices.DeleteFunc(lists, func(l remarkList) bool { return len(l.Names) == 0 })
}

// label names the document only where there are several.
func (v coverageView) label(suite *result.Suite) string {
	if len(suite.OpenAPI) > 1 {
		return fmt.Sprintf("API %q", v.Title)
	}
	return "API"
}

// coverageClauses returns what a summary says of each document.
func coverageClauses(suite *result.Suite) (clauses []string) {
	for _, v := range coverageViews(suite) {
		clauses = append(clauses, v.label(suite)+": "+v.Counts)
	}
	return clauses
}

// coverageRecap lists what those clauses count, a line for each kind.
func coverageRecap(suite *result.Suite) string {
	var b strings.Builder
	for _, v := range coverageViews(suite) {
		for _, list := range slices.Concat(v.Gaps, v.Remarks) {
			b.WriteString(defuse(oneLine(fmt.Sprintf("%s, %s: %s", v.label(suite), list.Heading, wording.List(list.Names, maxListed)))) + "\n")
		}
	}
	return b.String()
}
