package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestMAN7_AFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "a.json")
	require.NoError(t, atomicfile.Write(path, []byte("old")))

	full := errors.New("the disk is full")
	err := atomicfile.WriteWith(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, strings.Repeat("x", 1<<16))
		assert.Equal(t, "old", content(t, path), "a reader during the write")
		return full
	})
	require.ErrorIs(t, err, full)
	assert.ErrorContains(t, err, path)
	assert.Equal(t, "old", content(t, path))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1, "no temporary file stays")
}

func TestWrite_KeepsModeAndLink(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("real", nil, 0o600))
	require.NoError(t, os.Symlink("real", "link"))
	require.NoError(t, os.Symlink("later", "dangling"))
	before, err := os.Stat("real")
	require.NoError(t, err)

	require.NoError(t, atomicfile.Write("link", []byte("one")))
	require.NoError(t, atomicfile.Write("dangling", []byte("two")))
	assert.Equal(t, "one", content(t, "real"))
	assert.Equal(t, "two", content(t, "later"))
	after, err := os.Stat("real")
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}

func TestWrite_Refusals(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("file", nil, 0o600))
	require.NoError(t, os.Symlink("loop", "loop"))
	for path, want := range map[string]string{
		"":       "the path is empty",
		".":      "it is a folder",
		"new/":   "it is a folder",
		"file/x": "write file/x",
		"loop":   "write loop",
	} {
		assert.ErrorContains(t, atomicfile.Write(path, nil), want)
	}
}
