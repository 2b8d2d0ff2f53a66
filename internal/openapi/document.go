package openapi

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/result"
)

// A document is a [contract.Document]. All versions are read into this one shape.
type document struct {
	root       *file
	files      *files
	address    *url.URL // from which it was fetched, if it was
	servers    []*server
	operations []*operation
	outline    *result.Coverage
}

type operation struct {
	method, path string
	at           node // its responses, or else itself
	parameters   []*parameter
	body         *payload // nil if it takes none
	responses    []*response
}

func (o *operation) name() string { return o.method + " " + o.path }

type response struct {
	status  string // 200, 2XX or default
	headers []*parameter
	payload
}

// A payload is what the body of a request or a response may be.
type payload struct {
	at       node
	required bool
	media    []medium
}

type medium struct {
	pattern   string  // such as application/json or image/*
	schema    *schema // nil for anything
	encodings []encoding
}

// An encoding is a form's field that is not written as a repeated key.
type encoding struct {
	name  string
	style style
}

// A version says in which of OpenAPI's dialects a document is written.
type version uint8

const (
	version20 version = iota
	version30
	version31
)

// A reader reads one document. It keeps the first error, and goes on with empty values.
type reader struct {
	*document
	version   version
	defs      map[defKey]*def
	validator *validator
	err       error

	shapesMu sync.Mutex // checks go on asking for shapes
	shapes   map[place]*shape
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// object follows a reference to what must be an object, unless it is left out or empty.
func (r *reader) object(n node, what string) node {
	n, err := r.files.deref(n)
	r.fail(err)
	r.expect(n.get("$ref"), `"$ref"`, jsonv.String)
	return r.expect(n, what, jsonv.Object)
}

func (r *reader) expect(n node, what string, kind jsonv.Kind) node {
	if !saysNothing(n.Value) && n.Kind() != kind {
		r.fail(n.errorf("%s must be %s, not %s", what, withArticle(kind), kindOf(n.Value)))
	}
	return n
}

// flag reads a key that is true or false, and false if it is left out.
func (r *reader) flag(holder node, key string) bool {
	on, ok := truth(holder.Get(key))
	if !ok {
		r.expect(holder.get(key), strconv.Quote(key), jsonv.Bool)
	}
	return on
}

func readDocument(files *files, root *file, address *url.URL) (*document, error) {
	r := &reader{document: &document{root: root, files: files, address: address}, defs: map[defKey]*def{}, shapes: map[place]*shape{}}
	r.validator = newValidator()
	top := node{root.value, root}
	if r.version, r.err = versionOf(top); r.err != nil {
		return nil, r.err
	}
	r.outline = &result.Coverage{Title: cmp.Or(top.Get("info").Get("title").Str(), root.name)}
	paths := r.object(top.get("paths"), `"paths"`)
	for _, m := range paths.Members() {
		if !strings.HasPrefix(m.Key, "x-") {
			r.readPath(top, m.Key, r.object(paths.of(m.Value), "a path"))
		}
	}
	r.translatePending()
	if len(r.operations) == 0 {
		r.fail(paths.errorf(`it has no operations under "paths", so it would check nothing`))
	}
	r.sortRoutes()
	files.sealed = true
	return r.document, r.err
}

func versionOf(top node) (version, error) {
	swagger, openapi := top.get("swagger"), top.get("openapi")
	switch text := openapi.Text() + "."; { // YAML reads a bare 3.0 as the number 3
	case text == "3." || strings.HasPrefix(text, "3.0."):
		return version30, nil
	case strings.HasPrefix(text, "3.1."):
		return version31, nil
	case !openapi.IsZero():
		return 0, openapi.errorf(`"openapi" is %.40s, but only 2.0, 3.0 and 3.1 are supported`, openapi.String())
	case swagger.Text() == "2" || swagger.Text() == "2.0":
		return version20, nil
	case !swagger.IsZero():
		return 0, swagger.errorf(`"swagger" is %.40s, but only 2.0, 3.0 and 3.1 are supported`, swagger.String())
	}
	return 0, top.errorf(`it has neither "openapi" nor "swagger", so it is no OpenAPI document`)
}

func (r *reader) readPath(top node, path string, item node) {
	for _, m := range item.Members() {
		if !slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}, strings.ToLower(m.Key)) {
			continue
		}
		n := r.object(item.of(m.Value), "an operation")
		o := &operation{method: strings.ToUpper(m.Key), path: path, at: n}
		r.readRequest(top, item, n, o)
		r.readResponses(top, n, o)
		r.addRoutes(top, item, n, o)
		r.operations = append(r.operations, o)
		r.outline.Operations = append(r.outline.Operations, result.Operation{Method: o.method, Path: path, Statuses: o.statuses()})
	}
}

func (o *operation) statuses() []string {
	statuses := []string{}
	for _, response := range o.responses {
		statuses = append(statuses, response.status)
	}
	return statuses
}

