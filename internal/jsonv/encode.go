package jsonv

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// String returns v as compact JSON, or "undefined".
func (v Value) String() string {
	if v.kind == Undefined {
		return "undefined"
	}
	return string(v.appendTo(nil))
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
	return fmt.Sprintf("%s (%s)", v, v.kind)
}

// Indent returns v as JSON indented by two spaces, with a final newline.
func (v Value) Indent() []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, v.appendTo(nil), "", "  ") // the input is valid by construction
	out.WriteByte('\n')
	return out.Bytes()
}

// MarshalJSON writes undefined as null and leaves undefined members out, as JavaScript does.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendTo(nil), nil }

// UnmarshalJSON parses data into v.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(string(data))
	return err
}

// Decode stores v in the Go value that into points to, by the rules of encoding/json.
func (v Value) Decode(into any) error { return json.Unmarshal(v.appendTo(nil), into) }

func (v Value) appendTo(b []byte) []byte {
	switch v.kind {
	case Bool, Number:
		return append(b, v.text...)
	case String:
		return appendString(b, v.text)
	case Array:
		b = append(b, '[')
		for i, item := range v.items {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.appendTo(b)
		}
		return append(b, ']')
	case Object:
		b = append(b, '{')
		start := len(b)
		for _, m := range v.members {
			if m.Value.kind == Undefined {
				continue
			}
			if len(b) > start {
				b = append(b, ',')
			}
			b = m.Value.appendTo(append(appendString(b, m.Key), ':'))
		}
		return append(b, '}')
	default:
		return append(b, "null"...)
	}
}

// appendString escapes what JSON.stringify escapes and nothing more.
func appendString(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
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
