package journal

import (
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// The levels of an event.
const (
	levelDebug   = "debug"
	levelInfo    = "info"
	levelWarning = "warning"
	levelError   = "error"
)

// A Budget is how much of a journal a result keeps.
type Budget struct{ events, text, more int }

// A suite keeps the result of every sequence, and few read those that passed.
var (
	OfPass    = Budget{events: 100, text: 200, more: 300}
	OfFailure = Budget{events: 500, text: 1000, more: 2000}
)

func (j *Journal) event(e *entry, secrets *secret.Masker) result.Event {
	switch {
	case e.request != nil:
		return e.request.event(secrets, j.origin)
	case e.record != nil:
		return e.record.event(secrets)
	}
	return e.line.event(secrets)
}

// Fill gives the steps of a run their events, masked, and returns how many it had to leave out.
// The events of a step that the result does not have, such as an earlier try of a retry, go to the step around it.
func (j *Journal) Fill(run *result.Sequence, secrets *secret.Masker, budget Budget) (leftOut int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	steps := j.match(run)
	secrets = j.masker(secrets)
	entries := slices.DeleteFunc(slices.Clone(j.entries), func(e *entry) bool { return e.line != nil && e.line.Handled() })
	kept := weightiest(entries, budget.events, (*entry).weight)
	for _, e := range kept {
		span := e.span
		for span != nil && steps[span] == nil {
			span = span.parent
		}
		if span == nil {
			continue
		}
		event := j.event(e, secrets)
		event.AtMs = result.MillisOf(max(time.Duration(0), e.at.Sub(run.StartedAt)))
		event.Text = wording.Clip(event.Text, budget.text)
		event.More = wording.Clip(event.More, budget.more)
		steps[span].Events = append(steps[span].Events, event)
	}
	return j.dropped + len(entries) - len(kept)
}

// match finds the step of each span. A result has its steps in the order in which they began, though not all of them.
func (j *Journal) match(run *result.Sequence) map[*Span]*result.Step {
	found := map[*Span]*result.Step{j.opening: run.Opening}
	spans := j.spans
	var walk func([]result.Step)
	walk = func(steps []result.Step) {
		for i := range steps {
			key := keyOf(&steps[i])
			if at := slices.IndexFunc(spans, func(s *Span) bool { return s.step == key }); at >= 0 {
				found[spans[at]] = &steps[i]
				spans = spans[at+1:]
			}
			walk(steps[i].Steps)
		}
	}
	walk(run.Steps)
	walk(run.Teardown)
	return found
}

// ForgetConnections leaves out which one each step used, for a run that had no choice.
func ForgetConnections(lists ...[]result.Step) {
	for _, steps := range lists {
		for i := range steps {
			steps[i].Connection = ""
			ForgetConnections(steps[i].Steps)
		}
	}
}
