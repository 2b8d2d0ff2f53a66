package openapi

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// A direction is the way that a value travels, on which readOnly and writeOnly depend.
type direction uint8

const (
	inRequest direction = iota
	inResponse
)

// A def is a schema that an operation or a reference names, as JSON Schema 2020-12.
// Its keywords keep their lines, and are all of the form that the validator insists on.
type def struct {
	defKey
	id     int
	source node
	value  jsonv.Value
}

type defKey struct {
	place
	direction
}

func (d *def) reference() jsonv.Value { return jsonv.NewString(strconv.Itoa(d.id)) }

// def returns one that may be yet to be translated, since references go round.
func (r *reader) def(n node, d direction) *def {
	key := defKey{n.place(), d}
	if r.defs[key] == nil {
		r.defs[key] = &def{defKey: key, id: len(r.defs), source: n}
		r.validator.defs = append(r.validator.defs, r.defs[key])
	}
	return r.defs[key]
}

func (r *reader) translatePending() {
	for i := 0; i < len(r.validator.defs) && r.err == nil; i++ {
		d := r.validator.defs[i]
		d.value = translator{r, d}.schema(d.source, nil)
	}
}

type translator struct {
	*reader
	into *def
}

func object(key string, value jsonv.Value) jsonv.Value {
	return jsonv.NewObject(jsonv.Member{Key: key, Value: value})
}

// schema translates n. whole is the schema that has it under allOf, or nil.
func (t translator) schema(n node, whole *shape) jsonv.Value {
	switch on, isBool := truth(n.Value); {
	case isBool:
		return jsonv.NewBool(on).At(n.Line(), n.Column())
	case n.Kind() == jsonv.Object:
	case saysNothing(n.Value):
		return jsonv.NewBool(true)
	default:
		return flawed(n, "a schema must be an object, not "+kindOf(n.Value))
	}
	if dynamic := n.Get("$dynamicRef"); !dynamic.IsZero() {
		return flawed(n.of(dynamic), "$dynamicRef is not supported")
	}
	known := []string{"null", "boolean", "object", "array", "number", "integer", "string"}
	for _, name := range typesOf(n.Get("type")) {
		if !slices.Contains(known, name.Str()) {
			return flawed(n.get("type"), fmt.Sprintf("the type %s is unknown%s", name, wording.Hint(name.Text(), known)))
		}
	}
	if whole == nil {
		whole = t.shape(n)
	}
	out := jsonv.NewObject().At(n.Line(), n.Column())
	if isReference(n) {
		out = out.With(refKey, t.refer(n))
	}
	if !isReference(n) || t.version == version31 { // before that, a reference replaces the keywords beside it
		for _, m := range n.Members() {
			if why := wrongKind(m); why != "" {
				return flawed(n.of(m.Value), why)
			}
			out = t.keyword(out, n, m, whole)
		}
		out = t.require(out, n, whole)
		out = setConstantsApart(out)
		out = t.declareInherited(out, n)
		out = t.discriminate(out, n)
	}
	if t.version != version31 && (isTrue(n.Get("nullable")) || isTrue(n.Get("x-nullable"))) {
		return object("if", object("type", jsonv.NewString("null"))).With("else", out)
	}
	return out
}

// flawed returns a schema that no value fits, so that a flaw counts only once a value meets it.
func flawed(at node, why string) jsonv.Value {
	flaw := object("why", jsonv.NewString(why)).With("at", jsonv.NewString(at.position()))
	return object(flawKey, flaw).At(at.Line(), at.Column())
}

// typesOf returns none for a file, which may be anything. It takes YAML's bare null for the type of that name.
func typesOf(v jsonv.Value) (names []jsonv.Value) {
	if v.IsZero() || v.Str() == "file" {
		return nil
	}
	if v.Kind() != jsonv.Array {
		v = jsonv.NewArray(v)
	}
	for _, name := range v.Items() {
		names = append(names, jsonv.NewString(name.Text()))
	}
	return names
}

func (t translator) refer(n node) jsonv.Value {
	_, err := t.files.deref(n) // which finds a loop of nothing but references
	t.fail(err)
	if err != nil {
		return t.into.reference()
	}
	target, _ := t.files.target(n.get("$ref")) // deref has found it
	return t.def(target, t.into.direction).reference()
}

