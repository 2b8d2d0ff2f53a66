package openapi

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
)

// A misfit is one keyword that one value fails.
type misfit struct {
	path    string
	got     jsonv.Value // undefined if it is missing
	keyword string      // "false" where no value is allowed
	schema  jsonv.Value // that has the keyword
	at      string      // the keyword's position in the document
	flaw    string      // why the schema cannot be applied, if it cannot

	order []int // of the value in the whole, since the library's errors come in none
}

// misfitsOf reads the library's errors about a value, which is at path.
func (v *validator) misfitsOf(causes []*jsonschema.ValidationError, whole jsonv.Value, path string) (found []misfit) {
	values := finder{whole: whole, path: path, indexes: map[*jsonv.Member]map[string]int{}}
	for _, e := range causes {
		in, rules := v.schemaAt(e.SchemaURL)
		add := func(keyword string, line int, keys ...string) *misfit {
			m := values.find(slices.Concat(e.InstanceLocation, keys))
			m.keyword = keyword
			m.schema = rules
			m.at = fmt.Sprintf("%s:%d", in.file.name, cmp.Or(line, rules.Line(), in.Line()))
			m.flaw = rules.Get(flawKey).Get("why").Str()
			found = append(found, m)
			return &found[len(found)-1]
		}
		addEach := func(keyword, from string, keys []string) {
			for _, key := range keys {
				add(keyword, rules.Get(from).Line(), key)
			}
		}
		switch k := e.ErrorKind.(type) {
		case *kind.Required:
			addEach("required", "required", k.Missing)
		case *kind.DependentRequired:
			addEach("required", "dependentRequired", k.Missing)
		case *kind.AdditionalProperties:
			addEach("false", "additionalProperties", k.Properties)
		case *kind.PropertyNames:
			m := add("propertyNames", rules.Get(namesKey).Line())
			m.order = values.find(slices.Concat(e.InstanceLocation, []string{k.Property})).order
			m.got = jsonv.NewString(k.Property)
		case *kind.Not:
			add("not", rules.Get("not").Line())
		default:
			keyword := append(k.KeywordPath(), "false")[0]
			add(keyword, rules.Get(keyword).Line())
		}
	}
	slices.SortStableFunc(found, func(a, b misfit) int { return slices.Compare(a.order, b.order) })
	return found
}

// causesOf returns the errors that are about one keyword. Of several choices it takes the one that was meant, if that is clear.
func causesOf(e *jsonschema.ValidationError) (causes []*jsonschema.ValidationError) {
	switch e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf:
		for _, cause := range e.Causes {
			causes = append(causes, causesOf(cause)...)
		}
		return causes
	case *kind.AnyOf, *kind.OneOf:
		var left [][]*jsonschema.ValidationError
		for _, choice := range e.Causes {
			if reasons := causesOf(choice); !rulesOut(reasons, len(e.InstanceLocation)) {
				left = append(left, reasons)
			}
		}
		if len(left) == 1 {
			return left[0]
		}
	}
	return []*jsonschema.ValidationError{e}
}

// rulesOut reports whether a value is not of a choice's type, or has a wrong constant, which is how variants are told apart.
func rulesOut(reasons []*jsonschema.ValidationError, depth int) bool {
	return slices.ContainsFunc(reasons, func(e *jsonschema.ValidationError) bool {
		_, wrongType := e.ErrorKind.(*kind.Type)
		_, wrongConstant := e.ErrorKind.(*kind.Const)
		return wrongType && len(e.InstanceLocation) == depth || wrongConstant
	})
}

// schemaAt returns the source of the def that the library's address is in, and the schema there.
func (v *validator) schemaAt(address string) (in node, rules jsonv.Value) {
	id, pointer, _ := strings.Cut(strings.TrimPrefix(address, defURL), "#")
	d := v.defOf(id)
	rules, _ = follow(d.value, pointer)
	return d.source, rules
}

// hasOthers reports whether found has a misfit that known lacks.
func hasOthers(found, known []misfit) bool {
	has := map[[3]string]bool{}
	for _, m := range known {
		has[[3]string{m.path, m.keyword, m.at}] = true
	}
	return slices.ContainsFunc(found, func(m misfit) bool { return !has[[3]string{m.path, m.keyword, m.at}] })
}

// A finder finds the parts of a value.
type finder struct {
	whole   jsonv.Value
	path    string
	indexes map[*jsonv.Member]map[string]int // of the keys of objects, by their first members
}

// find returns a misfit that has only what is known of its value. What is missing comes last.
func (f finder) find(keys []string) misfit {
	m := misfit{path: f.path, got: f.whole}
	for _, key := range keys {
		var i int
		i, m.got = f.child(m.got, key)
		m.order = append(m.order, i)
		m.path = compare.ChildPath(m.path, key)
	}
	return m
}

func (f finder) child(parent jsonv.Value, key string) (int, jsonv.Value) {
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && parent.Kind() == jsonv.Array && i < parent.Len() {
		return i, parent.Item(i)
	}
	if parent.IsLarge() {
		return cmp.Or(parent.Index(key)+1, math.MaxInt), parent.Get(key)
	}
	members := parent.Members()
	if len(members) == 0 {
		return math.MaxInt, jsonv.Value{}
	}
	index := f.indexes[&members[0]]
	if index == nil {
		index = map[string]int{}
		for i, m := range members {
			index[m.Key] = i
		}
		f.indexes[&members[0]] = index
	}
	if i, has := index[key]; has {
		return i, members[i].Value
	}
	return math.MaxInt, jsonv.Value{}
}
