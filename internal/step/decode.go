package step

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/wording"
)

// A ParamError is a parameter that is missing, unknown or wrong.
type ParamError struct {
	Missing bool
	Action  bool // the fault is in "action"
	message string
}

func (e *ParamError) Error() string { return e.message }

func invalid(format string, args ...any) error {
	return &ParamError{message: fmt.Sprintf(format, args...)}
}

// ParamsOf describes the fields of the struct P.
func ParamsOf[P any]() []Param { return fieldsOf(reflect.TypeFor[P]()) }

// Decode reads an object into the struct P by the rules of step parameters. Errors are of type [*ParamError].
func Decode[P any](object jsonv.Value) (P, error) {
	var p P
	fields := ParamsOf[P]()
	if err := unknownKey(object, "", fields); err != nil {
		return p, err
	}
	return p, (&decoder{}).root(fields, object, reflect.ValueOf(&p).Elem())
}

// A decoder fills a parameter struct.
type decoder struct {
	atRest bool // tokens are not yet replaced, and may stand for anything
	hidden bool // a token kept a field from being filled
}

func (d *decoder) root(fields []Param, object jsonv.Value, into reflect.Value) error {
	if err := d.fields(fields, "", object, into); err != nil {
		return err
	}
	if v, ok := into.Interface().(interface{ Validate() error }); ok && !d.hidden {
		if err := v.Validate(); err != nil {
			return invalid("%v", err)
		}
	}
	return nil
}

func (d *decoder) fields(fields []Param, prefix string, object jsonv.Value, into reflect.Value) error {
	for i := range fields {
		p := &fields[i]
		v := object.Get(p.Name)
		if v.IsZero() || v.Kind() == jsonv.Null && len(p.Kinds) > 0 && !p.Required && !p.Check { // a null must not switch a check off
			v = p.Default
		}
		if v.IsZero() {
			if p.Required {
				return &ParamError{Missing: true, message: fmt.Sprintf("%q is required", prefix+p.Name)}
			}
			continue
		}
		if err := d.value(p, prefix+p.Name, v, into.FieldByIndex(p.index)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) value(p *Param, name string, v jsonv.Value, into reflect.Value) error {
	err := d.set(p, name, v, into)
	if err != nil && d.atRest && !p.Literal && hasToken(v) && (interp.WholeToken(v.Str()) || slices.Contains(p.Kinds, jsonv.String)) {
		d.hidden = true
		return nil
	}
	return err
}

func hasToken(v jsonv.Value) bool { return v.Kind() == jsonv.String && interp.HasToken(v.Str()) }

func (d *decoder) set(p *Param, name string, v jsonv.Value, into reflect.Value) error {
	if err := p.accepts(name, v); err != nil {
		return err
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if into.Type() == valueType {
		into.Set(reflect.ValueOf(v))
		return nil
	}
	if text, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := text.UnmarshalText([]byte(v.Str())); err != nil {
			return invalid("%q: %v", name, err)
		}
		return nil
	}
	switch into.Kind() {
	case reflect.String:
		into.SetString(v.Str())
	case reflect.Bool:
		into.SetBool(v.Bool())
	case reflect.Int, reflect.Int64:
		into.SetInt(int64(v.Num()))
	case reflect.Float64:
		into.SetFloat(v.Num())
	case reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), len(v.Items()), len(v.Items())))
		for i, item := range v.Items() {
			if err := d.value(p.Element, fmt.Sprintf("%s.%d", name, i), item, into.Index(i)); err != nil {
				return err
			}
		}
	case reflect.Map:
		into.Set(reflect.MakeMap(into.Type()))
		for _, m := range v.Members() {
			element := reflect.New(into.Type().Elem()).Elem()
			if err := d.value(p.Element, name+"."+m.Key, m.Value, element); err != nil {
				return err
			}
			into.SetMapIndex(reflect.ValueOf(m.Key), element)
		}
	default:
		if err := unknownKey(v, name+".", p.Fields); err != nil {
			return err
		}
		return d.fields(p.Fields, name+".", v, into)
	}
	return nil
}

// maxInteger keeps a count of milliseconds within a time.Duration.
const maxInteger = 1 << 42

func (p *Param) accepts(name string, v jsonv.Value) error {
	n := v.Num()
	switch {
	case len(p.Kinds) > 0 && !slices.Contains(p.Kinds, v.Kind()), p.Integer && n != math.Trunc(n):
		article := "a"
		if strings.ContainsAny(p.TypeName()[:1], "aio") {
			article = "an"
		}
		return invalid("%q must be %s %s, not %s", name, article, p.TypeName(), v.Describe())
	case p.Enum != nil && !slices.Contains(p.Enum, v.Str()):
		return invalid("%q must be one of %s, not %s%s", name, strings.Join(p.Enum, ", "), v, wording.Hint(v.Str(), p.Enum))
	case p.Min != nil && n < *p.Min:
		return invalid("%q must be at least %v, not %s", name, *p.Min, v)
	case p.Max != nil && n > *p.Max:
		return invalid("%q must be at most %v, not %s", name, *p.Max, v)
	case p.Integer && math.Abs(n) > maxInteger:
		return invalid("%q is too large: %s", name, v)
	}
	return nil
}

func unknownKey(object jsonv.Value, prefix string, known []Param) error {
	for _, m := range object.Members() {
		if find(known, m.Key) == nil {
			return invalid("unknown parameter %q%s", prefix+m.Key, hintOrList(m.Key, names(known)))
		}
	}
	return nil
}

func hintOrList(word string, known []string) string {
	if hint := wording.Hint(word, known); hint != "" || len(known) == 0 {
		return hint
	}
	return "; the choices are " + strings.Join(known, ", ")
}