// keyword adds what m says to out. One that is unknown, null or empty says nothing.
func (t translator) keyword(out jsonv.Value, n node, m jsonv.Member, whole *shape) jsonv.Value {
	v := keywordValue(m)
	switch m.Key {
	case "type":
		if v = distinctNames(typesOf(v)); len(v.Items()) == 0 {
			return out
		}
	case "enum":
		if len(v.Items()) == 0 {
			return out
		}
	case "const":
	case "format", "pattern":
		if v.Kind() != jsonv.String {
			return out
		}
	case "uniqueItems":
		v = jsonv.NewBool(v.Bool())
	case "dependentRequired":
		var members []jsonv.Member
		for _, p := range v.Members() {
			members = append(members, jsonv.Member{Key: p.Key, Value: distinctNames(p.Value.Items())})
		}
		v = jsonv.NewObject(members...)
	case "minimum", "maximum":
		if exclusive := "exclusiveM" + m.Key[1:]; isTrue(n.Get(exclusive)) {
			m.Key = exclusive
		}
		fallthrough
	case "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		if v.Kind() != jsonv.Number || m.Key == "multipleOf" && v.Num() <= 0 {
			return out
		}
	case "minLength", "minItems", "minContains", "minProperties":
		if v.Kind() != jsonv.Number {
			return out
		}
		v = count(math.Ceil(v.Num()))
	case "maxLength", "maxItems", "maxContains", "maxProperties":
		if v.Kind() != jsonv.Number {
			return out
		}
		v = count(v.Num())
	case "properties", "patternProperties", "dependentSchemas":
		var members []jsonv.Member
		for _, p := range v.Members() {
			members = append(members, jsonv.Member{Key: p.Key, Value: t.property(n.of(p.Value))})
		}
		v = jsonv.NewObject(members...)
	case "propertyNames":
		m.Key = namesKey
		v = t.def(n.of(v), t.into.direction).reference()
	case "allOf":
		if len(v.Items()) == 0 {
			return out
		}
		v = t.schemas(n.of(v), whole)
	case "anyOf", "oneOf", "prefixItems":
		if len(v.Items()) == 0 {
			return out
		}
		v = t.schemas(n.of(v), nil)
	case "items":
		if v.Kind() == jsonv.Array {
			return t.keyword(out, n, jsonv.Member{Key: "prefixItems", Value: v}, whole)
		}
		fallthrough
	case "not", "if", "then", "else", "contains", "additionalProperties", "unevaluatedItems", "unevaluatedProperties":
		if v.Kind() == jsonv.Null {
			return out
		}
		v = t.schema(n.of(v), nil)
	default:
		return out
	}
	return out.With(m.Key, v.At(m.Value.Line(), m.Value.Column()))
}

// require adds the names that n lists as required, and those of its properties that say so themselves, as older drafts did.
func (t translator) require(out jsonv.Value, n node, whole *shape) jsonv.Value {
	at := n.Get("required")
	names := slices.Clone(at.Items())
	for _, p := range n.Get("properties").Members() {
		if own := p.Value.Get("required"); isTrue(own) {
			if len(names) == 0 {
				at = own
			}
			names = append(names, jsonv.NewString(p.Key).At(own.Line(), own.Column()))
		}
	}
	names = slices.DeleteFunc(names, func(name jsonv.Value) bool {
		return name.Kind() == jsonv.Null || t.leftOut(whole.property(name.Text()))
	})
	if len(names) == 0 {
		return out
	}
	return out.With("required", distinctNames(names).At(at.Line(), at.Column()))
}

// count rounds down to one that the validator can hold.
func count(n float64) jsonv.Value { return jsonv.NewInt(int(min(max(n, 0), math.MaxInt32))) }

// distinctNames returns a list of names, each once. YAML reads a name such as 200 as a number.
func distinctNames(values []jsonv.Value) jsonv.Value {
	var names []jsonv.Value
	seen := map[string]bool{}
	for _, v := range values {
		if name := v.Text(); !seen[name] {
			seen[name] = true
			names = append(names, jsonv.NewString(name).At(v.Line(), v.Column()))
		}
	}
	return jsonv.NewArray(names...)
}

