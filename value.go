package seqtest

import (
	"errors"
	"reflect"
	"slices"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Value is JSON that a step or a page has given.
type Value struct {
	session *Session
	json    jsonv.Value
}

// Decode stores the value in what into points to, as json.Unmarshal does. The test fails if
// it does not fit, if there is no value, as when a script gives undefined, or if it is null and the target cannot be nil.
func (v Value) Decode(into any) {
	if v.json.IsZero() {
		v.session.code.Fatal(fault.New("there is no value to decode into %T", into).OfKind(fault.Assertion))
	}
	err := v.json.Decode(into)
	if err == nil && v.json.Kind() == jsonv.Null && !slices.Contains(nilable, reflect.TypeOf(into).Elem().Kind()) {
		err = errors.New("it is null")
	}
	if err != nil {
		v.session.code.Fatal(fault.New("the value does not fit %T: %w", into, err).OfKind(fault.Assertion).With("got", v.json.Describe()))
	}
}

var nilable = []reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map}

// String returns a string's text, and any other value as JSON.
func (v Value) String() string { return v.json.Text() }

// MarshalJSON lets a Value be passed on in [Args] and request bodies.
func (v Value) MarshalJSON() ([]byte, error) { return v.json.MarshalJSON() }
