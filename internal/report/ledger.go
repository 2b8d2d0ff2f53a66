package report

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/coverage"
	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/reporters"
	"github.com/seqtest/seqtest/result"
)

// A Ledger gathers what the tests of one process report. Tests written in Go that
// ask for the same files share them, with each other and with the first call of Run.
// No test knows that it is the last, so the files are written anew after each.
type Ledger struct {
	began time.Time

	mu    sync.Mutex
	books map[[3]string]*book // by the paths asked for
	total tally
}

// An Entry is what one call of Run or Test reports.
type Entry struct {
	Test    string
	InGo    bool
	Pattern string // of -run
	Files   *Files
	Outcome *result.Suite
}

// A book is one set of files.
type book struct {
	files  *Files
	hasRun bool
	all    tally
	reruns map[string]string // by path
}

// NewLedger returns one that takes any file written from now on for another test's.
func NewLedger() *Ledger { return &Ledger{began: time.Now(), books: map[[3]string]*book{}} }

// Add writes the entry's files, and returns a line about each that had to take another name.
func (l *Ledger) Add(e Entry) (notes []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total.add(e, countOnly)
	key := [3]string{e.Files.JUnit, e.Files.Results, e.Files.HTML}
	if key == [3]string{} {
		return nil, nil
	}
	b := l.books[key]
	if b == nil || b.hasRun && !e.InGo {
		b, notes = l.open(e)
	}
	if l.books[key] == nil {
		l.books[key] = b
	}
	if !e.InGo {
		b.hasRun = true
		b.files.Package = Expand("{pkg}.{test}", cmp.Or(gotest.Package(), reporters.Package), e.Test)
	}
	for i := range e.Outcome.Sequences {
		seq := &e.Outcome.Sequences[i]
		b.reruns[gotest.ID(seq.Path, seq.Case)] = e.Files.Rerun(seq)
	}
	b.all.add(e, func(seq result.Sequence) result.Sequence { return seq })
	return notes, b.files.Write(&b.all.Suite)
}

func (l *Ledger) open(e Entry) (b *book, notes []string) {
	b = &book{files: &Files{e.Files.Files}, reruns: map[string]string{}}
	b.files.Package = Expand("{pkg}", cmp.Or(gotest.Package(), reporters.Package), "")
	b.files.Rerun = func(seq *result.Sequence) string { return b.reruns[gotest.ID(seq.Path, seq.Case)] }
	if !e.InGo {
		notes = b.files.SpareFull(e.Pattern, e.Test, e.Outcome)
	} else if isRerun(e.Pattern, e.Test, true) {
		notes = b.files.Spare("rerun-"+e.Test, func(os.FileInfo) bool { return true })
	}
	return b, append(notes, b.files.Spare(e.Test, func(file os.FileInfo) bool { return file.ModTime().After(l.began) })...)
}

// Summary returns the summary of all entries so far.
func (l *Ledger) Summary() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return reporters.Summary(&l.total.Suite)
}

// countOnly leaves out what is large, and that a summary does not count.
func countOnly(seq result.Sequence) result.Sequence {
	seq.Steps = nil
	seq.Teardown = nil
	seq.Opening = nil
	seq.NotReached = nil
	seq.OpenAPI = nil
	return seq
}

// A tally is the outcomes of several entries as one suite.
type tally struct{ result.Suite }

func (t *tally) add(e Entry, keep func(result.Sequence) result.Sequence) {
	more := e.Outcome
	if t.Sequences == nil {
		t.Sequences = []result.Sequence{}
	}
	for _, seq := range more.Sequences {
		i, again := slices.BinarySearchFunc(t.Sequences, seq, func(a, b result.Sequence) int {
			return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Case, b.Case))
		})
		switch {
		case !again || !e.InGo:
			t.Sequences = slices.Insert(t.Sequences, i, keep(seq))
		case !t.Sequences[i].Failed(): // go test -count has run it again, and its first failure stays
			t.Sequences[i] = keep(seq)
		}
	}
	if !e.InGo || t.Shard == nil { // only the files' shards know their split
		t.Shard = more.Shard
	}
	for _, added := range more.Fingerprints {
		if !slices.ContainsFunc(t.Fingerprints, func(f result.Fingerprint) bool { return f.Of == added.Of }) {
			t.Fingerprints = append(t.Fingerprints, added)
		}
	}
	t.OpenAPI = coverage.Merge(t.OpenAPI, more.OpenAPI)
	t.Interrupted = cmp.Or(t.Interrupted, more.Interrupted)
	if more.StartedAt.IsZero() {
		return
	}
	end := more.StartedAt.Add(more.DurationMs.Duration())
	if t.StartedAt.IsZero() {
		t.StartedAt = more.StartedAt
	} else if before := t.StartedAt.Add(t.DurationMs.Duration()); before.After(end) {
		end = before
	}
	if more.StartedAt.Before(t.StartedAt) {
		t.StartedAt = more.StartedAt
	}
	t.DurationMs = result.MillisOf(end.Sub(t.StartedAt))
}
