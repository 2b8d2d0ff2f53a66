package openapi

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// The library takes plain Go values, which need up to a hundred times the memory of their text.
// So it is given only the head of each long list in a large value, and then the other items one at a time.
const (
	headItems = 32
	// fewValues is how many are given to the library at once if lists can be cut, and mostValues if they cannot.
	fewValues, mostValues = 50_000, 500_000
	// mostMisfitValues is how many values, in items that do not fit, end the check of long lists.
	mostMisfitValues = 10_000
)

var (
	errTooManyValues = errors.New("it has over 500,000 values that must be checked together; " +
		"only a list whose schema has no more than items, minItems and maxItems may have more")
	errTooManyMisfits = errors.New("so many items do not fit that the rest were not looked at")
)

// listKeywords are what a schema says of a list.
type listKeywords struct {
	items      *jsonschema.Schema
	maxItems   int  // or -1
	needsItems bool // it cannot judge a list by its head
	needsAll   bool // nor a value that has a cut list anywhere in it
}

func listKeywordsOf(ctx *jsonschema.CompilerContext, keywords map[string]any) listKeywords {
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
		needsAll:   has("enum") || has("const") || keywords["uniqueItems"] == true,
	}
	if has("items") {
		k.items = ctx.Enqueue([]string{"items"})
	}
	return k
}

// validate finishes what the library has begun on a list that was cut.
func (k listKeywords) validate(ctx *jsonschema.ValidatorContext, run *validation, value any) {
	around := run.flat
	list, isCut := around.whole(value)
	if isCut && k.needsItems || k.needsAll && around.holdsCut(value) {
		run.giveUp(errTooManyValues)
	}
	if !isCut {
		return
	}
	if k.maxItems >= headItems && list.Len() > k.maxItems {
		ctx.AddError(&kind.MaxItems{Got: list.Len(), Want: k.maxItems})
	}
	defer func() { run.flat = around }()
	misfitValues := 0
	for i := headItems; i < list.Len() && k.items != nil && run.broken == nil; i++ {
		run.flat = &flattener{room: around.room - around.values, cuts: true}
		item, err := run.flat.plain(list.Item(i))
		if err != nil {
			run.giveUp(err)
			return
		}
		run.inexact = run.inexact || run.flat.inexact
		if err := ctx.Validate(k.items, item, []string{strconv.Itoa(i)}); err != nil {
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
	if _, isCut := f.whole(value); isCut || len(f.cut) == 0 {
		return isCut
	}
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, f.holdsCut)
	case map[string]any:
		for _, member := range value {
			if f.holdsCut(member) {
				return true
			}
		}
	}
	return false
}
