package jsonv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Rewrite returns the text of a file that holds v. If v came from a text with comments, or else
// the value that it replaces did, that text is changed only where v differs, and keeps every
// comment: those of what is gone stay in its place. Otherwise it is [Value.Indent].
func (v Value) Rewrite(replaced Value) []byte {
	source := cmp.Or(v.source(), replaced.source())
	if source == "" {
		return v.Indent()
	}
	return v.RewriteText(source)
}

// RewriteText returns source, which [ParseCommented] must accept, changed only where v differs from it.
func (v Value) RewriteText(source string) []byte {
	old, _ := ParseCommented(source) // it has been read once
	p := &parser{text: source, commented: true}
	w := &rewriter{lineBreak: lineBreakOf(source)}
	w.space(p.readSpace())
	w.value(p.readLayout(old), v, "")
	w.space(source[p.pos:])
	return w.out.Bytes()
}

// A rewriter writes a new value in the layout of an old one.
type rewriter struct {
	out       bytes.Buffer
	lineBreak string
	inComment bool // the line ends in a // comment
}

func (w *rewriter) write(text string) {
	if text == "" {
		return
	}
	if w.inComment && !startsLine(text) {
		w.out.WriteString(w.lineBreak)
	}
	w.inComment = false
	w.out.WriteString(text)
}

// space writes white space and comments.
func (w *rewriter) space(text string) {
	w.write(text)
	if comments := commentsIn(text); comments != nil {
		last := comments[len(comments)-1]
		w.inComment = strings.HasPrefix(last, "//") && strings.HasSuffix(text, last)
	}
}

// value writes v in place of old. The margin starts the line that it is on.
func (w *rewriter) value(old layout, v Value, margin string) {
	switch {
	case old.value.String() == v.String():
		w.write(old.text)
	case old.value.kind == v.kind && (v.kind == Array || v.kind == Object):
		w.container(old, v)
	default:
		for _, comment := range commentsIn(old.text) {
			w.space(comment)
			w.write(cmp.Or(margin, " "))
		}
		w.fresh(v, margin)
	}
}

func (w *rewriter) container(old layout, v Value) {
	entries := entriesOf(v)
	origins := old.origins(entries)
	orphans := old.orphans(origins)
	margin := old.margin()
	w.write(old.text[:1])
	w.space(old.head)
	for i, m := range entries {
		var e entry
		if at := origins[i]; at >= 0 {
			e = old.entries[at]
			w.comments(orphans[at], margin)
			if i > 0 && at == 0 {
				e.lead = cmp.Or(e.lead, " ")
			} else if i == 0 && e.lead == " " && old.entries[0].lead == "" && orphans[at] == nil { // the space followed a comma
				e.lead = ""
			}
			w.space(e.lead)
			w.write(e.label)
			w.value(e.layout, m.Value, margin)
			w.space(e.gap)
		} else {
			w.added(v.kind, m, margin, i == 0)
		}
		if i < len(entries)-1 || old.trailingComma {
			w.write(",")
		}
		w.space(e.trail)
	}
	w.comments(orphans[len(old.entries)], margin)
	w.space(old.tail)
	w.write(old.text[len(old.text)-1:])
}

func (w *rewriter) comments(comments []string, margin string) {
	for _, comment := range comments {
		w.space(cmp.Or(margin, " ") + comment)
	}
}

// added writes an entry that the old text did not have.
func (w *rewriter) added(in Kind, m Member, margin string, first bool) {
	if margin != "" || !first {
		w.write(cmp.Or(margin, " "))
	}
	if in == Object {
		w.write(NewString(m.Key).String() + ": ")
	}
	w.fresh(m.Value, margin)
}

// longLine is the length above which a new value takes several lines.
const longLine = 160

func (w *rewriter) fresh(v Value, margin string) {
	text := oneLine(v)
	if len(text) > longLine && margin != "" {
		text = strings.ReplaceAll(strings.TrimSpace(string(v.Indent())), "\n", margin)
	}
	w.write(text)
}

// oneLine is JSON with a space after each comma and colon.
func oneLine(v Value) string {
	var parts []string
	for _, m := range entriesOf(v) {
		part := oneLine(m.Value)
		if v.kind == Object {
			part = NewString(m.Key).String() + ": " + part
		}
		parts = append(parts, part)
	}
	switch v.kind {
	case Array:
		return "[" + strings.Join(parts, ", ") + "]"
	case Object:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return string(v.Bytes())
}

// origins returns for each entry the index of the old one that it stands for, or -1. A member
// goes by its key. An item goes by where it was read, which an edit keeps, or else by its value.
func (l *layout) origins(entries []Member) []int {
	origins := slices.Repeat([]int{-1}, len(entries))
	taken := make([]bool, len(l.entries))
	match := func(same func(old *entry, m Member) bool) {
		for i, m := range entries {
			for at := 0; origins[i] < 0 && at < len(l.entries); at++ {
				if !taken[at] && same(&l.entries[at], m) {
					origins[i] = at
					taken[at] = true
				}
			}
		}
	}
	if l.value.kind == Object {
		match(func(old *entry, m Member) bool { return old.key == m.Key })
		return origins
	}
	match(func(old *entry, m Member) bool { return old.value.line == m.Value.line && old.value.col == m.Value.col })
	match(func(old *entry, m Member) bool { return Equal(old.value, m.Value) })
	return origins
}

// orphans returns the comments of the entries that are gone, by the index of the next that stays, or of the end.
func (l *layout) orphans(origins []int) map[int][]string {
	orphans := map[int][]string{}
	var pending []string
	for at, e := range l.entries {
		if slices.Contains(origins, at) {
			orphans[at] = pending
			pending = nil
			continue
		}
		for _, part := range []string{e.lead, e.label, e.text, e.gap, e.trail} {
			pending = append(pending, commentsIn(part)...)
		}
	}
	orphans[len(l.entries)] = pending
	return orphans
}
