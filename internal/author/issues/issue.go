// Package issues keeps a project's local bugs and features as Markdown files
// that people may edit, each with a sequence that reproduces it.
//
// Several processes may share a [Store]. A change leaves alone what it does not
// concern: unknown front matter, the body and earlier comments. Errors are of
// type *[Error].
package issues

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Type is the kind of an issue.
type Type string

// The types.
const (
	Bug     Type = "bug"
	Feature Type = "feature"
)

func parseType(text string) (Type, error) {
	t := Type(strings.ToLower(strings.TrimSpace(text)))
	if t != Bug && t != Feature {
		return "", fmt.Errorf(`"type" must be bug or feature, not %q`, text)
	}
	return t, nil
}

// Status is how far an issue has come.
type Status string

// The statuses, in order. A bug ends as Fixed, a feature as Implemented.
const (
	Pending      Status = "pending"
	Acknowledged Status = "acknowledged"
	InProgress   Status = "in_progress"
	Fixed        Status = "fixed"
	Implemented  Status = "implemented"
)

func parseStatus(text string) (Status, error) {
	s := Status(strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(text))))
	if !slices.Contains([]Status{Pending, Acknowledged, InProgress, Fixed, Implemented}, s) {
		return "", fmt.Errorf(`"status" must be pending, acknowledged, in_progress, fixed or implemented, not %q`, text)
	}
	return s, nil
}

// Closed reports whether the work is done.
func (s Status) Closed() bool { return s == Fixed || s == Implemented }

// An Issue is one file as it was when read.
type Issue struct {
	ID         int       `json:"id"`
	Type       Type      `json:"type"`
	Status     Status    `json:"status"`
	Title      string    `json:"title"`
	Labels     []string  `json:"labels"`
	StartURL   string    `json:"startUrl,omitempty"`
	ReportedAt time.Time `json:"reportedAt,omitzero"`
	StartedAt  time.Time `json:"startedAt,omitzero"`
	ResolvedAt time.Time `json:"resolvedAt,omitzero"`
	Body       string    `json:"body"`
	Comments   []Comment `json:"comments"`

	Path         string `json:"path"`
	SequenceFile string `json:"sequenceFile,omitempty"` // the repro, within [Store.ReproDir]; "" if it has none
}

// ReproName is the default name of a sequence recorded for the issue.
func (i Issue) ReproName() string { return fmt.Sprintf("%s-%d-repro", i.Type, i.ID) }

// A Comment is a dated remark on an issue.
type Comment struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// cleanLabels trims labels and drops blank and repeated ones.
func cleanLabels(given []string) []string {
	labels := []string{}
	for _, label := range given {
		if label = oneLine(label); label != "" && !hasLabel(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

func hasLabel(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(l string) bool { return strings.EqualFold(l, label) })
}

func oneLine(text string) string { return strings.Join(strings.Fields(cleanText(text)), " ") }

// String names the issue in one line.
func (i Issue) String() string { return fmt.Sprintf("%s %d (%s): %s", i.Type, i.ID, i.Status, i.Title) }
