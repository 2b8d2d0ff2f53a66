package reporters

import (
	"errors"
	"html/template"
	"io"
	"strings"
)

const (
	// textRoom is what a page has for itself and its rows, beside what it embeds.
	textRoom = 8 << 20
	// briefRow is about the size of a row with no details, for which each later sequence keeps room.
	briefRow = 2 << 10
	// footRoom is for the counts of what was left out, which are known last.
	footRoom = 1 << 10
)

var errNoRoom = errors.New("there is no room")

// A boundedText is a writer that fails when it is full.
type boundedText struct {
	strings.Builder
	room int64
}

func (b *boundedText) Write(data []byte) (int, error) {
	if int64(b.Len()+len(data)) > b.room {
		return 0, errNoRoom
	}
	return b.Builder.Write(data)
}

// rendered returns a template's text, or errNoRoom.
func rendered(t *template.Template, data any, room int64) (string, error) {
	text := &boundedText{room: room}
	err := t.Execute(struct{ io.Writer }{text}, data)
	return text.String(), err
}

// rows keeps a page within its limit, by the bytes that are really written.
type rows struct {
	template *template.Template
	files    *embedder
	room     int64 // for the rows to come, with what they embed
	left     int   // how many are to come

	Shortened, LeftOut int
}

// render returns as much of a row as there is room for, which may be none.
func (r *rows) render(v sequenceView) (template.HTML, error) {
	r.left--
	room := r.room - r.files.pending()
	kept := min(int64(r.left)*briefRow, textRoom/2)
	forms := []struct {
		view sequenceView
		room int64
	}{{v, room - kept}, {v.withoutSteps(), room - kept}, {v.brief(), room}}
	for i, form := range forms {
		text, err := rendered(r.template, form.view, form.room)
		if errors.Is(err, errNoRoom) {
			continue
		}
		if i > 0 {
			r.Shortened++
		}
		r.room -= int64(len(text))
		return template.HTML(text), err
	}
	r.LeftOut++
	return "", nil
}

func (v sequenceView) withoutSteps() sequenceView {
	seq := *v.Sequence
	seq.NotReached = nil
	v.Sequence = &seq
	v.Timeline = nil
	v.Cleanup = nil
	v.Lacks = "Its steps"
	return v
}

// brief returns the row with only what it says while it is closed, and how to run it again.
func (v sequenceView) brief() sequenceView {
	v = v.withoutSteps()
	v.Artifacts = nil
	v.TeardownErrors = nil
	v.Warnings = nil
	v.Notes = nil
	v.Remarks = nil
	v.Earlier = nil
	v.Audited = nil
	v.Cause = nil
	v.Lacks = "Its details"
	return v
}
