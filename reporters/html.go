package reporters

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/result"
)

var (
	//go:embed page/report.html
	pageTemplate string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

// maxUnfolded is how many failed sequences start open.
const maxUnfolded = 10

// HTML writes a suite as one page that needs no other file and no network.
type HTML struct {
	// Rerun returns the command that runs the sequence alone. It may be nil.
	Rerun func(*result.Sequence) string
	// MaxEmbedded bounds the bytes of artifacts and pictures in the page. The default is 48 MiB.
	MaxEmbedded int64
}

type pageView struct {
	Verdict, Summary, Interrupted string
	Started, Took                 string
	Total                         int
	Standings, Tags, Folders      []choice
	Errors, Untagged              int
	Sequences                     iter.Seq[sequenceView]
	Embedder                      *embedder

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// A choice is one value of a filter, and how many sequences have it.
type choice struct {
	Value, Label string
	Count        int
}

// Write streams the page to w, reading each artifact when its turn comes.
func (h HTML) Write(w io.Writer, suite *result.Suite) error {
	page, err := template.New("report").Funcs(template.FuncMap{"plain": plain}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	view := pageView{
		Verdict: strings.ToLower(suiteWord(suite)), Summary: Summary(suite), Interrupted: suite.Interrupted,
		Took: shortDuration(suite.DurationMs), Total: len(suite.Sequences),
		Style: template.CSS(pageStyle),
		// A browser hashes the script after it has turned CRLF into LF.
		Script: template.JS(strings.ReplaceAll(pageScript, "\r\n", "\n")),
	}
	hash := sha256.Sum256([]byte(view.Script))
	view.ScriptHash = base64.StdEncoding.EncodeToString(hash[:])
	if !suite.StartedAt.IsZero() {
		view.Started = suite.StartedAt.UTC().Format(time.DateTime) + " UTC"
	}
	ordered := view.tally(suite)
	view.Embedder = newEmbedder(ordered, cmp.Or(h.MaxEmbedded, defaultMaxEmbedded))
	view.Sequences = func(yield func(sequenceView) bool) {
		for i, seq := range ordered {
			v := viewOf(seq, Body{Rerun: h.Rerun}, view.Embedder)
			v.Open = i < maxUnfolded && standingOf(seq) == failed
			if !yield(v) {
				return
			}
		}
	}
	return page.Execute(w, view)
}

// tally fills the filters and returns the sequences, those that need attention first.
func (v *pageView) tally(suite *result.Suite) (ordered []*result.Sequence) {
	groups, tags, folders := map[standing][]*result.Sequence{}, map[string]int{}, map[string]int{}
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		s := standingOf(seq)
		groups[s] = append(groups[s], seq)
		if s == failed && seq.Verdict == result.Error {
			v.Errors++
		}
		if len(seq.Tags) == 0 {
			v.Untagged++
		}
		for _, tag := range seq.Tags {
			tags[oneLine(tag)]++
		}
		path := oneLine(seq.Path)
		for end, c := range path {
			if c == '/' {
				folders[path[:end+1]]++
			}
		}
	}
	for _, s := range []standing{failed, flaky, quarantined, notRun, passed} {
		if n := len(groups[s]); n > 0 {
			v.Standings = append(v.Standings, choice{s.token(), string(s), n})
			ordered = append(ordered, groups[s]...)
		}
	}
	v.Tags, v.Folders = choicesOf(tags), choicesOf(folders)
	return ordered
}

func (s standing) token() string { return strings.ReplaceAll(string(s), " ", "-") }

func choicesOf(counts map[string]int) []choice {
	var choices []choice
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		choices = append(choices, choice{value, value, counts[value]})
	}
	return choices
}

func shortDuration(ms result.Millis) string {
	switch d := ms.Duration(); {
	case d < time.Second:
		return fmt.Sprintf("%d ms", ms)
	case d < time.Minute:
		return fmt.Sprintf("%.2f s", d.Seconds())
	default:
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
}
