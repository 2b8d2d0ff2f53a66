package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/wording"
)

// An object is one JSON object of a file. Reading a field checks its type and
// records any problem on the sequence, so that reading can go on.
type object struct {
	seq   *Sequence
	value jsonv.Value
	place string        // starts each message, such as "step 2"; "" for the file itself
	keys  []param.Param // as package format declares them
}

// declared returns what the format says of a key.
func (o object) declared(key string) *param.Param { return param.Find(o.keys, key) }

func (o object) problem(at jsonv.Value, format string, args ...any) Problem {
	p := Problem{Line: at.Line(), Message: fmt.Sprintf(format, args...)}
	if p.Line == 0 {
		p.Line = o.value.Line()
	}
	if o.place != "" {
		p.Message = o.place + ": " + p.Message
	}
	return p
}

func (o object) errorf(at jsonv.Value, format string, args ...any) {
	o.seq.Errors = append(o.seq.Errors, o.problem(at, format, args...))
}

func (o object) warnf(at jsonv.Value, format string, args ...any) {
	o.seq.Warnings = append(o.seq.Warnings, o.problem(at, format, args...))
}

// has reports whether key is given. Null stands for a field that is left out.
func (o object) has(key string) bool {
	kind := o.value.Get(key).Kind()
	return kind != jsonv.Undefined && kind != jsonv.Null
}

// get returns the field, or undefined if it is left out or not of its declared kind.
func (o object) get(key string) jsonv.Value {
	v, kind := o.value.Get(key), o.declared(key).Kinds[0]
	if v.Kind() == kind {
		return v
	}
	if o.has(key) {
		o.errorf(v, "%q must be %s, not %s", key, withArticle(kind), describe(v))
	}
	return jsonv.Value{}
}

// inner returns the object under a key.
func (o object) inner(key, place string) object {
	return object{o.seq, o.get(key), place, o.declared(key).Fields}
}

func (o object) text(key string) string { return o.get(key).Str() }

// filled returns a string that may be left out, but not blank.
func (o object) filled(key string) string {
	v := o.get(key)
	if !v.IsZero() && strings.TrimSpace(v.Str()) == "" {
		o.errorf(v, "%q is empty", key)
		return ""
	}
	return v.Str()
}

func (o object) required(key string) string {
	if !o.has(key) {
		o.errorf(o.value, "%q is required", key)
	}
	return o.filled(key)
}

// oneOf reports whether the field's value or one of its items, if it has one, is among those allowed.
func (o object) oneOf(key, value string) bool {
	declared := o.declared(key)
	allowed := cmp.Or(declared.Element, declared).Enum
	if value == "" || slices.Contains(allowed, value) {
		return true
	}
	o.errorf(o.value.Get(key), "%q must be one of %s, not %q%s",
		key, strings.Join(allowed, ", "), value, wording.Hint(value, allowed))
	return false
}

// list returns an array of strings, none of which may be blank.
func (o object) list(key string) []string {
	var list []string
	for i, item := range o.get(key).Items() {
		switch {
		case item.Kind() != jsonv.String:
			o.errorf(item, "entry %d of %q must be a string, not %s", i+1, key, describe(item))
		case strings.TrimSpace(item.Str()) == "":
			o.errorf(item, "entry %d of %q is empty", i+1, key)
		default:
			list = append(list, item.Str())
		}
	}
	return list
}

// each visits the objects of an array. Messages call them noun 1, noun 2...
func (o object) each(key, noun string, visit func(object)) {
	for i, item := range o.get(key).Items() {
		place := fmt.Sprintf("%s %d", noun, i+1)
		if item.Kind() != jsonv.Object {
			o.errorf(item, "%s must be an object, not %s", place, describe(item))
			continue
		}
		visit(object{o.seq, item, place, o.declared(key).Element.Fields})
	}
}

// unknownKeys reports each key that is neither known nor an annotation.
func (o object) unknownKeys(report func(jsonv.Value, string, ...any)) {
	for _, m := range o.value.Members() {
		if isAnnotation(m.Key) || o.declared(m.Key) != nil {
			continue
		}
		known := param.Names(o.keys)
		hint := wording.Hint(m.Key, known)
		if hint == "" {
			hint = "; the keys are " + strings.Join(known, ", ")
		}
		report(m.Value, "unknown key %q%s", m.Key, hint)
	}
}

func isAnnotation(key string) bool { return strings.HasPrefix(key, "_") || strings.HasPrefix(key, "$") }

// describe names the type of a misplaced value. It quotes no text, which may be a secret.
func describe(v jsonv.Value) string {
	switch v.Kind() {
	case jsonv.String, jsonv.Array, jsonv.Object, jsonv.Number:
		return withArticle(v.Kind())
	default:
		return v.String()
	}
}

func withArticle(kind jsonv.Kind) string {
	if kind == jsonv.Array || kind == jsonv.Object {
		return "an " + kind.String()
	}
	return "a " + kind.String()
}
