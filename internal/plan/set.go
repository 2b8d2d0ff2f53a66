// Package plan compiles a sequence, once, into a [Program]: its steps with what the
// table knows of them, the sequences that they call, and all that follows from
// those before anything runs. A program never changes, so runs share it.
package plan

import (
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/suite"
)

// A Set compiles the sequences of one tree, each when it is first asked for. It is safe for concurrent use.
type Set struct {
	Tree  *suite.Suite
	table *step.Table

	mu       sync.Mutex
	steps    map[*suite.Sequence][]*Step
	programs map[*suite.Sequence]*Program
}

// New compiles nothing yet.
func New(tree *suite.Suite, table *step.Table) *Set {
	return &Set{Tree: tree, table: table, steps: map[*suite.Sequence][]*Step{}, programs: map[*suite.Sequence]*Program{}}
}

// Program returns the program of a sequence, whether or not it has loaded.
func (s *Set) Program(seq *suite.Sequence) *Program {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.programs[seq] == nil {
		s.programs[seq] = s.compile(seq)
	}
	return s.programs[seq]
}

// stepsOf returns a file's own steps, and then those of its teardown.
func (s *Set) stepsOf(seq *suite.Sequence) []*Step {
	if steps, ok := s.steps[seq]; ok {
		return steps
	}
	var steps []*Step
	for i, written := range slices.Concat(seq.Steps, seq.Teardown) {
		compiled := &Step{Resolved: s.table.Resolve(written), Sequence: seq, Teardown: i >= len(seq.Steps)}
		compiled.Callee, compiled.HidesCallee = s.callee(&compiled.Resolved)
		steps = append(steps, compiled)
	}
	s.steps[seq] = steps
	return steps
}

// callee leaves out one that is missing, which loading has reported.
func (s *Set) callee(r *step.Resolved) (callee *suite.Sequence, hidden bool) {
	if r.Def == nil {
		return nil, false
	}
	name, calls := r.Def.Calls(r.Params)
	id := r.Text(param.SequenceID)
	switch {
	case name != "":
		callee, _ = s.Tree.Find(name)
	case calls && id != "":
		callee, _ = s.Tree.FindID(id)
	default:
		hidden = calls
	}
	return callee, hidden
}

func (s *Set) compile(seq *suite.Sequence) *Program {
	own := s.stepsOf(seq)
	p := &Program{Sequence: seq, Steps: own[:len(seq.Steps)], Teardown: own[len(seq.Steps):]}
	w := walk{set: s, seen: map[*suite.Sequence]bool{}}
	w.visit(seq)
	p.Reached = slices.Clip(w.steps)
	p.readRun(w.sequences)
	ownProfile := len(profiles(w.sequences, w.steps)) > 0
	shares := usesBrowser(w.sequences, w.steps)
	for i := 0; i < len(w.auths); i++ { // each may have an auth of its own
		before := w
		w.visit(w.auths[i])
		sequences, steps := w.sequences[len(before.sequences):], w.steps[len(before.steps):]
		shares = shares || usesBrowser(sequences, steps) && len(profiles(sequences, steps)) == 0
	}
	p.SharesBrowser = p.Runs() && shares && !ownProfile
	p.AllSequences, p.AllSteps = w.sequences, w.steps
	p.readAll()
	return p
}

// A walk lists sequences and their steps, once each and depth first.
type walk struct {
	set       *Set
	seen      map[*suite.Sequence]bool
	sequences []*suite.Sequence
	steps     []*Step
	auths     []*suite.Sequence // named so far, and left to the caller
}

func (w *walk) visit(seq *suite.Sequence) {
	if seq == nil || w.seen[seq] {
		return
	}
	w.seen[seq] = true
	w.sequences = append(w.sequences, seq)
	w.addAuth(seq.Auth)
	for _, c := range seq.Connections {
		w.addAuth(c.Auth)
	}
	for _, s := range w.set.stepsOf(seq) {
		w.steps = append(w.steps, s)
		w.visit(s.Callee)
	}
}

func (w *walk) addAuth(name string) {
	if name == "" {
		return
	}
	if auth, err := w.set.Tree.Find(name); err == nil {
		w.auths = append(w.auths, auth)
	}
}
