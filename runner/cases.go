package runner

import (
	"fmt"

	"github.com/seqtest/seqtest/suite"
)

// eachCase puts its cases in the place of each file that has some.
func eachCase(selected []*suite.Sequence) []*suite.Sequence {
	each := make([]*suite.Sequence, 0, len(selected))
	for _, seq := range selected {
		each = append(each, seq.EachCase()...)
	}
	return each
}

// checkSingle refuses a file with cases, of which a frame would run none.
func (f *frame) checkSingle() error {
	if f.parent == nil && f.run.auth.user == nil {
		return f.seq.CheckSingle()
	}
	return f.seq.CheckCallable()
}

// expandCase replaces the tokens in the values of the run's case.
func (r *run) expandCase() error {
	f := r.top
	for _, m := range f.seq.Case.Args.Members() {
		value, err := r.scope(f.vars, f.args).Expand(m.Value)
		if err != nil {
			return &placedError{file: f.file, line: m.Value.Line(), err: err}
		}
		f.args = f.args.With(m.Key, value)
	}
	return nil
}

// withCase adds to a failure which case it was, and where that is written.
func (r *run) withCase(err error) error {
	f := r.top
	if f.seq == nil || f.seq.Case.Name == "" {
		return err
	}
	return withDetail(err, "case", fmt.Sprintf("%q, at %s:%d", f.seq.Case.Name, f.file, f.seq.Case.Line))
}
