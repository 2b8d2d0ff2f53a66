package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

func (m mode) fitsSchema(left, right jsonv.Value) (Outcome, error) {
	index, err := compileSchema(right)
	if err != nil {
		return Outcome{}, fmt.Errorf("invalid schema: %w", err)
	}
	if left, err = decoded(left); err != nil {
		return Outcome{}, err
	}
	f := fitting{draft7: index.draft7, formats: m.strict}
	if _, misfit := f.fit(index.nodes[0], left, ""); misfit != nil {
		return Outcome{Why: wording.Clip(misfit.Error(), 6*maxValueBytes)}, f.broken
	}
	return Outcome{Holds: f.broken == nil}, f.broken
}

// compileSchema has the library judge the schema's form. Values are checked here, since
// the library rounds numbers to floats and knows no formats; a test holds the two to the
// same verdicts otherwise. santhosh-tekuri/jsonschema does both, but it would add 5 ms to the
// start of every test binary, and on a huge exponent it panics or passes what it should not.
func compileSchema(v jsonv.Value) (*schemaIndex, error) {
	if v.Kind() != jsonv.Object && v.Kind() != jsonv.Bool {
		return nil, fmt.Errorf("it must be an object, not %s", describe(v))
	}
	if v.HoldsOver(jsonv.MaxTree) {
		return nil, fmt.Errorf("it holds more than %d values", jsonv.MaxTree)
	}
	var schema jsonschema.Schema
	if err := withinFloats(v).Decode(&schema); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			keyword := mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:]
			return nil, fmt.Errorf("%q cannot hold a JSON %s", keyword, mistyped.Value)
		}
		return nil, err
	}
	draft7 := false
	switch draft := strings.TrimSuffix(schema.Schema, "#"); draft {
	case "":
	case "https://json-schema.org/draft/2020-12/schema":
		schema.Schema = draft
	case "http://json-schema.org/draft-07/schema", "https://json-schema.org/draft-07/schema":
		schema.Schema = draft + "#"
		draft7 = true
	default:
		return nil, fmt.Errorf("$schema is %q, but only draft-07 and 2020-12 are supported", schema.Schema)
	}
	_, err := schema.Resolve(&jsonschema.ResolveOptions{Loader: func(*url.URL) (*jsonschema.Schema, error) {
		return nil, errors.New("a $ref must point within the schema; nothing is fetched")
	}})
	if err != nil {
		return nil, err
	}
	return indexSchema(v, draft7)
}

// withinFloats replaces each number that is too large for a float, so that the library can read v.
func withinFloats(v jsonv.Value) jsonv.Value {
	if math.IsInf(v.Num(), 0) {
		return jsonv.NewNumber(math.MaxFloat64)
	}
	return mapChildren(v, withinFloats)
}
