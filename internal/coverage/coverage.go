// Package coverage adds up what sequences, tests and shards have exercised of an API.
// It changes nothing that it is given.
package coverage

import (
	"slices"

	"github.com/seqtest/seqtest/result"
)

// Name returns what reports call an operation.
func Name(o result.Operation) string { return o.Method + " " + o.Path }

// Of returns the coverage of each document that the sequences were checked against.
func Of(sequences []result.Sequence) (all []result.Coverage) {
	var documents []*result.Coverage
	seen := map[*result.Coverage][]*result.Exchanges{}
	for i := range sequences {
		e := sequences[i].OpenAPI
		if e == nil || e.Document == nil {
			continue
		}
		if seen[e.Document] == nil {
			documents = append(documents, e.Document)
		}
		seen[e.Document] = append(seen[e.Document], e)
	}
	for _, document := range documents {
		all = Merge(all, []result.Coverage{cover(*document, Join(seen[document]...))})
	}
	return all
}

func cover(c result.Coverage, e *result.Exchanges) result.Coverage {
	c.Remarks = e.Remarks
	c.Operations = slices.Clone(c.Operations)
	for i, o := range c.Operations {
		c.Operations[i].Covered = statusesWhere(o, func(status string) bool {
			_, found := slices.BinarySearch(e.Covered, Name(o)+" "+status)
			return found
		})
	}
	return c
}

func statusesWhere(o result.Operation, keep func(status string) bool) (statuses []string) {
	for _, status := range o.Statuses {
		if keep(status) {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// Join returns all that any of them has, with its lists sorted. It leaves out nils, and returns nil if that is all.
func Join(all ...*result.Exchanges) (joined *result.Exchanges) {
	for _, e := range all {
		if e == nil {
			continue
		}
		if joined == nil {
			joined = &result.Exchanges{Document: e.Document}
		}
		joined.Covered = union(joined.Covered, e.Covered)
		joined.Remarks = joinRemarks(joined.Remarks, e.Remarks)
	}
	return joined
}

func joinRemarks(a, b result.Remarks) result.Remarks {
	return result.Remarks{
		Mismatches:   union(a.Mismatches, b.Mismatches),
		Allowed:      union(a.Allowed, b.Allowed),
		Undocumented: union(a.Undocumented, b.Undocumented),
		Unchecked:    union(a.Unchecked, b.Unchecked),
	}
}

func union(a, b []string) []string {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// Merge joins the coverage of documents that have the same operations and statuses, and keeps the rest apart.
func Merge(some, more []result.Coverage) []result.Coverage {
	all := slices.Clone(some)
	for _, c := range more {
		i := slices.IndexFunc(all, func(other result.Coverage) bool {
			return slices.EqualFunc(c.Operations, other.Operations, sameOperation)
		})
		if i < 0 {
			all = append(all, c)
			continue
		}
		all[i].Remarks = joinRemarks(all[i].Remarks, c.Remarks)
		all[i].Operations = slices.Clone(all[i].Operations)
		for n, o := range all[i].Operations {
			covered := slices.Concat(o.Covered, c.Operations[n].Covered)
			all[i].Operations[n].Covered = statusesWhere(o, func(status string) bool { return slices.Contains(covered, status) })
		}
	}
	return all
}

func sameOperation(a, b result.Operation) bool {
	return a.Method == b.Method && a.Path == b.Path && slices.Equal(a.Statuses, b.Statuses)
}
