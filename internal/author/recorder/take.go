package recorder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/browser/watch"
)

// A take is a recording under way: the events that count, and the overlay's state.
type take struct {
	begun, over, cancelled bool

	mode   string // recording, picking or choosing
	paused bool
	picked Event

	startURL string
	start    Event        // where the page was at first, with its size
	here     Event        // where it is
	visited  map[int]bool // the history entries that a replay will have too
	events   []Event
	warnings []string
	// unrecorded holds edits of passwords that no step stands for, which must stay out of the steps all the same.
	unrecorded []Event
}

func (t *take) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.warnings, text) {
		t.warnings = append(t.warnings, text)
	}
}

func (t *take) overlay() watch.Overlay {
	o := watch.Overlay{Mode: t.mode, Paused: t.paused}
	for _, e := range t.events {
		if e.Kind != "move" {
			o.Events++
		}
	}
	if t.mode == "choosing" {
		o.Picked = &watch.Picked{Selector: t.picked.VisibleSelector, Hidden: t.picked.Hidden, Text: checkedText(t.picked.Text), Value: t.picked.Value}
	} else if t.mode == "recording" && t.paused {
		o.Mode = "paused"
	}
	return o
}

func (t *take) add(e Event) {
	switch {
	case e.Kind == "command":
		t.obey(e)
	case e.Kind == "arrive", e.Kind == "navigate":
		t.move(e)
	case e.Kind == "picked":
		if t.mode == "picking" && e.Selector != "" {
			t.mode, t.picked = "choosing", e
		}
	case t.paused:
		if e.IsPassword {
			t.unrecorded = append(t.unrecorded, e)
		}
	case e.Kind == "popup":
		t.warn("the page opened another tab; what was done there is not recorded")
	case e.Kind == "unseen":
		t.warn("input to %s could not be recorded", e.Element)
	default:
		t.events = append(t.events, e)
	}
}

func (t *take) move(e Event) {
	t.here = e
	switch {
	case !t.begun:
		t.begun, t.start, t.startURL, t.visited = true, e, cmp.Or(t.startURL, e.URL), map[int]bool{}
	case t.paused:
		t.warn("the page navigated while the recording was paused, and a replay will not")
		return
	case e.Kind == "navigate":
		if (e.How == "back" || e.How == "forward") && !t.visited[e.Entry] {
			e.How = "goto"
		}
		t.events = append(t.events, e)
	}
	t.visited[e.Entry] = e.Entry != 0 && e.URL != blank
}

const blank = "about:blank"

func (t *take) obey(e Event) {
	switch e.Command {
	case "done", "cancel":
		t.over, t.cancelled = true, e.Command == "cancel"
	case "pause", "resume":
		t.paused = e.Command == "pause"
	case "reset":
		t.unrecorded = append(t.unrecorded, t.events...)
		t.events, t.warnings, t.mode = nil, nil, "recording"
		t.startURL, t.visited = t.here.URL, map[int]bool{t.here.Entry: true}
	case "assert":
		t.mode = "picking"
	case "dismiss":
		t.mode = "recording"
	case "visible", "text", "value":
		if t.mode == "choosing" {
			t.events, t.mode = append(t.events, t.check(e)), "recording"
		}
	case "note", "bug", "feature":
		t.events = append(t.events, Event{Kind: "comment", Time: e.Time, How: e.Command, Text: e.Text})
	}
}

func (t *take) check(chosen Event) Event {
	check := Event{Kind: "check", Time: chosen.Time, How: chosen.Command, Selector: t.picked.Selector, Element: t.picked.Element}
	switch check.How {
	case "visible":
		check.Selector = t.picked.VisibleSelector
	case "text":
		check.Text = t.picked.Text
	case "value":
		if t.picked.Value != nil {
			check.Text = *t.picked.Value
		}
	}
	return check
}
