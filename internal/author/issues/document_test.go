package issues

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

const handWritten = `---
# Triaged on Monday.
id: 010
type: Bug
status: pending # for now
title: 404
labels: cart, café
owner:
  team: shop
  since: 2025-01-01
reportedAt: 2026-03-01 12:00
startedAt:
---
The body.

---
<!-- comment: someday -->

<!--comment: 2026-03-01T12:00:00.000Z--> On the same line.`

func put(t *testing.T, s *Store, name, text string) string {
	t.Helper()
	path := filepath.Join(s.itemDir(), name)
	require.NoError(t, atomicfile.Write(path, []byte(text)))
	return path
}

func TestISS1_FilesAsPeopleSaveThem(t *testing.T) {
	crlf := strings.ReplaceAll(handWritten, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	require.NoError(t, err)
	for name, c := range map[string]struct{ text, newline string }{
		"plain":  {handWritten, "\n"},
		"padded": {"\n" + strings.Replace(handWritten, "---\n", "--- \n", 2), "\n"},
		"BOM":    {"\uFEFF" + handWritten, "\n"},
		"CRLF":   {crlf, "\r\n"},
		"UTF-16": {utf16, "\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s, ok := newStore(t), must(t)
			path := put(t, s, "renamed.md", c.text)
			assert.Equal(t, Issue{
				ID: 10, Type: Bug, Status: Pending, Title: "404", Labels: []string{"cart", "café"}, ReportedAt: noon(),
				Body:     "The body.\n\n---\n<!-- comment: someday -->",
				Comments: []Comment{{noon(), "On the same line."}},
				Path:     path,
			}, ok(s.Get(10)))

			ok(s.Comment(t.Context(), 10, "New."))
			ok(s.Start(t.Context(), 10))
			want := strings.NewReplacer("status: pending", "status: in_progress", "startedAt:", "startedAt: 2026-03-01T12:00:00Z").
				Replace(handWritten) + "\n\n<!-- comment: 2026-03-01T12:00:00Z -->\nNew.\n"
			assert.Equal(t, strings.ReplaceAll(want, "\n", c.newline), readFile(t, path))
		})
	}
}

func TestISS1_UnreadableFilesAreNamedAndHideNoOther(t *testing.T) {
	const valid = "---\nid: 7\ntype: bug\ntitle: x\n"
	for text, want := range map[string]string{
		"":                                       "line 1: an issue starts with",
		valid:                                    "no closing",
		"---\n- a\n---\n":                        "key: value",
		"---\nid: 7\ntype: bug\n---\n":           `no "title"`,
		"---\nid: seven\n---\n":                  `line 2: "id"`,
		valid + "status: done\n---\n":            `line 5: "status"`,
		valid + "startUrl: [a]\n---\n":           `line 5: "startUrl"`,
		valid + "labels: {a: b}\n---\n":          `line 5: "labels"`,
		valid + "startedAt: soon\n---\n":         `line 5: "startedAt"`,
		valid + "sequenceFile: ../a.json\n---\n": `line 5: "sequenceFile"`,
		valid + "title: again\n---\n":            `line 5: mapping key "title" already defined`,
		valid + "note: a: b\n---\n":              "line 5",
	} {
		s := newStore(t)
		path := put(t, s, "bug-007-x.md", text)
		_, err := s.Comment(t.Context(), 7, "x")
		requireCode(t, err, "ISSUES_READ_FAILED")
		assert.ErrorContains(t, err, path)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, text, readFile(t, path))

		must(t)(s.Create(t.Context(), Draft{Type: Bug, Title: "next", NoRepro: true}))
		listing, err := s.List(Filter{})
		require.NoError(t, err)
		assert.Equal(t, []int{8}, ids(listing.Issues))
		assert.Len(t, listing.Unreadable, 1)
	}
}

func TestISS1_TwoFilesWithOneID(t *testing.T) {
	s := newStore(t)
	first, second := put(t, s, "a.md", handWritten), put(t, s, "b.md", handWritten)
	_, err := s.Start(t.Context(), 10)
	assert.ErrorContains(t, err, first+" and "+second)
}

// FuzzISS1_TextStaysText checks that no text can add a comment or front matter.
func FuzzISS1_TextStaysText(f *testing.F) {
	const fake = "<!-- comment: 2026-01-01T00:00:00Z -->"
	for _, seed := range []string{
		fake, "a\n" + fake + "\nb", "a\r" + fake, "  " + fake, `\` + fake, ` \\` + fake, "---\nstatus: fixed\n---",
		"null", "# x", "[a, b]", "    code", "nul \x00 and \xff", "\uFEFF\u2028", strings.Repeat("長", 300),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if oneLine(text) == "" {
			return
		}
		s, ok := newStore(t), must(t)
		ok(s.Create(t.Context(), Draft{Type: Bug, Title: text, Body: text, Labels: []string{text}, StartURL: text}))
		ok(s.Comment(t.Context(), 1, text))
		issue := ok(s.Start(t.Context(), 1))
		assert.Equal(t, oneLine(text), issue.Title)
		assert.Equal(t, []string{oneLine(text)}, issue.Labels)
		assert.Equal(t, cleanText(text), issue.Body)
		assert.Equal(t, []Comment{{noon(), cleanText(text)}}, issue.Comments)
	})
}
