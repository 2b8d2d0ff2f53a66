package reporters

import (
	"strings"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

const (
	// eventShare is the part of a page's limit that events may take. A browser
	// is far slower to read a megabyte of them than a megabyte of picture.
	eventShare    = 6
	maxStepEvents = 200
	maxEventPart  = 2 << 10
	eventMarkup   = 260 // the most bytes around one event's texts
)

// An eventsView is what the app and the page did during one step.
type eventsView struct {
	Shown   []eventView
	LeftOut int

	// These are for the step's row, and count the events that were left out too.
	Tally      string // such as: 2 requests, 1 log record
	Problems   string // such as: 1 error, 2 warnings
	Level      string // of the worst of the problems
	FirstError string
}

type eventView struct {
	result.Event
	At, Took string
}

func isProblem(event *result.Event) bool { return event.Level == "error" || event.Level == "warning" }

// reserveEvents gives room to the errors and warnings of the sequences, and then to their other events.
func (e *embedder) reserveEvents(sequences []*result.Sequence) {
	perStep := map[*result.Step]int{}
	for _, problems := range []bool{true, false} {
		for _, seq := range sequences {
			walkSteps(seq, func(step *result.Step) {
				// From the last, since what ended a step says the most.
				for i := len(step.Events) - 1; i >= 0 && perStep[step] < maxStepEvents; i-- {
					if event := &step.Events[i]; isProblem(event) == problems && e.reserveEvent(event) {
						perStep[step]++
					}
				}
			})
		}
	}
}

func (e *embedder) reserveEvent(event *result.Event) bool {
	room := e.limit/eventShare - e.used
	if room < eventMarkup {
		return false
	}
	v := viewOfEvent(event)
	size := eventMarkup + escapedSize(v.Text+v.More+v.Source)
	if size > room {
		return false
	}
	e.used += size
	e.grantedEvents[event] = size
	return true
}

func viewOfEvent(event *result.Event) eventView {
	v := eventView{Event: *event, At: shortDuration(event.AtMs)}
	v.Text = abridge(v.Text, maxEventPart)
	v.More = abridge(strings.TrimRight(v.More, "\r\n"), maxEventPart)
	v.Source = abridge(v.Source, maxEventPart)
	if event.DurationMs > 0 {
		v.Took = shortDuration(event.DurationMs)
	}
	return v
}

// events returns those of a step that there is room for.
func (e *embedder) events(step *result.Step) eventsView {
	var v eventsView
	kinds := map[result.EventKind]int{}
	levels := map[string]int{}
	for i := range step.Events {
		event := &step.Events[i]
		kinds[event.Kind]++
		levels[event.Level]++
		if event.Level == "error" && v.FirstError == "" {
			v.FirstError = wording.Clip(oneLine(event.Text), maxStepOutput)
		}
		if cost, granted := e.grantedEvents[event]; granted {
			e.spent += cost
			v.Shown = append(v.Shown, viewOfEvent(event))
		}
	}
	v.LeftOut = len(step.Events) - len(v.Shown)
	e.EventsLeftOut += v.LeftOut

	v.Tally = tallyOf(
		counted{kinds[result.EventRequest], "request"},
		counted{kinds[result.EventLog], "log record"},
		counted{kinds[result.EventConsole], "console line"},
		counted{kinds[result.EventException], "exception"},
	)
	v.Problems = tallyOf(counted{levels["error"], "error"}, counted{levels["warning"], "warning"})
	v.Level = "warning"
	if levels["error"] > 0 {
		v.Level = "error"
	}
	return v
}

type counted struct {
	n    int
	noun string
}

// tallyOf lists the counts that are not zero.
func tallyOf(counts ...counted) string {
	var parts []string
	for _, c := range counts {
		if c.n > 0 {
			parts = append(parts, wording.Count(c.n, c.noun))
		}
	}
	return strings.Join(parts, ", ")
}
