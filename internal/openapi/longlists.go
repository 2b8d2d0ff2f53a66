package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// The library takes plain Go values, which need up to a hundred times the memory of their text.
// So it is given only the head of each long list in a large value, and then the other items one at a time.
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
		"only a list whose schema has no more than items, maxItems and uniqueItems may have more", mostValues)
	errTooManyMisfits = errors.New("so many items do not fit that the rest were not looked at")
)

// listKeywords are what a schema says of a list.
type listKeywords struct {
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
		unique:     keywords["uniqueItems"] == true,
		constant:   has("enum") || has("const"),
	}
	choices, _ := keywords["enum"].([]any)
	v.longConstant = v.longConstant || holdsLongList(keywords["const"]) || slices.ContainsFunc(choices, holdsLongList)
	if k.needsItems || k.unique || k.constant {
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
	return k
}

// misjudges reports whether what has been cut from a value could change what the library says of it.
func (k listKeywords) misjudges(flat *flattener, value any) bool {
	_, isCut := flat.whole(value)
	items, _ := value.([]any)
	return k.needsItems && isCut || k.constant && flat.holdsCut(value) || k.unique && slices.ContainsFunc(items, flat.holdsCut)
}

// validate finishes what the library has begun on a list that was cut.
func (k listKeywords) validate(ctx *jsonschema.ValidatorContext, run *validation, value any) {
	around := run.flat
	list, isCut := around.whole(value)
	if !isCut || run.broken != nil {
		return
	}
	if k.unique {
		if earlier, later, found := list.FirstRepeat(); found && later >= headItems {
			ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{earlier, later}})
		}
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
	return len(f.cut) > 0 && holdsList(value, func(items []any) bool {
		_, isCut := f.whole(items)
		return isCut
	})
}

func holdsLongList(value any) bool {
	return holdsList(value, func(items []any) bool { return len(items) > headItems })
}

// holdsList reports whether a value is a list that fits, or has one anywhere in it.
func holdsList(value any, fits func(items []any) bool) bool {
	holds := func(part any) bool { return holdsList(part, fits) }
	switch value := value.(type) {
	case []any:
		return fits(value) || slices.ContainsFunc(value, holds)
	case map[string]any:
		for _, member := range value {
			if holds(member) {
				return true
			}
		}
	}
	return false
}
