package param

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// Encode writes a struct of parameters, or the value of one, as JSON. It leaves out a field that
// is unset: an empty list or map, or a zero value other than a required string or number.
// So a zero that means something needs a pointer, and a default is written if it is set.
func Encode(v any) jsonv.Value { return encode(reflect.ValueOf(v)) }

func encode(v reflect.Value) jsonv.Value {
	v = reflect.Indirect(v)
	switch {
	case !v.IsValid():
		return jsonv.Value{}
	case v.Type() == valueType:
		return v.Interface().(jsonv.Value)
	case v.Type() == durationType:
		return jsonv.NewString(time.Duration(v.Int()).String())
	case v.Kind() == reflect.String, isText(v.Type()):
		return jsonv.NewString(textOf(v).String())
	case v.Kind() == reflect.Bool:
		return jsonv.NewBool(v.Bool())
	case v.CanInt():
		return jsonv.NewInt(v.Int())
	case v.CanFloat():
		return jsonv.NewNumber(v.Float())
	case v.Kind() == reflect.Slice:
		items := make([]jsonv.Value, v.Len())
		for i := range items {
			items[i] = encode(v.Index(i))
		}
		return jsonv.NewArray(items...)
	case v.Kind() == reflect.Map:
		return encodeMap(v)
	}
	object := jsonv.NewObject()
	for _, p := range OfType(v.Type()) {
		if field := v.FieldByIndex(p.index); p.isSet(field) {
			object = object.With(p.Name, encode(field))
		}
	}
	return object
}

func encodeMap(v reflect.Value) jsonv.Value {
	values := map[string]jsonv.Value{}
	for key, value := range v.Seq2() {
		values[key.String()] = encode(value)
	}
	object := jsonv.NewObject()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		object = object.With(key, values[key])
	}
	return object
}

func (p *Param) isSet(field reflect.Value) bool {
	switch field.Kind() {
	case reflect.Slice, reflect.Map:
		return field.Len() > 0
	case reflect.Pointer, reflect.Struct:
		return !field.IsZero()
	}
	return p.Required || !field.IsZero()
}

func isText(t reflect.Type) bool { return reflect.PointerTo(t).Implements(textType) }

// textOf returns where a value that is read from text keeps that text.
func textOf(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Struct {
		for _, field := range v.Fields() {
			if field.Kind() == reflect.String {
				return field
			}
		}
	}
	return v
}
