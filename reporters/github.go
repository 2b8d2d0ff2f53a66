package reporters

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/result"
)

const (
	maxStepSummary = 1 << 20 // GitHub drops a larger one whole
	maxAnnotation  = 4 << 10
	maxCell        = 500
)

// ReportToGitHub prints an annotation for each failure to w and appends to the
// job's summary. It does nothing outside GitHub Actions. Where standard output
// carries JSON, pass [io.Discard].
func (ci CI) ReportToGitHub(w io.Writer, suite *result.Suite) error {
	if !ci.GitHub {
		return nil
	}
	return errors.Join(ci.annotate(w, suite), ci.appendStepSummary(suite))
}

func (ci CI) annotate(w io.Writer, suite *result.Suite) error {
	out := stream{w: w}
	if suite.Interrupted != "" {
		out.print(ci.annotation("error", "seqtest", &result.Failure{Message: "interrupted: " + suite.Interrupted}, result.Fail))
	}
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		title := gotest.ID(cmp.Or(seq.Name, seq.Path), seq.Case)
		switch s, f := standingOf(seq), firstSign(seq); {
		case s == failed:
			out.print(ci.annotation("error", title, f, seq.Verdict))
		case f != nil:
			out.print(ci.annotation("warning", fmt.Sprintf("%s (%s)", title, s), f, seq.Verdict))
		}
	}
	return out.err
}

// firstSign returns the failure of seq or, if it passed in the end, of its first attempt.
func firstSign(seq *result.Sequence) *result.Failure {
	f := failureOf(seq)
	if f == nil && len(seq.Attempts) > 0 {
		return attemptFailure(seq.Attempts[0])
	}
	return f
}

func (ci CI) annotation(level, title string, f *result.Failure, verdict result.Verdict) string {
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	var place string
	if f.File != "" {
		place = "file=" + property.Replace(plain(ci.path(f.File))) + ","
		if f.Line > 0 {
			place += fmt.Sprintf("line=%d,", f.Line)
		}
	}
	text := abridge(plain(f.Headline()+aligned(evidence(f, verdict))), maxAnnotation)
	return fmt.Sprintf("::%s %stitle=%s::%s\n", level, place, property.Replace(plain(title)), message.Replace(text))
}

// appendStepSummary writes once, since several packages may append at the same time.
func (ci CI) appendStepSummary(suite *result.Suite) error {
	if ci.StepSummary == "" {
		return nil
	}
	f, err := os.OpenFile(ci.StepSummary, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("GitHub step summary: %w", err)
	}
	info, err := f.Stat()
	if err == nil {
		// Taking half of what is left leaves room for the suites that follow.
		_, err = f.WriteString(ci.markdown(suite, (maxStepSummary-int(info.Size()))/2))
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return fmt.Errorf("GitHub step summary: %w", err)
	}
	return nil
}

// markdown returns the summary and a table of failures in at most room bytes.
func (ci CI) markdown(suite *result.Suite, room int) string {
	const tableHead = "| Sequence | Result | Where | Why |\n|---|---|---|---|\n"
	var b strings.Builder
	fmt.Fprintf(&b, "\n### seqtest: %s\n\n%s\n\n", suiteWord(suite), markdownText(abridge(Summary(suite), maxValue)))
	room -= len(tableHead) + 64 // and the line that counts what is left out
	if b.Len() > room {
		return ""
	}
	var rows, leftOut int
	for _, want := range []standing{failed, flaky, quarantined} {
		for i := range suite.Sequences {
			seq := &suite.Sequences[i]
			f := firstSign(seq)
			if f == nil || standingOf(seq) != want {
				continue
			}
			row := tableRow(pathOf(seq), outcomeLabel(seq), ci.locate(f).Position(), f.Headline())
			if leftOut > 0 || b.Len()+len(row) > room {
				leftOut++
				continue
			}
			if rows++; rows == 1 {
				b.WriteString(tableHead)
			}
			b.WriteString(row)
		}
	}
	if leftOut > 0 {
		fmt.Fprintf(&b, "\n%d more did not fit here.\n", leftOut)
	}
	return b.String()
}

// outcomeLabel is the standing of seq, with the kind of failure where there is one.
func outcomeLabel(seq *result.Sequence) string {
	s := standingOf(seq)
	switch {
	case s != failed:
	case seq.Unloadable:
		return "unloadable"
	case seq.Verdict == result.Error:
		return "error"
	case failureOf(seq).Class != "":
		return fmt.Sprintf("%s (%s)", s, seq.Failure.Class)
	}
	return string(s)
}

// tableRow sets cells as code, in which GitHub makes no links, mentions or emoji.
func tableRow(cells ...string) string {
	for i, cell := range cells {
		if cell != "" {
			cells[i] = "<code>" + markdownText(abridge(cell, maxCell)) + "</code>"
		}
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// markdownText writes the characters that Markdown or HTML would act on as entities.
func markdownText(text string) string {
	var b strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			fmt.Fprintf(&b, "&#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
