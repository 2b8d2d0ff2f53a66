package openapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seqtest/seqtest/internal/contract"
	"github.com/seqtest/seqtest/internal/openapi"
)

// read loads the first of some files, which are given as names and texts in turn.
func read(t testing.TB, files ...string) (contract.Document, error) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]), 0o600))
	}
	return new(openapi.Loader).ReadFile(filepath.Join(dir, files[0]))
}

func mustRead(t testing.TB, text string) contract.Document {
	t.Helper()
	d, err := read(t, "api.yaml", text)
	require.NoError(t, err)
	return d
}

// answering returns a document whose GET /a answers with a schema, which is on line 7.
func answering(version, schema string, more ...string) string {
	if version == "2.0" {
		return "swagger: '2.0'\npaths:\n /a:\n  get:\n   responses:\n    200:\n     schema: " + schema + "\n" + strings.Join(more, "\n")
	}
	return "openapi: " + version + "\npaths:\n /a:\n  get:\n   responses:\n    200:\n     content: {application/json: {schema: " + schema + "}}\n" + strings.Join(more, "\n")
}

func aliasBomb() string {
	text := "openapi: 3.0.0\na0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	return text
}

var broken = []struct{ name, text, says string }{
	{"api.json", "{\n\"openapi\": \"3.0.0\"\n\"paths\": {}}", "api.json:3: "},
	{"api.yaml", "openapi: 3.0.0\npaths:\n\t/a: {}", "api.yaml:3: invalid YAML"},
	{"api.yaml", "openapi: 3.0.0\n---\nopenapi: 3.0.0", "api.yaml:2: a second YAML document"},
	{"api.yaml", " \n", "api.yaml:1: it is empty"},
	{"api.yaml", "# nothing", "api.yaml:1: it is empty"},
	{"api", "<!doctype html>", "api:1: it is HTML"},
	{"api.yaml", "openapi: 3.0.0\n# caf\xe9", "api.yaml:2: byte 0xE9 is not UTF-8"},
	{"api.yaml", "name: x", `api.yaml:1: it has neither "openapi" nor "swagger"`},
	{"api.yaml", "\nopenapi: 4.0.0", `api.yaml:2: "openapi" is "4.0.0", but only`},
	{"api.yaml", "swagger: 1.2", `"swagger" is 1.2, but only`},
	{"api.yaml", "openapi: 3.1.0\npaths: {}", "api.yaml:2: it has no operations"},
	{"api.yaml", "openapi: 3.1.0\npaths:\n /a:\n  get: [1]", "api.yaml:4: an operation must be an object, not an array"},
	{"api.yaml", "openapi: 3.1.0\npaths:\n /a:\n  get: {parameters: {name: n}}", `api.yaml:4: "parameters" must be an array, not an object`},
	{"api.yaml", "openapi: 3.1.0\npaths:\n /a:\n  get: {responses: {200: {headers: [a]}}}", `api.yaml:4: "headers" must be an object, not an array`},
	{"api.yaml", "openapi: 3.1.0\npaths:\n /a:\n  put: {requestBody: {required: [a]}}", `api.yaml:4: "required" must be a boolean, not an array`},
	{"api.yaml", answering("3.0.0", `{$ref: "#/s/Nte"}`, "s: {Note: {}}"), `api.yaml:7: $ref "#/s/Nte" leads to nothing; did you mean "Note"?`},
	{"api.yaml", answering("3.0.0", `{$ref: "#/a"}`, `a: {$ref: "#/b"}`, `b: {$ref: "#/a"}`), "without end"},
	{"api.yaml", answering("3.0.0", `{$ref: gone.yaml}`), `api.yaml:7: $ref "gone.yaml": `},
	{"api.yaml", answering("3.0.0", `{$ref: .}`), "it is a folder, not a file"},
	{"api.yaml", answering("2.0", "\n      $ref: #/s/Note", "s: {Note: {}}"), `api.yaml:8: "$ref" has no value; one that starts with # needs quotes`},
	{"api.yaml", "openapi: 3.1.0\npaths:\n /a:\n  get:\n   parameters:\n   - $ref: #/p", `api.yaml:6: "$ref" has no value`},
	{"api.yaml", "openapi: 3.1.0\npaths:\n /a:\n  get: {responses: {200: {$ref: 5}}}", `api.yaml:4: "$ref" must be a string, not a number`},
	{"api.yaml", "a: &a [*a]", "api.yaml:1: "},
}

func TestABrokenDocumentIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range broken {
		_, err := read(t, c.name, c.text)
		assert.ErrorContains(t, err, c.says)
	}
	_, err := read(t, "api.yaml", aliasBomb())
	assert.ErrorContains(t, err, "with its aliases expanded")
	_, err = read(t, "api.json", strings.Repeat(" ", 16<<20+1))
	assert.ErrorContains(t, err, "api.json: the document is larger than the limit of 16 MiB")
}

func TestAKeywordOfTheWrongKindIsNeverDropped(t *testing.T) {
	for schema, want := range map[string]string{
		`{properties: {a: {maximum: "4.5"}}}`:                       "body.a fails maximum",
		`{properties: {b: {minLength: "2"}}}`:                       "body.b fails minLength",
		`{required: [a, 200]}`:                                      "body[] is missing",
		`{properties: {a: {maximum: n/a}}}`:                         "body.a is unchecked",
		`{properties: {a: {maximum: 5, exclusiveMaximum: "true"}}}`: "body.a fails exclusiveMaximum",
		`{properties: {a: {exclusiveMaximum: maybe}}}`:              "body.a is unchecked",
		`{properties: {a: {writeOnly: yes}}}`:                       "body.a is unexpected",
		`{properties: {a: {}}, additionalProperties: "false"}`:      "body.b is unexpected",
		`{properties: {c: {required: true}}}`:                       "body.c is missing",
		`{properties: {a: {$ref: 5}}}`:                              "body.a is unchecked",
		`{properties: {$ref: "#/paths"}}`:                           "body is unchecked",
		`{dependentRequired: {a: c}}`:                               "body is unchecked",
		`{required: [[a, c]]}`:                                      "body is unchecked",
		`{properties: {b: {enum: "y, z"}}}`:                         "body.b is unchecked",
		`{properties: {b: {pattern: 12}}}`:                          "body.b is unchecked",
		`{required: c}`:                                             "body is unchecked",
		`{properties: [{a: {type: string}}]}`:                       "body is unchecked",
		`{allOf: {properties: {a: {type: string}}}}`:                "body is unchecked",
	} {
		d := mustRead(t, "openapi: 3.0\npaths: {/a: {get: {responses: {200: {content: {application/json: {schema: "+schema+"}}}}}}}")
		assert.Equal(t, []string{want}, names(d, exchange{url: "/a", body: `{"a": 5, "b": "x"}`}), schema)
	}
}

func TestWhatGeneratorsWriteForNothingSaysNothing(t *testing.T) {
	for _, schema := range []string{
		`[]`, `{properties: []}`, `{required: {}}`, `{enum: {}}`, `{required: [a, null]}`, `{additionalProperties: []}`, `{$ref: null}`,
		`{properties: {a: {nullable: "true", type: string}, c: {required: no}}}`,
	} {
		assert.Empty(t, names(mustRead(t, answering("3.0.0", schema)), exchange{body: `{"a": null}`}), schema)
	}
}

func TestABooleanMayBeInQuotesOutsideASchemaToo(t *testing.T) {
	d := mustRead(t, `openapi: 3.0
paths:
  /a:
    parameters: {}
    post:
      parameters: [{name: n, in: query, required: yes}, {name: m, in: query, required: "false"}]
      requestBody: {required: "true", content: {application/json: []}}
      responses: {200: {content: [], headers: {X-Id: {required: "True"}}}}`)
	assert.ElementsMatch(t, []string{"request.query.n is missing", "request.body is missing", "header.X-Id is missing"}, names(d, exchange{method: "POST"}))

	d = mustRead(t, `{swagger: 2.0, paths: {/a: {get: {parameters: [{name: n, in: query, type: integer, required: no}], responses: {200: {}}}}}}`)
	assert.Empty(t, names(d, exchange{url: "/a?n=1"}))
}

func TestFlawsThatNoExchangeMeetsAreLetBe(t *testing.T) {
	d := mustRead(t, `openapi: 3.0
unknown: 1
paths:
  x-note: text
  /empty:
  /a/{id}:
    get:
      operationId: twice
      parameters: [{name: other, in: path, required: true}, {name: q, in: nowhere}, {name: r, in: query}]
      responses:
        x-note: text
        200:
          content:
            application/json:
              example: {$ref: "#/nowhere"}
              schema:
                required: true
                properties:
                  a: {type: string, format: own, default: 5, minLength: null, enum: []}
                  a: {type: integer}
                  b: {pattern: "("}
                  $ref: {type: string}
    put: {operationId: twice}
components: {schemas: {Unused: {$ref: "#/nowhere"}}}`)
	assert.Empty(t, names(d, exchange{url: "/a/1", body: `{"a": 1}`}))
	assert.Equal(t, []string{"body is unchecked"}, names(d, exchange{url: "/a/1", body: `{"b": "x"}`}), "until one does")
}

