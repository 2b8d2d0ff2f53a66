package reporters

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// maxEventText keeps an event under the 64 KiB that gotestsum reads, even if
// JSON spends six bytes on each of its bytes.
const maxEventText = 8 << 10

// Test2JSON reports a suite as the events of go test -json.
type Test2JSON struct {
	out  *json.Encoder
	err  error
	body Body
	now  func() time.Time
	plan plan
	tags [][]string
	open bool
}

type event struct {
	Time    time.Time
	Action  string
	Package string
	Test    string   `json:",omitempty"`
	Key     string   `json:",omitempty"`
	Value   string   `json:",omitempty"`
	Output  string   `json:",omitempty"`
	Elapsed *float64 `json:",omitempty"`
}

// NewTest2JSON returns a reporter that prints the events of one suite to w, a line each.
func NewTest2JSON(w io.Writer, body Body) *Test2JSON {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return &Test2JSON{out: out, body: body, now: time.Now}
}

// Planned implements [result.Observer].
func (j *Test2JSON) Planned(sequences []result.Sequence) {
	j.plan, j.tags = planOf(sequences), make([][]string, len(sequences))
	for i := range sequences {
		j.tags[i] = sequences[i].Tags
	}
	j.begin()
}

// Started implements [result.Observer].
func (j *Test2JSON) Started(index int) {
	if j.plan.announce(index) {
		j.run(j.plan.names[index], j.tags[index])
	}
}

// Finished implements [result.Observer].
func (j *Test2JSON) Finished(index int, seq *result.Sequence) {
	j.Started(index)
	name := j.plan.names[index]
	j.output(name, j.body.Render(seq))
	j.end(name, word(seq), seq.DurationMs)
}

// Finish implements [Reporter].
func (j *Test2JSON) Finish(suite *result.Suite) error {
	j.begin()
	verdict := suiteWord(suite)
	j.output(Parent, Recap(suite)+Summary(suite))
	j.end(Parent, verdict, suite.DurationMs)
	j.emit(event{Action: "output", Output: verdict + "\n"})
	j.emit(event{Action: strings.ToLower(verdict), Elapsed: new(suite.DurationMs.Duration().Seconds())})
	return j.err
}

func (j *Test2JSON) begin() {
	if !j.open {
		j.open = true
		j.emit(event{Action: "start"})
		j.run(Parent, nil)
	}
}

func (j *Test2JSON) run(name string, tags []string) {
	j.emit(event{Action: "run", Test: name})
	if len(tags) > 0 {
		j.emit(event{Action: "attr", Test: name, Key: "tags", Value: abridge(oneLine(strings.Join(tags, ",")), maxEventText)})
	}
	j.emit(event{Action: "output", Test: name, Output: fmt.Sprintf("=== RUN   %s\n", name)})
}

func (j *Test2JSON) end(name, word string, took result.Millis) {
	j.emit(event{Action: "output", Test: name, Output: resultLine(word, name, took) + "\n"})
	j.emit(event{Action: strings.ToLower(word), Test: name, Elapsed: new(took.Duration().Seconds())})
}

// output emits each line of text, a long one as several.
func (j *Test2JSON) output(name, text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		for more := true; more; more = line != "" {
			part := wording.Head(line, maxEventText)
			line = line[len(part):]
			j.emit(event{Action: "output", Test: name, Output: bodyMargin + defuse(part) + "\n"})
		}
	}
}

func (j *Test2JSON) emit(e event) {
	if j.err == nil {
		e.Time, e.Package = j.now(), Package
		j.err = j.out.Encode(e)
	}
}
