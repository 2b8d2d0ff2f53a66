package seqtest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The tests of examples/ run each recipe, if the page has it as they do.
func TestEachRecipeIsInTheExamples(t *testing.T) {
	files, err := filepath.Glob("examples/*_test.go")
	require.NoError(t, err)
	var source strings.Builder
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		source.Write(text)
	}
	page, err := os.ReadFile("docs/recipes.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	require.Len(t, blocks, strings.Count(string(page), "\n## "))
	for _, block := range blocks {
		assert.True(t, strings.Contains(source.String(), block[1]), "examples/ does not have:\n%s", block[1])
	}
}
