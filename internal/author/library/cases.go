package library

import (
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/suite"
)

// OrCase lets a way of finding a sequence by name find one of its cases too, as NAME/CASE.
func OrCase(name string, find func(name string) (Found, error)) (Found, error) {
	found, err := find(name)
	file, caseName := gotest.CutCase(name)
	if fault.CodeOf(err) != fault.SequenceNotFound || caseName == "" {
		return found, err
	}
	found, fileErr := find(file)
	switch {
	case fileErr != nil || len(found.Sequence.Cases)+len(found.Sequence.Errors) == 0:
		return Found{}, err
	case len(found.Sequence.Errors) > 0:
		return found, nil
	}
	if found.Sequence, err = found.Tree.FindCase(found.Sequence.Name + "/" + caseName); err != nil {
		return Found{}, fault.Coded(fault.SequenceNotFound, "%w", err)
	}
	return found, nil
}

// CaseNames lists the cases of a file as [OrCase] takes them.
func CaseNames(seq *suite.Sequence) (names []string) {
	for _, c := range seq.Cases {
		names = append(names, gotest.Level(c.Name))
	}
	return names
}
