package jsonv

import (
	"hash/maphash"
	"math"
	"strings"
	"sync"
)

const (
	// largeText is the length from which the text of a value is indexed, and not made into a tree.
	largeText = 16 << 10
	// maxEncodings is how many times over a string may hold JSON and still remember it, since each time keeps a copy.
	maxEncodings = 2
	// maxRecent is how many trees of its small parts a document keeps.
	maxRecent = 16
)

// ParseData is [Parse] for what an app sends. Whatever its shape, the value takes at most
// about three times the memory of the text, which it keeps. Its positions mean nothing.
func ParseData(text string) (Value, error) { return parseData(text, 0) }

// NewText returns a string that is parsed at most once, however often [Value.Parsed] is called.
func NewText(s string) Value { return Value{kind: String, text: s}.holding(contents{inner: &inner{}}) }

// inner is the JSON in a string.
type inner struct {
	encodings int // how many strings are around that one
	once      sync.Once
	value     Value
	err       error
}

// Parsed returns the JSON in a string, as [ParseData] does.
func (v Value) Parsed() (Value, error) {
	in := v.held().inner
	if in == nil {
		return parseData(v.Str(), maxEncodings)
	}
	in.once.Do(func() { in.value, in.err = parseData(v.text, in.encodings) })
	return in.value, in.err
}

// A document is a valid text, and an index of the values in it that are large.
type document struct {
	text      string
	encodings int
	parts     map[uint32]*part // by where they start

	mu     sync.Mutex
	recent map[uint32]Value // a loop reads the same few again and again
}

// A part is a value with a large text.
type part struct {
	value Value
	end   int
}

func parseData(text string, encodings int) (Value, error) {
	if len(text) < largeText || len(text) > math.MaxInt32 {
		return Parse(text)
	}
	d := &document{text: text, encodings: encodings, parts: map[uint32]*part{}, recent: map[uint32]Value{}}
	p := &parser{text: text, line: 1}
	p.skipSpace()
	start := p.pos
	if err := d.index(p, 0); err != nil {
		return Value{}, err
	}
	if err := p.end(); err != nil {
		return Value{}, err
	}
	return d.valueAt(start), nil
}

// index checks the value that p is before, and notes it if it is large.
func (d *document) index(p *parser, depth int) (err error) {
	c := p.skipSpace()
	start, count := p.pos, 0
	var v Value
	switch {
	case c != '[' && c != '{' || depth >= MaxDepth:
		v, err = p.value(depth)
	case c == '[':
		v.kind = Array
		err = p.list("]", func() error {
			count++
			return d.index(p, depth+1)
		})
	default:
		v.kind = Object
		err = p.list("}", func() error {
			count++
			if _, err := p.key(); err != nil {
				return err
			}
			return d.index(p, depth+1)
		})
	}
	if err != nil || p.pos-start < largeText {
		return err
	}
	if v.kind >= Array {
		v = v.holding(contents{large: &large{entries: d.listAt(start, count, v.kind)}})
	} else if v.kind == String && d.encodings+1 < maxEncodings {
		v = v.holding(contents{inner: &inner{encodings: d.encodings + 1}})
	}
	d.parts[uint32(start)] = &part{v, p.pos}
	return nil
}

func (d *document) valueAt(start int) Value {
	c := d.text[start]
	if part := d.parts[uint32(start)]; part != nil {
		return part.value
	}
	p := parser{text: d.text, pos: start}
	if c != '[' && c != '{' {
		v, _ := p.value(0) // the text is valid
		return v
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	v, known := d.recent[uint32(start)]
	if known {
		return v
	}
	v, _ = p.value(0) // likewise
	const worthKeeping = 256
	if p.pos-start >= worthKeeping {
		if len(d.recent) == maxRecent {
			clear(d.recent)
		}
		d.recent[uint32(start)] = v
	}
	return v
}

// keyAt returns a member's key, and where its value starts.
func (d *document) keyAt(start int) (key string, value int) {
	p := parser{text: d.text, pos: start}
	key, _ = p.key() // the text is valid
	p.skipSpace()
	return key, p.pos
}

// after returns the place of the comma or bracket that follows the value at start.
func (d *document) after(start int) int {
	i := start
	if part := d.parts[uint32(start)]; part != nil {
		i = part.end
	}
	for depth := 0; ; i++ {
		switch c := d.text[i]; {
		case c == '"':
			for i++; d.text[i] != '"'; i++ {
				if d.text[i] == '\\' {
					i++
				}
			}
		case c == '[' || c == '{':
			depth++
		case depth == 0 && (c == ',' || c == ']' || c == '}'):
			return i
		case c == ']' || c == '}':
			depth--
		}
	}
}

// A list is the [entries] of an array or object in a document.
type list struct {
	document *document
	starts   []uint32
	keys     hashTable // nil for an array
}

// listAt reads a list a second time, when its length is known: a slice that grew would leave several times its size behind.
func (d *document) listAt(start, count int, kind Kind) *list {
	l := &list{document: d, starts: make([]uint32, 0, count)}
	if kind == Object {
		l.keys = newHashTable(count)
	}
	at := start
	for range count {
		at = len(d.text) - len(strings.TrimLeft(d.text[at+1:], " \t\r\n"))
		if kind == Object {
			at = l.addMember(at)
		} else {
			l.starts = append(l.starts, uint32(at))
		}
		at = d.after(at)
	}
	return l
}

// addMember returns where the member's value starts. A repeated key keeps its first place and its last value.
func (l *list) addMember(start int) int {
	key, value := l.document.keyAt(start)
	if i, slot := l.search(key); i >= 0 {
		l.starts[i] = uint32(start)
	} else {
		l.keys.set(slot, len(l.starts))
		l.starts = append(l.starts, uint32(start))
	}
	return value
}

func (l *list) search(key string) (place, slot int) {
	return l.keys.search(maphash.String(seed, key), func(i int) bool {
		other, _ := l.document.keyAt(int(l.starts[i]))
		return other == key
	})
}

func (l *list) len() int { return len(l.starts) }

func (l *list) find(key string) int {
	i, _ := l.search(key)
	return i
}

func (l *list) at(i int) (m Member) {
	start := int(l.starts[i])
	if l.keys != nil {
		m.Key, start = l.document.keyAt(start)
	}
	m.Value = l.document.valueAt(start)
	return m
}
