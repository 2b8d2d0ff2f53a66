// Package compare evaluates the operators of an assert step on JSON values. A
// comparison holds, does not hold, or is an error; negating an operator never
// turns an error into a pass.
package compare

import (
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
	"github.com/seqtest/seqtest/internal/wording"
)

// An Outcome is the answer to a comparison.
type Outcome struct {
	Holds bool
	// Why says where the values differ, when showing them both would not. It may span lines.
	Why string
}

// A LeftError says that the operator does not apply to this left value. Another
// value might do, so a check that polls goes on. Every other error is final.
type LeftError struct{ Cause string }

func (e *LeftError) Error() string { return e.Cause }

func leftErrorf(format string, args ...any) error { return &LeftError{fmt.Sprintf(format, args...)} }

type operator struct {
	name  string
	want  string // what comes before right on the "want:" line
	unary bool
	check func(left, right jsonv.Value) (Outcome, error)
}

// A mode is how values are compared. See [CheckStrictly].
type mode struct{ strict bool }

var operatorsByMode = map[mode][]operator{{}: mode{}.newOperators(), {strict: true}: mode{strict: true}.newOperators()}

func (m mode) operators() []operator { return operatorsByMode[m] }

func (m mode) newOperators() []operator {
	return []operator{
		{name: "equals", check: equals},
		{name: "notEquals", want: "anything but ", check: not(equals)},
		{name: "exists", want: "any value but null", unary: true, check: exists},
		{name: "notExists", want: "null or no value", unary: true, check: not(exists)},
		{name: "gt", want: "more than ", check: m.ordered(func(order int) bool { return order > 0 })},
		{name: "gte", want: "at least ", check: m.ordered(func(order int) bool { return order >= 0 })},
		{name: "lt", want: "less than ", check: m.ordered(func(order int) bool { return order < 0 })},
		{name: "lte", want: "at most ", check: m.ordered(func(order int) bool { return order <= 0 })},
		{name: "contains", want: "a string or array that contains ", check: contains},
		{name: "notContains", want: "a string or array that does not contain ", check: not(contains)},
		{name: "matches", want: "a match for ", check: matches},
		{name: "includes", want: "an object that includes ", check: includes},
		{name: "hasItem", want: "an array with an item that includes ", check: hasItem},
		{name: "schema", want: "a value that fits the schema ", check: m.fitsSchema},
	}
}

func (m mode) find(name string) (operator, bool) {
	for _, o := range m.operators() {
		if o.name == name {
			return o, true
		}
	}
	return operator{want: name + " "}, false
}

// Operators returns the names of the operators.
func Operators() []string {
	var names []string
	for _, o := range (mode{}).operators() {
		names = append(names, o.name)
	}
	return names
}

// NeedsRight reports whether op compares left with a second value.
func NeedsRight(op string) bool {
	o, known := mode{}.find(op)
	return known && !o.unary
}

// Check compares left with right. An undefined left stands for a missing key:
// it does not exist, and is a *LeftError under the other operators.
func Check(left jsonv.Value, op string, right jsonv.Value) (Outcome, error) {
	return mode{}.check(left, op, right)
}

// CheckStrictly is [Check], except that it checks a schema's formats, and orders
// strings only if they are numbers or ISO dates, the dates by the moment that they name.
func CheckStrictly(left jsonv.Value, op string, right jsonv.Value) (Outcome, error) {
	return mode{strict: true}.check(left, op, right)
}

func (m mode) check(left jsonv.Value, op string, right jsonv.Value) (Outcome, error) {
	o, known := m.find(op)
	switch {
	case !known:
		names := Operators()
		return Outcome{}, fmt.Errorf("unknown operator %q; the operators are %s%s", op, strings.Join(names, ", "), wording.Hint(op, names))
	case !o.unary && right.IsZero():
		return Outcome{}, fmt.Errorf(`operator %q needs "right"`, op)
	case !o.unary && left.IsZero():
		return Outcome{}, leftErrorf("there is no value to compare")
	}
	return o.check(left, right)
}

// Want describes the values for which a comparison holds.
func Want(op string, right jsonv.Value) string {
	o, _ := mode{}.find(op)
	switch {
	case o.unary:
		return o.want
	case op == "equals" || op == "notEquals":
		return o.want + right.Describe()
	case op == "matches":
		return o.want + "/" + right.Text() + "/"
	}
	return o.want + right.Abridged().String()
}

