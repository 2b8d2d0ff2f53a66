package openapi_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seqtest/seqtest/internal/contract"
)

// An exchange is by default GET /a of the app, with a 200 in JSON.
type exchange struct {
	method, url     string
	header          http.Header
	sent, sentType  string
	status          int
	body, mediaType string
	answerHeader    [2]string
}

func (e exchange) request() *contract.Request {
	address, _ := url.Parse(cmp.Or(e.url, "/a"))
	req := &contract.Request{Method: cmp.Or(e.method, "GET"), URL: address, Header: http.Header{}, Body: []byte(e.sent), ToApp: address.Host == ""}
	if e.header != nil {
		req.Header = e.header
	}
	req.Header.Set("Content-Type", cmp.Or(e.sentType, "application/json"))
	return req
}

func check(d contract.Document, e exchange) contract.Report {
	header := http.Header{"Content-Type": {cmp.Or(e.mediaType, "application/json; charset=utf-8")}}
	header.Set(e.answerHeader[0], e.answerHeader[1])
	return d.Check(e.request(), &contract.Response{Status: cmp.Or(e.status, 200), Header: header, Read: func() ([]byte, error) { return []byte(e.body), nil }})
}

// names returns those of the findings, less their operation and status.
func names(d contract.Document, e exchange) (found []string) {
	for _, f := range check(d, e).Findings {
		found = append(found, strings.SplitN(f.Name, " ", 4)[3])
	}
	return found
}

const pets = `s:
  Pet: {oneOf: [{$ref: "#/s/Cat"}, {$ref: "#/s/Dog"}], discriminator: {propertyName: kind, mapping: {cat: "#/s/Cat"}}}
  Cat: {allOf: [{$ref: "#/s/Pet"}, {properties: {lives: {type: integer}}}]}
  Dog: {properties: {name: {type: string}}}
  Text: {$anchor: text, type: string}
  Two: {type: object, properties: {a: {type: string}, b: {type: string}}}`