func TestReferencesReachLocalFiles(t *testing.T) {
	d, err := read(t,
		"api.yaml", "openapi: 3.1.0\npaths:\n /a: {$ref: 'my%20paths/a.yaml'}\nid:\n type: integer",
		"my paths/a.yaml", "get: {responses: {200: {content: {application/json: {schema: {$ref: '../note.json#/a~1b'}}}}}}",
		"note.json", `{"a/b": {"properties": {`+"\n"+`"id": {"$ref": "api.yaml#/id"}, "text": {"type": "string"}, "next": {"$ref": "#/a~1b"}}}}`)
	require.NoError(t, err)
	assert.Len(t, d.Files(), 3)
	findings := check(d, exchange{body: `{"id": "x", "next": {"text": 1}}`}).Findings
	require.Len(t, findings, 2)
	assert.Equal(t, "api.yaml:5", filepath.Base(findings[0].At))
	assert.Equal(t, "note.json:2", filepath.Base(findings[1].At))
}

func TestARemoteReferenceIsNeverFetched(t *testing.T) {
	var asked atomic.Int32
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		fmt.Fprint(w, "{}")
	}))
	defer remote.Close()
	host := strings.TrimPrefix(remote.URL, "http://")
	for _, ref := range []string{remote.URL + "/s.json", "//" + host + "/s.json", "http://ada:hunter22@" + host + "/s.json"} {
		_, err := read(t, "api.yaml", answering("3.1.0", `{$ref: "`+ref+`"}`))
		require.ErrorContains(t, err, "api.yaml:7: ")
		assert.ErrorContains(t, err, "nothing is fetched")
		assert.NotContains(t, err.Error(), "hunter22")
	}

	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/remote":
			fmt.Fprint(w, answering("3.1.0", `{$ref: "`+remote.URL+`"}`))
		case "/local":
			fmt.Fprint(w, answering("3.1.0", `{$ref: loader.go}`))
		default:
			http.Redirect(w, r, remote.URL, http.StatusFound)
		}
	}))
	defer app.Close()
	for path, says := range map[string]string{"/remote": "nothing is fetched", "/local": "outside the document that the app serves", "/moved": "302"} {
		_, err := new(openapi.Loader).Fetch(t.Context(), app.Client(), app.URL+path)
		assert.ErrorContains(t, err, says)
	}
	assert.Zero(t, asked.Load())
}

func TestADocumentReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"api.yaml": answering("3.0.0", "{enum: [é]}"),
		"api.json": `{"swagger": "2.0", "paths": {"/a": {"get": {"responses": {"200":` + strings.Repeat("\n", 6) + `{"schema": {"enum": ["é"]}}}}}}}`,
	} {
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		require.NoError(t, err)
		for _, saved := range []string{text, "\uFEFF" + text, windows, wide} {
			d, err := read(t, name, saved)
			require.NoError(t, err)
			assert.Empty(t, names(d, exchange{body: `"é"`}))
			assert.Equal(t, name+":7", filepath.Base(check(d, exchange{body: `"e"`}).Findings[0].At))
		}
	}
}

// FuzzLoader serves the text, so that no reference in it can reach a file.
func FuzzLoader(f *testing.F) {
	for _, c := range broken {
		f.Add(c.text, `{}`)
	}
	for _, c := range schemaCases {
		f.Add(answering(c.version, c.schema, pets), c.body)
	}
	for _, c := range styleCases {
		f.Add(taking(c.version, c.parameter), `{}`)
	}
	f.Add(parameters, `{"n": 1}`)
	f.Fuzz(func(t *testing.T, text, body string) {
		d, err := new(openapi.Loader).Fetch(t.Context(), &http.Client{Transport: serving(text)}, "http://app.test/api")
		if err != nil {
			require.Regexp(t, `/api:\d+: `, err.Error())
			return
		}
		for _, o := range d.Outline().Operations {
			check(d, exchange{method: o.Method, url: "/a?n=1&list=1,2&p=n,1&p[list][]=1", sent: body, body: body})
			check(d, exchange{method: o.Method, url: "/a/1.2", sent: body, body: body})
		}
	})
}

type serving string

func (text serving) RoundTrip(*http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	_, err := recorder.WriteString(string(text))
	return recorder.Result(), err
}
