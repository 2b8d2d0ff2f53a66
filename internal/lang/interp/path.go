package interp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// A segment is one key of a path.
type segment struct {
	key  string
	upTo string // the path as written, to the end of this key
}

// ValidName returns an error if no {{var:}} token could read a variable of this name.
func ValidName(name string) error {
	if name == "" {
		return errors.New("a variable name cannot be empty")
	}
	if name != strings.TrimSpace(name) {
		return fmt.Errorf("the variable name %q cannot start or end with a space", name)
	}
	if i := strings.IndexAny(name, ".[]}"); i >= 0 {
		return fmt.Errorf("the variable name %q cannot hold %q: no {{var:}} token could read it", name, name[i:i+1])
	}
	return nil
}

// parsePath reads a name and its keys. On error it returns those read so far.
func parsePath(text string) ([]segment, error) {
	name, rest := cutBareKey(text)
	if name == "" {
		return nil, errors.New("the path must start with a variable name")
	}
	path := []segment{{name, name}}
	for rest != "" {
		var key string
		switch {
		case rest[0] == '.':
			if key, rest = cutBareKey(rest[1:]); key == "" {
				return path, errors.New(`a key must follow "."`)
			}
		case strings.HasPrefix(rest, `['`), strings.HasPrefix(rest, `["`):
			end := rest[1:2] + "]"
			var closed bool
			if key, rest, closed = strings.Cut(rest[2:], end); !closed {
				return path, fmt.Errorf("a key in brackets must end with %s", end)
			}
		case rest[0] == '[':
			return path, errors.New(`brackets take a quoted key, as in ['a.b']; index an array with .0, not [0]`)
		default:
			return path, fmt.Errorf("unexpected %q after %s", rest, path[len(path)-1].upTo)
		}
		path = append(path, segment{key, text[:len(text)-len(rest)]})
	}
	return path, nil
}

func cutBareKey(s string) (key, rest string) {
	if i := strings.IndexAny(s, ".[]"); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// descend returns the key of v, which stands at the path at. missing is set
// when v is an object that lacks the key.
func descend(v jsonv.Value, at, key string) (found jsonv.Value, missing bool, err error) {
	for v.Kind() == jsonv.String {
		parsed, err := jsonv.Parse(v.Str())
		if err != nil {
			return found, false, fmt.Errorf("cannot read %q: %s is a string that is not JSON: %s", key, at, jsonv.NewString(wording.Clip(v.Str(), 80)))
		}
		v = parsed
	}
	switch v.Kind() {
	case jsonv.Object:
		if found = v.Get(key); found.IsZero() {
			return found, true, fmt.Errorf("%s has no key %q%s", at, key, alternatives(key, v, "its keys are", "it is empty"))
		}
		return found, false, nil
	case jsonv.Array:
		items := v.Items()
		if key == "length" {
			return jsonv.NewInt(len(items)), false, nil
		}
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || strconv.Itoa(i) != key {
			return found, false, fmt.Errorf("%s is an array, which has .length and items from .0, but no %q", at, key)
		}
		if i >= len(items) || items[i].IsZero() {
			return found, false, fmt.Errorf("%s has no item %d; its length is %d", at, i, len(items))
		}
		return items[i], false, nil
	case jsonv.Null:
		return found, false, fmt.Errorf("cannot read %q: %s is null", key, at)
	}
	return found, false, fmt.Errorf("cannot read %q: %s is %s", key, at, v.Describe())
}

// alternatives ends a message about a missing key with those that object has.
func alternatives(key string, object jsonv.Value, some, none string) string {
	const most = 20
	var keys []string
	for _, m := range object.Members() {
		if !m.Value.IsZero() {
			keys = append(keys, m.Key)
		}
	}
	if len(keys) == 0 {
		return "; " + none
	}
	return "; " + some + " " + wording.List(keys, most) + wording.Hint(key, keys)
}
