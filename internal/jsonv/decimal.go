package jsonv

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// A Decimal is a number with every one of its digits. Its exponent is never
// multiplied out, so 1e999999999 costs no more than 1.
type Decimal struct {
	negative bool
	digits   string // with no zero at either end; empty for 0
	point    int64  // the number is 0.digits times ten to this power
}

// ParseDecimal reads digits with an optional sign, point and exponent.
func ParseDecimal(text string) (d Decimal, ok bool) {
	var exponent int64
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(text[i+1:], 10, 60); err != nil { // the spare bits keep sums from overflowing
			return Decimal{}, false
		}
		text = text[:i]
	}
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	all := whole + fraction
	if all == "" || strings.ContainsFunc(all, func(r rune) bool { return r < '0' || r > '9' }) {
		return Decimal{}, false
	}
	significant := strings.TrimLeft(all, "0")
	if significant == "" {
		return Decimal{}, true
	}
	return Decimal{negative, strings.TrimRight(significant, "0"), exponent + int64(len(significant)-len(fraction))}, true
}

// Decimal returns a number's exact value, and 0 for any other kind.
func (v Value) Decimal() Decimal {
	if v.kind != Number {
		return Decimal{}
	}
	d, _ := ParseDecimal(v.text) // a number's text is always one
	return d
}

func (d Decimal) sign() int {
	switch {
	case d.digits == "":
		return 0
	case d.negative:
		return -1
	}
	return 1
}

// scale is the power of ten by which the digits, as a whole number, are multiplied.
func (d Decimal) scale() int64 { return d.point - int64(len(d.digits)) }

// Compare returns -1, 0 or 1 as d is less than, equal to or more than other.
func (d Decimal) Compare(other Decimal) int {
	if d.sign() != other.sign() {
		return cmp.Compare(d.sign(), other.sign())
	}
	return d.sign() * cmp.Or(cmp.Compare(d.point, other.point), strings.Compare(d.digits, other.digits))
}

// IsWhole reports whether d has no fraction.
func (d Decimal) IsWhole() bool { return d.scale() >= 0 }

// IsMultipleOf reports whether d divided by unit is a whole number.
func (d Decimal) IsMultipleOf(unit Decimal) bool {
	if unit.digits == "" || d.digits == "" {
		return unit.digits != ""
	}
	shift := d.scale() - unit.scale()
	if shift < 0 { // its digits would have to end in a zero
		return false
	}
	dividend, _ := new(big.Int).SetString(d.digits, 10)
	divisor, _ := new(big.Int).SetString(unit.digits, 10)
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(shift), divisor)
	return dividend.Mul(dividend, power).Mod(dividend, divisor).Sign() == 0
}

// String returns the one spelling of d, which is JavaScript's for any number that JavaScript can print.
func (d Decimal) String() string {
	const (
		plainDigits = 21 // beyond these, JavaScript writes an exponent
		floatDigits = 17
	)
	var text string
	switch length := int64(len(d.digits)); {
	case length == 0:
		return "0"
	case d.IsWhole() && (d.point <= plainDigits || length > floatDigits && d.scale() <= plainDigits):
		text = d.digits + strings.Repeat("0", int(d.scale()))
	case d.point > 0 && !d.IsWhole():
		text = d.digits[:d.point] + "." + d.digits[d.point:]
	case d.point <= 0 && d.point > -6:
		text = "0." + strings.Repeat("0", int(-d.point)) + d.digits
	default:
		text = strings.TrimSuffix(d.digits[:1]+"."+d.digits[1:], ".") + "e"
		if d.point > 0 {
			text += "+"
		}
		text += strconv.FormatInt(d.point-1, 10)
	}
	if d.negative {
		return "-" + text
	}
	return text
}
