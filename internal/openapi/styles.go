package openapi

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
)

// A style is how a value is written as text. kin-openapi takes the text apart.
type style openapi3.SerializationMethod

// tabDelimited is the one style of version 2.0 that later ones, and so the library, lack.
const tabDelimited = "tsv"

// styleOf reads that of a parameter, a header or a form's field. One that is unknown is taken for the default.
func styleOf(n node, in string) style {
	p := openapi3.Parameter{In: in}
	switch name := n.Get("style").Str(); name {
	case openapi3.SerializationSimple, openapi3.SerializationLabel, openapi3.SerializationMatrix,
		openapi3.SerializationSpaceDelimited, openapi3.SerializationPipeDelimited, openapi3.SerializationDeepObject:
		p.Style = name
	}
	if explode, given := truth(n.Get("explode")); given {
		p.Explode = &explode
	}
	method, err := p.SerializationMethod()
	if err != nil { // formData, left over from version 2.0
		return collectionStyle("multi")
	}
	return style(*method)
}

// collectionStyle returns what version 2.0 calls a collectionFormat.
func collectionStyle(format string) style {
	switch format {
	case "multi":
		return style{Style: openapi3.SerializationForm, Explode: true}
	case "ssv":
		return style{Style: openapi3.SerializationSpaceDelimited}
	case "pipes":
		return style{Style: openapi3.SerializationPipeDelimited}
	case tabDelimited:
		return style{Style: tabDelimited}
	}
	return style{Style: openapi3.SerializationSimple}
}

// repeats reports whether each item or property is a field of its own.
func (s style) repeats() bool { return s.Style == openapi3.SerializationForm && s.Explode }

func (s style) isDeep() bool { return s.Style == openapi3.SerializationDeepObject }

func (s style) malformed() error { return fmt.Errorf("it is not written in the style %q", s.Style) }

// text returns a single value, less what the style adds.
func (s style) text(name, text string) (string, error) {
	value, err := s.decode(name, url.Values{name: {text}}, openapi3.NewStringSchema())
	bare, _ := value.(string)
	return bare, err
}

// items returns those of a list.
func (s style) items(name, text string) (items []string, err error) {
	if s.Style == tabDelimited {
		return strings.Split(text, "\t"), nil
	}
	value, err := s.decode(name, url.Values{name: {text}}, openapi3.NewArraySchema().WithItems(openapi3.NewStringSchema()))
	list, _ := value.([]any)
	if len(list) == 0 {
		return []string{""}, err
	}
	for _, item := range list {
		text, _ := item.(string)
		if !s.repeats() {
			text = strings.TrimSpace(text)
		}
		items = append(items, text)
	}
	return items, nil
}

// properties returns those of an object, each of which is text or such a map.
func (s style) properties(name string, fields url.Values) (map[string]any, error) {
	value, err := s.decode(name, fields, openapi3.NewObjectSchema().WithAnyAdditionalProperties())
	properties, _ := value.(map[string]any)
	return properties, err
}

// decode takes a parameter apart as far as a schema of nothing but text says, and returns nil if it is empty.
// The library exports its decoders only as part of a check, so it gets one that must fail, whose error has the value.
func (s style) decode(name string, fields url.Values, form *openapi3.Schema) (value any, err error) {
	defer func() {
		if recover() != nil { // as it does on keys that make one property both text and an object
			value, err = nil, s.malformed()
		}
	}()
	p := &openapi3.Parameter{Name: name, In: openapi3.ParameterInQuery, Style: s.Style, Explode: &s.Explode, AllowEmptyValue: true}
	p.Schema = form.WithEnum(false).NewRef()
	switch s.Style {
	case openapi3.SerializationSimple, openapi3.SerializationLabel, openapi3.SerializationMatrix:
		p.In = openapi3.ParameterInPath
	default:
		if form.Type.Is(openapi3.TypeString) { // the others add nothing to a single value
			return fields.Get(name), nil
		}
	}
	input := &openapi3filter.RequestValidationInput{QueryParams: fields, PathParams: map[string]string{name: fields.Get(name)}}
	err = openapi3filter.ValidateParameter(context.Background(), input, p)
	if refusal, decoded := errors.AsType[*openapi3.SchemaError](err); decoded {
		return refusal.Value, nil
	}
	if err != nil {
		return nil, s.malformed() // the library's own words quote the value
	}
	return nil, nil
}
