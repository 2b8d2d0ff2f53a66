package reporters

import (
	"encoding/xml"
	"io"
	"strings"
)

// An xmlWriter streams elements whose text is made plain and bounded. It keeps its first error.
type xmlWriter struct {
	out     stream
	enc     *xml.Encoder
	parents []xml.Name
	maxText int
}

func newXMLWriter(w io.Writer, maxText int) *xmlWriter {
	x := &xmlWriter{out: stream{w: w}, enc: xml.NewEncoder(w), maxText: maxText}
	x.enc.Indent("", " ")
	x.out.print(xml.Header)
	return x
}

// open starts an element. Attributes are given as name, value, name, value.
func (x *xmlWriter) open(name string, attrs ...string) {
	start := xml.StartElement{Name: xml.Name{Local: name}}
	for i := 0; i < len(attrs); i += 2 {
		start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: attrs[i]}, Value: plain(attrs[i+1])})
	}
	x.parents = append(x.parents, start.Name)
	x.token(start)
}

func (x *xmlWriter) close() {
	last := len(x.parents) - 1
	x.token(xml.EndElement{Name: x.parents[last]})
	x.parents = x.parents[:last]
}

func (x *xmlWriter) leaf(name, text string, attrs ...string) {
	x.open(name, attrs...)
	x.token(xml.CharData(x.fit(text, x.maxText)))
	x.close()
}

// fit clips text so that, once escaped, it takes about n bytes at most.
func (x *xmlWriter) fit(text string, n int) string {
	text = plain(text)
	room := min(n, x.maxText)
	for i := range len(text) {
		if room--; strings.IndexByte("\"'&<>\t\n", text[i]) >= 0 {
			room -= len("&amp;") - 1
		}
		if room < 0 {
			return abridge(text, i)
		}
	}
	return text
}

func (x *xmlWriter) token(t xml.Token) {
	if x.out.err == nil {
		x.out.err = x.enc.EncodeToken(t)
	}
}

func (x *xmlWriter) finish() error {
	if x.out.err == nil {
		x.out.err = x.enc.Close()
	}
	x.out.print("\n")
	return x.out.err
}
