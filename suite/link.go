package suite

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/wording"
)

// An edge is a call whose target is known.
type edge struct {
	call
	from, to *Sequence
}

// link makes a suite of seqs, which nobody else holds yet, and adds to them the
// errors that involve more than one file.
func link(seqs []*Sequence) *Suite {
	s := newSuite(seqs)
	s.refuseTwins()
	s.refuseDuplicates()
	edges := s.resolveCalls()
	refuseCycles(edges, callAuth)
	refuseCycles(edges, callInclude)
	s.failCallers(edges)
	return s
}

func (s *Sequence) crossErrorf(line int, format string, args ...any) {
	s.Errors = append(s.Errors, Problem{line, fmt.Sprintf(format, args...)})
	s.crossErrors++
}

// refuseTwins fails a.json and a.jsonc, which would share a test name, a cache and a folder of artifacts.
func (s *Suite) refuseTwins() {
	for _, seq := range s.Sequences {
		if !strings.EqualFold(path.Ext(seq.Path), ".jsonc") {
			continue
		}
		for _, other := range s.byFoldedPath[foldPath(seq.Path)] {
			if other != seq && format.TrimExt(other.Path) == format.TrimExt(seq.Path) {
				const message = "%s and %s differ only in their extension; keep one, or rename it"
				seq.crossErrorf(0, message, other.Path, seq.Path)
				other.crossErrorf(0, message, other.Path, seq.Path)
				seq.twin = true
				other.twin = true
			}
		}
	}
}

func (s *Suite) refuseDuplicates() {
	s.byName.eachClash(func(seq *Sequence, name, files string) {
		seq.crossErrorf(seq.Document.Get("name").Line(), "duplicate name %q: it is used by %s", name, files)
	})
	byTest := index{}
	for _, seq := range s.Sequences {
		byTest.add(gotest.Name(seq.Path), seq)
		for _, c := range seq.Cases {
			if seq.Path != "" {
				byTest.add(gotest.CaseName(seq.Path, c.Name), seq)
			}
		}
	}
	byTest.eachClash(func(seq *Sequence, name, files string) {
		seq.crossErrorf(0, "the Go test name %q is shared by %s; rename one", name, files)
	})
}

func (x index) eachClash(report func(seq *Sequence, key, files string)) {
	for key, seqs := range x {
		if len(seqs) > 1 {
			files := wording.List(labels(seqs), maxListed)
			for _, seq := range seqs {
				if !seq.twin { // it has been told, and this follows from that
					report(seq, key, files)
				}
			}
		}
	}
}

func (s *Suite) resolveCalls() []edge {
	var edges []edge
	failed := map[call]error{} // a hint reads every name, so each is worked out once
	for _, seq := range s.Sequences {
		for _, c := range seq.calls {
			key := call{kind: c.kind, target: c.target}
			if failed[key] == nil {
				target, err := s.resolve(c)
				if err == nil {
					err = target.CheckCallable()
				}
				if err == nil {
					edges = append(edges, edge{c, seq, target})
					continue
				}
				failed[key] = err
			}
			seq.crossErrorf(c.line, "%s: %v", c.place, failed[key])
		}
	}
	return edges
}

// refuseCycles fails the sequences that reach themselves by calls of one kind.
func refuseCycles(edges []edge, kind callKind) {
	out := map[*Sequence][]edge{}
	for _, e := range edges {
		if e.kind == kind {
			out[e.from] = append(out[e.from], e)
		}
	}
	const done = -1
	var trail []edge
	position := map[*Sequence]int{} // in trail, or done
	reported := map[*Sequence]bool{}
	var visit func(*Sequence)
	visit = func(seq *Sequence) {
		if start, seen := position[seq]; seen {
			if start != done {
				reportCycle(trail[start:], reported)
			}
			return
		}
		position[seq] = len(trail)
		for _, e := range out[seq] {
			trail = append(trail, e)
			visit(e.to)
			trail = trail[:len(trail)-1]
		}
		position[seq] = done
	}
	for _, e := range edges {
		visit(e.from)
	}
}

func reportCycle(cycle []edge, reported map[*Sequence]bool) {
	for i, e := range cycle {
		if reported[e.from] {
			continue
		}
		reported[e.from] = true
		var names []string
		for j := range min(len(cycle), maxListed) {
			names = append(names, cycle[(i+j)%len(cycle)].from.Name)
		}
		if len(cycle) > maxListed {
			names = append(names, "...")
		}
		e.from.crossErrorf(e.line, "%s: %s cycle: %s -> %s", e.place, e.kind, strings.Join(names, " -> "), e.from.Name)
	}
}

// failCallers fails whatever needs an unloadable sequence, at any depth, and
// quotes the fault at the bottom, since that is the one to mend.
func (s *Suite) failCallers(edges []edge) {
	into := map[*Sequence][]edge{}
	for _, e := range edges {
		into[e.to] = append(into[e.to], e)
	}
	queue := slices.DeleteFunc(slices.Clone(s.Sequences), func(seq *Sequence) bool { return len(seq.Errors) == 0 })
	cause := map[*Sequence]string{}
	for _, seq := range queue {
		at := seq.label()
		if line := seq.Errors[0].Line; line > 0 {
			at += fmt.Sprintf(":%d", line)
		}
		cause[seq] = at + ": " + seq.Errors[0].Message
	}
	for i := 0; i < len(queue); i++ {
		for _, e := range into[queue[i]] {
			if cause[e.from] != "" {
				continue // it has its reason, and in a cycle this one would be its own
			}
			cause[e.from] = cause[e.to]
			e.from.crossErrorf(e.line, "%s: %q cannot be loaded: %s", e.place, e.target, cause[e.to])
			queue = append(queue, e.from)
		}
	}
}