// setConstantsApart moves enum and const under allOf. The validator would stop at them, and an allowed mismatch hide the rest.
func setConstantsApart(out jsonv.Value) jsonv.Value {
	for _, keyword := range []string{"enum", "const"} {
		if out.Get(keyword).IsZero() {
			continue
		}
		apart := object(keyword, out.Get(keyword))
		if format := out.Get("format"); format.Str() == "password" { // which keeps the value out of messages
			apart = apart.With("format", format)
		}
		out = out.Without(keyword).With("allOf", jsonv.NewArray(append([]jsonv.Value{apart}, out.Get("allOf").Items()...)...))
	}
	return out
}

// declareInherited names the properties that n has from others. The validator forgets all those of a schema that
// a value does not fit, so unevaluatedProperties would call them unexpected, even once the real mismatch is allowed.
func (t translator) declareInherited(out jsonv.Value, n node) jsonv.Value {
	if out.Get("unevaluatedProperties").IsZero() || !out.Get("additionalProperties").IsZero() {
		return out
	}
	members := slices.Clone(out.Get("properties").Members())
	declared := map[string]bool{}
	for _, source := range t.shape(n).always { // of which n is the first
		for _, name := range keysOf(source.Get("properties")) {
			if !declared[name] && source.place() != n.place() {
				members = append(members, jsonv.Member{Key: name, Value: jsonv.NewBool(true)})
			}
			declared[name] = true
		}
	}
	return out.With("properties", jsonv.NewObject(members...))
}

func (t translator) schemas(list node, whole *shape) jsonv.Value {
	var items []jsonv.Value
	for _, item := range list.Items() {
		items = append(items, t.schema(list.of(item), whole))
	}
	return jsonv.NewArray(items...)
}

// leftOut reports whether a property is not for this direction, and so cannot be required.
func (t translator) leftOut(property *shape) bool {
	return t.into.direction == inRequest && property.flag("readOnly") || t.into.direction == inResponse && property.flag("writeOnly")
}

// property refuses one that is writeOnly in a response. A request may send back what is readOnly, as many clients do.
func (t translator) property(n node) jsonv.Value {
	if t.into.direction == inResponse && t.shape(n).flag("writeOnly") {
		return jsonv.NewBool(false).At(n.Line(), n.Column())
	}
	return t.schema(n, nil)
}

// discriminate has a discriminator's property pick among the choices. A value that it does not name is judged by them all.
func (t translator) discriminate(out jsonv.Value, n node) jsonv.Value {
	discriminator := n.Get("discriminator")
	property := discriminator.Get("propertyName")
	keyword := "oneOf"
	if out.Get(keyword).IsZero() {
		keyword = "anyOf"
	}
	if property.Kind() != jsonv.String || out.Get(keyword).IsZero() {
		return out
	}
	named := func(names []jsonv.Value) jsonv.Value {
		return object("type", jsonv.NewString("object")).With("required", jsonv.NewArray(property)).
			With("properties", object(property.Str(), object("enum", jsonv.NewArray(names...))))
	}
	all := slices.Clone(out.Get("allOf").Items())
	var known []jsonv.Value
	for _, choice := range n.Get(keyword).Items() {
		names := namesOf(choice.Get("$ref").Str(), discriminator.Get("mapping"))
		if names != nil {
			known = append(known, names...)
			picked := object(refKey, t.def(n.of(choice), t.into.direction).reference())
			all = append(all, object("if", named(names)).With("then", picked))
		}
	}
	all = append(all, object("if", named(known)).With("else", object(keyword, out.Get(keyword))))
	return out.Without(keyword).With("allOf", jsonv.NewArray(all...))
}

// namesOf returns the values of a discriminator that mean the schema at a reference.
func namesOf(ref string, mapping jsonv.Value) (names []jsonv.Value) {
	if ref == "" {
		return nil
	}
	own := path.Base(ref)
	for _, m := range mapping.Members() {
		if target := m.Value.Str(); target == own || strings.TrimPrefix(target, "./") == strings.TrimPrefix(ref, "./") {
			names = append(names, jsonv.NewString(m.Key))
		}
	}
	if names == nil && mapping.Get(own).IsZero() {
		return []jsonv.Value{jsonv.NewString(own)}
	}
	return names
}
