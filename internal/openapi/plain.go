package openapi

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A flattener makes the plain Go values that the validator takes, and counts them.
type flattener struct {
	values  int
	inexact bool // a number has a stand-in
}

func (f *flattener) plain(v jsonv.Value) (plain any, err error) {
	f.values++
	switch v.Kind() {
	case jsonv.Bool:
		return v.Bool(), nil
	case jsonv.String:
		return v.Str(), nil
	case jsonv.Number:
		return f.number(v)
	case jsonv.Array:
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			if items[i], err = f.plain(item); err != nil {
				return nil, err
			}
		}
		return items, nil
	case jsonv.Object:
		members := make(map[string]any, len(v.Members()))
		for _, m := range v.Members() {
			if members[m.Key], err = f.plain(m.Value); err != nil {
				return nil, err
			}
		}
		return members, nil
	}
	return nil, nil
}

var (
	errLongNumber = errors.New("a number has more than 1,000 digits")
	errHugeNumber = errors.New("a number has an exponent over 9,999")
)

// number keeps from the validator, which works in exact fractions, what it would panic or stall on.
// One with a huge exponent gets a stand-in of the same type, which is beyond every other number too.
func (f *flattener) number(v jsonv.Value) (json.Number, error) {
	text := v.Decimal().String()
	digits, exponent, _ := strings.Cut(text, "e")
	switch {
	case len(digits) > 1000:
		return "", errLongNumber
	case len(exponent) > len("+9999"):
		f.inexact = true
		text = digits + "e" + exponent[:1] + "10000"
	}
	return json.Number(text), nil
}
