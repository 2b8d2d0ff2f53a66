package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
)

func TestABadHeaderIsRefusedAndNotQuoted(t *testing.T) {
	for text, why := range map[string]string{
		"Authorization: Basic hunter2==": "has a colon",
		"X-Key=hunter2\r\nX-More: b":     "line break",
		"Cookie=a=hunter2":               "a browser does not let",
	} {
		_, err := config.Load(config.Inputs{NoFile: true, Flags: map[string][]string{"header": {text}}})
		require.ErrorContains(t, err, why)
		assert.ErrorContains(t, err, "--header")
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestAHeaderReplacesAWeakerSourcesInAnySpelling(t *testing.T) {
	c, err := config.Load(config.Inputs{
		NoFile:  true,
		Options: struct{ Headers map[string]string }{map[string]string{"x-key": "weak", "X-Other": "kept"}},
		Flags:   map[string][]string{"header": {"X-KEY=strong"}},
	})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"X-Key": "strong", "X-Other": "kept"}, c.Headers)
}
