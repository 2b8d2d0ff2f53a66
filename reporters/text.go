package reporters

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/result"
)

const bodyMargin = "    "

// TextOptions shape the text report. The zero value gives plain text in which a pass is silent.
type TextOptions struct {
	Body     Body
	Terminal Terminal
}

// Text reports a suite as go test does, or with Body.Verbose as go test -v does.
type Text struct {
	out  stream
	opts TextOptions
	plan plan

	speaker      string // the test that a verbose reader takes the next line to be from
	running      []int
	done, failed int
	progressUp   bool
}

// NewText returns a reporter that prints one suite to w.
func NewText(w io.Writer, opts TextOptions) *Text { return &Text{out: stream{w: w}, opts: opts} }

// Planned implements [result.Observer].
func (t *Text) Planned(sequences []result.Sequence) {
	t.plan = planOf(sequences)
	t.print(t.heading("RUN", Parent))
}

// Started implements [result.Observer].
func (t *Text) Started(index int) {
	if t.plan.announce(index) {
		t.running = append(t.running, index)
		t.print(t.heading("RUN", t.plan.names[index]))
	}
}

// Finished implements [result.Observer].
func (t *Text) Finished(index int, seq *result.Sequence) {
	t.running = slices.DeleteFunc(t.running, func(i int) bool { return i == index })
	t.done++
	if standingOf(seq) == failed {
		t.failed++
	}
	name, body := t.plan.names[index], indent(bodyMargin, t.opts.Body.Render(seq))
	first := t.plan.announce(index)
	switch {
	case t.opts.Body.Verbose && first:
		t.print(t.heading("RUN", name) + body)
	case t.opts.Body.Verbose && body != "" && t.speaker != name:
		t.print(t.heading("NAME", name) + body)
	case t.opts.Body.Verbose:
		t.print(body)
	case body == "" || standingOf(seq) == notRun: // the recap lists what did not run
		t.print("")
	default:
		t.print(t.resultLine(seq, name) + body)
	}
}

// Finish implements [Reporter].
func (t *Text) Finish(suite *result.Suite) error {
	var b strings.Builder
	b.WriteString(t.eraseProgress())
	verdict := suiteWord(suite)
	paint := func(text string) string { return t.opts.Terminal.paint(colorOf(verdict), defuse(text)) + "\n" }
	if t.opts.Body.Verbose {
		b.WriteString(t.opts.Terminal.paint(colorOf(verdict), resultLine(verdict, Parent, suite.DurationMs)) + "\n")
		for i := range suite.Sequences {
			seq := &suite.Sequences[i]
			b.WriteString(bodyMargin + t.resultLine(seq, testNameOf(seq)))
		}
	}
	b.WriteString(Recap(suite) + paint(Summary(suite)) + paint(verdict))
	t.out.print(b.String())
	return t.out.err
}

func (t *Text) heading(verb, name string) string {
	if !t.opts.Body.Verbose {
		return ""
	}
	t.speaker = name
	return t.opts.Terminal.paint(faint, fmt.Sprintf("=== %-5s %s", verb, name)) + "\n"
}

func (t *Text) resultLine(seq *result.Sequence, name string) string {
	color := colorOf(word(seq))
	if standingOf(seq) == flaky {
		color = yellow
	}
	return t.opts.Terminal.paint(color, resultLine(word(seq), name, seq.DurationMs)) + "\n"
}

// print writes text above the progress line, in one write so that nothing flickers.
func (t *Text) print(text string) {
	text = t.eraseProgress() + text
	if t.opts.Terminal.Live {
		text += wrapOff + t.progress() + wrapOn
		t.progressUp = true
	}
	t.out.print(text)
}

func (t *Text) eraseProgress() string {
	if !t.progressUp {
		return ""
	}
	t.progressUp = false
	return eraseLine
}

func (t *Text) progress() string {
	line := fmt.Sprintf("[%d/%d]", t.done, len(t.plan.names))
	if t.failed > 0 {
		line += " " + t.opts.Terminal.paint(red, fmt.Sprintf("%d failed", t.failed))
	}
	if len(t.running) > 0 {
		// The oldest is the one most likely to be stuck.
		running := "running " + strings.TrimPrefix(t.plan.names[t.running[0]], Parent+"/")
		if more := len(t.running) - 1; more > 0 {
			running += fmt.Sprintf(" and %d more", more)
		}
		line += " " + t.opts.Terminal.paint(faint, running)
	}
	return line
}