var schemaCases = []struct{ version, schema, body, found string }{
	{"3.0.3", `{type: integer}`, `9007199254740993`, ""},
	{"3.0.3", `{type: integer}`, `1.5`, "body is number"},
	{"3.0.3", `{type: string}`, `null`, "body is null"},
	{"3.0.3", `{type: string, enum: [a], nullable: true}`, `null`, ""},
	{"3.0.3", `{nullable: true, allOf: [{$ref: "#/s/Two"}]}`, `{"a": 1, "b": 2}`, "body.a is number, body.b is number"},
	{"2.0", `{type: string, x-nullable: true}`, `null`, ""},
	{"3.1.0", `{type: string, nullable: true}`, `null`, "body is null"},
	{"3.1.0", `{type: [string, "null"]}`, `null`, ""},
	{"3.1.0", `{anyOf: [{$ref: "#/s/Two"}, {type: "null"}]}`, `{"a": 1, "b": null}`, "body.a is number, body.b is null"},
	{"3.1.0", `{anyOf: [{type: string}, {type: "null"}]}`, `1`, "body fails anyOf"},
	{"3.1.0", `{oneOf: [{type: number}, {type: integer}]}`, `1`, "body fails oneOf"},
	{"3.0.3", `{minimum: 1, exclusiveMinimum: true}`, `1`, "body fails exclusiveMinimum"},
	{"3.0.3", `{maximum: 1, exclusiveMaximum: false}`, `1`, ""},
	{"3.1.0", `{exclusiveMaximum: 1}`, `1`, "body fails exclusiveMaximum"},
	{"3.0.3", `{$ref: "#/s/Text", maxLength: 1}`, `"ab"`, ""},
	{"3.1.0", `{$ref: "#text", maxLength: 1}`, `"ab"`, "body fails maxLength"},
	{"3.1.0", `{prefixItems: [{type: string}], items: false}`, `["a", 1]`, "body[] is unexpected"},
	{"3.1.0", `{allOf: [{$ref: "#/s/Two"}], unevaluatedProperties: false}`, `{"a": "", "c": 1}`, "body.c is unexpected"},
	{"3.0.3", `{required: [a, b], additionalProperties: false}`, `{"c": 1, "d": 1}`, "body.c is unexpected, body.d is unexpected, body.a is missing, body.b is missing"},
	{"3.0.3", `{items: {$ref: "#/s/Two"}}`, `[{"a": 1}, {"a": 2}, {"a": null}]`, "body[].a is number, body[].a is null"},
	{"3.0.3", `{format: date-time}`, `"yesterday"`, "body fails format"},
	{"3.0.3", `{enum: [2024-01-02, no]}`, `"2024-01-02"`, ""},
	{"3.0.3", `{pattern: "^(?!x)"}`, `"x"`, "body fails pattern"},
	{"3.0.3", `{not: {type: string}}`, `""`, "body fails not"},
	{"3.0.3", `{<<: {type: string, maxLength: 1}, maxLength: 2}`, `"abc"`, "body fails maxLength"},
	{"3.0.3", `{required: [p], properties: {p: {writeOnly: true}}}`, `{}`, ""},
	{"3.0.3", `{properties: {p: {writeOnly: true}}}`, `{"p": 1}`, "body.p is unexpected"},
	{"3.0.3", `{$ref: "#/s/Pet"}`, `{"kind": "cat", "lives": 9}`, ""},
	{"3.0.3", `{$ref: "#/s/Pet"}`, `{"kind": "cat", "lives": "9"}`, "body.lives is string"},
	{"3.0.3", `{$ref: "#/s/Pet"}`, `{"kind": "Dog", "name": 1}`, "body.name is number"},
	{"3.0.3", `{$ref: "#/s/Pet"}`, `{"kind": "fish"}`, "body fails oneOf"},
	{"3.0.3", `{type: object}`, `{"a": `, "body is malformed"},
	{"3.0.3", `{type: object}`, ``, "body is missing"},
	{"3.0.3", `{type: object}`, "\uFEFF{}", ""},
	{"3.0.3", `{properties: {a: string}}`, `{}`, ""},
	{"3.0.3", `{properties: {a: string, b: {type: String}}}`, `{"a": "", "b": ""}`, "body.a is unchecked, body.b is unchecked"},
	{"3.1.0", `{type: [string, null]}`, `null`, ""},
	{"3.1.0", `{anyOf: [{type: string}, {type: null}]}`, `1`, "body fails anyOf"},
	{"3.1.0", `{$dynamicRef: "#x"}`, `{}`, "body is unchecked"},
	{"3.0.3", `{not: {type: String}}`, `""`, "body is unchecked"},
	{"3.0.3", `{oneOf: [{type: String}, {type: string}]}`, `""`, "body is unchecked"},
	{"3.0.3", `{anyOf: [{type: String}, {type: string}]}`, `""`, ""},
	{"3.0.3", `{description: anything}`, `null`, ""},
	{"3.0.3", `{maximum: 9007199254740992}`, `9007199254740993`, "body fails maximum"},
	{"3.0.3", `{maximum: 1}`, `1e308`, "body fails maximum"},
	{"3.0.3", `{maximum: 1}`, `1e999999999`, "body fails maximum"},
	{"3.0.3", `{type: integer, maximum: 1}`, `-1e999999999`, ""},
	{"3.0.3", `{type: integer}`, `1e-999999999`, "body is number"},
	{"3.0.3", `{multipleOf: 3}`, `1e999999999`, "body is unchecked"},
	{"3.0.3", `{maximum: 1}`, strings.Repeat("1", 1001), "body is unchecked"},
	{"3.0.3", `{minimum: 1e-99999}`, `1`, "body is unchecked"},
	{"3.0.3", `{allOf: [{required: [a]}], required: [b]}`, `{}`, "body.b is missing, body.a is missing"},
	{"3.0.3", `{format: date, maxLength: 1}`, `"ab"`, "body fails maxLength, body fails format"},
	{"3.0.3", `{type: [string, string], required: [a, a, 1], allOf: [], items: [], minLength: -1, maxLength: 1e30, pattern: null, uniqueItems: null}`, `"a"`, ""},
	{"3.1.0", `{allOf: [{$ref: "#/s/Two"}], unevaluatedProperties: false}`, `{"a": 1, "b": ""}`, "body.a is number"},
	{"3.1.0", `{additionalProperties: {propertyNames: {maxLength: 1}}}`, `{"a": {"bb": 1}, "c": {}, "d": {}}`, "body.a fails propertyNames"},
	{"3.0.3", `{enum: [a], maxLength: 1}`, `"bb"`, "body fails maxLength, body fails enum"},
	{"3.1.0", `{dependentRequired: {a: [b]}}`, `{"a": 1}`, "body.b is missing"},
	{"3.1.0", `{properties: {"a/b %41~": {type: string}}}`, `{"a/b %41~": 1}`, `body["a/b %41~"] is number`},
	{"3.1.0", `{oneOf: [{properties: {n: {type: string}, k: {const: a}}}, {properties: {n: {type: boolean}, k: {const: b}}}]}`, `{"n": 1, "k": "b"}`, "body.n is number"},
}

