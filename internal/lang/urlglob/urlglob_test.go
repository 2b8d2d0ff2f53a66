package urlglob_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/lang/urlglob"
)

func TestCK5_Match(t *testing.T) {
	for _, c := range []struct {
		glob, url string
		want      bool
	}{
		{"**/api/notes", "http://a:1/api/notes", true},
		{"**/api/notes", "http://a:1/api/notes?page=2#top", true},
		{"**/api/notes", "http://a:1/api/notes/7", false},
		{"**/api/notes?page=2", "http://a/api/notes?page=3", false},
		{"**/api/notes?page=*", "http://a/api/notes?page=3", true},
		{"**/a?c", "http://a/abc", false},
		{"/api/*", "https://a/api/notes", true},
		{"/api/*", "https://a/api/notes/7", false},
		{"/api/**", "https://a/api/notes/7", true},
		{"/api/**", "https://a/v2/api/notes", false},
		{"/a/**/b", "https://a/a/b", true},
		{"/a/**/b", "https://a/a/x/y/b", true},
		{"/a/**/b", "https://a/a/xb", false},
		{"*.{png,jpg}", "https://a/img/x.jpg", true},
		{"*.{png,jpg}", "https://a/img/x.gif", false},
		{"https://*.example.com/**", "https://cdn.example.com/x/y", true},
		{"https://*.example.com/**", "https://other.test/x.example.com/y", false},
		{"/café menu", "http://a/caf%C3%A9%20menu", true},
		{"/a.b(c)", "http://a/axb(c)", false},
		{`/a\*`, "http://a/ab", false},
		{`/a\{`, "http://a/a{", true},
	} {
		glob, err := urlglob.Compile(c.glob)
		require.NoError(t, err)
		assert.Equal(t, c.want, glob.Match(c.url), "%s on %s", c.glob, c.url)
	}
}

func TestCK5_BadGlobs(t *testing.T) {
	for glob, says := range map[string]string{" ": "empty", "/{a,b": "never closed", "/\xff": "cannot use"} {
		_, err := urlglob.Compile(glob)
		assert.ErrorContains(t, err, says)
	}
}
