package openapi

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// A parameter is one of a request's, or a header of a response.
type parameter struct {
	name, in   string
	at         node
	required   bool
	allowEmpty bool
	schema     *schema // nil for anything
	style      *style  // nil if it has a media type instead
}

func (r *reader) readParameter(name, in string, n node, d direction) *parameter {
	p := &parameter{name: name, in: in, at: n, required: r.flag(n, "required"), allowEmpty: r.flag(n, "allowEmptyValue")}
	switch content := r.readContent(n, d); {
	case len(content) > 0:
		p.schema = content[0].schema
	case r.version == version20:
		p.style = new(collectionStyle(n.Get("collectionFormat").Str()))
		p.schema = r.schema(n, d) // it is its own schema
	default:
		p.style = new(styleOf(n, in))
		p.schema = r.schema(n.get("schema"), d)
	}
	return p
}

// valueIn returns the parameter's value, given all the fields of its place, or undefined if it is not there.
func (p *parameter) valueIn(fields url.Values) (jsonv.Value, error) {
	var s *shape
	if p.schema != nil {
		s = p.schema.shape
	}
	switch {
	case p.style != nil:
		return p.style.read(p.name, s, fields)
	case len(fields[p.name]) == 0:
		return jsonv.Value{}, nil
	}
	return s.read(fields.Get(p.name)), nil
}

// read returns the value of a name among some fields, or undefined if it is not there.
func (s style) read(name string, as *shape, fields url.Values) (jsonv.Value, error) {
	texts := fields[name]
	switch {
	case s.isDeep():
		return s.readDeep(name, as, fields)
	case len(texts) == 0 && s.repeats() && as.may(jsonv.Object):
		return as.gather(fields), nil
	case len(texts) == 0:
		return jsonv.Value{}, nil
	}
	switch whole := as.read(texts[0]); {
	case whole.Kind() == jsonv.Object || whole.Kind() == jsonv.Array && len(texts) == 1: // many clients send JSON in any style
		return whole, nil
	case whole.Kind() == jsonv.String && as.may(jsonv.Object) && !as.may(jsonv.String) && !as.may(jsonv.Array):
		if s.repeats() { // which gives an object no field of its own name
			return as.gather(fields), nil
		}
		properties, err := s.properties(name, url.Values{name: texts})
		return as.readTree(properties), err
	case !as.may(jsonv.Array):
		text, err := s.text(name, texts[0])
		return as.read(text), err
	}
	var all []string
	for _, text := range texts { // one at a time, since the library would drop all but the first
		items, err := s.items(name, text)
		if err != nil {
			return jsonv.Value{}, err
		}
		all = append(all, items...)
	}
	return as.readAll(all), nil
}

// readDeep numbers the items of lists for the library, which takes neither name[key][] nor a repeated key.
func (s style) readDeep(name string, as *shape, fields url.Values) (jsonv.Value, error) {
	own := url.Values{}
	for key, texts := range fields {
		list, isList := strings.CutSuffix(key, "[]")
		switch {
		case !strings.HasPrefix(key, name+"["):
		case strings.Count(key, "[") > jsonv.MaxDepth:
			return jsonv.Value{}, s.malformed()
		case len(texts) == 1 && !isList:
			own[key] = texts
		default:
			for i, text := range texts {
				own.Add(fmt.Sprintf("%s[%d]", list, i), text)
			}
		}
	}
	if len(own) == 0 {
		return jsonv.Value{}, nil
	}
	for key := range own { // of a[b] and a[b][c], the library would drop one by chance
		for i := range len(key) {
			if key[i] == '[' && own.Has(key[:i]) {
				return jsonv.Value{}, s.malformed()
			}
		}
	}
	properties, err := s.properties(name, own)
	return as.readTree(properties), err
}
