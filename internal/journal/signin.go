package journal

import (
	"fmt"
	"slices"
	"time"

	"github.com/seqtest/seqtest/result"
)

// SignInStep returns the run of an auth sequence as a step of a run that uses it, which began to
// wait for it at start. If it was shared, it ran for another, whose result has its events.
func SignInStep(name string, auth *result.Sequence, shared bool, start, waited time.Duration) result.Step {
	s := result.Step{
		File: auth.File, Tool: "auth", Summary: fmt.Sprintf("auth %q", name), Status: result.StepOK,
		StartMs: result.MillisOf(start), DurationMs: result.MillisOf(waited),
		Steps: slices.Concat(auth.Steps, auth.Teardown),
	}
	if auth.Opening != nil {
		s.Events = auth.Opening.Events
		s.Steps = slices.Concat(auth.Opening.Steps, s.Steps)
	}
	if auth.Verdict != result.Pass {
		s.Status = result.StepFailed
	}
	at := s.StartMs
	move := func(ms result.Millis) result.Millis { return at + ms }
	if shared {
		s.Notes = []string{"the sign-in is shared: these steps ran once, for another sequence"}
		move = func(result.Millis) result.Millis { return at }
	}
	s = moved(s, move, !shared || auth.Verdict != result.Pass)
	s.StartMs = at
	return s
}

// moved returns a copy of a step with other times. It keeps the events that are errors, or all.
func moved(s result.Step, move func(result.Millis) result.Millis, allEvents bool) result.Step {
	s.StartMs = move(s.StartMs)
	events := s.Events
	s.Events = nil
	for _, e := range events {
		if allEvents || e.Level == levelError {
			e.AtMs = move(e.AtMs)
			s.Events = append(s.Events, e)
		}
	}
	s.Steps = slices.Clone(s.Steps)
	for i := range s.Steps {
		s.Steps[i] = moved(s.Steps[i], move, allEvents)
	}
	return s
}
