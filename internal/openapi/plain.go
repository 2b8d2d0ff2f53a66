package openapi

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A flattener makes the plain Go values that the validator takes, and counts them.
type flattener struct{ values int }

func (f *flattener) plain(v jsonv.Value) (plain any, err error) {
	f.values++
	switch v.Kind() {
	case jsonv.Bool:
		return v.Bool(), nil
	case jsonv.String:
		return v.Str(), nil
	case jsonv.Number:
		return plainNumber(v)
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

var errHugeNumber = errors.New("a number has more than 1,000 digits, or an exponent over 999")

// plainNumber refuses what the validator, which works in exact fractions, would panic or stall on.
func plainNumber(v jsonv.Value) (json.Number, error) {
	text := v.Decimal().String()
	digits, exponent, _ := strings.Cut(text, "e")
	if len(digits) > 1000 || len(exponent) > len("+999") {
		return "", errHugeNumber
	}
	return json.Number(text), nil
}
