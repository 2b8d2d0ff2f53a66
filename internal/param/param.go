// Package param reads a struct's tags as a list of parameters, and by them fills the
// struct from JSON, writes it as JSON, and describes it as a JSON Schema. Steps,
// MCP tools, options and the file format are all declared this way.
package param

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A Param describes one parameter. It is read from a struct field's type and tags:
//
//	json:"name"            the key
//	doc:"..."              one line for the reference and the schemas
//	ignored:"why"          in place of doc: it is accepted and has no effect; the reason may be empty
//	required:"true"
//	default:"5000"         JSON, or the bare text of a string
//	enum:"a,b"             for a string, or the items of a list
//	min:"1" max:"9"        for a number
//	limit:"true"           for a time.Duration, which must then be above zero
//	type:"string,number"   narrows a jsonv.Value
//	check:"true"           it promises a check, so actions that would ignore it refuse it
//	literal:"true"         it is never interpolated
//	large:"true"           it may hold any amount of an app's data, since it is read a little at a time
//	role:"url"             what it is to the run; see [Role]
//
// Fields may be strings, numbers, booleans, slices, maps, structs, pointers to
// those, a jsonv.Value, or a time.Duration or an encoding.TextUnmarshaler, which
// are read from a string. For [Encode] and [AsWritten], a TextUnmarshaler must be
// a string, or a struct that keeps its text in its first string field. An embedded
// struct with no key adds its fields.
type Param struct {
	Name     string
	Field    string // its name in Go
	Doc      string
	Kinds    []jsonv.Kind // empty allows any
	Integer  bool
	Required bool
	Default  jsonv.Value
	Enum     []string
	Min, Max *float64
	Check    bool
	Literal  bool
	Ignored  bool
	Role     Role
	Element  *Param  // of a list or a map
	Fields   []Param // of a struct

	index []int
	limit bool
	large bool
}

// A Role says what a parameter's value is, to those who do not know its step.
type Role string

// The roles.
const (
	URL        Role = "url"        // moved to the base URL
	Origin     Role = "origin"     // a part of a URL, which may show an origin that was recorded
	Connection Role = "connection" // names a connection that the step opens or acts on
	NewName    Role = "newName"    // the name that the step gives a live connection
	Popup      Role = "popup"      // the name that the step gives a tab which the page opens
	Profile    Role = "profile"    // names lasting storage
	Sequence   Role = "sequence"   // names a sequence that the step runs or, as a list, holds the steps
	SequenceID Role = "sequenceId" // likewise, by its id, if no name is given
	Script     Role = "script"     // JavaScript that calls steps
	ScriptFile Role = "scriptFile" // names a file that holds such JavaScript
	Patience   Role = "patience"   // how long the step waits; the run gives its default
	Variable   Role = "variable"   // names a variable that the step sets
	Actual     Role = "actual"     // the value that the step checks
	Expected   Role = "expected"   // what it compares that value with
)

// Of describes the fields of the struct P.
func Of[P any]() []Param { return OfType(reflect.TypeFor[P]()) }

var (
	valueType    = reflect.TypeFor[jsonv.Value]()
	durationType = reflect.TypeFor[time.Duration]()
	textType     = reflect.TypeFor[encoding.TextUnmarshaler]()
)

// OfType is [Of] for a type.
func OfType(t reflect.Type) []Param {
	params, known := fieldsByType.Load(t)
	if !known {
		params, _ = fieldsByType.LoadOrStore(t, readFields(t))
	}
	return slices.Clone(params.([]Param))
}

// fieldsByType holds the parameters of each type, since reading tags is slow. Their Element and Fields are shared.
var fieldsByType sync.Map

func readFields(t reflect.Type) []Param {
	var params []Param
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		inNamed := len(f.Index) > 1 && t.Field(f.Index[0]).Tag.Get("json") != ""
		if name == "" || name == "-" || inNamed {
			continue
		}
		p := describe(f.Type, f.Tag)
		p.Name, p.Doc = name, f.Tag.Get("doc")
		p.Field, p.index = f.Name, f.Index
		p.Required, p.Check, p.Literal = f.Tag.Get("required") != "", f.Tag.Get("check") != "", f.Tag.Get("literal") != ""
		p.large = f.Tag.Get("large") != ""
		p.Role = Role(f.Tag.Get("role"))
		if why, ok := f.Tag.Lookup("ignored"); ok {
			p.Ignored = true
			p.Doc = strings.TrimSuffix("Ignored: "+why, ": ") + "."
		}
		if text, ok := f.Tag.Lookup("default"); ok {
			var err error
			if p.Default, err = jsonv.Parse(text); err != nil || slices.Equal(p.Kinds, []jsonv.Kind{jsonv.String}) {
				p.Default = jsonv.NewString(text)
			}
		}
		params = append(params, p)
	}
	return params
}

func describe(t reflect.Type, tag reflect.StructTag) Param {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var p Param
	kind := jsonv.Object
	switch {
	case t == valueType:
		for k := jsonv.Null; k <= jsonv.Object; k++ {
			if slices.Contains(strings.Split(tag.Get("type"), ","), k.String()) {
				p.Kinds = append(p.Kinds, k)
			}
		}
		return p
	case t == durationType:
		kind = jsonv.String
		p.limit = tag.Get("limit") != ""
	case t.Kind() == reflect.String || isText(t):
		kind = jsonv.String
		if enum := tag.Get("enum"); enum != "" {
			p.Enum = strings.Split(enum, ",")
		}
	case t.Kind() == reflect.Bool:
		kind = jsonv.Bool
	case t.Kind() == reflect.Int || t.Kind() == reflect.Int64 || t.Kind() == reflect.Float64:
		kind, p.Integer = jsonv.Number, t.Kind() != reflect.Float64
		p.Min, p.Max = bound(tag, "min"), bound(tag, "max")
	case t.Kind() == reflect.Slice:
		kind, p.Element = jsonv.Array, new(describe(t.Elem(), tag))
	case t.Kind() == reflect.Map:
		p.Element = new(describe(t.Elem(), tag))
	case t.Kind() == reflect.Struct:
		p.Fields = OfType(t)
	default:
		panic(fmt.Sprintf("param: a parameter cannot be a %s", t))
	}
	p.Kinds = []jsonv.Kind{kind}
	return p
}

func bound(tag reflect.StructTag, key string) *float64 {
	n, err := strconv.ParseFloat(tag.Get(key), 64)
	if err != nil {
		return nil
	}
	return &n
}

// TakesSteps reports whether the parameter may hold a list of steps.
func (p *Param) TakesSteps() bool { return p.Role == Sequence && slices.Contains(p.Kinds, jsonv.Array) }

// TypeName says what the parameter takes, such as "string or number".
func (p *Param) TypeName() string {
	return cmp.Or(strings.Join(p.typeNames(), " or "), "any")
}

func (p *Param) typeNames() []string {
	names := make([]string, len(p.Kinds))
	for i, kind := range p.Kinds {
		names[i] = kind.String()
		if kind == jsonv.Number && p.Integer {
			names[i] = "integer"
		}
	}
	return names
}

// Find returns the parameter of this name, or nil.
func Find(params []Param, name string) *Param {
	for i := range params { // by index, since a Param is large
		if params[i].Name == name {
			return &params[i]
		}
	}
	return nil
}

// Names returns the name of each.
func Names(params []Param) []string {
	all := make([]string, len(params))
	for i := range params {
		all[i] = params[i].Name
	}
	return all
}
