package compare

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/seqtest/seqtest/internal/jsonv"
)

var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func ordered(accept func(order int) bool) func(left, right jsonv.Value) (Outcome, error) {
	return func(left, right jsonv.Value) (Outcome, error) {
		order, err := orderOf(left, right)
		return Outcome{Holds: err == nil && accept(order)}, err
	}
}

func orderOf(left, right jsonv.Value) (int, error) {
	if right.Kind() != jsonv.Number && right.Kind() != jsonv.String {
		return 0, fmt.Errorf(`"right" must be a number or a string, not %s`, describe(right))
	}
	a, leftIsNumber := number(left)
	b, rightIsNumber := number(right)
	switch {
	case leftIsNumber && rightIsNumber:
		return cmp.Or(cmp.Compare(a, b), orderOfWhole(left, right)), nil
	case !leftIsNumber && !rightIsNumber && left.Kind() == jsonv.String:
		return slices.Compare(utf16.Encode([]rune(left.Str())), utf16.Encode([]rune(right.Str()))), nil
	}
	return 0, leftErrorf("cannot order %s and %s: both must be numbers, or both other strings", describe(left), describe(right))
}

// number reads a number, or a string that holds a decimal one.
func number(v jsonv.Value) (float64, bool) {
	text := strings.TrimSpace(v.Str())
	if !decimal.MatchString(text) {
		return v.Num(), v.Kind() == jsonv.Number
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}

// orderOfWhole tells apart whole numbers, such as 64-bit ids, that round to one float.
func orderOfWhole(left, right jsonv.Value) int {
	var a, b big.Int
	_, leftIsWhole := a.SetString(strings.TrimSpace(left.Text()), 10)
	_, rightIsWhole := b.SetString(strings.TrimSpace(right.Text()), 10)
	if !leftIsWhole || !rightIsWhole {
		return 0
	}
	return a.Cmp(&b)
}
