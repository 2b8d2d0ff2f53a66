package tags_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/tags"
)

func TestD4_Normalize(t *testing.T) {
	got, err := tags.Normalize([]string{" UI ", "smoke", "ui", "Émoji"})
	require.NoError(t, err)
	assert.Equal(t, []string{"ui", "smoke", "émoji"}, got)

	for tag, want := range map[string]string{
		"":          "a tag is empty",
		" \t":       "a tag is empty",
		"Slow test": `tag "Slow test" holds white space; write "slow-test"`,
		"a\u00a0b":  `write "a-b"`,
	} {
		_, err := tags.Normalize([]string{"ok", tag})
		assert.ErrorContains(t, err, want)
	}
}

func TestD4_AnyOf(t *testing.T) {
	assert.True(t, tags.AnyOf([]string{"ui", "smoke"}, []string{"api", "smoke"}))
	assert.False(t, tags.AnyOf([]string{"ui"}, []string{"u"}))
	assert.False(t, tags.AnyOf([]string{"ui"}, nil))
}

func TestD7_Split(t *testing.T) {
	for want, lists := range map[string][][]string{
		"":                             nil,
		"1 contract, 1 ui, 1 untagged": {{"ui"}, nil, {"contract"}},
		"2 ui, 1 contract, 3 untagged": {nil, nil, nil, {"contract", "ui"}, {"ui"}},
	} {
		assert.Equal(t, want, tags.Split(lists))
	}
}
