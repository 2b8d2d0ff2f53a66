package compare

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/seqtest/seqtest/internal/jsonv"
)

func (m mode) ordered(accept func(order int) bool) func(left, right jsonv.Value) (Outcome, error) {
	return func(left, right jsonv.Value) (Outcome, error) {
		order, err := m.orderOf(left, right)
		return Outcome{Holds: err == nil && accept(order)}, err
	}
}

func (m mode) orderOf(left, right jsonv.Value) (int, error) {
	if right.Kind() != jsonv.Number && right.Kind() != jsonv.String {
		return 0, fmt.Errorf(`"right" must be a number or a string, not %s`, describe(right))
	}
	a, leftIsNumber := number(left)
	b, rightIsNumber := number(right)
	switch {
	case leftIsNumber && rightIsNumber:
		return a.Compare(b), nil
	case m.strict:
		return orderOfDates(left, right)
	case !leftIsNumber && !rightIsNumber && left.Kind() == jsonv.String:
		return slices.Compare(utf16.Encode([]rune(left.Str())), utf16.Encode([]rune(right.Str()))), nil
	}
	return 0, leftErrorf("cannot order %s and %s: both must be numbers, or both other strings", describe(left), describe(right))
}

func orderOfDates(left, right jsonv.Value) (int, error) {
	if err := CheckBound(right); err != nil {
		return 0, err
	}
	a, leftIsDate := date(left)
	b, rightIsDate := date(right)
	if !leftIsDate || !rightIsDate {
		return 0, leftErrorf("cannot order %s and %s: both must be numbers, or both ISO dates", describe(left), describe(right))
	}
	return a.Compare(b), nil
}

// Orders reports whether op asks which of two values comes first.
func Orders(op string) bool { return slices.Contains([]string{"gt", "gte", "lt", "lte"}, op) }

// CheckBound refuses a string that [CheckStrictly] cannot put in order.
func CheckBound(v jsonv.Value) error {
	_, isNumber := number(v)
	_, isDate := date(v)
	if v.Kind() != jsonv.String || isNumber || isDate {
		return nil
	}
	return fmt.Errorf(`%s is neither a number nor an ISO date, and by its letters "$9" would be more than "$10"`, brief(v))
}

// number reads a number, or a string that holds a decimal one.
func number(v jsonv.Value) (jsonv.Decimal, bool) {
	if v.Kind() == jsonv.Number {
		return v.Decimal(), true
	}
	return jsonv.ParseDecimal(strings.TrimSpace(v.Str()))
}

// date reads an ISO 8601 month, day or moment. One with no zone is in UTC.
func date(v jsonv.Value) (time.Time, bool) {
	text := strings.Replace(strings.ToUpper(strings.TrimSpace(v.Str())), " ", "T", 1)
	layouts := []string{"2006-01", time.DateOnly}
	for _, clock := range []string{"T15:04:05", "T15:04"} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07"} {
			layouts = append(layouts, time.DateOnly+clock+zone)
		}
	}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}
