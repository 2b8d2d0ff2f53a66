package suite

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

// Load reads every sequence in fsys. It fails only if the root cannot be read:
// any other file or folder that cannot be loaded becomes a Sequence with Errors.
func Load(fsys fs.FS, v Validator) (*Suite, error) {
	files, broken, err := discover(fsys)
	if err != nil {
		return nil, err
	}
	seqs := make([]*Sequence, len(files))
	var readers sync.WaitGroup
	stride := runtime.GOMAXPROCS(0)
	for first := range min(stride, len(files)) {
		readers.Go(func() {
			for i := first; i < len(files); i += stride {
				seqs[i] = loadFile(fsys, files[i], v)
			}
		})
	}
	readers.Wait()
	seqs = slices.DeleteFunc(seqs, func(seq *Sequence) bool { return seq == nil })
	return link(append(seqs, broken...)), nil
}

// loadFile returns nil for a file of data.
func loadFile(fsys fs.FS, name string, v Validator) *Sequence {
	if isYAMLName(name) {
		return refuseYAML(fsys, name)
	}
	doc, err := textfile.ReadCommented(fsys, name)
	if syntax, ok := errors.AsType[*jsonv.SyntaxError](err); ok {
		message := fmt.Sprintf("invalid JSON at column %d: %s", syntax.Column, syntax.Cause)
		return unloadable(name, salvageName(fsys, name), Problem{syntax.Line, message})
	}
	if encoding, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return unloadable(name, salvageName(fsys, name), Problem{encoding.Line, encoding.Cause})
	}
	if err != nil {
		return unloadable(name, "", Problem{Message: fmt.Sprintf("cannot read the file: %v", textfile.WithoutPath(err))})
	}
	if hasHelperSegment(path.Dir(name)) && len(shapes(object{value: doc})) == 0 {
		return nil
	}
	return Parse(name, doc, v)
}

func unloadable(file, name string, cause Problem) *Sequence {
	seq := &Sequence{Path: file, Name: name, Errors: []Problem{cause}, tagsUnreadable: true}
	seq.nameByPath()
	return seq
}

// salvageName returns the name that a file gives before it stops being JSON, so
// that its callers learn that it is broken, not that it is missing.
func salvageName(fsys fs.FS, file string) string {
	f, err := fsys.Open(file)
	if err != nil {
		return ""
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.LimitReader(f, textfile.MaxSize)) // any part is of use
	text, err := textfile.Decode(data)
	if err != nil {
		text = string(data)
	}
	return jsonv.Salvage(text).Get("name").Str()
}

// Save writes a sequence's document to file atomically, with all of its keys in their order.
// It keeps the comments and the layout of the file that doc was read from, or else of the one that
// it replaces. With no comments it indents by two spaces. It refuses what could not be read back.
func Save(file string, doc jsonv.Value) error {
	if doc.Kind() != jsonv.Object {
		return fmt.Errorf("save %s: a sequence must be a JSON object, not %s", file, describe(doc))
	}
	replaced, _ := textfile.ReadCommentedFile(file) // there may be none
	data := doc.Rewrite(replaced)
	if len(data) > textfile.MaxSize {
		return fmt.Errorf("save %s: it would be larger than the limit of %d MiB", file, textfile.MaxSize>>20)
	}
	if _, err := jsonv.ParseCommented(string(data)); err != nil {
		return fmt.Errorf("save %s: %w", file, err)
	}
	return atomicfile.Write(file, data)
}
