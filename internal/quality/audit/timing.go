package audit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/result"
)

// A timingTrial is a delay and what came of it.
type timingTrial struct {
	delay
	result.Trial
	idle bool // the run passed without making the request
}

// varyTiming makes a run with each delay. Each must pass.
func (e *examination) varyTiming(delays []delay) {
	all := make([]timingTrial, len(delays))
	var trials []func()
	for i, d := range delays {
		all[i].delay = d
		trials = append(trials, func() { e.try(&all[i]) })
	}
	atOnce := e.together(trials)
	for i := range all {
		t := &all[i]
		// The command repeats a trial alone, so the failure that is told first must have come alone.
		if atOnce && t.Outcome != result.TrialSound && !t.idle {
			e.try(t)
			if atOnce = t.Outcome != result.TrialWeak; t.Outcome == result.TrialSound {
				e.out.note("it failed beside other runs, and passed alone, when %s", t.What)
			}
		}
		if t.idle && e.Trial == "" {
			e.out.note("%s was not held back, since not every run makes it", t.held.words())
			continue
		}
		e.out.Trials = append(e.out.Trials, t.Trial)
	}
}

func (e *examination) try(t *timingTrial) {
	h := newHold(t.delay)
	outcome := e.run("timing", h.hooks())
	h.mu.Lock()
	defer h.mu.Unlock()
	t.idle = !h.fired && outcome.Verdict == result.Pass
	t.Trial = result.Trial{
		What: t.words(), Outcome: result.TrialInconclusive, File: e.out.File, Line: e.out.line, Rerun: e.rerun(outcome, t.String()),
	}
	if h.request != nil {
		t.File, t.Line = h.request.File, cmp.Or(h.request.Line, t.Line)
	}
	switch {
	case outcome.Verdict == result.Error || outcome.Verdict == result.Skip:
		t.Message = "its run ended with no verdict: " + whyNot(outcome)
	case t.idle:
		t.Message = "the run made no such request"
	case !h.fired:
		t.Message = "the run failed before it came to that: " + outcome.Error
	case outcome.Verdict == result.Pass:
		t.Outcome = result.TrialSound
		t.Rerun = ""
	default:
		t.Outcome = result.TrialWeak
		t.Message = fmt.Sprintf("%s fails when %s\n%s", e.out.name(), t.What, outcome.Error) + savedLine(outcome)
		t.Remedy = h.suspect(outcome.Failure, e.out.inGo)
	}
}

func savedLine(outcome *result.Sequence) string {
	for _, artifact := range outcome.Artifacts {
		if artifact.Kind == result.Screenshot {
			return "\n  saved:   " + artifact.Path
		}
	}
	return ""
}

func (s *Sequence) trialsWith(outcome result.TrialOutcome) (n int) {
	for i := range s.Trials {
		if s.Trials[i].Outcome == outcome {
			n++
		}
	}
	return n
}

// trialsText is the part of [Sequence.Text] that is about timing.
func (s *Sequence) trialsText(verbose bool) string {
	var text strings.Builder
	for _, t := range s.Trials {
		at := (&result.Failure{File: t.File, Line: t.Line}).Position()
		switch {
		case t.Outcome == result.TrialInconclusive:
			text.WriteString(indented(fmt.Sprintf("%s: inconclusive: %s: %s\n  rerun:  %s", at, t.What, t.Message, t.Rerun)))
		case t.Outcome == result.TrialWeak:
			text.WriteString(indented(fmt.Sprintf("%s: %s\n  remedy: %s\n  rerun:  %s", at, strings.ReplaceAll(t.Message, "\n", "\n  "), t.Remedy, t.Rerun)))
		case verbose:
			text.WriteString(indented(fmt.Sprintf("%s: passed: %s", at, t.What)))
		}
	}
	return text.String()
}
