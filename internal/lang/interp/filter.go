package interp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/wording"
)

// A filter is [key=value] in a path. It picks the one item of a list that has such a field.
type filter struct {
	key, value string
	// literal is the number, boolean or null that the value also stands for, unless it is quoted.
	literal jsonv.Value
}

// cutFilter reads a filter from the text after its opening bracket.
func cutFilter(text string) (f *filter, rest string, err error) {
	key, rest, found := strings.Cut(text, "=")
	key = strings.TrimSpace(key)
	if !found || key == "" || strings.ContainsAny(key, "[]") {
		return nil, "", errors.New(`brackets take a quoted key, as in ['a.b'], or a filter, as in [id=7]; index an array with .0, not [0]`)
	}
	rest = strings.TrimLeft(rest, " ")
	if strings.ContainsAny(key[len(key)-1:], "!<>~^$*") || strings.HasPrefix(rest, "=") {
		return nil, "", errors.New(`a filter compares only with "=", as in [id=7]`)
	}
	if strings.Contains(rest, "{{") {
		return nil, "", errors.New("a token cannot hold another; to look for an item by a variable, use the operator hasItem")
	}
	f = &filter{key: key}
	end := "]"
	quoted := strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, `"`)
	if quoted {
		end = rest[:1] + end
		rest = rest[1:]
	}
	if f.value, rest, found = strings.Cut(rest, end); !found {
		return nil, "", fmt.Errorf("a filter must end with %s", end)
	}
	if !quoted {
		f.value = strings.TrimSpace(f.value)
		f.literal, _ = jsonv.Parse(f.value) // what is not JSON is only text
	}
	return f, rest, nil
}

// field returns what the filter looks at in an item, or undefined. A key with dots may lead into inner objects.
func (f *filter) field(item jsonv.Value) jsonv.Value {
	if v := item.Get(f.key); !v.IsZero() {
		return v
	}
	for key := range strings.SplitSeq(f.key, ".") {
		item = item.Get(key)
	}
	return item
}

func (f *filter) fits(field jsonv.Value) bool {
	if field.Kind() == jsonv.String {
		return field.Str() == f.value
	}
	return !field.IsZero() && jsonv.Equal(field, f.literal)
}

// pick returns the one item that fits of a list, which stands at the path at.
func (f *filter) pick(list jsonv.Value, at string) (found jsonv.Value, err error) {
	const most = 10
	wanted := f.key + "=" + f.value
	if list.Kind() != jsonv.Array {
		return found, fmt.Errorf("cannot pick the item with %s: %s is not an array, but %s", wanted, at, wording.Clip(list.Describe(), 80))
	}
	var places, others []string
	fitting, unfitting := 0, 0
	for i, item := range list.EachItem() {
		switch field := f.field(item); {
		case f.fits(field):
			found = item
			fitting++
			if fitting <= most {
				places = append(places, strconv.Itoa(i))
			}
		case !field.IsZero():
			unfitting++
			if unfitting <= most {
				others = append(others, wording.Clip(field.Head(40), 40))
			}
		}
	}
	switch {
	case fitting == 1:
		return found, nil
	case fitting > 1:
		err = fmt.Errorf("%s has %d items with %s, but exactly one must have it; they are items %s", at, fitting, wanted, wording.ListOf(places, fitting))
	case list.Len() == 0:
		err = fmt.Errorf("%s has no item with %s; it is empty", at, wanted)
	case len(others) == 0:
		err = fmt.Errorf("%s has no item with the key %q%s", at, f.key, alternatives(f.key, list.Item(0), "the first has", "the first has no keys"))
	default:
		err = fmt.Errorf("%s has no item with %s; its items have %s", at, wanted, wording.ListOf(others, unfitting))
	}
	return jsonv.Value{}, err
}
