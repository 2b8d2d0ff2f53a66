package secret

import (
	"reflect"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// Value returns v with its strings and keys masked. A number that spells a secret becomes a string.
func (m *Masker) Value(v jsonv.Value) jsonv.Value {
	if m.Empty() {
		return v
	}
	switch v.Kind() {
	case jsonv.String, jsonv.Number:
		if masked := m.Mask(v.Text()); masked != v.Text() {
			return jsonv.NewString(masked)
		}
	case jsonv.Array:
		v, _ = v.MapItems(func(_ int, item jsonv.Value) (jsonv.Value, error) { return m.Value(item), nil }) // masking cannot fail
	case jsonv.Object:
		members := make([]jsonv.Member, v.Len())
		for i, member := range v.EachMember() {
			members[i] = jsonv.Member{Key: m.Mask(member.Key), Value: m.Value(member.Value)}
		}
		return jsonv.NewObject(members...)
	}
	return v
}

// Scrub masks every string and jsonv.Value that ptr reaches through exported
// fields, except those tagged `mask:"-"`. What pointers point to is changed in
// place; slices and maps are copied first, since others may share them.
func (m *Masker) Scrub(ptr any) {
	if m.Empty() {
		return
	}
	s := scrubber{m, map[any]bool{}}
	s.scrub(reflect.ValueOf(ptr))
}

type scrubber struct {
	masker  *Masker
	visited map[any]bool // pointers
}

func (s scrubber) scrub(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer:
		if !v.IsNil() && v.CanInterface() && !s.visited[v.Interface()] {
			s.visited[v.Interface()] = true
			s.scrub(v.Elem())
		}
	case v.Kind() == reflect.Struct:
		s.scrubStruct(v)
	case !v.CanSet() || v.IsZero():
	case v.Kind() == reflect.String:
		if masked := s.masker.Mask(v.String()); masked != v.String() {
			v.SetString(masked)
		}
	case v.Kind() == reflect.Interface:
		v.Set(s.scrubbed(v.Elem()))
	case v.Kind() == reflect.Map:
		out := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			out.SetMapIndex(s.scrubbed(key), s.scrubbed(value))
		}
		v.Set(out)
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			s.scrub(v.Index(i))
		}
	}
}

func (s scrubber) scrubStruct(v reflect.Value) {
	if v.Type() == reflect.TypeFor[jsonv.Value]() && v.CanSet() {
		v.Set(reflect.ValueOf(s.masker.Value(v.Interface().(jsonv.Value))))
		return
	}
	for i := range v.NumField() {
		if field := v.Type().Field(i); (field.IsExported() || field.Anonymous) && field.Tag.Get("mask") != "-" {
			s.scrub(v.Field(i))
		}
	}
}

// scrubbed returns a masked copy of a value that cannot be set where it is.
func (s scrubber) scrubbed(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	s.scrub(out)
	return out
}
