package param

import (
	"slices"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// Schema returns the JSON Schema of an object with these parameters. Defaults are
// told in the descriptions, since some clients send a "default" as if it were given.
func Schema(params []Param) jsonv.Value {
	return objectOf(params, func(p *Param) jsonv.Value { return described(p.Schema(), p.DocWithDefault()) })
}

// Schema returns the JSON Schema of the parameter's value.
func (p *Param) Schema() jsonv.Value {
	if p.Fields != nil {
		return Schema(p.Fields)
	}
	return p.constraints((*Param).Schema)
}

// DocWithDefault returns the doc line and then the default, if there is one.
func (p *Param) DocWithDefault() string {
	if p.Default.IsZero() {
		return p.Doc
	}
	return p.Doc + " Default " + p.Default.Text() + "."
}

// FileSchema returns the JSON Schema of an object as a file holds it, with no keys but these.
// If orToken is not nil, it widens the schema of each value that is interpolated, at any depth.
func FileSchema(params []Param, orToken func(*Param, jsonv.Value) jsonv.Value) jsonv.Value {
	return objectOf(params, func(p *Param) jsonv.Value {
		return described(p.fileSchema(orToken), p.Doc).With("default", p.Default)
	}).With("additionalProperties", jsonv.NewBool(false))
}

func (p *Param) fileSchema(orToken func(*Param, jsonv.Value) jsonv.Value) jsonv.Value {
	if p.Literal {
		orToken = nil
	}
	schema := p.constraints(func(element *Param) jsonv.Value { return element.fileSchema(orToken) })
	if p.Fields != nil {
		schema = FileSchema(p.Fields, orToken)
	}
	if orToken == nil {
		return schema
	}
	return orToken(p, schema)
}

func objectOf(params []Param, property func(*Param) jsonv.Value) jsonv.Value {
	properties := jsonv.NewObject()
	var required []string
	for i := range params {
		properties = properties.With(params[i].Name, property(&params[i]))
		if params[i].Required {
			required = append(required, params[i].Name)
		}
	}
	schema := jsonv.NewObject().With("type", jsonv.NewString("object")).With("properties", properties)
	if required != nil {
		schema = schema.With("required", Encode(required))
	}
	return schema
}

// constraints is the schema of any value but a struct. A list always has "items", which some clients demand.
func (p *Param) constraints(element func(*Param) jsonv.Value) jsonv.Value {
	schema := jsonv.NewObject()
	if types := p.typeNames(); len(types) == 1 {
		schema = schema.With("type", jsonv.NewString(types[0]))
	} else if len(types) > 1 {
		schema = schema.With("type", Encode(types))
	}
	if p.Enum != nil {
		schema = schema.With("enum", Encode(p.Enum))
	}
	if p.Min != nil {
		schema = schema.With("minimum", jsonv.NewNumber(*p.Min))
	}
	if p.Max != nil {
		schema = schema.With("maximum", jsonv.NewNumber(*p.Max))
	}
	isList := slices.Contains(p.Kinds, jsonv.Array)
	switch {
	case isList && p.Element == nil:
		return schema.With("items", jsonv.NewObject())
	case isList:
		return schema.With("items", element(p.Element))
	case p.Element != nil:
		return schema.With("additionalProperties", element(p.Element))
	}
	return schema
}

func described(schema jsonv.Value, doc string) jsonv.Value {
	if doc == "" {
		return schema
	}
	return schema.With("description", jsonv.NewString(doc))
}
