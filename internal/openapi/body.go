package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/jsonv"
)

func isJSON(media string) bool {
	return media == "application/json" || media == "text/json" || strings.HasSuffix(media, "+json")
}

func isForm(media string) bool {
	return media == "application/x-www-form-urlencoded" || media == "multipart/form-data"
}

// mediumFor returns the one that names a type most closely, or nil.
func (p *payload) mediumFor(media string) *medium {
	family, _, _ := strings.Cut(media, "/")
	patterns := []string{media, family + "/*", "*/*"}
	if isJSON(media) {
		patterns = slices.Insert(patterns, 1, "application/*+json")
	}
	for _, pattern := range patterns {
		if i := slices.IndexFunc(p.media, func(m medium) bool { return m.pattern == pattern }); i >= 0 {
			return &p.media[i]
		}
	}
	return nil
}

// body checks that of a response or, with the prefix "request.", of a request. Where the document gives no content, any will do.
func (c *check) body(p *payload, prefix string, header http.Header, read func() ([]byte, error)) {
	if len(p.media) == 0 {
		return
	}
	where, contentType := prefix+"body", header.Get("Content-Type")
	got := mediaType(contentType)
	m := p.mediumFor(got)
	switch {
	case m == nil && got == "" && header.Get("Content-Length") == "0":
		if slices.ContainsFunc(p.media, func(m medium) bool { return m.schema != nil && (isJSON(m.pattern) || !m.schema.takesAnyText()) }) {
			c.missing(where, p.at)
		}
		return
	case m == nil:
		c.wrongType(p, prefix+"content-type", got)
		return
	case m.schema == nil || m.schema.isBinary() || !isJSON(got) && m.schema.takesAnyText():
		return
	case !isJSON(got) && !isForm(got) && !slices.Contains([]string{"text/plain", "text/html", ""}, got):
		c.unchecked(where, m.schema.at.position(), &contract.Unreadable{Why: fmt.Sprintf("%s cannot be held to a schema", got)})
		return
	}
	data, err := read()
	if err != nil {
		c.unchecked(where, m.schema.at.position(), err)
		return
	}
	if len(data) == 0 {
		c.missing(where, m.schema.at)
		return
	}
	v, err := m.decode(contentType, data)
	if err != nil {
		c.malformed(where, got, m.schema.at, err)
		return
	}
	c.value(m.schema, v, where)
}

func (c *check) wrongType(p *payload, where, got string) {
	var patterns []string
	for _, m := range p.media {
		patterns = append(patterns, m.pattern)
	}
	what := "is " + cmp.Or(strings.Join(strings.Fields(got), ""), "missing")
	c.add(contract.Finding{Name: c.name(where, what), Message: where + " " + what, Want: strings.Join(patterns, " or "), At: p.at.position()})
}

// decode quotes none of the data in its errors.
func (m *medium) decode(contentType string, data []byte) (jsonv.Value, error) {
	media := mediaType(contentType)
	if isForm(media) {
		fields, err := readForm(contentType, data)
		if err != nil {
			return jsonv.Value{}, err
		}
		return m.readFields(fields)
	}
	_, params, _ := mime.ParseMediaType(contentType) // without them it is UTF-8
	if charset, err := htmlindex.Get(params["charset"]); err == nil {
		if data, err = charset.NewDecoder().Bytes(data); err != nil {
			return jsonv.Value{}, err
		}
	}
	text := strings.TrimPrefix(string(data), "\uFEFF")
	if !isJSON(media) {
		return m.schema.read(text), nil
	}
	v, err := jsonv.ParseData(text)
	if e, ok := errors.AsType[*jsonv.SyntaxError](err); ok {
		return v, fmt.Errorf("it stops being JSON at line %d, column %d, of %d bytes", e.Line, e.Column, len(data))
	}
	return v, err
}

// readFields returns the object that a form stands for.
func (m *medium) readFields(fields url.Values) (jsonv.Value, error) {
	rest := maps.Clone(fields)
	var styled []jsonv.Member
	for _, e := range m.encodings {
		v, err := e.style.read(e.name, m.schema.field(e.name), fields)
		if err != nil {
			return v, fmt.Errorf("field %q: %w", e.name, err)
		}
		if !v.IsZero() {
			styled = append(styled, jsonv.Member{Key: e.name, Value: v})
			maps.DeleteFunc(rest, func(key string, _ []string) bool {
				return key == e.name || e.style.isDeep() && strings.HasPrefix(key, e.name+"[")
			})
		}
	}
	return jsonv.NewObject(append(styled, m.schema.readFields(rest).Members()...)...), nil
}

var errNoForm = errors.New("it cannot be read as a form")

// readForm gives a file its name for a value, since a browser does not show its bytes.
func readForm(contentType string, data []byte) (url.Values, error) {
	media, params, err := mime.ParseMediaType(contentType)
	if err != nil || !isForm(media) {
		return nil, errNoForm
	}
	if media != "multipart/form-data" {
		fields, err := url.ParseQuery(string(data))
		if err != nil {
			return fields, errNoForm
		}
		return fields, nil
	}
	fields := url.Values{}
	for parts := multipart.NewReader(bytes.NewReader(data), params["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // one that wraps it says that the form is cut short
			return fields, nil
		}
		var text []byte
		if err == nil {
			text, err = io.ReadAll(part)
		}
		if err != nil {
			return fields, errNoForm
		}
		if part.FileName() != "" && !isJSON(mediaType(part.Header.Get("Content-Type"))) || len(text) == 0 {
			text = []byte(part.FileName())
		}
		fields.Add(part.FormName(), string(text))
	}
}
