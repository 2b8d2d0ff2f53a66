package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

func fitsSchema(left, right jsonv.Value) (Outcome, error) {
	schema, err := compileSchema(right)
	if err != nil {
		return Outcome{}, fmt.Errorf("invalid schema: %w", err)
	}
	if left, err = decoded(left); err != nil {
		return Outcome{}, err
	}
	var instance any
	if err := left.Decode(&instance); err != nil {
		return Outcome{}, leftErrorf("the value cannot be checked: %v", err)
	}
	if misfit := schema.Validate(instance); misfit != nil {
		return Outcome{Why: explainMisfit(misfit)}, nil
	}
	return Outcome{Holds: true}, nil
}

func compileSchema(v jsonv.Value) (*jsonschema.Resolved, error) {
	if v.Kind() != jsonv.Object && v.Kind() != jsonv.Bool {
		return nil, fmt.Errorf("it must be an object, not %s", describe(v))
	}
	var schema jsonschema.Schema
	if err := v.Decode(&schema); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
			keyword := mistyped.Field[strings.LastIndex(mistyped.Field, ".")+1:]
			return nil, fmt.Errorf("%q cannot hold a JSON %s", keyword, mistyped.Value)
		}
		return nil, err
	}
	// The library reports a draft that it lacks as if the value were at fault.
	switch draft := strings.TrimSuffix(schema.Schema, "#"); draft {
	case "":
	case "https://json-schema.org/draft/2020-12/schema":
		schema.Schema = draft
	case "http://json-schema.org/draft-07/schema", "https://json-schema.org/draft-07/schema":
		schema.Schema = draft + "#"
	default:
		return nil, fmt.Errorf("$schema is %q, but only draft-07 and 2020-12 are supported", schema.Schema)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{Loader: func(*url.URL) (*jsonschema.Schema, error) {
		return nil, errors.New("a $ref must point within the schema; nothing is fetched")
	}})
	if err != nil {
		return nil, err
	}
	return resolved, vetSchema(v)
}

// explainMisfit turns the library's chain of "validating <schema path>" errors
// into the path of the value, in which * is any item or key, and the cause.
func explainMisfit(err error) string {
	var path, parent string
	for {
		inner := errors.Unwrap(err)
		if inner == nil {
			break
		}
		at, ok := strings.CutPrefix(strings.TrimSuffix(err.Error(), ": "+inner.Error()), "validating ")
		if !ok {
			break
		}
		if !strings.HasPrefix(at, "/") {
			at = "" // the root, which is named by its $id if it has one
		}
		if step, within := strings.CutPrefix(at, parent+"/"); within {
			switch keyword, key, _ := strings.Cut(step, "/"); {
			case strings.Contains(key, "/"): // the target of a $ref
			case keyword == "properties", keyword == "prefixItems", keyword == "items" && key != "":
				path = childPath(path, unescapePointer(key))
			case keyword == "items", keyword == "additionalItems", keyword == "additionalProperties", keyword == "patternProperties":
				path = childPath(path, "*")
			}
		}
		parent, err = at, inner
	}
	cause := wording.Clip(strings.ReplaceAll(err.Error(), "<invalid reflect.Value>", "null"), 5*maxValueBytes)
	if path == "" {
		return cause
	}
	return path + ": " + cause
}

func unescapePointer(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
}
