package reporters

import (
	"fmt"
	"html/template"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// A sequenceView is one sequence as the page shows it.
type sequenceView struct {
	*result.Sequence
	Key, Folder, Base     string
	Link                  string // Key, made unique in the page
	Test                  string // its name as a subtest
	Standing, Label, Took string
	TagList, Gist, Split  string
	Open                  bool
	Remarks               []string
	Cause                 *failureView
	Rerun                 string
	Audited               *auditView
	Timeline, Cleanup     []stepView
	Evidence              evidenceView
	Earlier               []attemptView
	Lacks                 string // what the page has no room for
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

func viewOf(seq *result.Sequence, body Body, files *embedder) sequenceView {
	v := sequenceView{
		Sequence: seq,
		Key:      oneLine(pathOf(seq)),
		Test:     subtestOf(seq),
		Standing: standingOf(seq).token(),
		Label:    outcomeLabel(seq),
		TagList:  oneLine(strings.Join(seq.Tags, " ")),
		Remarks:  remarks(seq),
		Audited:  viewOfAudit(seq.Audit),
	}
	v.Folder, v.Base = path.Split(oneLine(stemOf(seq)))
	v.Gist = abridge(oneLine(v.gist()), maxCell)
	if seq.Verdict != result.Skip && !seq.Unloadable {
		v.Took = shortDuration(seq.DurationMs)
	}
	if seq.WaitingMs+seq.OwnMs > 0 {
		v.Split = timeSplit(seq)
	}
	failure := failureOf(seq)
	if failure != nil {
		v.Cause = viewOfFailure(failure, seq.Verdict)
	}
	if firstSign(seq) != nil {
		for _, d := range body.rerun(seq) {
			v.Rerun = d.Text
		}
	}
	for i, attempt := range seq.Attempts {
		v.Earlier = append(v.Earlier, attemptView{
			Number:   i + 1,
			Took:     shortDuration(attempt.DurationMs),
			Cause:    viewOfFailure(attemptFailure(attempt), attempt.Verdict),
			Evidence: evidenceOf(attempt.Artifacts, v.attemptCaption(i+1), attempt.Failure, files),
		})
	}

	lastAttempt := v.attemptCaption(len(seq.Attempts) + 1)
	v.Evidence = evidenceOf(seq.Artifacts, lastAttempt, failure, files)
	length := max(seq.DurationMs, lastEnd(seq.Steps), lastEnd(seq.Teardown), 1)
	line := timeline{files: files, length: length, attempt: lastAttempt, noun: "step"}
	v.Timeline = line.rows(seq)
	line.noun = "teardown step"
	v.Cleanup = line.steps(seq.Teardown, "", 0)
	return v
}

// Href is the address that opens the row.
func (v sequenceView) Href() template.URL {
	return template.URL("#" + strings.ReplaceAll(url.PathEscape(v.Link), "%2F", "/"))
}

// gist returns what the row says while it is closed.
func (v sequenceView) gist() string {
	switch f := failureOf(v.Sequence); {
	case f != nil:
		return f.Headline()
	case v.Flaky && len(v.Attempts) > 0:
		return "attempt 1: " + attemptFailure(v.Attempts[0]).Headline()
	case len(v.Remarks) > 0:
		return v.Remarks[0]
	case len(v.TeardownErrors) > 0:
		return wording.Count(len(v.TeardownErrors), "teardown error")
	case v.Audited != nil:
		return labelled(v.Audited.Title, v.Audited.Tally)
	case len(v.Warnings) > 0:
		return wording.Count(len(v.Warnings), "warning")
	}
	return ""
}

// attemptCaption starts the caption of a picture: "shop/cart · attempt 1 of 2 · ".
func (v sequenceView) attemptCaption(number int) string {
	caption := v.Folder + v.Base + " · "
	if len(v.Attempts) > 0 {
		caption += fmt.Sprintf("attempt %d of %d · ", number, len(v.Attempts)+1)
	}
	return caption
}

func viewOfFailure(f *result.Failure, verdict result.Verdict) *failureView {
	details := evidence(f, verdict)
	for i := range details {
		details[i].Text = abridge(details[i].Text, maxEmbeddedText)
	}
	return &failureView{f.Position(), abridge(f.Headline(), maxValue), details}
}

// evidenceOf loads the artifacts of an attempt, which ended in failure unless that is nil.
func evidenceOf(artifacts []result.Artifact, attempt string, failure *result.Failure, files *embedder) evidenceView {
	var v evidenceView
	for _, artifact := range artifacts {
		a := files.load(artifact)
		if a.Image == "" {
			v.Others = append(v.Others, a)
			continue
		}
		a.Caption = attempt + a.Label + failedAt(failure)
		v.Images = append(v.Images, a)
	}
	return v
}

// failedAt ends the caption of a piece of evidence: ` · failed at step 3.2: click "#pay"`.
func failedAt(f *result.Failure) string {
	if f == nil || len(f.Path) == 0 {
		return ""
	}
	numbers := make([]string, len(f.Path))
	for i, n := range f.Path {
		numbers[i] = strconv.Itoa(n)
	}
	return labelled(" · failed at step "+strings.Join(numbers, "."), abridge(f.Step, maxCell))
}
