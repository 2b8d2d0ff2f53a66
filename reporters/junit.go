package reporters

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seqtest/seqtest/result"
)

// GitLab reads at most 30 MB, so a report's texts share a budget.
const (
	junitTextBudget = 16 << 20
	junitMaxText    = 64 << 10
	junitMinText    = 100
	junitMaxMessage = 1 << 10
)

// JUnit writes a suite as JUnit XML, with a testsuite for each file.
type JUnit struct {
	CI CI
	// Package starts every classname. The default is "sequences". Suites whose
	// reports are read together need different ones if they share a path.
	Package string
}

// Write streams the report to w.
func (j JUnit) Write(w io.Writer, suite *result.Suite) error {
	sequences := suite.Sequences
	if suite.Interrupted != "" && !slices.ContainsFunc(sequences, func(s result.Sequence) bool { return s.Failed() }) {
		// JUnit has no other way to say that a run without a failure is not green.
		sequences = append(slices.Clip(sequences), result.Sequence{Name: "(interrupted)", Verdict: result.Error, Error: "interrupted: " + suite.Interrupted})
	}
	children, texts := map[string]int{}, 1
	for i := range sequences {
		seq := &sequences[i]
		child := junitChild(seq)
		children[child]++
		texts += 2*len(seq.Attempts) + min(len(seq.TeardownErrors), 1) + min(len(seq.Warnings)+len(seq.Artifacts), 1)
		if seq.Audit != nil {
			texts++
		}
		if child != "" {
			texts += 2 // a message and a body
		}
	}
	x := newXMLWriter(w, min(max(junitTextBudget/texts, junitMinText), junitMaxText))
	x.open("testsuites", "name", "seqtest", "tests", strconv.Itoa(len(sequences)),
		"failures", strconv.Itoa(children["failure"]), "errors", strconv.Itoa(children["error"]), "time", seconds(suite.DurationMs))
	for i := range sequences {
		j.testsuite(x, &sequences[i])
	}
	x.close()
	return x.finish()
}

// junitChild names the element that gives a testcase its verdict. A pass has none.
func junitChild(seq *result.Sequence) string {
	switch w := word(seq); {
	case w == wordPass:
		return ""
	case w == wordSkip || seq.Stopped:
		return "skipped"
	case seq.Verdict == result.Error:
		return "error"
	default:
		return "failure"
	}
}

func (j JUnit) testsuite(x *xmlWriter, seq *result.Sequence) {
	is := func(child string) string {
		if junitChild(seq) == child {
			return "1"
		}
		return "0"
	}
	name := stemOf(seq)
	attrs := []string{"name", name}
	if seq.File != "" {
		attrs = append(attrs, "file", j.CI.path(seq.File))
	}
	attrs = append(attrs, "tests", "1", "failures", is("failure"), "errors", is("error"), "skipped", is("skipped"), "time", seconds(seq.DurationMs))
	if !seq.StartedAt.IsZero() {
		attrs = append(attrs, "timestamp", seq.StartedAt.UTC().Format(time.RFC3339))
	}
	x.open("testsuite", attrs...)
	if len(seq.Tags) > 0 {
		x.open("properties")
		x.leaf("property", "", "name", "tags", "value", strings.Join(seq.Tags, ","))
		x.close()
	}
	// A dot in a folder's name is escaped, or a.b/c and a/b/c would be one test.
	levels := strings.Split(name, "/")
	classname := cmp.Or(j.Package, Package)
	for _, folder := range levels[:len(levels)-1] {
		classname += "." + strings.ReplaceAll(strings.ReplaceAll(folder, "%", "%25"), ".", "%2E")
	}
	attrs = []string{"classname", classname, "name", levels[len(levels)-1]}
	if seq.File != "" && !j.CI.Jenkins { // its xUnit plugin refuses a report that has a file here
		attrs = append(attrs, "file", j.CI.path(seq.File))
	}
	x.open("testcase", append(attrs, "time", seconds(seq.DurationMs))...)
	j.verdict(x, seq)
	j.attempts(x, seq)
	j.output(x, seq)
	x.close()
	x.close()
}

func (j JUnit) verdict(x *xmlWriter, seq *result.Sequence) {
	child, f := junitChild(seq), failureOf(seq)
	switch child {
	case "":
	case "skipped":
		message := remarks(seq)[0]
		body := message
		if f != nil {
			body += "\n" + j.trace(f, seq.Verdict)
		}
		x.leaf(child, body, "message", x.fit(message, junitMaxMessage))
	default:
		kind := failureType(f, seq.Verdict)
		if seq.Unloadable {
			kind = "load"
		}
		body := strings.Join(append([]string{j.trace(f, seq.Verdict)}, remarks(seq)...), "\n")
		x.leaf(child, body, "type", kind, "message", x.fit(f.Headline(), junitMaxMessage))
	}
}

func (j JUnit) attempts(x *xmlWriter, seq *result.Sequence) {
	element := "rerunFailure"
	if junitChild(seq) == "" {
		element = "flakyFailure"
	}
	for _, attempt := range seq.Attempts {
		f := attemptFailure(attempt)
		x.open(element, "type", failureType(f, attempt.Verdict), "message", x.fit(f.Headline(), junitMaxMessage))
		x.leaf("stackTrace", j.trace(f, attempt.Verdict))
		x.close()
	}
}

func (j JUnit) output(x *xmlWriter, seq *result.Sequence) {
	// GitLab shows only the first attachment.
	artifacts := slices.Clone(seq.Artifacts)
	for _, attempt := range seq.Attempts {
		artifacts = append(artifacts, attempt.Artifacts...)
	}
	if i := slices.IndexFunc(artifacts, func(a result.Artifact) bool { return a.Kind == result.Screenshot }); i > 0 {
		screenshot := artifacts[i]
		artifacts = slices.Insert(slices.Delete(artifacts, i, i+1), 0, screenshot)
	}
	var lines []string
	for _, artifact := range artifacts {
		lines = append(lines, "[[ATTACHMENT|"+oneLine(j.CI.attachment(artifact.Path))+"]]")
	}
	if junitChild(seq) == "" {
		lines = append(lines, remarks(seq)...)
	}
	for _, line := range auditLines(seq) {
		lines = append(lines, noAttachments(line))
	}
	for _, warning := range seq.Warnings {
		lines = append(lines, "warning: "+noAttachments(warning))
	}
	if len(lines) > 0 {
		x.leaf("system-out", strings.Join(lines, "\n"))
	}
	if len(seq.TeardownErrors) > 0 {
		x.leaf("system-err", noAttachments(strings.Join(seq.TeardownErrors, "\n")))
	}
}

// noAttachments keeps the app's text from having a file published.
func noAttachments(text string) string {
	return strings.ReplaceAll(plain(text), "[[ATTACHMENT|", "[[ATTACHMENT |")
}

func (j JUnit) trace(f *result.Failure, verdict result.Verdict) string {
	text := explain(j.CI.locate(f), verdict)
	if f.File != "" {
		return "at " + text
	}
	return text
}

func failureType(f *result.Failure, verdict result.Verdict) string {
	switch {
	case verdict == result.Error:
		return "infrastructure"
	case f.Class != "":
		return f.Class
	case len(f.Path) > 0:
		return "step"
	default:
		return "sequence"
	}
}

func seconds(ms result.Millis) string {
	ms = max(ms, 0)
	return fmt.Sprintf("%d.%03d", ms/1000, ms%1000)
}