// OAS-1
func TestEachVersionsSchemasListEveryMisfit(t *testing.T) {
	for _, c := range schemaCases {
		d := mustRead(t, answering(c.version, c.schema, pets))
		assert.Equal(t, c.found, strings.Join(names(d, exchange{body: c.body}), ", "), "%s %s on %s", c.version, c.schema, c.body)
	}
}

func TestAnAnswersStatusTypeAndHeadersAreChecked(t *testing.T) {
	d := mustRead(t, `openapi: 3.0.0
paths:
  /a:
    get:
      responses:
        200:
          content:
            application/json: &object {schema: {type: object}}
            application/xml: *object
            text/plain: {schema: {type: integer}}
            image/*: {schema: {type: string, format: binary}}
        201: {headers: {X-Total: {required: true, schema: {type: integer}}}}
        4xx: {content: {"*/*": *object}}
        default: {}`)
	for found, e := range map[string]exchange{
		"content-type is text/html": {mediaType: "text/html"},
		"body is unchecked":         {mediaType: "application/xml"},
		"body is string":            {mediaType: "text/html", status: 404, body: "<p>"},
		"body is array":             {mediaType: "application/problem+json", status: 404, body: "[]"},
		"header.X-Total is missing": {status: 201},
		"header.X-Total is string":  {status: 201, answerHeader: [2]string{"x-total", "many"}},
	} {
		assert.Equal(t, []string{found}, names(d, e))
	}
	for covers, e := range map[string]exchange{
		"200":     {mediaType: "text/plain", body: "12"},
		"201":     {status: 201, answerHeader: [2]string{"x-total", "3"}, body: "anything"},
		"4XX":     {status: 422, body: "{}"},
		"default": {status: 500},
	} {
		assert.Equal(t, contract.Report{Covers: "GET /a " + covers}, check(d, e))
	}
	assert.Empty(t, names(d, exchange{mediaType: "image/png"}))
}

const parameters = `openapi: 3.0.0
paths:
  /a:
    parameters: [{name: n, in: query, schema: {type: string}}]
    get:
      parameters:
        - {name: n, in: query, required: true, schema: {type: integer, maximum: 9}}
        - {name: list, in: query, explode: false, schema: &numbers {type: array, items: {type: integer}}}
        - {name: each, in: query, schema: *numbers}
        - {name: deep, in: query, style: deepObject, schema: &filter {type: object, properties: {on: {type: boolean}}}}
        - {name: flat, in: query, schema: *filter}
        - {name: json, in: query, content: {application/json: {schema: *filter}}}
        - {name: X-Count, in: header, schema: {type: integer}}
        - {name: size, in: cookie, schema: {enum: [1, 2]}}
      responses: &any {default: {}}
    post:
      requestBody:
        required: true
        content:
          application/json: &note {schema: {required: [id, n], properties: {id: {readOnly: true}, n: {type: integer}}}}
          application/x-www-form-urlencoded: *note
      responses: *any
  /a/{ids}:
    get:
      parameters: [{name: ids, in: path, style: label, explode: true, schema: *numbers}]
      responses: *any`

