package plan

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/suite"
)

// EnvNamesIn returns the variables that the {{env:}} tokens of a whole tree name, whether or not they
// can run. The tree's folder is read for what the tree lacks: files that are not JSON, and cached scripts.
func EnvNamesIn(tree *suite.Suite, folder fs.FS) (names []string) {
	scan := func(text string) { names = append(names, interp.EnvNames(text)...) }
	for _, seq := range tree.Sequences {
		seq.Document.EachString(scan)
		if seq.Path == "" || seq.GoTest != nil {
			continue
		}
		if seq.Document.IsZero() {
			scan(anyText(folder, seq.Path))
		}
		if seq.IsScenario() {
			scan(anyText(folder, format.CacheOf(seq.Path)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// anyText returns what can be read of a file. Whatever needs the file reports its faults.
func anyText(folder fs.FS, name string) string {
	text, err := textfile.Read(folder, name)
	if _, misspelt := errors.AsType[*textfile.EncodingError](err); misspelt {
		data, _ := fs.ReadFile(folder, name)
		return string(data)
	}
	return text
}
