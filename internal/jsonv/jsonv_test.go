package jsonv_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

func parse(t *testing.T, text string) jsonv.Value {
	t.Helper()
	v, err := jsonv.Parse(text)
	require.NoError(t, err)
	return v
}

func TestI6_PrintsAsJavaScriptDoes(t *testing.T) {
	for text, want := range map[string]string{
		` {"z": 1, "a": [true, null, {}]} `:   `{"z":1,"a":[true,null,{}]}`,
		`{"a":1,"b":2,"a":3}`:                 `{"a":3,"b":2}`,
		`[3.0, -0, 1e3, 1e21, 1e-7, 0.10]`:    `[3,0,1000,1e+21,1e-7,0.1]`,
		`9007199254740993`:                    `9007199254740993`,
		`"<&>\/\u00e9\ud83d\ude00\u000b\t\""`: `"<&>/é😀\u000b\t\""`,
	} {
		assert.Equal(t, want, parse(t, text).String())
	}
	assert.Equal(t, `a"b`, jsonv.NewString(`a"b`).Text())
	assert.Equal(t, `"42" (string)`, jsonv.NewString("42").Describe())
	assert.Equal(t, "undefined", jsonv.Value{}.Describe())
	assert.Equal(t, jsonv.Null, jsonv.NewNumber(math.NaN()).Kind())
	assert.Equal(t, "{\n  \"b\": [\n    1\n  ]\n}\n", string(parse(t, `{"a":0,"b":[1]}`).With("a", jsonv.Value{}).Indent()))
}

func TestF3_SyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "line 1, column 1: the text ends where a value should be",
		"{\r\n \"a\": 1,\r\n}":   "line 2, column 8: JSON allows no comma before }",
		"[1\r2]":                 "line 2, column 1: found '2' where a comma or ] should be",
		"{\n// note\n}":          "line 2, column 1: JSON has no comments",
		"{“a”: 1}":               "straight double quotes",
		`{"a" 1}`:                "a colon",
		`"C:\dir"`:               "column 4: invalid escape",
		"\"a\nb\"":               "not closed on its line",
		"\"a\tb\"":               "control character",
		"01":                     "01 is not a JSON number",
		"1e9999999999999999999":  "the exponent of 1e9999999999999999999 is too large",
		"{} {}":                  "the end of the text",
		strings.Repeat("[", 201): "column 201: JSON nests more than 200 deep",
	} {
		_, err := jsonv.Parse(text)
		var syntax *jsonv.SyntaxError
		require.ErrorAs(t, err, &syntax, text)
		assert.ErrorContains(t, err, want)
	}
	parse(t, strings.Repeat("[", 200)+strings.Repeat("]", 200))
}

func TestPositionsSurviveMapStrings(t *testing.T) {
	v := parse(t, "{\"k\": [\n  \"a\",\r\n 2]}")
	mapped, err := v.MapStrings(func(s jsonv.Value) (jsonv.Value, error) { return jsonv.NewString(s.Str() + "!"), nil })
	require.NoError(t, err)
	assert.Equal(t, `{"k":["a!",2]}`, mapped.String())
	assert.Equal(t, `{"k":["a",2]}`, v.String())
	items := mapped.Get("k").Items()
	assert.Equal(t, []int{2, 3, 3, 2}, []int{items[0].Line(), items[0].Column(), items[1].Line(), items[1].Column()})

	_, err = v.MapStrings(func(s jsonv.Value) (jsonv.Value, error) { return s, errors.New("no") })
	assert.EqualError(t, err, "no")
}

func TestWithAndWithoutCopy(t *testing.T) {
	v, one := parse(t, `{"a":0,"b":0}`), jsonv.NewInt(1)
	assert.Equal(t, `{"a":1,"b":0,"c":1}`, v.With("c", one).With("a", one).String())
	assert.Equal(t, `{"b":0}`, v.Without("a").Without("x").String())
	assert.Equal(t, `{"a":0,"b":0}`, v.String())
	assert.True(t, jsonv.Equal(parse(t, `{"a":1}`), parse(t, `["x"]`).With("a", one)))
}

func TestEqual(t *testing.T) {
	for pair, want := range map[string]bool{
		`[{"a":1,"b":[2]}, {"b":[2.0],"a":1}]`: true,
		`[200, "200"]`:                         false,
		`[[1,2], [2,1]]`:                       false,
		`[{"a":null}, {"b":null}]`:             false,
		`[9007199254740993, 9007199254740992]`: false,
	} {
		items := parse(t, pair).Items()
		assert.Equal(t, want, jsonv.Equal(items[0], items[1]), pair)
	}
}

func TestGoValuesKeepKeyOrder(t *testing.T) {
	var into struct {
		Z jsonv.Value `json:"z"`
		A jsonv.Value `json:"a,omitzero"`
	}
	require.NoError(t, parse(t, `{"z":{"y":1,"x":"<"}}`).Decode(&into))
	back, err := jsonv.Of(into)
	require.NoError(t, err)
	assert.Equal(t, `{"z":{"y":1,"x":"<"}}`, back.String())
}

// FuzzParse holds Parse to encoding/json, apart from the limits of depth and range.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null],"a":"\u00e9\n"}`, `[1,]`, `"\ud800"`, "1e999", "-0", "\"\xff\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := jsonv.Parse(text)
		if err != nil {
			limit := strings.Contains(err.Error(), "too large") || strings.Contains(err.Error(), "deep")
			require.True(t, limit || !json.Valid([]byte(text)), "refused valid JSON: %v", err)
			return
		}
		require.True(t, jsonv.Equal(v, parse(t, string(v.Indent()))))
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil { // a number is too large for a float
			require.True(t, json.Valid([]byte(text)))
			return
		}
		require.NoError(t, v.Decode(&got))
		if utf8.ValidString(text) {
			require.Equal(t, want, got)
		}
	})
}
