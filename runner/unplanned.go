package runner

import (
	"slices"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/schedule"
	"github.com/seqtest/seqtest/internal/step"
)

// This file does, step by step, for what Go code reaches what a plan does ahead of the run for a file.

// unplanned reports whether Go code has led to the frame.
func (f *frame) unplanned() bool { return f != nil && (f.driven || f.parent.unplanned()) }

// admit readies the run for a file that Go code has led to.
func (f *frame) admit() error {
	r := f.run
	held := r.top.program.Locks
	for _, lock := range f.seq.Locks {
		if !slices.Contains(held, lock) && !slices.Contains(held, schedule.Alone) {
			return fault.New("%q needs the lock %q, which must be taken before the test starts", f.seq.Name, lock).
				With("hint", `add it to Sequence.Locks, or to the "locks" of the file that calls this step`)
		}
	}
	f.retargetTo(f.urls)
	if f.program.LogsSockets || f.program.LogsNetwork {
		r.logFromNow()
	}
	if !f.program.Confined {
		r.mayLeaveApp()
	}
	if saboteur := r.options.saboteur; saboteur != nil {
		return saboteur.Enter(f.program)
	}
	return nil
}

// checkUnplanned refuses a step that Go code has led to, if it cannot do what it says.
func (h *host) checkUnplanned() error {
	r, s := h.run, h.step
	if !h.frame.unplanned() {
		return nil
	}
	if (s.Needs.Network || s.Needs.Sockets) && !r.logFromNow() && !s.Is(step.Prepares) {
		return fault.New("the requests made so far were not logged, so it would miss them").With("hint", "set Sequence.LogNetwork")
	}
	if !s.Is(step.Confined) || s.Text(param.Profile) != "" { // where its URL leads is seen when it goes there
		r.mayLeaveApp()
	}
	return nil
}

// logFromNow has pages log their requests and sockets if none has opened yet, and reports whether they do.
func (r *run) logFromNow() bool {
	r.logsLate = r.logsLate || len(r.used()) == 0
	return r.logsLate || r.session.lasting || r.top.program.LogsNetwork
}
