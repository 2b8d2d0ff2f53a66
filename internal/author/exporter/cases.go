package exporter

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/suite"
)

// NameOf returns what the export of a sequence, or of one of its cases, is called.
func NameOf(seq *suite.Sequence) string {
	if seq.Case.Name == "" {
		return seq.Name
	}
	return seq.Name + " " + seq.Case.Name
}

// withoutCase turns a case into a sequence whose params default to its values. It refuses a whole file of cases.
func withoutCase(seq *suite.Sequence) (*suite.Sequence, error) {
	if err := seq.CheckSingle(); err != nil && len(seq.OwnErrors()) == 0 {
		return nil, fmt.Errorf("cases are exported one at a time: %w", err)
	}
	if seq.Case.Name == "" {
		return seq, nil
	}
	plain := *seq
	plain.Name = NameOf(seq)
	plain.Case = suite.Case{}
	plain.Params = slices.Clone(seq.Params)
	for _, m := range seq.Case.Args.Members() {
		hasToken := false
		m.Value.EachString(func(text string) { hasToken = hasToken || interp.HasToken(text) })
		if hasToken {
			return nil, fmt.Errorf("cannot export %q: line %d: the value of %q has a token; move that into the steps", plain.Name, m.Value.Line(), m.Key)
		}
		if i := slices.IndexFunc(plain.Params, func(p suite.Param) bool { return p.Name == m.Key }); i >= 0 {
			plain.Params[i].Default = m.Value
		} else {
			plain.Params = append(plain.Params, suite.Param{Name: m.Key, Default: m.Value})
		}
	}
	return &plain, nil
}
