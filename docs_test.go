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

var (
	markdownCode    = regexp.MustCompile("(?s)```.*?```")
	markdownLink    = regexp.MustCompile(`\]\(([^():\s]+)\)`) // with no colon, and so no scheme
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor     = regexp.MustCompile(`[^a-z0-9 _-]`)
)

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, "README.md", "examples/README.md", "bench/README.md") {
		for _, link := range markdownLink.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.Contains(t, anchors(t, target), anchor, "%s links to %s", page, link[1])
			}
		}
	}
}

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return markdownCode.ReplaceAllString(string(text), "")
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var names []string
	for _, heading := range markdownHeading.FindAllStringSubmatch(prose(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
