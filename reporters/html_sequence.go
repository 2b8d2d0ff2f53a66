package reporters

import (
	"fmt"
	"path"
	"strings"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// A sequenceView is one sequence as the page shows it.
type sequenceView struct {
	*result.Sequence
	Key, Folder, Base     string
	Standing, Label, Took string
	TagList, Gist, Split  string
	Open                  bool
	Remarks               []string
	Cause                 *failureView
	Rerun                 string
	Timeline, Cleanup     []stepView
	Evidence              evidenceView
	Earlier               []attemptView
}

type failureView struct {
	Position, Headline string
	Details            []result.Detail
}

type attemptView struct {
	Number   int
	Took     string
	Cause    *failureView
	Evidence evidenceView
}

type evidenceView struct{ Images, Others []attachment }

type stepView struct {
	*result.Step
	Label, Took string // Label is "3.2" for step 2 inside step 3
	Left, Width string // of its bar, in percent of the sequence
	Depth       int
	Trace       *attachment
	Inner       []stepView
}

func viewOf(seq *result.Sequence, body Body, files *embedder) sequenceView {
	v := sequenceView{
		Sequence: seq, Key: oneLine(pathOf(seq)), Standing: standingOf(seq).token(), Label: outcomeLabel(seq),
		TagList: oneLine(strings.Join(seq.Tags, " ")), Remarks: remarks(seq), Evidence: evidenceOf(seq.Artifacts, files),
	}
	v.Folder, v.Base = path.Split(strings.TrimSuffix(v.Key, ".json"))
	if seq.Verdict != result.Skip && !seq.Unloadable {
		v.Took = shortDuration(seq.DurationMs)
	}
	if seq.WaitingMs+seq.OwnMs > 0 {
		v.Split = timeSplit(seq)
	}
	switch f := failureOf(seq); {
	case f != nil:
		v.Cause, v.Gist = viewOfFailure(f, seq.Verdict), f.Headline()
	case len(v.Remarks) > 0:
		v.Gist = v.Remarks[0]
	case len(seq.TeardownErrors) > 0:
		v.Gist = wording.Count(len(seq.TeardownErrors), "teardown error")
	case len(seq.Warnings) > 0:
		v.Gist = wording.Count(len(seq.Warnings), "warning")
	}
	v.Gist = abridge(oneLine(v.Gist), maxCell)
	if firstSign(seq) != nil {
		for _, d := range body.rerun(seq) {
			v.Rerun = d.Text
		}
	}
	for i, attempt := range seq.Attempts {
		cause := viewOfFailure(attemptFailure(attempt), attempt.Verdict)
		v.Earlier = append(v.Earlier, attemptView{i + 1, shortDuration(attempt.DurationMs), cause, evidenceOf(attempt.Artifacts, files)})
	}
	line := timeline{files, max(seq.DurationMs, lastEnd(seq.Steps), lastEnd(seq.Teardown), 1)}
	v.Timeline, v.Cleanup = line.steps(seq.Steps, "", 0), line.steps(seq.Teardown, "", 0)
	return v
}

func viewOfFailure(f *result.Failure, verdict result.Verdict) *failureView {
	details := evidence(f, verdict)
	for i := range details {
		details[i].Text = abridge(details[i].Text, maxEmbeddedText)
	}
	return &failureView{f.Position(), abridge(f.Headline(), maxValue), details}
}

func evidenceOf(artifacts []result.Artifact, files *embedder) evidenceView {
	var v evidenceView
	for _, artifact := range artifacts {
		if a := files.load(artifact); a.Image != "" {
			v.Images = append(v.Images, a)
		} else {
			v.Others = append(v.Others, a)
		}
	}
	return v
}

// A timeline places steps along the time that their sequence took.
type timeline struct {
	files  *embedder
	length result.Millis
}

func (t timeline) steps(steps []result.Step, outer string, depth int) []stepView {
	percent := func(ms result.Millis) string { return fmt.Sprintf("%.1f", 100*float64(max(ms, 0))/float64(t.length)) }
	views := make([]stepView, len(steps))
	for i := range steps {
		step := &steps[i]
		v := stepView{
			Step: step, Label: fmt.Sprintf("%s%d", outer, step.Number), Took: shortDuration(step.DurationMs),
			Left: percent(step.StartMs), Width: percent(step.DurationMs), Depth: depth,
		}
		if step.Picture != "" {
			v.Trace = new(t.files.load(result.Artifact{Kind: result.Screenshot, Label: "after step " + v.Label, Path: step.Picture}))
		}
		v.Inner = t.steps(step.Steps, v.Label+".", depth+1)
		views[i] = v
	}
	return views
}

func lastEnd(steps []result.Step) (end result.Millis) {
	for i := range steps {
		end = max(end, steps[i].StartMs+steps[i].DurationMs)
	}
	return end
}
