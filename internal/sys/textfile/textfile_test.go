package textfile_test

import (
	"encoding/binary"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/sys/textfile"
)

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestDecode(t *testing.T) {
	const text = "{\"a\": \"é 日本 😀\"}\r\n"
	for name, data := range map[string]string{
		"UTF-8":            text,
		"UTF-8, marked":    "\uFEFF" + text,
		"UTF-16LE":         wide(text, binary.LittleEndian),
		"UTF-16BE":         wide(text, binary.BigEndian),
		"UTF-16LE, marked": wide("\uFEFF"+text, binary.LittleEndian),
		"UTF-16BE, marked": wide("\uFEFF"+text, binary.BigEndian),
	} {
		got, err := textfile.Decode([]byte(data))
		require.NoError(t, err, name)
		assert.Equal(t, text, got, name)
	}
}

func TestDecode_RefusesToGuess(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\rcaf\xe9": "line 3: byte 0xE9 is not UTF-8",
		wide("\uFEFFa\nb", binary.LittleEndian) + "x":          "line 2: the UTF-16 text holds half a character",
		wide("\uFEFFa", binary.BigEndian) + "\xd8\x3d\x00\x41": "half a character",
		"\xff\xfe\x00\x00{\x00\x00\x00":                        "found a zero byte",
		"plain text with one \x00 in it":                       "found a zero byte",
	} {
		_, err := textfile.Decode([]byte(data))
		var encoding *textfile.EncodingError
		require.ErrorAs(t, err, &encoding, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestLimits_ReadJSON(t *testing.T) {
	full := "1" + strings.Repeat(" ", textfile.MaxSize-1)
	fsys := fstest.MapFS{
		"full":     {Data: []byte(full)},
		"over":     {Data: []byte(full + " ")},
		"blank":    {Data: []byte("\uFEFF \n")},
		"repeated": {Data: []byte("{\"a\":1,\n\"a\":2}")},
		"dir/x":    {},
		"pipe":     {Mode: fs.ModeNamedPipe},
	}
	v, err := textfile.ReadJSON(fsys, "full")
	require.NoError(t, err)
	assert.Equal(t, "1", v.String())
	for name, want := range map[string]string{
		"over":     "larger than the limit of 16 MiB",
		"blank":    "the file is empty",
		"repeated": `line 2, column 1: key "a" is repeated; it is also on line 1`,
		"dir":      "it is a folder",
		"pipe":     "not a regular file",
		"missing":  "does not exist",
	} {
		_, err := textfile.ReadJSON(fsys, name)
		assert.ErrorContains(t, err, want)
	}
}
