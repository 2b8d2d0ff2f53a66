package sequences_test

import (
	"os"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/sequences"
	"github.com/seqtest/seqtest/suite"
)

func TestEverySequenceIsEmbeddedAndLoads(t *testing.T) {
	onDisk, err := doublestar.Glob(os.DirFS("."), "**/*.{json,jsonc}", doublestar.WithNoHidden())
	require.NoError(t, err)
	require.NotEmpty(t, onDisk)

	embedded, err := suite.Load(sequences.FS, nil)
	require.NoError(t, err)
	paths, err := doublestar.Glob(sequences.FS, "**/*.cache.json")
	require.NoError(t, err)
	for _, seq := range embedded.Sequences {
		paths = append(paths, seq.Path)
		assert.Empty(t, seq.Errors, seq.Path)
		assert.Empty(t, seq.Warnings, seq.Path)
	}
	assert.ElementsMatch(t, onDisk, paths)
}
