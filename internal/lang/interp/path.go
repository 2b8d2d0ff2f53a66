package interp

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// A segment is one key of a path, or one filter.
type segment struct {
	key    string
	each   bool    // it is .*, which in an object is only a key
	filter *filter // in place of a key
	text   string  // as written, with its dot or brackets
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
	path := []segment{{key: name, text: name}}
	for rest != "" {
		var next segment
		from := rest
		switch {
		case rest[0] == '.':
			if next.key, rest = cutBareKey(rest[1:]); next.key == "" {
				return path, errors.New(`a key must follow "."`)
			}
			next.each = next.key == "*"
		case strings.HasPrefix(rest, `['`), strings.HasPrefix(rest, `["`):
			end := rest[1:2] + "]"
			var closed bool
			if next.key, rest, closed = strings.Cut(rest[2:], end); !closed {
				return path, fmt.Errorf("a key in brackets must end with %s", end)
			}
		case rest[0] == '[':
			var err error
			if next.filter, rest, err = cutFilter(rest[1:]); err != nil {
				return path, err
			}
		default:
			return path, fmt.Errorf("unexpected %q after %s", rest, strings.TrimSuffix(text, rest))
		}
		next.text = strings.TrimSuffix(from, rest)
		path = append(path, next)
	}
	return path, nil
}

func cutBareKey(s string) (key, rest string) {
	if i := strings.IndexAny(s, ".[]"); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// follow returns what a path leads to from v, which stands at the path at. missing is
// set when the path leads to one object, and that lacks only the last key.
func follow(v jsonv.Value, at string, path []segment) (found jsonv.Value, missing bool, err error) {
	for i, next := range path {
		if v, err = parsed(v, at, cmp.Or(next.key, next.text)); err != nil {
			return found, false, err
		}
		switch {
		case next.each && v.Kind() == jsonv.Array:
			found, err = followEach(v, at, path[i+1:])
			return found, false, err
		case next.filter != nil:
			list := v
			v, err = list.Derive(next.text, func() (jsonv.Value, error) { return next.filter.pick(list, at) })
		default:
			v, missing, err = descend(v, at, next.key)
		}
		if err != nil {
			return found, missing && i == len(path)-1, err
		}
		at += next.text
	}
	return v, false, nil
}

// followEach fails if any item lacks the path: to leave that item out would let a check of what is absent pass.
func followEach(list jsonv.Value, at string, path []segment) (jsonv.Value, error) {
	name := ".*"
	for _, next := range path {
		name += next.text
	}
	return list.Derive(name, func() (jsonv.Value, error) {
		return list.MapItems(func(i int, item jsonv.Value) (jsonv.Value, error) {
			found, _, err := follow(item, at+"."+strconv.Itoa(i), path)
			return found, err
		})
	})
}

// parsed returns the JSON in a string, from which key is to be read, and any other value as it is.
func parsed(v jsonv.Value, at, key string) (jsonv.Value, error) {
	for v.Kind() == jsonv.String {
		inner, err := v.Parsed()
		if err != nil {
			return v, fmt.Errorf("cannot read %q: %s is a string that is not JSON: %s", key, at, jsonv.NewString(wording.Clip(v.Str(), 80)))
		}
		v = inner
	}
	return v, nil
}

// descend returns the key of v, which stands at the path at. missing is set
// when v is an object that lacks the key.
func descend(v jsonv.Value, at, key string) (found jsonv.Value, missing bool, err error) {
	switch v.Kind() {
	case jsonv.Object:
		if found = v.Get(key); found.IsZero() {
			return found, true, fmt.Errorf("%s has no key %q%s", at, key, alternatives(key, v, "its keys are", "it is empty"))
		}
		return found, false, nil
	case jsonv.Array:
		if key == "length" {
			return jsonv.NewInt(v.Len()), false, nil
		}
		i, err := strconv.Atoi(key)
		if err != nil || strconv.Itoa(i) != key {
			return found, false, fmt.Errorf("%s is an array, which has .length and items from .0, but no %q", at, key)
		}
		if i < 0 {
			i += v.Len()
		}
		if found = v.Item(i); found.IsZero() {
			return found, false, fmt.Errorf("%s has no item %s; its length is %d", at, key, v.Len())
		}
		return found, false, nil
	case jsonv.Null:
		return found, false, fmt.Errorf("cannot read %q: %s is null", key, at)
	}
	return found, false, fmt.Errorf("cannot read %q: %s is %s", key, at, v.Describe())
}

// alternatives ends a message about a missing key with those that object has.
func alternatives(key string, object jsonv.Value, some, none string) string {
	const most, mostSearched = 20, 10_000
	var keys []string
	total := object.Len()
	for _, m := range object.EachMember() {
		if len(keys) == mostSearched {
			break
		}
		if m.Value.IsZero() {
			total--
		} else {
			keys = append(keys, m.Key)
		}
	}
	if len(keys) == 0 {
		return "; " + none
	}
	return "; " + some + " " + wording.ListOf(keys[:min(len(keys), most)], total) + wording.Hint(key, keys)
}
