package openapi

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
)

// These are keywords of our own, which the translation writes.
const (
	// refKey holds the id of a def. The library's $ref has no limit on work, and fails where a
	// schema comes back to itself, as one does that has under allOf the parent that lists it.
	refKey = "x-ref"
	// namesKey holds the id of the def for an object's keys. The library's propertyNames loses the object's path.
	namesKey = "x-propertyNames"
	// flawKey holds why a schema cannot be applied.
	flawKey = "x-flaw"
)

// ownKeywords is a [jsonschema.SchemaExt]. It checks formats too, so that they mean what they do in a step's schema.
type ownKeywords struct {
	validator  *validator
	ref, names *def
	format     string
	list       listKeywords
	flaw       *misfit
	exact      bool // it cannot judge a stand-in for a number
	cost       int  // how many schemas it applies to one value, itself included
}

func (v *validator) ownKeywords(ctx *jsonschema.CompilerContext, keywords map[string]any) (jsonschema.SchemaExt, error) {
	own := &ownKeywords{validator: v, ref: v.defOf(keywords[refKey]), names: v.defOf(keywords[namesKey]), cost: 1}
	own.list = v.listKeywordsOf(ctx, keywords)
	own.format, _ = keywords["format"].(string)
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		others, _ := keywords[keyword].([]any)
		own.cost += len(others)
	}
	own.exact = keywords["multipleOf"] != nil || keywords["uniqueItems"] == true
	if flaw, flawed := keywords[flawKey].(map[string]any); flawed {
		own.flaw = &misfit{}
		own.flaw.flaw, _ = flaw["why"].(string)
		own.flaw.at, _ = flaw["at"].(string)
	}
	return own, nil
}

// defOf returns nil for what is no id.
func (v *validator) defOf(id any) *def {
	text, _ := id.(string)
	i, err := strconv.Atoi(text)
	if err != nil {
		return nil
	}
	return v.defs[i]
}

func (k *ownKeywords) Validate(ctx *jsonschema.ValidatorContext, value any) {
	run := k.validator.current
	run.left -= k.cost
	if k.exact && run.inexact {
		run.giveUp(errHugeNumber)
	}
	if k.flaw != nil && !run.flawsFit {
		if run.firstFlaw == nil {
			run.firstFlaw = new(*k.flaw)
		}
		ctx.AddError(&kind.FalseSchema{})
	}
	if k.format != "" && !compare.FitsFormat(k.format, scalarOf(value)) {
		ctx.AddError(&kind.Format{Want: k.format})
	}
	k.list.validate(ctx, run, value)
	if k.ref != nil {
		ctx.AddErr(k.validator.apply(ctx, k.ref, value))
	}
	if object, ok := value.(map[string]any); ok && k.names != nil {
		for key := range object {
			if k.validator.apply(ctx, k.names, key, key) != nil {
				ctx.AddError(&kind.PropertyNames{Property: key})
			}
		}
	}
}

var errTooManySchemas = errors.New("the schema applies too many others to the value")

// apply checks the value at a path from the current one. A def that is under way for that value adds nothing.
func (v *validator) apply(ctx *jsonschema.ValidatorContext, d *def, value any, path ...string) error {
	run := v.current
	if run.left < 0 {
		run.giveUp(errTooManySchemas)
	}
	this := application{d, len(ctx.ValueLocation()) + len(path)}
	if run.broken != nil || run.underWay[this] {
		return nil
	}
	compiled, err := v.compile(d)
	if err != nil {
		run.giveUp(err)
		return nil
	}
	run.underWay[this] = true
	defer delete(run.underWay, this)
	return ctx.Validate(compiled, value, path)
}

// scalarOf returns null for a value of a type that no format is about.
func scalarOf(value any) jsonv.Value {
	switch value := value.(type) {
	case string:
		return jsonv.NewString(value)
	case json.Number:
		number, _ := jsonv.Parse(string(value)) // it was made from one
		return number
	}
	return jsonv.NewNull()
}
