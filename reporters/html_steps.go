package reporters

import (
	"cmp"
	"fmt"

	"github.com/seqtest/seqtest/result"
)

// A stepView is one row of a timeline.
type stepView struct {
	*result.Step
	Label       string // "3.2" for step 2 inside step 3, and "0" for the opening
	Title       string
	InputVerb   string // such as: typed
	Position    string
	Took        string
	Left, Width string // of its bar, in percent of the sequence
	Depth       int
	Open        bool
	Activity    eventsView
	Trace       *attachment
	Inner       []stepView
}

// A timeline places steps along the time that their sequence took.
type timeline struct {
	files   *embedder
	length  result.Millis
	attempt string // starts the caption of each picture
	noun    string // "step" or "teardown step"
}

// openingOf returns what came before step 1. Where the results do not say, it is the time alone.
func openingOf(seq *result.Sequence) *result.Step {
	if seq.Opening != nil || len(seq.Steps) == 0 || seq.Steps[0].StartMs <= 0 {
		return seq.Opening
	}
	return &result.Step{Status: result.StepOK, DurationMs: seq.Steps[0].StartMs}
}

// rows returns the opening of seq and its steps.
func (t timeline) rows(seq *result.Sequence) []stepView {
	var views []stepView
	if opening := openingOf(seq); opening != nil {
		v := t.step(opening, "0", 0)
		v.Title = cmp.Or(opening.Summary, "before step 1")
		views = append(views, v)
	}
	return append(views, t.steps(seq.Steps, "", 0)...)
}

func (t timeline) steps(steps []result.Step, outer string, depth int) []stepView {
	views := make([]stepView, len(steps))
	for i := range steps {
		views[i] = t.step(&steps[i], fmt.Sprintf("%s%d", outer, steps[i].Number), depth)
	}
	return views
}

func (t timeline) step(step *result.Step, label string, depth int) stepView {
	start := min(max(step.StartMs, 0), t.length)
	v := stepView{
		Step:      step,
		Label:     label,
		Title:     step.Summary,
		InputVerb: inputVerb(step),
		Position:  position(step.File, step.Line),
		Took:      shortDuration(step.DurationMs),
		Left:      t.percent(start),
		Width:     t.percent(min(max(step.DurationMs, 0), t.length-start)),
		Depth:     depth,
		Activity:  t.files.events(step),
	}
	v.Open = step.Status == result.StepFailed && v.Activity.FirstError != ""
	if step.Picture != "" {
		name := fmt.Sprintf("after %s %s", t.noun, label)
		v.Trace = new(t.files.load(result.Artifact{Kind: result.Screenshot, Label: name, Path: step.Picture}))
		v.Trace.Caption = t.attempt + labelled(name, abridge(step.Summary, maxCell))
	}
	v.Inner = t.steps(step.Steps, label+".", depth+1)
	return v
}

func (t timeline) percent(ms result.Millis) string {
	return fmt.Sprintf("%.1f", 100*float64(ms)/float64(t.length))
}

// inputVerb returns the words before a step's input. One that failed may not have entered it.
func inputVerb(step *result.Step) string {
	var done, meant string
	switch step.Action {
	case "type", "fill":
		done, meant = "typed", "to type"
	case "select":
		done, meant = "picked", "to pick"
	case "upload":
		done, meant = "uploaded", "to upload"
	}
	if step.Status == result.StepOK {
		return cmp.Or(done, "with")
	}
	return cmp.Or(meant, "with")
}

// position returns file:line, or the file alone.
func position(file string, line int) string {
	if file == "" {
		return ""
	}
	return (&result.Failure{File: file, Line: line}).Position()
}

func lastEnd(steps []result.Step) (end result.Millis) {
	for i := range steps {
		end = max(end, steps[i].StartMs+steps[i].DurationMs)
	}
	return end
}

// walkSteps visits each step of seq that started, nested ones too.
func walkSteps(seq *result.Sequence, visit func(*result.Step)) {
	var walk func(steps []result.Step)
	walk = func(steps []result.Step) {
		for i := range steps {
			visit(&steps[i])
			walk(steps[i].Steps)
		}
	}
	if seq.Opening != nil {
		visit(seq.Opening)
		walk(seq.Opening.Steps)
	}
	walk(seq.Steps)
	walk(seq.Teardown)
}
