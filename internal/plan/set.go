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

// stepsOf returns a file's own steps, and then those of its teardown. Those in a list follow the step that holds it.
func (s *Set) stepsOf(seq *suite.Sequence) []*Step {
	if steps, ok := s.steps[seq]; ok {
		return steps
	}
	var steps []*Step
	for i, written := range slices.Concat(seq.Steps, seq.Teardown) {
		top := s.table.Resolve(written)
		for place, r := range top.All(seq.Place(i)) {
			compiled := &Step{Resolved: *r, Sequence: seq, Place: place, Teardown: i >= len(seq.Steps), InList: r != &top}
			compiled.Needs.Page = compiled.Needs.Page || r.Is(step.Repeats) && hasFirstPage(seq)
			compiled.Callees, compiled.HidesCallee = s.Callees(r)
			steps = append(steps, compiled)
		}
	}
	s.steps[seq] = steps
	return steps
}

// hasFirstPage reports whether a file's startUrl is more than the base of its requests.
// What a retry waits for may then be that page's doing, so the page is opened for it.
func hasFirstPage(seq *suite.Sequence) bool {
	return seq.StartURL != "" && !slices.Contains(seq.Tags, "contract")
}

// Callees returns the sequences that a step runs, and whether a token hides one. It leaves out one that is missing, which loading has reported.
func (s *Set) Callees(r *step.Resolved) (callees []*suite.Sequence, hidden bool) {
	if r.Def == nil {
		return nil, false
	}
	names, hidden := r.Def.Calls(r.Params)
	for _, name := range names {
		if callee, err := s.Tree.Find(name); err == nil {
			callees = append(callees, callee)
		}
	}
	if id := r.Text(param.SequenceID); id != "" && names == nil && !hidden {
		if callee, err := s.Tree.FindID(id); err == nil {
			callees = append(callees, callee)
		}
		hidden = step.HasToken(id)
	}
	return callees, hidden
}

func (s *Set) compile(seq *suite.Sequence) *Program {
	written := s.stepsOf(seq)
	own := slices.DeleteFunc(slices.Clone(written), func(s *Step) bool { return s.InList })
	p := &Program{Sequence: seq, Steps: own[:len(seq.Steps)], Teardown: own[len(seq.Steps):], Written: written}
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
		for _, callee := range s.Callees {
			w.visit(callee)
		}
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
