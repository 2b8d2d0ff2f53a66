package jsonv

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"unicode/utf8"
	"unsafe"
)

// String returns v as compact JSON, or "undefined".
func (v Value) String() string {
	if v.kind == Undefined {
		return "undefined"
	}
	data := v.Bytes()
	return unsafe.String(unsafe.SliceData(data), len(data)) // nothing else has data, and a copy may be of 100 MB
}

// Head returns the start of [Value.String]: all of it, or else more than limit bytes. It costs no more than that.
func (v Value) Head(limit int) string {
	if v.kind == Undefined {
		return v.String()
	}
	return string(v.appendTo(nil, limit))
}

// Text returns v as it reads inside longer text: a string verbatim, anything
// else as compact JSON.
func (v Value) Text() string {
	if v.kind == String {
		return v.text
	}
	return v.String()
}

// Describe returns v with its type, as failures show it: `"42" (string)`.
func (v Value) Describe() string {
	if v.kind == Undefined || v.kind == Null {
		return v.String()
	}
	return v.lead() + v.Abridged().String() + " (" + v.kind.String() + ")"
}

// Indent returns v as JSON indented by two spaces, with a final newline.
func (v Value) Indent() []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, v.Bytes(), "", "  ") // the input is valid by construction
	out.WriteByte('\n')
	return out.Bytes()
}

// MarshalJSON writes undefined as null and leaves undefined members out, as JavaScript does.
func (v Value) MarshalJSON() ([]byte, error) { return v.Bytes(), nil }

// UnmarshalJSON parses data into v.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(string(data))
	return err
}

// Decode stores v in the Go value that into points to, by the rules of encoding/json.
func (v Value) Decode(into any) error { return json.Unmarshal(v.Bytes(), into) }

// Bytes returns v as compact JSON, in which undefined is null.
func (v Value) Bytes() []byte { return v.appendTo(make([]byte, 0, v.size()), math.MaxInt) }

// size returns about how long v is as JSON. Without it a large buffer would grow many times, and leave each copy behind.
func (v Value) size() int {
	size := len(`"",`)
	switch {
	case v.kind == String && len(v.text) >= largeText:
		return size + len(v.text) + escapes(v.text)
	case v.kind == String:
		return size + len(v.text)
	case v.kind < Array:
		return len(cmp.Or(v.text, "null")) + len(",")
	}
	for _, item := range v.EachItem() {
		size += item.size()
	}
	for _, m := range v.EachMember() {
		size += len(m.Key) + len(`"":`) + m.Value.size()
	}
	return size
}

// escapes returns how many bytes escaping adds to s.
func escapes(s string) (added int) {
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t':
			added++
		case c < ' ':
			added += len("u0000")
		}
	}
	return added
}

// appendTo may stop once b is longer than limit.
func (v Value) appendTo(b []byte, limit int) []byte {
	switch v.kind {
	case Bool, Number:
		return append(b, v.text...)
	case String:
		return appendString(b, v.text, limit)
	case Array:
		b = append(b, '[')
		for i, item := range v.EachItem() {
			if len(b) > limit {
				return b
			}
			if i > 0 {
				b = append(b, ',')
			}
			b = item.appendTo(b, limit)
		}
		return append(b, ']')
	case Object:
		b = append(b, '{')
		start := len(b)
		for _, m := range v.EachMember() {
			if len(b) > limit {
				return b
			}
			if m.Value.kind == Undefined {
				continue
			}
			if len(b) > start {
				b = append(b, ',')
			}
			b = m.Value.appendTo(append(appendString(b, m.Key, limit), ':'), limit)
		}
		return append(b, '}')
	default:
		return append(b, "null"...)
	}
}

// appendString escapes what JSON.stringify escapes and nothing more.
func appendString(b []byte, s string, limit int) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case len(b) > limit:
			return b
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r >= ' ':
			b = utf8.AppendRune(b, r)
		case r >= '\b' && r <= '\r' && r != '\v':
			b = append(b, '\\', "btn fr"[r-'\b'])
		default:
			b = fmt.Appendf(b, `\u%04x`, r)
		}
	}
	return append(b, '"')
}
