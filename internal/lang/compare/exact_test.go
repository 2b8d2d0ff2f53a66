package compare_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/compare"
)

func value(t *testing.T, text string) jsonv.Value {
	t.Helper()
	v, err := jsonv.Parse(text)
	require.NoError(t, err)
	return v
}

// FIX-11
func TestNumbersCompareByTheirDigits(t *testing.T) {
	for _, c := range []struct{ op, right, holds, fails string }{
		{"equals", "1e21", "1000000000000000000000.0", "1000000000000000000001"},
		{"equals", "1", "10e-1", "1.00000000000000000001"},
		{"equals", "0", "-0.0", "1e-999"},
		{"gt", "0.1", `"0.10000000000000000001"`, "0.100"},
		{"lt", "-1e999999999999", "-1.1e999999999999", "-9e999999999998"},
		{"contains", "1e400", "[10e399]", "[2e400]"},
		{"includes", `{"a": 9007199254740993.0}`, `"{\"a\": 9007199254740993}"`, `{"a": 9007199254740992}`},
		{"schema", `{"const": 9007199254740993}`, "9007199254740993", "9007199254740992"},
		{"schema", `{"enum": [[1e400]]}`, "[1e400]", "[1e401]"},
		{"schema", `{"minimum": 9007199254740993}`, "9007199254740993", "9007199254740992"},
		{"schema", `{"exclusiveMaximum": 1}`, "0.99999999999999999999", "1"},
		{"schema", `{"multipleOf": 0.01}`, "19.99", "19.991"},
		{"schema", `{"multipleOf": 3}`, "3e999999999999", "1e999999999999"},
		{"schema", `{"type": "integer"}`, "1e400", "1.00000000000000000001"},
		{"schema", `{"uniqueItems": true}`, "[9007199254740993, 9007199254740992]", `[{"a": 1, "b": 2}, {"b": 2.0, "a": 1}]`},
	} {
		for left, want := range map[string]bool{c.holds: true, c.fails: false} {
			outcome, err := compare.Check(value(t, left), c.op, value(t, c.right))
			require.NoError(t, err)
			assert.Equal(t, want, outcome.Holds, "%s %s %s", left, c.op, c.right)
		}
	}
}

// FIX-11
func TestMatchesRefusesNull(t *testing.T) {
	_, err := compare.Check(jsonv.NewNull(), "matches", jsonv.NewString(".+"))
	assert.ErrorAs(t, err, new(*compare.LeftError))
}

func TestEachKeywordOfASchemaIsApplied(t *testing.T) {
	const draft7 = `{"$schema": "http://json-schema.org/draft-07/schema#", `
	for _, c := range [][3]string{ // a schema, what fits it and what does not
		{`{"items": {"minlength": 2, "maxLength": 2, "pattern": "^é"}}`, `["éé", 1]`, `["é"]`},
		{`{"anyOf": [{"type": "null"}, {"minimum": 2}], "not": {"const": 3}}`, "2", "3"},
		{`{"oneOf": [{"minimum": 1}, {"minimum": 2}]}`, "1", "2"},
		{`{"if": {"minimum": 5}, "then": {"const": 6}, "else": {"const": 1}}`, "6", "2"},
		{`{"prefixItems": [{"const": 1}], "items": false}`, "[1]", "[1, 1]"},
		{`{"contains": {"const": 1}, "maxContains": 1, "unevaluatedItems": {"const": 2}}`, "[2, 1]", "[1, 3]"},
		{`{"contains": {"const": 1}, "minContains": 2}`, "[1, 1]", "[1]"},
		{`{"patternProperties": {"^a": true}, "additionalProperties": false}`, `{"ab": 1}`, `{"b": 1}`},
		{`{"allOf": [{"properties": {"a/b": true}}], "unevaluatedProperties": false}`, `{"a/b": 1}`, `{"b": 1}`},
		{`{"propertyNames": {"maxLength": 1}, "minProperties": 1}`, `{"a": 1}`, `{"ab": 1}`},
		{`{"dependentRequired": {"a": ["b"]}}`, `{"b": 1}`, `{"a": 1}`},
		{`{"dependentSchemas": {"a": {"required": ["b"]}}}`, `{"c": 1}`, `{"a": 1}`},
		{`{"$dynamicAnchor": "n", "type": "array", "items": {"$dynamicRef": "#n"}}`, "[[]]", "[[1]]"},
		{draft7 + `"items": [{"const": 1}], "additionalItems": {"const": 2}}`, "[1, 2]", "[1, 1]"},
		{draft7 + `"items": {"$ref": "#/definitions/a", "const": 0}, "definitions": {"a": {"const": 1}}}`, "[1]", "[0]"},
	} {
		for left, want := range map[string]bool{c[1]: true, c[2]: false} {
			outcome, err := compare.Check(value(t, left), "schema", value(t, c[0]))
			require.NoError(t, err)
			assert.Equal(t, want, outcome.Holds, "%s under %s", left, c[0])
		}
	}
}

// G2-5
func TestFormatsAreCheckedOnlyStrictly(t *testing.T) {
	for format, c := range map[string][2]string{
		"date":         {`"2024-02-29"`, `"2023-02-29"`},
		"date-time":    {`"2024-01-01T10:00:00.5+01:00"`, `"2024-01-01T10:00:00"`},
		"duration":     {`"P1DT2H"`, `"P1DT"`},
		"email":        {`"a.b+c@example.com"`, `"A <a@example.com>"`},
		"hostname":     {`"a-b.example"`, `"-a.example"`},
		"idn-hostname": {`"bücher.example"`, `"a..b"`},
		"ipv4":         {`"192.0.2.1"`, `"::1"`},
		"ipv6":         {`"::1"`, `"192.0.2.1"`},
		"uri":          {`"https://example.com/a?b"`, `"/a"`},
		"uuid":         {`"123e4567-e89b-12d3-a456-426614174000"`, `"123e4567"`},
		"json-pointer": {`"/a~1b"`, `"a"`},
		"regex":        {`"(?<=a)b"`, `"("`},
		"int32":        {`"not a number"`, "2147483648"},
		"byte":         {`"YQ=="`, `"!"`},
	} {
		schema := value(t, `{"items": {"format": "`+format+`"}}`)
		for left, want := range map[string]bool{"[" + c[0] + "]": true, "[" + c[1] + "]": false} {
			strict, err := compare.CheckStrictly(value(t, left), "schema", schema)
			require.NoError(t, err)
			assert.Equal(t, want, strict.Holds, "%s as %s", left, format)
			lax, err := compare.Check(value(t, left), "schema", schema)
			require.NoError(t, err)
			assert.True(t, lax.Holds)
		}
	}
}
