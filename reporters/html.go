package reporters

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"errors"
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
)

// HTML writes a suite as one page that needs no other file and no network.
type HTML struct {
	// Rerun returns the command that runs the sequence alone. It may be nil.
	Rerun func(*result.Sequence) string
	// MaxEmbedded bounds the bytes of artifacts, pictures and events in the page, as they are written there.
	// The default is 40 MiB. The whole page takes at most 8 MiB more.
	MaxEmbedded int64
}

type pageView struct {
	Verdict, Summary, Interrupted string
	Started, Took                 string
	Total                         int
	Standings, Tags, Folders      []choice
	Failed, Errors, Untagged      int
	Sequences                     iter.Seq[template.HTML]
	Rows                          *rows
	Embedder                      *embedder
	Coverage                      []coverageView
	ListsLeftOut                  bool // those of coverage, tags and folders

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
	script, err := pageScript()
	if err != nil {
		return err
	}
	view := pageView{
		Verdict: strings.ToLower(suiteWord(suite)), Summary: Summary(suite), Interrupted: abridge(suite.Interrupted, maxEmbeddedText),
		Took: shortDuration(suite.DurationMs), Total: len(suite.Sequences), Coverage: coverageViews(suite),
		Style:  template.CSS(pageStyle),
		Script: template.JS(script),
	}
	hash := sha256.Sum256([]byte(view.Script))
	view.ScriptHash = base64.StdEncoding.EncodeToString(hash[:])
	if !suite.StartedAt.IsZero() {
		view.Started = suite.StartedAt.UTC().Format(time.DateTime) + " UTC"
	}
	ordered := view.tally(suite)
	view.Embedder = newEmbedder(ordered, cmp.Or(h.MaxEmbedded, defaultMaxEmbedded))
	view.Rows = &rows{template: page.Lookup("sequence"), files: view.Embedder, left: len(ordered)}
	frame, err := view.fitFrame(page)
	if err != nil {
		return err
	}
	view.Rows.room = view.Embedder.limit + textRoom - frame - footRoom
	var rowErr error
	view.Sequences = func(yield func(template.HTML) bool) {
		seen := map[string]int{}
		for _, seq := range ordered {
			v := viewOf(seq, Body{Rerun: h.Rerun}, view.Embedder)
			// An open row would push the other failures off the first screen.
			v.Open = view.Failed == 1 && standingOf(seq) == failed
			v.Link = v.Key
			seen[v.Key]++
			if n := seen[v.Key]; n > 1 {
				v.Link = fmt.Sprintf("%s~%d", v.Key, n)
			}
			var row template.HTML
			if row, rowErr = view.Rows.render(v); rowErr != nil || !yield(row) {
				return
			}
		}
	}
	err = page.Execute(w, view)
	return cmp.Or(err, rowErr)
}

// fitFrame returns the size of the page with no rows. It leaves out lists that would take their room.
func (v *pageView) fitFrame(page *template.Template) (int64, error) {
	v.Sequences = slices.Values([]template.HTML{})
	frame, err := rendered(page, v, textRoom/2)
	if errors.Is(err, errNoRoom) {
		v.Coverage = nil
		v.Tags = nil
		v.Folders = nil
		v.ListsLeftOut = true
		frame, err = rendered(page, v, textRoom)
	}
	return int64(len(frame)), err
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
	v.Failed = len(groups[failed])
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
