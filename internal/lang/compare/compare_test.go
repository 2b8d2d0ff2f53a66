package compare

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// value parses JSON, and gives undefined for "".
func value(t *testing.T, text string) jsonv.Value {
	t.Helper()
	if text == "" {
		return jsonv.Value{}
	}
	v, err := jsonv.Parse(text)
	require.NoError(t, err, text)
	return v
}

func TestCK2_Holds(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":1,"b":[2]}`, "equals", `{"b":[2.0],"a":1}`},
		{`null`, "equals", `null`},
		{`200`, "notEquals", `"200"`},
		{`""`, "exists"}, {`0`, "exists"}, {`false`, "exists"}, {`null`, "notExists"}, {``, "notExists"},
		{`"10"`, "gt", `"9"`}, {`" 1e1 "`, "gte", `10`}, {`-1`, "lt", `".5"`}, {`"a"`, "lte", `"a"`},
		{`9007199254740993`, "gt", `9007199254740992`},
		{`"😀"`, "lt", `"\uff5e"`},
		{`"a42"`, "contains", `42`}, {`[{"a":1}]`, "contains", `{"a":1}`}, {`["42"]`, "notContains", `42`},
		{`201`, "matches", `"^2(?!00)"`}, {`{"a":1}`, "matches", `"\"a\":1"`},
		{`{"a":{"b":1,"c":2},"d":[{"e":1,"f":2}]}`, "includes", `{"a":{"b":1},"d":[{"e":1}]}`},
		{`"{\"a\":null}"`, "includes", `{"a":null}`},
		{`"[1]"`, "schema", `{"type":"array","items":{"type":"integer"}}`},
		{`{"a":{"a":{}}}`, "schema", `{"$schema":"http://json-schema.org/draft-07/schema","properties":{"a":{"$ref":"#"}}}`},
	} {
		got, err := Check(value(t, c[0]), c[1], value(t, c[2]))
		require.NoError(t, err, c)
		assert.Equal(t, Outcome{Holds: true}, got, c)
	}
}

func TestCK2_DoesNotHold(t *testing.T) {
	long := strings.Repeat("é", 30)
	for _, c := range [][4]string{
		{`200`, "equals", `"200"`}, {`1`, "notEquals", `1`}, {`null`, "exists"}, {``, "exists"}, {`""`, "notExists"},
		{`3`, "gt", `3`}, {`2`, "gte", `3`}, {`3`, "lt", `3`}, {`"b"`, "lte", `"a"`},
		{`"abc"`, "contains", `"B"`}, {`[1]`, "notContains", `1`}, {`"abc"`, "matches", `"^b"`},
		{`"Zoe\u0308"`, "equals", `"Zo\u00eb"`, "the strings look alike, but compose their accents from different Unicode characters"},
		{`"a  b"`, "equals", `"a b"`, "the strings differ only in whitespace"},
		{`"` + long + `a"`, "equals", `"` + long + `"`, "the strings first differ at character 31"},
		{`{"a":[1,2],"x.y":1,"n":"1"}`, "equals", `{"a":[3],"b":2,"n":1}`,
			"a.length: got 2, want 1\na.0: got 1, want 3\nb: missing, want 2\n" + `n: got "1" (string), want 1 (number)` + "\n" + `["x.y"]: unexpected 1`},
		{`{"a":{}}`, "includes", `{"a":{"b":null}}`, "a.b: missing, want null"},
		{`{"a":[1,2]}`, "includes", `{"a":[1]}`, "a.length: got 2, want 1"},
		{`{}`, "schema", `{"required":["id"]}`, `required: missing properties: ["id"]`},
		{`{"a":[{"id":null}]}`, "schema", `{"properties":{"a":{"items":{"$ref":"#/$defs/x"}}},"$defs":{"x":{"properties":{"id":{"type":"integer"}}}}}`,
			`a.0.id: type: null has type "null", want "integer"`},
	} {
		got, err := Check(value(t, c[0]), c[1], value(t, c[2]))
		require.NoError(t, err, c)
		assert.Equal(t, Outcome{Why: c[3]}, got, c)
	}
}

