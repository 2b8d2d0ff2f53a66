package seqtest

import (
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Value is JSON that a step or a page has given.
type Value struct {
	session *Session
	json    jsonv.Value
}

// Decode stores the value in what into points to, as json.Unmarshal does. The test fails if
// it does not fit, or if there is no value, as when a script gives undefined.
func (v Value) Decode(into any) {
	if v.json.IsZero() {
		v.session.code.Fatal(fault.New("there is no value to decode into %T", into).OfKind(fault.Assertion))
	}
	if err := v.json.Decode(into); err != nil {
		v.session.code.Fatal(fault.New("the value does not fit %T: %w", into, err).OfKind(fault.Assertion).With("got", v.json.Describe()))
	}
}

// String returns a string's text, and any other value as JSON.
func (v Value) String() string { return v.json.Text() }

// MarshalJSON lets a Value be passed on in [Args] and request bodies.
func (v Value) MarshalJSON() ([]byte, error) { return v.json.MarshalJSON() }
