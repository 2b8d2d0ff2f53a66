package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/wording"
)

// FileName is the name of the settings file.
const FileName = "seqtest.json"

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// findFile returns the settings file, or "". Given a folder of sequences, it
// looks in that, beside it, and then in the working directory.
func findFile(named, dir string) (string, error) {
	if named != "" {
		if !exists(named) {
			return "", fmt.Errorf("the settings file %s does not exist", named)
		}
		return named, nil
	}
	places := []string{dir, filepath.Join(dir, ".."), "."}
	if dir == "" {
		places = []string{".", defaultDir("", jsonv.Value{})}
	}
	for _, place := range places {
		if file, err := FileIn(place); file != "" || err != nil {
			return file, err
		}
	}
	return "", nil
}

// FileIn returns the settings file of a folder, which may end in ".jsonc", or "".
func FileIn(folder string) (string, error) {
	plain := filepath.Join(folder, FileName)
	commented := plain + "c"
	switch hasPlain, hasCommented := exists(plain), exists(commented); {
	case hasPlain && hasCommented:
		return "", fmt.Errorf("there are two settings files, %s and %s; keep one", plain, commented)
	case hasPlain:
		return plain, nil
	case hasCommented:
		return commented, nil
	}
	return "", nil
}

func devharnessFolders() []string { return []string{".devharness", ".cdp-tools"} }

// defaultDir returns the folder of sequences when only the settings file can name one.
func defaultDir(file string, values jsonv.Value) string {
	if dir := values.Get("dir").Str(); dir != "" {
		return dir
	}
	for _, base := range []string{filepath.Dir(file), "."} {
		for _, parent := range append([]string{"."}, devharnessFolders()...) {
			if dir := filepath.Join(base, parent, DefaultDir); exists(dir) {
				return dir
			}
		}
	}
	return DefaultDir
}

func readObject(file string) (jsonv.Value, error) {
	object, err := textfile.ReadCommentedFile(file)
	if e, ok := errors.AsType[*jsonv.SyntaxError](err); ok {
		return object, fmt.Errorf("%s:%d: %s", file, e.Line, e.Cause)
	}
	if e, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return object, fmt.Errorf("%s:%d: %s", file, e.Line, e.Cause)
	}
	err = textfile.WithoutPath(err)
	if err != nil {
		return object, fmt.Errorf("%s: %w", file, err)
	}
	if object.Kind() != jsonv.Object {
		return object, fmt.Errorf("%s:%d: the file must hold an object", file, object.Line())
	}
	return object, nil
}

func lookup(table []Option, key string) *Option {
	if i := slices.IndexFunc(table, func(o Option) bool { return o.Name == key }); i >= 0 {
		return &table[i]
	}
	return nil
}

// readFile returns the checked values of seqtest.json, with its paths made relative to the working directory.
func readFile(file string, table []Option) (jsonv.Value, error) {
	if file == "" {
		return jsonv.Value{}, nil
	}
	object, err := readObject(file)
	if err != nil {
		return object, err
	}
	var errs []error
	for _, m := range object.Members() {
		switch o := lookup(table, m.Key); {
		case o == nil:
			errs = append(errs, fmt.Errorf("%s:%d: unknown key %q%s", file, m.Value.Line(), m.Key, keyHint(m.Key)))
		case !o.InFile:
			errs = append(errs, fmt.Errorf("%s:%d: no file can set %q; pass --%s", file, m.Value.Line(), m.Key, o.Flag))
		default:
			errs = append(errs, checkAt(file, m))
			if path := m.Value.Str(); o.path && isRelative(path) {
				object = object.With(m.Key, jsonv.NewString(filepath.Join(filepath.Dir(file), path)))
			}
		}
	}
	return object, errors.Join(errs...)
}

// isRelative is false for an address too, and for a path on the app.
func isRelative(path string) bool {
	return path != "" && !filepath.IsAbs(path) && path[0] != '/' && !strings.Contains(path, "://")
}

func keyHint(key string) string {
	var keys []string
	for _, p := range FileParams() {
		keys = append(keys, p.Name)
	}
	if hint := wording.Hint(key, keys); hint != "" {
		return hint
	}
	return "; the keys are " + strings.Join(keys, ", ")
}

// checkAt names the line of the inner key that the error is about, if it is about one.
func checkAt(file string, m jsonv.Member) error {
	err := check(m.Key, m.Value)
	if err == nil {
		return nil
	}
	line, path := m.Value.Line(), fault.From(err).Path
	for _, inner := range m.Value.Members() {
		if strings.HasPrefix(path+".", m.Key+"."+inner.Key+".") {
			line = inner.Value.Line()
		}
	}
	return fmt.Errorf("%s:%d: %w", file, line, err)
}

// readDevharness returns the settings that devharness's config.json, beside the
// folder of sequences, shares with seqtest.json. Its other keys are devharness's own.
func readDevharness(dir string, table []Option) (jsonv.Value, error) {
	values, file := jsonv.NewObject(), filepath.Join(dir, "..", "config.json")
	if !exists(file) {
		return values, nil
	}
	object, err := readObject(file)
	if err != nil {
		if parent, _ := filepath.Abs(filepath.Dir(file)); slices.Contains(devharnessFolders(), filepath.Base(parent)) {
			return values, err
		}
		return values, nil // some other program's file
	}
	var errs []error
	for _, key := range []string{"clickValidation", "replay"} {
		known := jsonv.NewObject()
		for _, m := range object.Get(key).Members() {
			if slices.ContainsFunc(lookup(table, key).Fields, func(p param.Param) bool { return p.Name == m.Key }) {
				known = known.With(m.Key, m.Value)
			}
		}
		if len(known.Members()) > 0 {
			errs = append(errs, checkAt(file, jsonv.Member{Key: key, Value: known}))
			values = values.With(key, known)
		}
	}
	return values, errors.Join(errs...)
}
