package reporters

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

const (
	defaultMaxEmbedded = 40 << 20
	maxEmbeddedImage   = 8 << 20
	maxEmbeddedText    = 256 << 10
)

// An attachment is an artifact as the page holds it: an image, a text, or a note on why it is neither.
type attachment struct {
	Label, Path, Note string
	Image             template.HTMLAttr // its src, which needs no escaping
	Caption           string            // of an image, in the viewer
	Text              string
}

// An embedder decides which files and events fit in a page, and reads the files.
type embedder struct {
	limit, used int64
	spent       int64            // of used, on the rows so far
	granted     map[string]grant // the files that there is room for
	refused     map[string]string
	LeftOut     int // files that were asked for and not embedded

	grantedEvents map[*result.Event]int64 // what each costs
	EventsLeftOut int
}

// A grant is room for a file.
type grant struct {
	size int64 // of what is read
	cost int64 // of that in the page
}

// pending returns the room that has been given to later rows.
func (e *embedder) pending() int64 { return max(0, e.used-e.spent) }

// newEmbedder gives room to events, up to their share, then to evidence, and last to
// trace pictures. The sequences that need attention must come first.
func newEmbedder(sequences []*result.Sequence, limit int64) *embedder {
	e := &embedder{
		limit:         limit,
		granted:       map[string]grant{},
		refused:       map[string]string{},
		grantedEvents: map[*result.Event]int64{},
	}
	firstPass := slices.IndexFunc(sequences, func(seq *result.Sequence) bool { return standingOf(seq) == passed })
	if firstPass < 0 {
		firstPass = len(sequences)
	}
	e.reserveEvents(sequences[:firstPass])
	e.reserveEvents(sequences[firstPass:])
	for _, seq := range sequences {
		e.reserve(seq.Artifacts...)
		for _, attempt := range seq.Attempts {
			e.reserve(attempt.Artifacts...)
		}
	}
	for _, seq := range sequences {
		walkSteps(seq, e.reservePicture)
	}
	return e
}

// Limits states the caps, for the foot of the page.
func (e *embedder) Limits() string {
	return fmt.Sprintf("This page takes up to %s, and embeds up to %s: images of up to %s, the first %s of each text, and %s of events.",
		byteSize(e.limit+textRoom), byteSize(e.limit), byteSize(maxEmbeddedImage), byteSize(maxEmbeddedText), byteSize(e.limit/eventShare))
}

func (e *embedder) reservePicture(step *result.Step) {
	if step.Picture != "" {
		e.reserve(result.Artifact{Kind: result.Screenshot, Path: step.Picture})
	}
}

func (e *embedder) reserve(artifacts ...result.Artifact) {
	for _, artifact := range artifacts {
		if !isImage(artifact) && !isText(artifact) {
			continue
		}
		info, err := os.Stat(artifact.Path)
		if err != nil {
			e.refused[artifact.Path] = cause(err)
			continue
		}
		size := info.Size()
		if isText(artifact) {
			size = min(size, maxEmbeddedText)
		}
		switch {
		case !info.Mode().IsRegular():
			e.refused[artifact.Path] = "it is not a regular file"
		case size > maxEmbeddedImage:
			e.refused[artifact.Path] = "it is larger than " + byteSize(maxEmbeddedImage)
		default:
			e.grant(artifact, size)
		}
	}
}

func (e *embedder) grant(artifact result.Artifact, size int64) {
	cost := int64(base64.StdEncoding.EncodedLen(int(size)))
	if isText(artifact) {
		cost = size
	}
	if isText(artifact) && e.used+cost <= e.limit {
		data, _ := readHead(artifact.Path, size) // loading reports an error
		cost = escapedSize(string(data))
	}
	if e.used+cost > e.limit {
		e.refused[artifact.Path] = "the page is at its limit of " + byteSize(e.limit) + " for files"
		return
	}
	e.used += cost
	e.granted[artifact.Path] = grant{size, cost}
}

// escapedSize returns the bytes that text takes in the page. The template also writes a plus sign as five.
func escapedSize(text string) int64 {
	text = plain(text)
	return int64(len(html.EscapeString(text)) + 4*strings.Count(text, "+"))
}

func readHead(path string, size int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, size))
}

func (e *embedder) load(artifact result.Artifact) attachment {
	a := attachment{Label: cmp.Or(artifact.Label, filepath.Base(artifact.Path)), Path: artifact.Path}
	if !isImage(artifact) && !isText(artifact) {
		return a
	}
	if err := e.fill(&a, isText(artifact)); err != nil {
		a.Note = "not embedded: " + cause(err)
		e.LeftOut++
	}
	return a
}

func (e *embedder) fill(a *attachment, asText bool) error {
	if why, ok := e.refused[a.Path]; ok {
		return errors.New(why)
	}
	size := e.granted[a.Path].size
	e.spent += e.granted[a.Path].cost
	data, err := readHead(a.Path, size+1)
	if err != nil {
		return err
	}
	if asText {
		a.Text = wording.Head(string(data), int(size))
		if len(data) == 0 {
			a.Note = "empty"
		} else if len(a.Text) < len(data) {
			a.Note = "the first " + byteSize(size)
		}
		return nil
	}
	// Sniffing never gives SVG, which could hold a script.
	mime := http.DetectContentType(data)
	if !strings.HasPrefix(mime, "image/") {
		return errors.New("it is not an image")
	}
	a.Image = template.HTMLAttr(`src="data:` + mime + ";base64," + base64.StdEncoding.EncodeToString(data) + `"`)
	return nil
}

func isImage(a result.Artifact) bool { return a.Kind == result.Screenshot || a.Kind == result.Image }
func isText(a result.Artifact) bool  { return a.Kind == result.Text || a.Kind == result.DOM }

// cause returns the text of err without the path that it may name.
func cause(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "the file is missing"
	}
	err = textfile.WithoutPath(err)
	return err.Error()
}

func byteSize(n int64) string {
	switch {
	case n >= 1<<20:
		return fmt.Sprintf("%d MiB", n>>20)
	case n >= 1<<10:
		return fmt.Sprintf("%d KiB", n>>10)
	default:
		return wording.Count(int(n), "byte")
	}
}
