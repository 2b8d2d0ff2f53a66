package seqtest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The tests of examples/ run each recipe, if the page has it as they do.
func TestEachRecipeIsInTheExamples(t *testing.T) {
	jsonFiles := exampleFiles(t, "**/*.{json,jsonc}")
	sources := map[string]string{"go": exampleFiles(t, "*_test.go"), "json": jsonFiles, "jsonc": jsonFiles}
	page, err := os.ReadFile("docs/recipes.md")
	require.NoError(t, err)
	codeBlock := regexp.MustCompile("(?s)```(go|jsonc?)\n(.*?)```")
	for _, recipe := range strings.Split(string(page), "\n## ")[1:] {
		heading, _, _ := strings.Cut(recipe, "\n")
		blocks := codeBlock.FindAllStringSubmatch(recipe, -1)
		assert.NotEmpty(t, blocks, "the recipe %q has no Go or JSON", heading)
		for _, block := range blocks {
			assert.True(t, strings.Contains(sources[block[1]], block[2]), "examples/ does not have:\n%s", block[2])
		}
	}
}

// exampleFiles returns the text of the files under examples/ that match a pattern.
func exampleFiles(t *testing.T, pattern string) string {
	t.Helper()
	files, err := doublestar.Glob(os.DirFS("examples"), pattern, doublestar.WithNoHidden())
	require.NoError(t, err)
	var source strings.Builder
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join("examples", file))
		require.NoError(t, err)
		source.Write(text)
	}
	return source.String()
}
