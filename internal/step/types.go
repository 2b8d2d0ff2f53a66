package step

import (
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
)

// HasToken reports whether text has a token yet to be replaced, for a Validate method that must not judge one.
func HasToken(text string) bool { return interp.HasToken(text) }

// Millis is a parameter that counts milliseconds.
type Millis int64

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// A Variable is a parameter that names a variable to set.
type Variable string

// UnmarshalText refuses a name that no token could read.
func (v *Variable) UnmarshalText(text []byte) error {
	*v = Variable(text)
	return interp.ValidName(string(text))
}

// ListOf returns the items of a parameter that takes one value or a list of them.
func ListOf(v jsonv.Value) []jsonv.Value {
	if v.Kind() == jsonv.Array || v.IsZero() {
		return v.Items()
	}
	return []jsonv.Value{v}
}
