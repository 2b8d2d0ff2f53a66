package issues

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
)

// A Filter selects the issues that match each of its fields that is set.
type Filter struct {
	Type             Type
	Status           Status   // asking for a closed one needs no IncludeCompleted
	Labels           []string // any of these
	Search           string   // the id, or text in the title, body or comments, in any case
	IncludeCompleted bool
}

// A Listing is the issues that match a filter, in order of id.
type Listing struct {
	Issues []Issue
	// Unreadable holds an error for each file that cannot be read, and so might match.
	Unreadable []error
}

// List returns the issues that match f.
func (s *Store) List(f Filter) (Listing, error) {
	var err error
	if f.Type != "" {
		f.Type, err = parseType(string(f.Type))
	}
	if f.Status != "" && err == nil {
		f.Status, err = parseStatus(string(f.Status))
	}
	if err != nil {
		return Listing{}, fault.Coded(fault.InvalidParameter, "%w", err)
	}
	f.Labels = cleanLabels(f.Labels)

	entries, err := s.scan()
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Issues: []Issue{}}
	for _, e := range entries {
		if e.err != nil {
			listing.Unreadable = append(listing.Unreadable, e.err)
		} else if f.matches(e.Issue) {
			listing.Issues = append(listing.Issues, e.Issue)
		}
	}
	return listing, nil
}

func (f Filter) matches(i Issue) bool {
	switch {
	case f.Type != "" && i.Type != f.Type,
		f.Status != "" && i.Status != f.Status,
		f.Status == "" && i.Status.Closed() && !f.IncludeCompleted,
		len(f.Labels) > 0 && !slices.ContainsFunc(f.Labels, func(l string) bool { return hasLabel(i.Labels, l) }):
		return false
	}
	query := strings.ToLower(strings.TrimSpace(f.Search))
	if id, err := parseID(strings.TrimPrefix(query, "#")); err == nil && id == i.ID {
		return true
	}
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), query) }
	return holds(i.Title) || holds(i.Body) || slices.ContainsFunc(i.Comments, func(c Comment) bool { return holds(c.Text) })
}
