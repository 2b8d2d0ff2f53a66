package openapi

import (
	"cmp"
	"slices"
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
	style      string
	explode    bool
	separator  string // of a list that is not exploded
}

func (r *reader) readParameter(name, in string, n node, d direction) *parameter {
	p := &parameter{name: name, in: in, at: n, required: n.Get("required").Bool(), allowEmpty: n.Get("allowEmptyValue").Bool()}
	if r.version == version20 {
		p.style = n.Get("collectionFormat").Str()
		p.explode = p.style == "multi"
		p.schema = r.schema(n, d) // it is its own schema
	} else {
		p.style = n.Get("style").Str()
		if in == "query" || in == "cookie" {
			p.style = cmp.Or(p.style, "form")
		}
		p.explode = n.Get("explode").Bool() || n.Get("explode").IsZero() && p.style == "form"
		p.schema = r.schema(n.get("schema"), d)
	}
	if content := r.readContent(n, d); len(content) > 0 {
		p.style = "content"
		p.schema = content[0].schema
	}
	p.separator = separatorOf(p.style)
	return p
}

func separatorOf(style string) string {
	switch style {
	case "ssv", "spaceDelimited":
		return " "
	case "pipes", "pipeDelimited":
		return "|"
	case "tsv":
		return "\t"
	}
	return ","
}

// valueIn returns the parameter's value, given all the fields of its place, or undefined if it is not there.
func (p *parameter) valueIn(fields map[string][]string) jsonv.Value {
	var s *shape
	if p.schema != nil {
		s = p.schema.shape
	}
	texts := fields[p.name]
	switch {
	case p.style == "deepObject" || p.style == "form" && p.explode && s.may(jsonv.Object) && len(texts) == 0:
		return p.spreadObject(s, fields)
	case len(texts) == 0:
		return jsonv.Value{}
	case p.style == "content":
		return s.read(texts[0])
	}
	texts = p.split(texts, s.may(jsonv.Array) || s.may(jsonv.Object))
	if s.may(jsonv.Object) && s.read(fields[p.name][0]).Kind() == jsonv.Object {
		return s.read(fields[p.name][0])
	}
	if s.may(jsonv.Object) && !s.may(jsonv.String) {
		return s.readFields(p.pairs(texts))
	}
	return s.readAll(texts)
}

// spreadObject gathers an object whose properties are fields of their own.
func (p *parameter) spreadObject(s *shape, fields map[string][]string) jsonv.Value {
	own := map[string][]string{}
	for key, texts := range fields {
		inner, deep := strings.CutPrefix(key, p.name+"[")
		if deep && p.style == "deepObject" {
			name, _, _ := strings.Cut(inner, "]")
			own[name] = append(own[name], texts...)
		} else if p.style == "form" && s.property(key) != nil {
			own[key] = texts
		}
	}
	if len(own) == 0 {
		return jsonv.Value{}
	}
	return s.readFields(own)
}

// split takes off what the style adds, and parts a list into its items.
func (p *parameter) split(texts []string, list bool) (items []string) {
	for _, text := range texts {
		separator := p.separator
		switch p.style {
		case "label":
			text = strings.TrimPrefix(text, ".")
			if p.explode {
				separator = "."
			}
		case "matrix":
			text = strings.TrimPrefix(strings.ReplaceAll(text, ";"+p.name+"=", ";"), ";")
			if p.explode {
				separator = ";"
			}
		}
		if !list || p.explode && p.in != "path" && p.in != "header" {
			items = append(items, text)
			continue
		}
		for item := range strings.SplitSeq(text, separator) {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}

// pairs reads the items of an object, which are key=value if it is exploded, and keys and values in turn if not.
func (p *parameter) pairs(items []string) map[string][]string {
	fields := map[string][]string{}
	if p.explode {
		for _, item := range items {
			key, value, _ := strings.Cut(item, "=")
			fields[key] = []string{value}
		}
		return fields
	}
	for pair := range slices.Chunk(items, 2) {
		fields[pair[0]] = []string{strings.Join(pair[1:], "")}
	}
	return fields
}
