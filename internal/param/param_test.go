package param_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// A shout is read from text, which must be in upper case.
type shout struct {
	parsed bool
	Text   string
}

func (s *shout) UnmarshalText(text []byte) error {
	*s = shout{true, string(text)}
	if s.Text != strings.ToUpper(s.Text) {
		return errors.New("it is too quiet")
	}
	return nil
}

type corner struct {
	X float64 `json:"x" required:"true"`
}

type timing struct {
	Limit time.Duration `json:"limit" limit:"true"`
}

type order struct {
	Name  string         `json:"name" required:"true"`
	Count int            `json:"count" default:"1" min:"1" max:"9"`
	Size  string         `json:"size" enum:"small,large"`
	Gift  *bool          `json:"gift" default:"true"`
	Tags  []string       `json:"tags"`
	Stock map[string]int `json:"stock"`
	At    *corner        `json:"at" check:"true"`
	Call  shout          `json:"call"`
	Extra jsonv.Value    `json:"extra"`
	timing
}

func (o order) Validate() error {
	if o.Name == "nobody" {
		return errors.New("nobody cannot order")
	}
	return nil
}

func parse(t *testing.T, text string) jsonv.Value {
	t.Helper()
	v, err := jsonv.Parse(text)
	require.NoError(t, err)
	return v
}

const fullOrder = `{"name":"a","count":2,"size":"large","gift":false,"tags":["t"],"stock":{"a":0,"b":2},"at":{"x":0},"call":"HI","extra":[null],"limit":"2s"}`

func TestDecodeFillsEveryKindOfField(t *testing.T) {
	given := parse(t, fullOrder)
	got, err := param.Decode[order](given)
	require.NoError(t, err)
	assert.Equal(t, order{
		Name: "a", Count: 2, Size: "large", Gift: new(false), Tags: []string{"t"}, Stock: map[string]int{"a": 0, "b": 2},
		At: &corner{}, Call: shout{true, "HI"}, Extra: given.Get("extra"), timing: timing{2 * time.Second},
	}, got)
}

func TestDecodeGivesDefaultsToWhatIsLeftOutOrNull(t *testing.T) {
	got, err := param.Decode[order](parse(t, `{"name":"a","count":null}`))
	require.NoError(t, err)
	assert.Equal(t, order{Name: "a", Count: 1, Gift: new(true)}, got)
}

func TestDecodeSaysWhichParameterIsWrong(t *testing.T) {
	for given, want := range map[string]string{
		`"count":"2"`:        `"count" must be an integer, not "2" (string)`,
		`"count":1.5`:        `"count" must be an integer, not 1.5 (number)`,
		`"count":0`:          `"count" must be at least 1, not 0`,
		`"count":10`:         `"count" must be at most 9, not 10`,
		`"size":"larg"`:      `"size" must be one of small, large, not "larg"; did you mean "large"?`,
		`"tags":["a",1]`:     `"tags.1" must be a string, not 1 (number)`,
		`"stock":{"a":1e15}`: `"stock.a" is too large: 1000000000000000`,
		`"at":null`:          `"at" must be an object, not null`,
		`"at":{"x":1,"y":1}`: `unknown parameter "at.y"`,
		`"call":"hi"`:        `"call": it is too quiet`,
		`"limit":"2"`:        `"limit": "2" is not a duration`,
		`"limit":"0s"`:       `"limit": a time limit must be above zero`,
		`"cuont":1`:          `unknown parameter "cuont"; did you mean "count"?`,
	} {
		_, err := param.Decode[order](parse(t, `{"name":"a",`+given+`}`))
		assert.ErrorContains(t, err, want)
		assert.Equal(t, fault.InvalidParameter, fault.CodeOf(err), given)
	}
}

func TestDecodeGivesThePathOfWhatIsMissing(t *testing.T) {
	_, err := param.Decode[order](parse(t, `{"name":"a","at":{}}`))
	require.EqualError(t, err, `"at.x" is required`)
	assert.Equal(t, fault.MissingParameter, fault.CodeOf(err))
	assert.Equal(t, "at.x", fault.From(err).Path)
}

