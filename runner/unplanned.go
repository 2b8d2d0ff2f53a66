package runner

import (
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/schedule"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/webclient"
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
	if f.program.MayLeaveApp || len(f.program.Profiles) > 0 {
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
	elsewhere := func(address string) bool {
		origin := browser.WebOrigin(address)
		return origin != h.frame.urls.Base() && (webclient.IsAbsolute(strings.TrimSpace(address)) || strings.HasPrefix(address, "//"))
	}
	if (h.frame.driven || h.frame.inline != nil) && (s.Is(step.Scripted|step.Replays) && s.Text(param.Sequence) == "" || s.Text(param.Profile) != "" ||
		!h.frame.driven && slices.ContainsFunc(s.Texts(param.URL), step.HasToken) ||
		slices.ContainsFunc(s.Texts(param.URL), elsewhere)) {
		r.mayLeaveApp()
	}
	return nil
}

// logFromNow has pages log their requests and sockets if none has opened yet, and reports whether they do.
func (r *run) logFromNow() bool {
	r.logsLate = r.logsLate || len(r.used()) == 0
	return r.logsLate || r.session.lasting || r.top.program.LogsNetwork
}

func (r *run) mayLeaveApp() {
	if tell := r.options.app.MayLeave; tell != nil {
		tell()
	}
}
