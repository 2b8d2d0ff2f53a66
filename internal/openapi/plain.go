package openapi

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A flattener makes the plain Go values that the validator takes, and counts them.
type flattener struct {
	values  int
	room    int  // the most values
	cuts    bool // a long list keeps only its head, and an object with very many keys none
	inexact bool // a number has a stand-in

	cut map[any]jsonv.Value // the whole of each list or object that was cut, by the identity of what is left
}

// identityOf returns what tells a list or object from every other, and nil for any other value.
func identityOf(value any) any {
	switch value.(type) {
	case []any, map[string]any:
		return reflect.ValueOf(value).UnsafePointer()
	}
	return nil
}

// whole returns the list or object of which value is what is left, if it was cut.
func (f *flattener) whole(value any) (whole jsonv.Value, isCut bool) {
	if len(f.cut) > 0 {
		whole, isCut = f.cut[identityOf(value)]
	}
	return whole, isCut
}

// cutTo notes that left stands for whole, and returns it.
func (f *flattener) cutTo(left any, whole jsonv.Value) any {
	if f.cut == nil {
		f.cut = map[any]jsonv.Value{}
	}
	f.cut[identityOf(left)] = whole
	return left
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
		return f.cutTo(items, list), nil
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
		if f.cuts && v.Len() > fewValues {
			return f.cutTo(map[string]any{}, v), nil
		}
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
