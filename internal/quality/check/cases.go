package check

import (
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/suite"
)

// declaredArgs lists the params of a sequence or, if it has none, the keys of its cases.
func declaredArgs(seq *suite.Sequence) (names []string) {
	for _, p := range seq.Params {
		names = append(names, p.Name)
	}
	if names == nil {
		return caseKeys(seq)
	}
	return names
}

func caseKeys(seq *suite.Sequence) (keys []string) {
	for _, c := range seq.Cases {
		for _, m := range c.Args.Members() {
			if !slices.Contains(keys, m.Key) {
				keys = append(keys, m.Key)
			}
		}
	}
	return keys
}

// checkCases finds each key that some cases give and another lacks, with no default. That
// is an error if the key is required or a token reads it. A script may do without it.
func (c *checker) checkCases(seq *suite.Sequence, read []string) {
	for _, key := range caseKeys(seq) {
		var param suite.Param
		if i := slices.IndexFunc(seq.Params, func(p suite.Param) bool { return p.Name == key }); i >= 0 {
			param = seq.Params[i]
		}
		severity := severityWarning
		if param.Required || slices.Contains(read, key) {
			severity = severityError
		}
		for _, each := range seq.Cases {
			if each.Args.Get(key).IsZero() && param.Default.IsZero() {
				c.add(seq, each.Line, severity, "ARGS",
					fmt.Sprintf(`case %q lacks %q, which another case has; give it a value, or a default in "params"`, each.Name, key))
			}
		}
	}
}