// OAS-1
func TestARequestThatTheAppTakesMustFit(t *testing.T) {
	d := mustRead(t, parameters)
	const form = "application/x-www-form-urlencoded"
	for _, e := range []exchange{
		{url: "/a?n=07&list=1,2&each=1&each=2&deep[on]=true&on=false&json={}&other=x", header: http.Header{"X-Count": {"1"}, "Cookie": {"size=2"}}},
		{url: "/a/.1.2"},
		{method: "POST", sent: `{"n": 1}`},
		{method: "POST", sent: "n=1", sentType: form},
	} {
		assert.Empty(t, names(d, e), e)
	}
	for found, e := range map[string]exchange{
		"query.n is missing":         {},
		"query.n fails maximum":      {url: "/a?n=10"},
		"query.list[] is string":     {url: "/a?n=1&list=1,x"},
		"query.each[] is string":     {url: "/a?n=1&each=1&each=x"},
		"query.deep.on is string":    {url: "/a?n=1&deep[on]=x"},
		"query.flat.on is string":    {url: "/a?n=1&on=x"},
		"query.json.on is number":    {url: `/a?n=1&json={"on":1}`},
		"header.X-Count is string":   {url: "/a?n=1", header: http.Header{"X-Count": {"x"}}},
		"cookie.size fails enum":     {url: "/a?n=1", header: http.Header{"Cookie": {"size=3"}}},
		"path.ids[] is string":       {url: "/a/.1.x"},
		"body is missing":            {method: "POST"},
		"body.n is missing":          {method: "POST", sent: "{}"},
		"body.n is string":           {method: "POST", sent: "n=x", sentType: form},
		"content-type is text/plain": {method: "POST", sent: "{}", sentType: "text/plain"},
	} {
		assert.Equal(t, []string{"request." + found}, names(d, e))
		e.status = http.StatusBadRequest
		assert.Empty(t, names(d, e), "when it is refused")
	}
}

func TestVersion2HasItsOwnWayWithParameters(t *testing.T) {
	d := mustRead(t, `swagger: 2.0
basePath: /v1/
produces: [text/plain]
parameters: {ids: {name: ids, in: query, type: array, collectionFormat: pipes, items: {type: integer}}}
paths:
  /a:
    post:
      parameters: [{$ref: "#/parameters/ids"}, {name: n, in: formData, type: integer, required: true}]
      responses: {200: {}, 404: {schema: {type: object}}}
    put:
      parameters: [{name: b, in: body, schema: {type: object}}]
      responses: {200: {}}`)
	post := exchange{method: "POST", url: "/v1/a?ids=1|2", sentType: "application/x-www-form-urlencoded", sent: "n=1"}
	assert.Empty(t, names(d, post))
	post.url, post.sent = "/v1/a?ids=1,2", "m=1"
	assert.Equal(t, []string{"request.query.ids[] is string", "request.body.n is missing"}, names(d, post))
	post.status, post.body = 404, "[]"
	assert.Equal(t, []string{"body is array"}, names(d, post))
	assert.Equal(t, []string{"request.body is array"}, names(d, exchange{method: "PUT", url: "/v1/a", sent: "[]"}))
}

