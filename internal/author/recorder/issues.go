package recorder

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/author/issues"
)

// Filed is what a recording left among the issues.
type Filed struct {
	Repro   *issues.Issue  `json:"reproOf,omitempty"`
	Created []issues.Issue `json:"createdIssues,omitempty"`
}

// File saves the recording as the repro of an issue, unless issueID is 0, and opens
// a pending issue for each comment that is marked as a bug or feature. It does all that it can.
func (r *Recording) File(ctx context.Context, store *issues.Store, issueID int) (filed Filed, err error) {
	var failures []error
	if issueID != 0 {
		if issue, err := store.SaveRepro(ctx, issueID, r.Document); err != nil {
			failures = append(failures, err)
		} else {
			filed.Repro = &issue
		}
	}
	for _, e := range r.Events {
		if e.Kind != "comment" || e.How == "note" {
			continue
		}
		title, body, _ := strings.Cut(e.Text, "\n")
		if short := checkedText(title); short != title {
			title, body = short+"…", e.Text
		}
		issue, err := store.Create(ctx, issues.Draft{Type: issues.Type(e.How), Title: title, Body: body, Repro: r.Document, Pending: true})
		if err != nil {
			failures = append(failures, fmt.Errorf("cannot open the %s %q: %w", e.How, title, err))
		} else {
			filed.Created = append(filed.Created, issue)
		}
	}
	return filed, errors.Join(failures...)
}

// Lines says what was filed, a line for each issue.
func (f Filed) Lines() (lines []string) {
	if f.Repro != nil {
		lines = append(lines, fmt.Sprintf("Saved as the repro of %s %d.", f.Repro.Type, f.Repro.ID))
	}
	for _, issue := range f.Created {
		lines = append(lines, fmt.Sprintf("Opened %s %d: %s", issue.Type, issue.ID, issue.Title))
	}
	return lines
}
