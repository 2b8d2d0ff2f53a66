package jsonv

import "strings"

// A layout is a value as it was written. What it calls space is white space and comments.
type layout struct {
	value Value
	text  string

	// The rest is for arrays and objects.
	head          string // the comments on the line of the opening bracket
	entries       []entry
	trailingComma bool
	tail          string // the space before the closing bracket
}

// An entry is an item or a member, with the space that belongs to it.
type entry struct {
	lead  string // the space before it, from the end of the line above
	key   string
	label string // the key as written, up to the value
	layout
	gap   string // the space before its comma
	trail string // the comments after it on its line
}

// readLayout reads again the text of v, which starts at the parser's position.
func (p *parser) readLayout(v Value) layout {
	start := p.pos
	l := layout{value: v}
	if v.kind == Array || v.kind == Object {
		p.readEntries(&l)
	} else {
		_, _ = p.value(0) // it has been read once
	}
	l.text = p.text[start:p.pos]
	return l
}

func (p *parser) readEntries(l *layout) {
	p.pos++
	var lead string
	l.head, lead = cutAtLineEnd(p.readSpace())
	for _, m := range entriesOf(l.value) {
		e := entry{lead: lead, key: m.Key}
		if l.value.kind == Object {
			e.label = p.readLabel()
		}
		e.layout = p.readLayout(m.Value)
		after := p.readSpace()
		l.trailingComma = p.take(",")
		if l.trailingComma {
			e.gap = after
			after = p.readSpace()
		}
		e.trail, lead = cutAtLineEnd(after)
		if !l.trailingComma && !startsLine(lead) { // only the bracket follows, so the comments are this entry's
			e.trail = strings.TrimRight(lead, " \t")
			lead = lead[len(e.trail):]
		}
		l.entries = append(l.entries, e)
	}
	l.tail = lead
	p.pos++
}

func (p *parser) readLabel() string {
	start := p.pos
	_, _ = p.string() // it has been read once
	p.skipSpace()
	p.take(":")
	p.skipSpace()
	return p.text[start:p.pos]
}

func (p *parser) readSpace() string {
	start := p.pos
	p.skipSpace()
	return p.text[start:p.pos]
}

// entriesOf returns what is written of an object's members, or an array's items with no keys.
func entriesOf(v Value) (entries []Member) {
	for _, item := range v.Items() {
		entries = append(entries, Member{Value: item})
	}
	for _, m := range v.Members() {
		if !m.Value.IsZero() {
			entries = append(entries, m)
		}
	}
	return entries
}

// cutAtLineEnd cuts space before its first line break outside a comment. With none, it is all the rest.
func cutAtLineEnd(space string) (line, rest string) {
	for i := 0; i < len(space); i += max(1, len(commentAt(space[i:]))) {
		if space[i] == '\n' || space[i] == '\r' {
			return space[:i], space[i:]
		}
	}
	return "", space
}

// margin returns the line break and indent that start an entry's line, or "" if the entries share a line.
func (l *layout) margin() string {
	for _, e := range l.entries {
		if !startsLine(e.lead) {
			continue
		}
		lines := strings.TrimLeft(e.lead, " \t\r\n")
		blank := e.lead[:len(e.lead)-len(lines)]
		return lineBreakOf(blank) + blank[strings.LastIndexAny(blank, "\r\n")+1:]
	}
	return ""
}

func startsLine(text string) bool {
	return strings.HasPrefix(text, "\n") || strings.HasPrefix(text, "\r")
}

func lineBreakOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
