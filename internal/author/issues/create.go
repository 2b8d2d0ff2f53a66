package issues

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

const maxSlug = 50 // characters

// A Draft is an issue to be created.
type Draft struct {
	Type     Type
	Title    string
	Body     string
	Labels   []string
	StartURL string      // default: that of Repro
	Repro    jsonv.Value // a sequence's document, such as [CopyOf] returns
	// NoRepro allows an issue with neither Repro nor StartURL, and ignores Repro.
	NoRepro bool
	// Pending makes it pending, not acknowledged, as when a recording reports it.
	Pending bool
}

func (d Draft) normalize() (Draft, error) {
	if strings.TrimSpace(string(d.Type)) == "" {
		return d, fault.Coded(codeMissingType, `"type" is required: bug or feature`)
	}
	var err error
	if d.Type, err = parseType(string(d.Type)); err != nil {
		return d, fault.Coded(fault.InvalidParameter, "%w", err)
	}
	if d.Title = oneLine(d.Title); d.Title == "" {
		return d, fault.Coded(codeMissingTitle, `"title" is required`)
	}
	d.Labels = cleanLabels(d.Labels)
	d.StartURL = oneLine(d.StartURL)
	switch {
	case d.NoRepro:
		d.Repro = jsonv.Value{}
	case !d.Repro.IsZero():
		d.StartURL = cmp.Or(d.StartURL, oneLine(d.Repro.Get("startUrl").Str()))
	case d.StartURL == "":
		return d, fault.Coded(codeMissingStartURL, "a sequence or a start URL is required to reproduce the issue, unless it is to have no repro")
	}
	return d, nil
}

// Create adds an issue with the next id.
func (s *Store) Create(ctx context.Context, draft Draft) (Issue, error) {
	draft, err := draft.normalize()
	if err != nil {
		return Issue{}, err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return Issue{}, err
	}
	defer unlock()
	id, err := s.nextID()
	if err != nil {
		return Issue{}, err
	}
	path := filepath.Join(s.itemDir(), fmt.Sprintf("%s-%03d-%s.md", draft.Type, id, slug(draft.Title)))
	doc := s.compose(id, draft)
	if draft.Repro.IsZero() {
		return s.write(path, doc)
	}

	// The repro comes first, so that no reader finds the issue without it.
	if err := s.writeRepro(doc, reproFileOf(path), draft.Repro); err != nil {
		return Issue{}, err
	}
	issue, err := s.write(path, doc)
	if err != nil {
		_ = os.Remove(filepath.Join(s.ReproDir(), reproFileOf(path))) // a stray one only uses up an id
	}
	return issue, err
}

func (s *Store) compose(id int, draft Draft) *document {
	status := Acknowledged
	if draft.Pending {
		status = Pending
	}
	labels := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, label := range draft.Labels {
		labels.Content = append(labels.Content, textNode(label))
	}

	doc := newDocument()
	doc.set("id", bareNode(strconv.Itoa(id)))
	doc.set("type", textNode(draft.Type))
	doc.set("status", textNode(status))
	doc.set("title", textNode(draft.Title))
	doc.set("labels", labels)
	if draft.StartURL != "" {
		doc.set("startUrl", textNode(draft.StartURL))
	}
	s.stamp(doc, "reportedAt")
	if body := escape(draft.Body); body != "" {
		doc.text = "\n" + body + "\n"
	}
	return doc
}

// nextID passes over unreadable files and the repros of deleted issues too.
func (s *Store) nextID() (int, error) {
	entries, err := s.scan()
	if err != nil {
		return 0, err
	}
	repros, err := os.ReadDir(s.ReproDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, fault.Coded(codeReadFailed, "read the repros: %w", err)
	}
	highest := 0
	for _, e := range entries {
		highest = max(highest, e.ID, idInName(filepath.Base(e.Path)))
	}
	for _, repro := range repros {
		highest = max(highest, idInName(repro.Name()))
	}
	return highest + 1, nil
}

func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	runes := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.TrimRight(string(runes[:min(len(runes), maxSlug)]), "-"), "issue")
}