func not(check func(left, right jsonv.Value) (Outcome, error)) func(left, right jsonv.Value) (Outcome, error) {
	return func(left, right jsonv.Value) (Outcome, error) {
		outcome, err := check(left, right)
		return Outcome{Holds: err == nil && !outcome.Holds}, err
	}
}

func equals(left, right jsonv.Value) (Outcome, error) {
	if jsonv.Equal(left, right) {
		return Outcome{Holds: true}, nil
	}
	return Outcome{Why: whyUnequal(left, right)}, nil
}

func exists(left, _ jsonv.Value) (Outcome, error) {
	return Outcome{Holds: !left.IsZero() && left.Kind() != jsonv.Null}, nil
}

func contains(left, right jsonv.Value) (Outcome, error) {
	switch left.Kind() {
	case jsonv.String:
		return Outcome{Holds: strings.Contains(left.Str(), right.Text())}, nil
	case jsonv.Array:
		for _, item := range left.EachItem() {
			if jsonv.Equal(item, right) {
				return Outcome{Holds: true}, nil
			}
		}
		return Outcome{}, nil
	}
	return Outcome{}, leftErrorf("only a string or an array can contain something, not %s", describe(left))
}

func matches(left, right jsonv.Value) (Outcome, error) {
	if right.Kind() != jsonv.String && right.Kind() != jsonv.Number {
		return Outcome{}, fmt.Errorf(`"right" must be a regex in a string, not %s`, describe(right))
	}
	re, err := jsregex.Compile(right.Text(), "")
	if err != nil {
		return Outcome{}, err
	}
	if left.Kind() == jsonv.Null {
		return Outcome{}, leftErrorf("there is no value to match: it is null or missing")
	}
	if left.HoldsOver(jsonv.MaxTree) {
		return Outcome{}, leftErrorf("a value that holds more than %d others is too large to match as text; match a part of it, or the body itself", jsonv.MaxTree)
	}
	holds, err := re.Match(left.Text())
	return Outcome{Holds: holds}, err
}

func includes(left, right jsonv.Value) (Outcome, error) {
	if right.Kind() != jsonv.Object {
		return Outcome{}, fmt.Errorf(`"right" must be an object, not %s`, describe(right))
	}
	left, err := decoded(left)
	if err != nil {
		return Outcome{}, err
	}
	if left.Kind() != jsonv.Object {
		return Outcome{}, leftErrorf("only an object can include keys, not %s", describe(left))
	}
	d := diff{extraKeysAllowed: true}
	d.walk("", left, right)
	return Outcome{Holds: d.count == 0, Why: d.String()}, nil
}

func hasItem(left, right jsonv.Value) (Outcome, error) {
	if right.Kind() != jsonv.Object {
		return Outcome{}, fmt.Errorf(`"right" must be an object, not %s; contains looks for an equal item`, describe(right))
	}
	left, err := decoded(left)
	if err != nil {
		return Outcome{}, err
	}
	if left.Kind() != jsonv.Array {
		return Outcome{}, leftErrorf("only an array has items, not %s", describe(left))
	}
	var nearest diff
	why := "none of its items is an object"
	for i, item := range left.EachItem() {
		item, _ = decoded(item) // other text is no object, and so is passed over
		if item.Kind() != jsonv.Object {
			continue
		}
		d := diff{extraKeysAllowed: true}
		d.walk("", item, right)
		if d.count == 0 {
			return Outcome{Holds: true}, nil
		}
		if nearest.count == 0 || d.nearerThan(nearest) {
			nearest = d
			why = fmt.Sprintf("the nearest is item %d: %s\n%s", i, brief(item), d.String())
		}
	}
	if left.Len() == 0 {
		why = "the array is empty"
	}
	return Outcome{Why: why}, nil
}

// decoded parses a string as JSON, and returns any other value as it is.
func decoded(left jsonv.Value) (jsonv.Value, error) {
	if left.Kind() != jsonv.String {
		return left, nil
	}
	parsed, err := left.Parsed()
	if err != nil {
		return parsed, leftErrorf("the value is a string that is not JSON: %s", brief(left))
	}
	return parsed, nil
}