func TestValidateWaitsUntilNoValueIsPending(t *testing.T) {
	decode := func(text string) error {
		d := param.Decoder{Pending: func(_ *param.Param, v jsonv.Value) bool { return v.Str() == "later" }}
		return d.Object(param.Of[order](), parse(t, text), &order{})
	}
	assert.EqualError(t, decode(`{"name":"nobody"}`), "nobody cannot order")
	assert.NoError(t, decode(`{"name":"nobody","count":"later"}`))
	assert.ErrorContains(t, decode(`{"name":"a","count":"never"}`), "must be an integer")
}

func TestEncodeWritesWhatDecodeRead(t *testing.T) {
	decoded, err := param.Decode[order](parse(t, fullOrder))
	require.NoError(t, err)
	assert.Equal(t, fullOrder, param.Encode(&decoded).String())
}

func TestEncodeLeavesOutOnlyWhatIsUnset(t *testing.T) {
	assert.Equal(t, `{"name":""}`, param.Encode(order{Tags: []string{}}).String())
	assert.Equal(t, `{"name":"","count":1,"gift":true}`, param.Encode(order{Count: 1, Gift: new(true)}).String())
	assert.Equal(t, `[]`, param.Encode([]string(nil)).String())
	assert.True(t, param.Encode(nil).IsZero())
}

func TestAsWrittenJudgesNothingAndFillsInNothing(t *testing.T) {
	got := param.AsWritten[order](parse(t, `{"count":99,"size":"{{var:s}}","gift":null,"tags":1,"at":{"y":1},"call":"hi","other":1}`))
	assert.Equal(t, order{Count: 99, Size: "{{var:s}}", Tags: []string{}, At: &corner{}, Call: shout{Text: "hi"}}, got)
	assert.Equal(t, jsonv.Null, param.AsWritten[order](parse(t, `{"extra":null}`)).Extra.Kind())
}

func TestAnIgnoredParameterIsDocumentedByItsTag(t *testing.T) {
	params := param.Of[struct {
		Plain  bool `json:"plain" ignored:""`
		Reason bool `json:"reason" ignored:"it is always on"`
		Used   bool `json:"used" doc:"Ignored files too."`
	}]()
	assert.Equal(t, []bool{true, true, false}, []bool{params[0].Ignored, params[1].Ignored, params[2].Ignored})
	assert.Equal(t, "Ignored.", params[0].Doc)
	assert.Equal(t, "Ignored: it is always on.", params[1].Doc)
}

type shelf struct {
	Count int      `json:"count" default:"1" min:"1" doc:"How many."`
	Sizes []string `json:"sizes" enum:"s,l" required:"true"`
	At    corner   `json:"at" literal:"true"`
}

func TestSchemaTellsDefaultsInDescriptions(t *testing.T) {
	assert.JSONEq(t, `{"type": "object", "required": ["sizes"], "properties": {
		"count": {"type": "integer", "minimum": 1, "description": "How many. Default 1."},
		"sizes": {"type": "array", "items": {"type": "string", "enum": ["s", "l"]}},
		"at": {"type": "object", "required": ["x"], "properties": {"x": {"type": "number"}}}
	}}`, param.Schema(param.Of[shelf]()).String())
}

func TestFileSchemaIsClosedAndWidensAllButLiterals(t *testing.T) {
	widen := func(_ *param.Param, schema jsonv.Value) jsonv.Value { return schema.With("wide", jsonv.NewBool(true)) }
	assert.JSONEq(t, `{"type": "object", "required": ["sizes"], "additionalProperties": false, "properties": {
		"count": {"type": "integer", "minimum": 1, "description": "How many.", "default": 1, "wide": true},
		"sizes": {"type": "array", "items": {"type": "string", "enum": ["s", "l"], "wide": true}, "wide": true},
		"at": {"type": "object", "required": ["x"], "additionalProperties": false, "properties": {"x": {"type": "number"}}}
	}}`, param.FileSchema(param.Of[shelf](), widen).String())
}
