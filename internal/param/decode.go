package param

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// Decode reads an object into the struct P, and refuses a key that P does not have.
func Decode[P any](object jsonv.Value) (P, error) {
	var p P
	return p, (&Decoder{}).Object(Of[P](), object, &p)
}

// AsWritten reads into the struct P what an object gives, and judges nothing. It fills in
// no default and parses no text; a value of the wrong kind is zero, and other keys are passed over.
func AsWritten[P any](object jsonv.Value) P {
	var p P
	_ = (&Decoder{asWritten: true}).fields(Of[P](), "", object, reflect.ValueOf(&p).Elem()) // only a bad duration fails
	return p
}

// A Decoder fills a struct of parameters. Each of its errors is a [*fault.Error]
// with a code, and with a path if it is about one parameter.
type Decoder struct {
	// Noun is what its errors call a parameter, if not that.
	Noun string
	// Pending, if set, excuses a value that does not fit, as one that is yet to be replaced.
	Pending func(p *Param, v jsonv.Value) bool
	// Patience, if set, is the default of a parameter with that role.
	Patience jsonv.Value

	asWritten bool
	unfilled  bool // a pending value kept a field from being filled
}

// Object fills the struct that into points to, whose fields are given, and refuses any other key.
func (d *Decoder) Object(fields []Param, object jsonv.Value, into any) error {
	if err := d.unknownKey(object, "", fields); err != nil {
		return err
	}
	return d.Fields(fields, object, into)
}

// Fields is [Decoder.Object] for a caller that has judged the other keys.
// It calls the struct's Validate method, if there is one and no field is pending.
func (d *Decoder) Fields(fields []Param, object jsonv.Value, into any) error {
	if err := d.fields(fields, "", object, reflect.ValueOf(into).Elem()); err != nil {
		return err
	}
	if v, ok := into.(interface{ Validate() error }); ok && !d.unfilled {
		if err := v.Validate(); err != nil {
			return fault.Coded(fault.InvalidParameter, "%v", err)
		}
	}
	return nil
}

// Invalid returns the error for a value that cannot be taken, for a cause that stands alone.
func Invalid(path string, cause error) error {
	err := fault.Coded(fault.InvalidParameter, "%q: %v", path, cause).At(path)
	err.Problem = cause.Error()
	return err
}

// unfit returns an error whose message goes on from the path, such as: "n" must be at least 1.
func unfit(path, format string, args ...any) *fault.Error {
	problem := fmt.Sprintf(format, args...)
	err := fault.Coded(fault.InvalidParameter, "%q %s", path, problem).At(path)
	err.Problem = problem
	return err
}

func (d *Decoder) fields(fields []Param, prefix string, object jsonv.Value, into reflect.Value) error {
	for i := range fields {
		p := &fields[i]
		v, field := object.Get(p.Name), into.FieldByIndex(p.index)
		isNull := v.Kind() == jsonv.Null
		switch {
		case d.asWritten && (v.IsZero() || isNull && field.Type() != valueType):
			continue
		case d.asWritten:
		case v.IsZero(), isNull && len(p.Kinds) > 0 && !p.Required && !p.Check: // a null must not switch a check off
			v = p.Default
			if p.Role == Patience && !d.Patience.IsZero() {
				v = d.Patience
			}
		}
		if v.IsZero() {
			if p.Required {
				err := unfit(prefix+p.Name, "is required")
				err.Code = fault.MissingParameter
				return err
			}
			continue
		}
		if err := d.value(p, prefix+p.Name, v, field); err != nil {
			return err
		}
	}
	return nil
}

func (d *Decoder) value(p *Param, name string, v jsonv.Value, into reflect.Value) error {
	err := d.set(p, name, v, into)
	if err != nil && d.Pending != nil && d.Pending(p, v) {
		d.unfilled = true
		return nil
	}
	return err
}

func (d *Decoder) set(p *Param, name string, v jsonv.Value, into reflect.Value) error {
	if err := p.accepts(name, v); err != nil && !d.asWritten {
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
	if into.Type() == durationType {
		length, err := ParseDuration(v.Str(), p.limit)
		if err != nil {
			return Invalid(name, err)
		}
		into.SetInt(int64(length))
		return nil
	}
	if d.asWritten && isText(into.Type()) {
		textOf(into).SetString(v.Str())
		return nil
	}
	if text, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := text.UnmarshalText([]byte(v.Str())); err != nil {
			return Invalid(name, err)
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
		if err := d.unknownKey(v, name+".", p.Fields); err != nil && !d.asWritten {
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
		return unfit(name, "must be %s %s, not %s", article, p.TypeName(), v.Describe())
	case !p.large && v.HoldsOver(jsonv.MaxTree):
		return unfit(name, "is too large: it holds more than %d values", jsonv.MaxTree)
	case p.Enum != nil && !slices.Contains(p.Enum, v.Str()):
		return unfit(name, "must be one of %s, not %s%s", strings.Join(p.Enum, ", "), v, wording.Hint(v.Str(), p.Enum))
	case p.Min != nil && n < *p.Min:
		return unfit(name, "must be at least %v, not %s", *p.Min, v)
	case p.Max != nil && n > *p.Max:
		return unfit(name, "must be at most %v, not %s", *p.Max, v)
	case p.Integer && math.Abs(n) > maxInteger, len(p.Kinds) == 1 && math.IsInf(n, 0):
		return unfit(name, "is too large: %s", v)
	}
	return nil
}

// ParseDuration reads a length of time with its unit, such as 30s. A limit must be above zero.
func ParseDuration(text string, limit bool) (time.Duration, error) {
	length, err := time.ParseDuration(text)
	switch {
	case err != nil || length < 0:
		return 0, fmt.Errorf("%q is not a duration such as 500ms, 30s or 5m", text)
	case limit && length == 0:
		return 0, errors.New("a time limit must be above zero")
	}
	return length, nil
}

func (d *Decoder) unknownKey(object jsonv.Value, prefix string, known []Param) error {
	for _, m := range object.Members() {
		if Find(known, m.Key) == nil {
			path, hint := prefix+m.Key, wording.HintOrList(m.Key, Names(known))
			return fault.Coded(fault.InvalidParameter, "unknown %s %q%s", cmp.Or(d.Noun, "parameter"), path, hint).At(path)
		}
	}
	return nil
}