func TestLongDiffIsCut(t *testing.T) {
	got, err := Check(value(t, `[0,0,0,0,0,0,0,0,0,0]`), "equals", value(t, `[1,1,1,1,1,1,1,1,1,1]`))
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(got.Why, "7: got 0, want 1\nand 2 more"), got.Why)
}

func TestP4_CannotBeEvaluated(t *testing.T) {
	check := func(c [4]string, leftAtFault bool) {
		got, err := Check(value(t, c[0]), c[1], value(t, c[2]))
		assert.ErrorContains(t, err, c[3], c)
		assert.False(t, got.Holds, c)
		var left *LeftError
		assert.Equal(t, leftAtFault, errors.As(err, &left), c)
	}
	for _, c := range [][4]string{
		{``, "notEquals", `1`, "no value"},
		{`null`, "notContains", `"a"`, "not null"},
		{`5`, "contains", `5`, "not 5 (number)"},
		{`""`, "lt", `1`, "cannot order"},
		{`"5"`, "lt", `"a"`, "cannot order"},
		{`"Infinity"`, "gt", `1`, "cannot order"},
		{`null`, "lte", `0`, "cannot order"},
		{`[]`, "includes", `{}`, "only an object"},
		{`"<p>"`, "includes", `{}`, "not JSON"},
		{`"<p>"`, "schema", `{}`, "not JSON"},
	} {
		check(c, true)
	}
	for _, c := range [][4]string{
		{`1`, "equal", `1`, `did you mean "equals"`},
		{`1`, "notEquals", ``, `needs "right"`},
		{`null`, "gt", `null`, "must be a number or a string"},
		{`"a"`, "matches", `"("`, "invalid regex"},
		{`"a"`, "matches", `null`, "must be a regex"},
		{`{}`, "includes", `[]`, "must be an object"},
		{`1`, "schema", `null`, "must be an object"},
		{`1`, "schema", `{"required":"id"}`, "invalid schema"},
		{`1`, "schema", `{"properties":{"a":{"maximum":"100"}}}`, `invalid schema: "maximum" cannot hold a JSON string`},
		{`1`, "schema", `{"properties":{"a":{"maximum":null}}}`, `at #/properties/a: "maximum" cannot be null`},
		{`1`, "schema", `{"not":{"type":"strng"}}`, `at #/not: unknown type "strng"`},
		{`1`, "schema", `{"$schema":"http://json-schema.org/draft-04/schema#"}`, "only draft-07 and 2020-12"},
		{`1`, "schema", `{"$ref":"#"}`, "refers to itself"},
		{`1`, "schema", `{"$ref":"#/$defs/a~1b","$defs":{"a/b":{"allOf":[{"$ref":"#/$defs/a~1b"}]}}}`, "refers to itself"},
		{`1`, "schema", `{"$anchor":"a","not":{"$ref":"#a"}}`, "refers to itself"},
		{`1`, "schema", `{"$dynamicAnchor":"a","$dynamicRef":"#a"}`, "refers to itself"},
		{`1`, "schema", `{"$id":"http://a.test/r","$ref":"b","$defs":{"b":{"$id":"b","$ref":"r"}}}`, "refers to itself"},
		{`1`, "schema", `{"$id":"urn:a:b","$ref":"#"}`, "refers to itself"},
		{`1`, "schema", `{"$id":"urn:a:b","$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/a"}}}`, "refers to itself"},
		{`1`, "schema", `{"$schema":"http://json-schema.org/draft-07/schema#","allOf":[{"$id":"#a","not":{"$ref":"#a"}}]}`, "refers to itself"},
	} {
		check(c, false)
	}
}

func TestSchemaFetchesNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the $ref was fetched") }))
	defer server.Close()
	_, err := Check(value(t, `1`), "schema", value(t, `{"$ref":"`+server.URL+`/s.json"}`))
	assert.ErrorContains(t, err, "nothing is fetched")
}

func TestWant(t *testing.T) {
	for op, want := range map[string]string{
		"equals": "3 (number)", "notEquals": "anything but 3 (number)", "gt": "more than 3", "matches": "a match for /3/", "exists": "any value but null",
	} {
		assert.Equal(t, want, Want(op, jsonv.NewInt(3)))
	}
	for _, op := range Operators() {
		assert.Equal(t, op != "exists" && op != "notExists", NeedsRight(op), op)
	}
}
