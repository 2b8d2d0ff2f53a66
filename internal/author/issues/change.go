package issues

import (
	"context"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
)

// Comment appends a comment to an issue.
func (s *Store) Comment(ctx context.Context, id int, text string) (Issue, error) {
	if id != 0 && strings.TrimSpace(text) == "" {
		return Issue{}, fault.Coded(codeMissingText, `"text" is required: the comment`)
	}
	return s.update(ctx, id, func(e entry) error {
		s.comment(e.doc, text)
		return nil
	})
}

// Acknowledge moves every pending issue on and returns them, even if it then
// fails on another. Files that cannot be read are left for [Store.List] to report.
func (s *Store) Acknowledge(ctx context.Context) ([]Issue, error) {
	moved := []Issue{}
	if pending, err := s.List(Filter{Status: Pending}); err != nil || len(pending.Issues) == 0 {
		return moved, err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return moved, err
	}
	defer unlock()
	entries, err := s.scan()
	if err != nil {
		return moved, err
	}
	for _, e := range entries {
		if e.Status != Pending {
			continue
		}
		e.doc.set("status", textNode(Acknowledged))
		issue, err := s.write(e.Path, e.doc)
		if err != nil {
			return moved, err
		}
		moved = append(moved, issue)
	}
	return moved, nil
}

// Start puts an issue in progress, reopening it if it was closed.
func (s *Store) Start(ctx context.Context, id int) (Issue, error) {
	return s.update(ctx, id, func(e entry) error {
		s.start(e)
		return nil
	})
}

// Resolve records a person's answer and their comment, if any. Only fixed
// closes the issue; the other answer reopens one that was closed.
func (s *Store) Resolve(ctx context.Context, id int, fixed bool, comment string) (Issue, error) {
	return s.update(ctx, id, func(e entry) error {
		if strings.TrimSpace(comment) != "" {
			s.comment(e.doc, comment)
		}
		switch {
		case fixed:
			closed := Fixed
			if e.Type == Feature {
				closed = Implemented
			}
			e.doc.set("status", textNode(closed))
			s.stamp(e.doc, "resolvedAt")
		case e.Status.Closed():
			s.start(e)
		}
		return nil
	})
}

func (s *Store) start(e entry) {
	e.doc.set("status", textNode(InProgress))
	e.doc.remove("resolvedAt")
	if e.StartedAt.IsZero() {
		s.stamp(e.doc, "startedAt")
	}
}

func (s *Store) comment(doc *document, text string) {
	doc.text = appendComment(doc.text, Comment{At: s.now(), Text: text})
}

func (s *Store) stamp(doc *document, key string) {
	doc.set(key, bareNode(s.now().Format(time.RFC3339)))
}