func TestARequestFindsItsOperation(t *testing.T) {
	d := mustRead(t, `openapi: 3.0.0
servers:
  - url: https://api.example.com/{version}/
    variables: {version: {default: v1, enum: [v1, v2]}}
paths:
  /: {get: {}}
  /users/{id}: {get: {}, delete: {}}
  /users/{id}.{format}: {get: {}}
  /users/me: {get: {}}
  /health: {servers: [{url: /}], get: {}}`)
	for request, want := range map[string]string{
		"GET /v1":                                 "GET /",
		"GET /v1/users/7":                         "GET /users/{id}",
		"GET /v2/users/a%2Fb":                     "GET /users/{id}",
		"GET /v1/users/7.json":                    "GET /users/{id}.{format}",
		"GET /v1/users/me":                        "GET /users/me",
		"DELETE /v1/users/me":                     "DELETE /users/{id}",
		"GET /health":                             "GET /health",
		"GET https://api.example.com/v1/users/me": "GET /users/me",
		"GET https://cdn.example.com/v1/users/me": "",
		"GET /v1/health":                          "",
		"GET /v1/users/":                          "",
		"GET /v11/users/me":                       "",
	} {
		method, address, _ := strings.Cut(request, " ")
		got, _ := d.Find(exchange{method: method, url: address}.request())
		assert.Equal(t, want, got, request)
	}
}

func TestASchemaThatAppliesTooManyOthersIsGivenUp(t *testing.T) {
	var doubling []string
	for i := range 60 {
		doubling = append(doubling, fmt.Sprintf(`s%d: {allOf: [{$ref: "#/s%d"}, {$ref: "#/s%[2]d"}]}`, i, i+1))
	}
	d := mustRead(t, answering("3.0.0", `{$ref: "#/s0"}`, append(doubling, "s60: {}")...))
	assert.Equal(t, []string{"body is unchecked"}, names(d, exchange{body: "1"}))

	d = mustRead(t, answering("3.0.0", `{$ref: "#/s"}`, `s: {allOf: [{items: {$ref: "#/s"}}, {items: {$ref: "#/s"}}]}`))
	deep := strings.Repeat("[", 40) + strings.Repeat("]", 40)
	assert.Equal(t, []string{"body is unchecked"}, names(d, exchange{body: deep}), "when they double with each level of the value")
}

// taking returns a document whose GET /a and GET /a/{p} have one parameter, which is named p.
func taking(version, parameter string) string {
	key := "openapi"
	if version == "2.0" {
		key = "swagger"
	}
	return fmt.Sprintf(`%s: %s
numbers: &numbers {type: array, items: {type: integer}}
filter: &filter {type: object, properties: {n: {type: integer}, list: *numbers, inner: {properties: {n: {type: integer}}}}}
paths:
  /a: &item {get: {parameters: [{name: p, %s}], responses: {200: {}}}}
  /a/{p}: *item`, key, version, parameter)
}

var styleCases = []struct{ version, parameter, url, found string }{
	{"3.0.3", `in: path, schema: *numbers`, "/a/1,2", ""},
	{"3.0.3", `in: path, schema: *filter`, "/a/n,x", "path.p.n is string"},
	{"3.0.3", `in: path, schema: *filter`, "/a/other", "path.p is malformed"},
	{"3.0.3", `in: path, explode: true, schema: *filter`, "/a/n=1,list=2", ""},
	{"3.0.3", `in: path, style: label, schema: {type: integer}`, "/a/.1", ""},
	{"3.0.3", `in: path, style: label, schema: {type: integer}`, "/a/1", "path.p is malformed"},
	{"3.0.3", `in: path, style: matrix, schema: *numbers`, "/a/;p=1,x", "path.p[] is string"},
	{"3.0.3", `in: path, style: matrix, explode: true, schema: *numbers`, "/a/;p=1;p=2", ""},
	{"3.0.3", `in: path, style: matrix, explode: true, schema: *filter`, "/a/;n=x", "path.p.n is string"},
	{"3.0.3", `in: query, schema: {type: boolean}`, "/a?p=1", "query.p is string"},
	{"3.0.3", `in: query, schema: {type: integer}`, "/a?p=", "query.p is string"},
	{"3.0.3", `in: query, schema: {type: integer}, allowEmptyValue: true`, "/a?p=", ""},
	{"3.0.3", `in: query, schema: {type: string}, required: true`, "/a?p=", ""},
	{"3.0.3", `in: query, schema: *numbers`, "/a?p=", "query.p[] is string"},
	{"3.0.3", `in: query, schema: *numbers`, "/a?p=[1,2]", ""},
	{"3.0.3", `in: query, schema: *numbers, explode: false`, "/a?p=1,2&p=x", "query.p[] is string"},
	{"3.0.3", `in: query, schema: *numbers, style: spaceDelimited`, "/a?p=1%202", ""},
	{"3.0.3", `in: query, schema: *numbers, style: unheard`, "/a?p=1&p=2", ""},
	{"3.0.3", `in: query, schema: *filter`, "/a?p=other&n=x", "query.p.n is string"},
	{"3.0.3", `in: query, schema: *filter, explode: false`, "/a?p=n,x", "query.p.n is string"},
	{"3.0.3", `in: query, schema: *filter, style: deepObject`, "/a?p[list][]=1&p[list][]=x", "query.p.list[] is string"},
	{"3.0.3", `in: query, schema: *filter, style: deepObject`, "/a?p[list]=1&p[list]=2&p[n]=1&p[n]=2", ""},
	{"3.0.3", `in: query, schema: *filter, style: deepObject`, "/a?p[inner][n]=x", "query.p.inner.n is string"},
	{"3.0.3", `in: query, schema: *filter, style: deepObject`, "/a?p[n]=1&p[n][m]=2", "query.p is malformed"},
	{"3.0.3", `in: query, schema: *filter, style: deepObject, required: true`, "/a", "query.p is missing"},
	{"2.0", `in: query, <<: *numbers`, "/a?p=1,2&p=3", ""},
	{"2.0", `in: query, <<: *numbers, collectionFormat: multi`, "/a?p=1,2", "query.p[] is string"},
	{"2.0", `in: query, <<: *numbers, collectionFormat: tsv`, "/a?p=1%092", ""},
	{"2.0", `in: path, <<: *numbers, collectionFormat: ssv`, "/a/1%202", ""},
}

