// Package textfile reads text as editors and shells save it, and refuses what
// it could only read by guessing.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/seqtest/seqtest/internal/jsonv"
)

// MaxSize is the size in bytes of the largest file that [Read] reads.
const MaxSize = 16 << 20

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)

// An EncodingError says where bytes stop being text.
type EncodingError struct {
	Line  int
	Cause string
}

func (e *EncodingError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

func encodingError(before, found string) error {
	line := 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return &EncodingError{line, found + "; save the file as UTF-8"}
}

// Read returns the text of the file name. Its errors leave naming the file to
// the caller. One about a place in the file is an [*EncodingError].
func Read(fsys fs.FS, name string) (string, error) {
	data, err := read(fsys, name)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

// ReadBytes is [Read] for a path of the system's, but leaves the bytes for [Decode].
func ReadBytes(path string) ([]byte, error) {
	return read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// ReadJSON is [Read] for JSON. An error may also be a [*jsonv.SyntaxError].
func ReadJSON(fsys fs.FS, name string) (jsonv.Value, error) {
	return parse(fsys, name, jsonv.ParseStrict)
}

// ReadJSONFile is [ReadJSON] for a path of the system's.
func ReadJSONFile(path string) (jsonv.Value, error) {
	return ReadJSON(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// ReadCommented is [ReadJSON] for a sequence or the settings, which may have comments and trailing commas.
func ReadCommented(fsys fs.FS, name string) (jsonv.Value, error) {
	return parse(fsys, name, jsonv.ParseCommented)
}

// ReadCommentedFile is [ReadCommented] for a path of the system's.
func ReadCommentedFile(path string) (jsonv.Value, error) {
	return ReadCommented(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

func parse(fsys fs.FS, name string, as func(string) (jsonv.Value, error)) (jsonv.Value, error) {
	text, err := Read(fsys, name)
	if err != nil {
		return jsonv.Value{}, err
	}
	if strings.TrimSpace(text) == "" {
		return jsonv.Value{}, &jsonv.SyntaxError{Line: 1, Column: 1, Cause: "the file is empty"}
	}
	return as(text)
}

func read(fsys fs.FS, name string) ([]byte, error) {
	// Stat comes first: opening a pipe would block.
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxSize:
		return nil, errTooLarge
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(f, MaxSize+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxSize {
		return nil, errTooLarge
	}
	return data.Bytes(), nil
}

// Decode returns the text of data, which is UTF-8 or UTF-16, with or without a
// byte order mark. Line ends are kept. Errors are of type [*EncodingError].
func Decode(data []byte) (string, error) {
	text, err := decode(data)
	if err != nil {
		return "", err
	}
	if i := strings.IndexByte(text, 0); i >= 0 {
		return "", encodingError(text[:i], "found a zero byte, so this is not UTF-8 or UTF-16 text")
	}
	return strings.TrimLeft(text, "\uFEFF"), nil
}

func decode(data []byte) (string, error) {
	if order := utf16Order(data); order != nil {
		return decodeUTF16(data, order)
	}
	text := string(data)
	if utf8.ValidString(text) {
		return text, nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			return "", encodingError(text[:i], fmt.Sprintf("byte 0x%02X is not UTF-8 (it may be Windows-1252)", text[i]))
		}
		i += size
	}
}

// utf16Order returns nil unless data is UTF-16. Without a mark, the sign is that
// ASCII characters leave a zero in every second byte.
func utf16Order(data []byte) binary.ByteOrder {
	var zeros [2]int
	head := data[:min(len(data), 512)&^1]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	case len(head) == 0:
		return nil
	case zeros[1] > zeros[0] && (head[1] == 0 || zeros[1] > len(head)/8):
		return binary.LittleEndian
	case zeros[0] > zeros[1] && (head[0] == 0 || zeros[0] > len(head)/8):
		return binary.BigEndian
	}
	return nil
}

func decodeUTF16(data []byte, order binary.ByteOrder) (string, error) {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		text = utf8.AppendRune(text, r)
	}
	if len(data) > 0 {
		return "", encodingError(string(text), "the UTF-16 text holds half a character")
	}
	return string(text), nil
}

// WithoutPath returns the cause of a file error, for a message that names the file itself.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
