package issues

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/suite"
)

// ReproDir returns the folder of the repros, which is outside the suite.
func (s *Store) ReproDir() string { return filepath.Join(s.dir, "sequences") }

// reproFileOf returns the name of the repro for the issue at path.
func reproFileOf(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + ".json"
}

// CopyOf returns the named sequence's document, for use as a repro. Of a file with cases it takes one.
func CopyOf(sequences *suite.Suite, name string) (jsonv.Value, error) {
	seq, err := sequences.FindCase(name)
	if err != nil {
		return jsonv.Value{}, fault.Coded(codeSequenceNotFound, "%w", err)
	}
	if len(seq.Errors) > 0 {
		return jsonv.Value{}, fault.Coded(codeSequenceNotFound, "sequence %q does not load: %s", cmp.Or(seq.Path, name), seq.Errors[0].Message)
	}
	if err := seq.CheckSingle(); err != nil {
		return jsonv.Value{}, fault.Coded(fault.InvalidParameter, "a repro is one run: %w", err)
	}
	doc := seq.DocumentAt("")
	if c := seq.Case; c.Name != "" {
		doc = doc.With("cases", jsonv.NewObject().With(c.Name, c.Args))
	}
	return doc, nil
}

// Repro returns the document of an issue's repro, or the zero Value if the
// issue names none. One that is named but missing is an error.
func (s *Store) Repro(issue Issue) (jsonv.Value, error) {
	if issue.SequenceFile == "" {
		return jsonv.Value{}, nil
	}
	path := filepath.Join(s.ReproDir(), issue.SequenceFile)
	doc, err := textfile.ReadCommentedFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return doc, fault.Coded(codeSequenceNotFound, "the repro of issue %d, %s, is missing", issue.ID, path)
	case err != nil:
		return doc, fault.Coded(codeReadFailed, "%s: %w", path, err)
	}
	return doc, nil
}

// SaveRepro makes a sequence's document the issue's repro, replacing any other.
func (s *Store) SaveRepro(ctx context.Context, id int, repro jsonv.Value) (Issue, error) {
	return s.update(ctx, id, func(e entry) error { return s.writeRepro(e.doc, reproFileOf(e.Path), repro) })
}

func (s *Store) writeRepro(doc *document, name string, repro jsonv.Value) error {
	name = filepath.Base(format.FileFor(filepath.Join(s.ReproDir(), name)))
	if err := suite.Save(filepath.Join(s.ReproDir(), name), repro); err != nil {
		return fault.Coded(codeWriteFailed, "save the repro: %w", err)
	}
	doc.set("sequenceFile", textNode(name))
	return nil
}
