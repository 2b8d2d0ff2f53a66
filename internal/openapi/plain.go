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
	room    int  // the most values
	cuts    bool // a long list keeps only its head
	inexact bool // a number has a stand-in

	cut map[*any]jsonv.Value // the whole of each list that was cut, by its first item
}

// whole returns the list of which value is the head, if it is one.
func (f *flattener) whole(value any) (list jsonv.Value, isCut bool) {
	if items, _ := value.([]any); len(items) > 0 {
		list, isCut = f.cut[&items[0]]
	}
	return list, isCut
}

func (f *flattener) items(list jsonv.Value) (plain any, err error) {
	count := list.Len()
	if f.cuts && list.IsLarge() {
		count = min(count, headItems)
	}
	if f.values+count > f.room {
		return nil, errTooManyValues
	}
	items := make([]any, count)
	for i := range items {
		if items[i], err = f.plain(list.Item(i)); err != nil {
			return nil, err
		}
	}
	if count < list.Len() {
		if f.cut == nil {
			f.cut = map[*any]jsonv.Value{}
		}
		f.cut[&items[0]] = list
	}
	return items, nil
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
		return f.items(v)
	case jsonv.Object:
		if f.values+v.Len() > f.room {
			return nil, errTooManyValues
		}
		members := make(map[string]any, v.Len())
		for _, m := range v.EachMember() {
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
