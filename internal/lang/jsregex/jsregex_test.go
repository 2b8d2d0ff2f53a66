package jsregex

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestG4_Match(t *testing.T) {
	for _, c := range []struct {
		pattern, flags, text string
		want                 bool
	}{
		{`b`, "", "abc", true},
		{`(?<=\$)\d+(?!%)`, "", "$42", true},
		{`(?<x>a)\k<x>\1`, "", "aaa", true},
		{`^\d$`, "", "٣", false},
		{`a$`, "", "a\n", false},
		{`a$`, "m", "a\n", true},
		{`a.b`, "", "a\nb", false},
		{`a.b`, "s", "a\nb", true},
		{`a[^]b`, "", "a\nb", true},
		{`ABC`, "", "abc", false},
		{`ABC`, "gi", "abc", true},
		{`^\p{Lu}\u{1F600}$`, "u", "É😀", true},
		{`x|b`, "y", "ab", false},
		{`x|a`, "y", "ab", true},
		{`^(?:a|b)*$`, "", strings.Repeat("ab", 5000), true},
	} {
		re, err := Compile(c.pattern, c.flags)
		require.NoError(t, err)
		got, err := re.Match(c.text)
		require.NoError(t, err)
		assert.Equal(t, c.want, got, re.String())
	}
}

func TestG4_Invalid(t *testing.T) {
	for _, c := range [][3]string{
		{`(`, "", "invalid regex /(/: missing closing )"},
		{`a)(b`, "y", "invalid regex /a)(b/y"},
		{`a`, "x", "flag 'x' is not one of"},
		{`a`, "ii", "flag 'i' is repeated"},
	} {
		_, err := Compile(c[0], c[1])
		assert.ErrorContains(t, err, c[2])
	}
}

func TestLimitIsNamed(t *testing.T) {
	re, err := Compile(`^(a|aa)+\1$`, "")
	require.NoError(t, err)
	matched, err := re.Match(strings.Repeat("a", 100) + "!")
	assert.False(t, matched)
	assert.ErrorContains(t, err, "limit of 1 s")
}
