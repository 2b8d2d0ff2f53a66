package selection

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/result"
	"github.com/seqtest/seqtest/suite"
)

// The record of failures lists the absolute path of each file whose latest run failed, or PATH/CASE.
func (s *Selection) failuresFile() string {
	return filepath.Join(s.Engine.Options().StateDir, "last-failed.json")
}

func (s *Selection) readFailures() ([]string, error) {
	var files []string
	data, err := os.ReadFile(s.failuresFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &files)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; a run without --last-failed writes it anew", s.failuresFile(), err)
	}
	return files, nil
}

func absolute(file string) string {
	if abs, err := filepath.Abs(file); err == nil {
		return abs
	}
	return file
}

// overlaps finds the entries about a run. A whole file, as one that did not load is, stands for each of its cases.
func overlaps(file, caseName string) func(entry string) bool {
	id := gotest.ID(file, caseName)
	return func(entry string) bool { return entry == file || entry == id || strings.HasPrefix(entry, id+"/") }
}

func (s *Selection) keepLastFailed() error {
	files, err := s.readFailures()
	if err != nil {
		return err
	}
	s.Keep(func(seq *suite.Sequence) bool {
		return slices.ContainsFunc(files, overlaps(absolute(s.Engine.File(seq)), seq.Case.Name))
	})
	if len(s.Sequences) == 0 {
		return errors.New("--last-failed: no selected sequence failed when it last ran")
	}
	return nil
}

// RememberFailures updates what --last-failed selects. A sequence that did not run keeps its standing.
func (s *Selection) RememberFailures(outcome *result.Suite) error {
	before, unreadable := s.readFailures()
	files := slices.Clone(before)
	for i := range outcome.Sequences {
		if seq := &outcome.Sequences[i]; seq.Verdict != result.Skip {
			file := absolute(seq.File)
			files = slices.DeleteFunc(files, overlaps(file, seq.Case))
			if seq.Failed() {
				files = append(files, gotest.ID(file, seq.Case))
			}
		}
	}
	if slices.Sort(files); unreadable == nil && slices.Equal(files, before) {
		return nil
	}
	data, err := json.MarshalIndent(append([]string{}, files...), "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(s.failuresFile(), append(data, '\n'))
}