func (r *reader) readResponses(top, op node, o *operation) {
	responses := r.object(op.get("responses"), `"responses"`)
	if !responses.IsZero() {
		o.at = responses
	}
	for _, m := range responses.Members() {
		status := strings.ToUpper(m.Key)
		if status == "DEFAULT" {
			status = "default"
		} else if len(status) != 3 || strings.Trim(status[:1], "12345") != "" || strings.Trim(status[1:], "0123456789X") != "" {
			continue
		}
		n := r.object(responses.of(m.Value), "a response")
		read := &response{status: status, payload: payload{at: n, media: r.readContent(n, inResponse)}}
		if r.version == version20 && !n.Get("schema").IsZero() {
			read.media = mediaOf(inherited("produces", top, op), r.schema(n.get("schema"), inResponse))
		}
		headers := r.object(n.get("headers"), `"headers"`)
		for _, header := range headers.Members() {
			if !strings.EqualFold(header.Key, "Content-Type") {
				read.headers = append(read.headers, r.readParameter(header.Key, "header", r.object(headers.of(header.Value), "a header"), inResponse))
			}
		}
		o.responses = append(o.responses, read)
	}
}

// inherited returns a key of the last of the nodes that has a list in it.
func inherited(key string, nodes ...node) (list node) {
	for _, n := range nodes {
		if len(n.Get(key).Items()) > 0 {
			list = n.get(key)
		}
	}
	return list
}

func (r *reader) readContent(holder node, d direction) (media []medium) {
	content := r.object(holder.get("content"), `"content"`)
	for _, m := range content.Members() {
		n := r.object(content.of(m.Value), "a media type")
		media = append(media, medium{pattern: mediaType(m.Key), schema: r.schema(n.get("schema"), d), encodings: encodingsOf(n)})
	}
	return media
}

func encodingsOf(media node) (encodings []encoding) {
	for _, m := range media.Get("encoding").Members() {
		if s := styleOf(media.of(m.Value), "query"); !s.repeats() {
			encodings = append(encodings, encoding{m.Key, s})
		}
	}
	return encodings
}

// mediaOf gives version 2.0's one schema to each of its types. It has one list for all
// statuses, and cannot say that an operation's errors are JSON, so JSON is always among them.
func mediaOf(types node, s *schema) (media []medium) {
	if types.IsZero() {
		return []medium{{pattern: "*/*", schema: s}}
	}
	for _, t := range types.Items() {
		media = append(media, medium{pattern: mediaType(t.Str()), schema: s})
	}
	if !slices.ContainsFunc(media, func(m medium) bool { return m.pattern == "application/json" }) {
		media = append(media, medium{pattern: "application/json", schema: s})
	}
	return media
}

func (r *reader) readRequest(top, item, op node, o *operation) {
	var form []*parameter
	for _, holder := range []node{item, op} { // the operation's replace the path's
		for _, v := range r.expect(holder.get("parameters"), `"parameters"`, jsonv.Array).Items() {
			n := r.object(holder.of(v), "a parameter")
			name, in := n.Get("name").Str(), n.Get("in").Str()
			same := func(p *parameter) bool { return p.name == name && p.in == in }
			switch {
			case in == "body":
				o.body = &payload{at: n, required: r.flag(n, "required")}
				o.body.media = mediaOf(inherited("consumes", top, op), r.schema(n.get("schema"), inRequest))
			case in == "formData":
				form = append(slices.DeleteFunc(form, same), r.readParameter(name, in, n, inRequest))
			case in == "header" && reservedHeader(name):
			case in == "path" || in == "query" || in == "header" || in == "cookie":
				o.parameters = append(slices.DeleteFunc(o.parameters, same), r.readParameter(name, in, n, inRequest))
			}
		}
	}
	o.parameters = append(o.parameters, form...)
	if body := r.object(op.get("requestBody"), `"requestBody"`); body.Kind() == jsonv.Object {
		o.body = &payload{at: body, required: r.flag(body, "required"), media: r.readContent(body, inRequest)}
	}
}

// reservedHeader reports whether OpenAPI says to ignore a parameter of this name.
func reservedHeader(name string) bool {
	return slices.Contains([]string{"accept", "content-type", "authorization"}, strings.ToLower(name))
}

// mediaType leaves out the parameters.
func mediaType(text string) string {
	text, _, _ = strings.Cut(text, ";")
	return strings.ToLower(strings.TrimSpace(text))
}

func kindOf(v jsonv.Value) string { return withArticle(v.Kind()) }

func withArticle(kind jsonv.Kind) string {
	switch kind {
	case jsonv.Null:
		return "null"
	case jsonv.Array, jsonv.Object:
		return fmt.Sprint("an ", kind)
	}
	return fmt.Sprint("a ", kind)
}

func (d *document) Outline() *result.Coverage { return d.outline }

func (d *document) Files() (names []string) {
	for _, f := range d.files.all {
		names = append(names, f.name)
	}
	return names
}