func TestEachStyleOfParameterIsRead(t *testing.T) {
	for _, c := range styleCases {
		found := strings.Join(names(mustRead(t, taking(c.version, c.parameter)), exchange{url: c.url}), ", ")
		assert.Equal(t, c.found, strings.TrimPrefix(found, "request."), "%s on %s", c.parameter, c.url)
	}
}

func TestAValueThatMayBeASecretIsNotQuoted(t *testing.T) {
	for _, schema := range []string{`*filter`, `{format: password, enum: [a]}`, `{format: password, pattern: ^a}`} {
		d := mustRead(t, taking("3.0.3", "in: query, explode: false, schema: "+schema))
		findings := check(d, exchange{url: "/a?p=hunter22"}).Findings
		assert.Len(t, findings, 1)
		assert.NotContains(t, fmt.Sprint(findings), "hunter22")
	}
}

func TestAFormsFieldsAreReadInTheirEncoding(t *testing.T) {
	d := mustRead(t, `openapi: 3.0.0
paths:
  /a:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              additionalProperties: false
              properties: {ids: {items: {type: integer}}, meta: {properties: {n: {type: integer}}}}
            encoding: {ids: {explode: false}, meta: {style: deepObject}}
      responses: {200: {}}`)
	post := exchange{method: "POST", sentType: "application/x-www-form-urlencoded", sent: "ids=1,2&meta[n]=1"}
	assert.Empty(t, names(d, post))
	post.sent = "ids=1,x&meta[n]=x&other=1"
	assert.Equal(t, []string{"request.body.ids[] is string", "request.body.meta.n is string", "request.body.other is unexpected"}, names(d, post))
}

func TestChecksInParallelKeepTheirOwnFindings(t *testing.T) {
	d := mustRead(t, answering("3.0.3", `{items: {$ref: "#/s/Pet"}, pattern: "("}`, pets))
	var checks sync.WaitGroup
	for body, found := range map[string]string{
		`[{"kind": "cat", "lives": 9}]`:   "",
		`[{"kind": "cat", "lives": "9"}]`: "body[].lives is string",
		`"text"`:                          "body is unchecked",
	} {
		checks.Go(func() {
			for range 100 {
				assert.Equal(t, found, strings.Join(names(d, exchange{body: body}), ", "))
			}
		})
	}
	checks.Wait()
}
