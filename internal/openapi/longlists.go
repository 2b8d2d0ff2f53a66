package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// The library takes plain Go values, which need up to a hundred times the memory of their text.
// So it is given only the head of each long list in a large value, and then the other items one at a time.
// An object with very many keys is given empty, and then its members likewise.
const (
	headItems = 32
	// fewValues is how many are given to the library at once if lists can be cut, and mostValues if they cannot.
	fewValues, mostValues = 50_000, jsonv.MaxTree
	// mostMisfitValues is how many values, in items that do not fit, end the check of long lists.
	mostMisfitValues = 10_000
	// mostMisfits is how many of the library's errors are read.
	mostMisfits = 100_000
)

var (
	errTooManyValues = fmt.Errorf("it has over %d values that must be checked together; "+
		"a list may have more if its schema has only items, maxItems and uniqueItems, and an object if only additionalProperties", mostValues)
	errTooManyMisfits = errors.New("so many items do not fit that the rest were not looked at")
)

// keyKeywords are those that cannot judge an object's members one at a time.
var keyKeywords = []string{
	"properties", "patternProperties", "required", "minProperties", "maxProperties", "propertyNames", namesKey,
	"dependencies", "dependentRequired", "dependentSchemas", "unevaluatedProperties",
}

// listKeywords are what a schema says of a list's items or an object's members.
type listKeywords struct {
	members    *jsonschema.Schema
	needsKeys  bool // it has one of keyKeywords
	items      *jsonschema.Schema
	maxItems   int  // or -1
	needsItems bool // it cannot judge a list by its head
	unique     bool
	constant   bool // it has const or enum, and so cannot judge a value that has a cut list anywhere in it
}

func (v *validator) listKeywordsOf(ctx *jsonschema.CompilerContext, keywords map[string]any) listKeywords {
	has := func(keyword string) bool {
		_, given := keywords[keyword]
		return given
	}
	count := func(keyword string) int {
		text, _ := keywords[keyword].(json.Number)
		n, err := text.Float64()
		if err != nil || n > 1<<30 && keyword == "maxItems" {
			return -1
		}
		return int(min(n, 1<<30))
	}
	k := listKeywords{
		maxItems:   count("maxItems"),
		needsItems: has("contains") || has("prefixItems") || has("unevaluatedItems") || count("minItems") > headItems,
		needsKeys:  slices.ContainsFunc(keyKeywords, has),
		unique:     keywords["uniqueItems"] == true,
		constant:   has("enum") || has("const"),
	}
	choices, _ := keywords["enum"].([]any)
	v.longConstant = v.longConstant || holdsLong(keywords["const"]) || slices.ContainsFunc(choices, holdsLong)
	if k.needsItems || k.needsKeys || k.unique || k.constant {
		// Under not, if and oneOf the library skips our keywords once the head has failed one of its own. It tries a format first.
		ctx.Enqueue(nil).Format = &jsonschema.Format{Validate: func(value any) error {
			if k.misjudges(v.current.flat, value) {
				v.current.giveUp(errTooManyValues)
			}
			return nil
		}}
	}
	if has("items") {
		k.items = ctx.Enqueue([]string{"items"})
	}
	if has("additionalProperties") {
		k.members = ctx.Enqueue([]string{"additionalProperties"})
	}
	return k
}

// misjudges reports whether what has been cut from a value could change what the library says of it.
func (k listKeywords) misjudges(flat *flattener, value any) bool {
	whole, _ := flat.whole(value)
	items, _ := value.([]any)
	return k.needsItems && whole.Kind() == jsonv.Array || k.needsKeys && whole.Kind() == jsonv.Object ||
		k.constant && flat.holdsCut(value) || k.unique && slices.ContainsFunc(items, flat.holdsCut)
}

// validate finishes what the library has begun on a list or object that was cut.
func (k listKeywords) validate(ctx *jsonschema.ValidatorContext, run *validation, value any) {
	whole, isCut := run.flat.whole(value)
	if !isCut || run.broken != nil {
		return
	}
	if whole.Kind() == jsonv.Object {
		run.validateEach(ctx, k.members, func(yield func(string, jsonv.Value) bool) {
			for _, m := range whole.EachMember() {
				if !yield(m.Key, m.Value) {
					return
				}
			}
		})
		return
	}
	if k.unique {
		if earlier, later, found := whole.FirstRepeat(); found && later >= headItems {
			ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{earlier, later}})
		}
	}
	if k.maxItems >= headItems && whole.Len() > k.maxItems {
		ctx.AddError(&kind.MaxItems{Got: whole.Len(), Want: k.maxItems})
	}
	run.validateEach(ctx, k.items, func(yield func(string, jsonv.Value) bool) {
		for i := headItems; i < whole.Len(); i++ {
			if !yield(strconv.Itoa(i), whole.Item(i)) {
				return
			}
		}
	})
}

// validateEach applies a schema, if there is one, to the entries that were cut.
func (run *validation) validateEach(ctx *jsonschema.ValidatorContext, schema *jsonschema.Schema, entries iter.Seq2[string, jsonv.Value]) {
	if schema == nil {
		return
	}
	around := run.flat
	defer func() { run.flat = around }()
	misfitValues := 0
	for key, entry := range entries {
		run.flat = &flattener{room: around.room - around.values, cuts: true}
		plain, err := run.flat.plain(entry)
		if err != nil {
			run.giveUp(err)
		}
		if run.broken != nil {
			return
		}
		run.inexact = run.inexact || run.flat.inexact
		if err := ctx.Validate(schema, plain, []string{key}); err != nil {
			ctx.AddErr(err)
			misfitValues += run.flat.values
			run.misfitValues += run.flat.values
		}
		if misfitValues > 0 && run.misfitValues > mostMisfitValues {
			run.stoppedEarly = true
			return
		}
	}
}

func (f *flattener) holdsCut(value any) bool {
	return len(f.cut) > 0 && holds(value, func(part any) bool {
		_, isCut := f.whole(part)
		return isCut
	})
}

// holdsLong reports whether a value has a list or object of a length that may be cut.
func holdsLong(value any) bool {
	return holds(value, func(part any) bool {
		items, _ := part.([]any)
		members, _ := part.(map[string]any)
		return len(items) > headItems || len(members) > fewValues
	})
}

// holds reports whether a value fits, or any part of it.
func holds(value any, fits func(part any) bool) bool {
	if fits(value) {
		return true
	}
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return holds(item, fits) })
	case map[string]any:
		for _, member := range value {
			if holds(member, fits) {
				return true
			}
		}
	}
	return false
}
