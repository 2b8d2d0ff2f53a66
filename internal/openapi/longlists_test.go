package openapi_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongListIsCheckedAnItemAtATime(t *testing.T) {
	list := func(count int, last string) string { return "[" + strings.Repeat("0,", count) + last + "]" }
	const tooMany = 500_001
	for _, c := range []struct{ schema, body, says string }{
		{`{items: {type: integer}, minItems: 1}`, list(tooMany, "1"), ""},
		{`{items: {type: integer}}`, list(60_000, `"a"`), "body.60000 is string"},
		{`{properties: {a: {items: {items: {$ref: "#/s/Text"}}}}}`, `{"a": [[` + strings.Repeat(`"",`, 60_000) + `1]]}`, "body.a.0.60000 is number"},
		{`{not: {items: {type: integer}}}`, list(60_000, `"a"`), ""},
		{`{maxItems: 60000}`, list(60_000, "1"), "body fails maxItems"},
		{`{minItems: 60000, contains: {const: 1}}`, list(60_000, "1"), ""},
		{`{items: {type: string}}`, list(60_000, "1"), "so many items do not fit that the rest were not looked at"},
		{`{contains: {const: 1}}`, list(tooMany, "1"), "it has over 500,000 values that must be checked together"},
		{`{uniqueItems: true}`, "[" + list(tooMany, "1") + "," + list(40, "2") + "]", "it has over 500,000 values"},
	} {
		var messages string
		for _, f := range check(mustRead(t, answering("3.1.0", c.schema, pets)), exchange{body: c.body}).Findings {
			messages += f.Message + "\n"
		}
		assert.Contains(t, messages, c.says, c.schema)
		assert.Equal(t, c.says == "", messages == "", "%s: %s", c.schema, messages)
	}
}
