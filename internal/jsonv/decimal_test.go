package jsonv_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// Equal compares spellings, so a float and its text must have the same one.
func TestParsedFloatsAreSpeltAsJavaScriptDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		require.Equal(t, jsonv.NewNumber(f).String(), parse(t, strconv.FormatFloat(f, 'e', -1, 64)).String())
	}
}

// FIX-11
func TestNumbersKeepEveryDigit(t *testing.T) {
	for _, text := range []string{"999999999999999999999999", "-1.00000000000000000001", "1e+999999999", "1.5e-400"} {
		assert.Equal(t, text, parse(t, text).String())
	}
}
