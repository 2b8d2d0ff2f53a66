package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongListIsCheckedAnItemAtATime(t *testing.T) {
	list := func(count int, last string) string { return "[" + strings.Repeat("0,", count) + last + "]" }
	const many, tooMany = 500_001, 5_000_001
	var distinct, keys strings.Builder
	for i := range 60_000 {
		fmt.Fprint(&distinct, i, ",")
		fmt.Fprintf(&keys, `"k%d": 0,`, i)
	}
	object := func(last string) string { return "{" + keys.String() + `"z": ` + last + "}" }
	for _, c := range []struct{ schema, body, says string }{
		{`{items: {type: integer}, minItems: 1}`, list(many, "1"), ""},
		{`{items: {type: integer}}`, list(60_000, `"a"`), "body.60000 is string"},
		{`{properties: {a: {items: {items: {$ref: "#/s/Text"}}}}}`, `{"a": [[` + strings.Repeat(`"",`, 60_000) + `1]]}`, "body.a.0.60000 is number"},
		{`{not: {items: {type: integer}}}`, list(60_000, `"a"`), ""},
		{`{maxItems: 60000}`, list(60_000, "1"), "body fails maxItems"},
		{`{minItems: 60000, contains: {const: 1}}`, list(60_000, "1"), ""},
		{`{items: {type: string}}`, list(60_000, "1"), "so many items do not fit that the rest were not looked at"},
		{`{not: {contains: {const: 1}}}`, list(60_000, "1"), "body fails not"},
		{`{not: {minItems: 100}}`, list(60_000, "1"), "body fails not"},
		{`{if: {contains: {const: 1}}, then: {maxItems: 5}}`, list(60_000, "1"), "body fails maxItems"},
		{`{oneOf: [{type: array}, {contains: {const: 1}}]}`, list(60_000, "1"), "body fails oneOf"},
		{`{not: {uniqueItems: true}}`, "[" + list(60_000, "1") + "," + list(60_000, "2") + "]", "body fails not"},
		{`{properties: {a: {const: ` + list(9_000, "1") + `}}}`, `{"a": ` + list(9_000, "1") + `, "b": ` + list(60_000, "2") + "}", ""},
		{`{uniqueItems: true}`, "[" + distinct.String() + "-1]", ""},
		{`{uniqueItems: true}`, "[" + distinct.String() + "7.0]", "body fails uniqueItems"},
		{`{type: object, additionalProperties: {type: integer}}`, object("1"), ""},
		{`{additionalProperties: {type: integer}}`, object(`"a"`), "body.z is string"},
		{`{additionalProperties: {items: {type: integer}}}`, object(list(60_000, `"a"`)), "body.z.60000 is string"},
		{`{additionalProperties: false}`, object("1"), "body.k0"},
		{`{not: {additionalProperties: false}}`, object("1"), ""},
		{`{required: [z], properties: {z: {type: string}}, additionalProperties: {type: integer}}`, object(`"a"`), ""},
		{`{not: {required: [z]}}`, object("1"), "body fails not"},
		{`{maxProperties: 5}`, object("1"), "body fails maxProperties"},
		{`{propertyNames: {pattern: ^k}}`, object("1"), "propertyNames"},
		{`{const: {}}`, object("1"), "body fails const"},
		{`{uniqueItems: true}`, "[" + object("1") + "," + object("2") + "]", ""},
		{`{contains: {const: 1}}`, list(many, "1"), ""},
		{`{contains: {const: 1}}`, list(tooMany, "1"), "it has over 5000000 values that must be checked together"},
	} {
		var messages string
		for _, f := range check(mustRead(t, answering("3.1.0", c.schema, pets)), exchange{body: c.body}).Findings {
			messages += f.Message + "\n"
		}
		assert.Contains(t, messages, c.says, "%.80s", c.schema)
		assert.Equal(t, c.says == "", messages == "", "%.80s: %s", c.schema, messages)
	}
}
