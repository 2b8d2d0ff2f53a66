package openapi

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/wording"
)

// A file is one of a document's, or the text that the app has served.
type file struct {
	name  string
	value jsonv.Value
	info  os.FileInfo // nil if it was served

	named map[string]jsonv.Value // schemas by $id and by #anchor, once a reference has asked
}

func (f *file) changed() bool {
	now, err := os.Stat(f.name)
	return err != nil || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime())
}

// A node is a value, and the file that has it.
type node struct {
	jsonv.Value
	file *file
}

func (n node) get(key string) node { return node{n.Get(key), n.file} }

func (n node) of(v jsonv.Value) node { return node{v, n.file} }

func (n node) position() string { return fmt.Sprintf("%s:%d", n.file.name, max(1, n.Line())) }

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.position(), fmt.Errorf(format, args...))
}

// A place tells nodes apart.
type place struct {
	file         *file
	line, column int
}

func (n node) place() place { return place{n.file, n.Line(), n.Column()} }

// files reads each file once, and follows references.
type files struct {
	all     []*file
	byPath  map[string]*file
	size    int
	targets map[reference]node
	sealed  bool // the document has been read, so no more is looked up
}

type reference struct {
	from *file
	text string
}

func newFiles() *files { return &files{byPath: map[string]*file{}, targets: map[reference]node{}} }

func (fs *files) open(path string) (*file, error) {
	if f := fs.byPath[filepath.Clean(path)]; f != nil {
		return f, nil
	}
	data, info, err := readFile(path, textfile.MaxSize-fs.size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f, err := parseFile(path, data)
	if err != nil {
		return nil, err
	}
	f.info = info
	fs.size += len(data)
	fs.all = append(fs.all, f)
	fs.byPath[filepath.Clean(path)] = f
	return f, nil
}

func isReference(n node) bool { return n.Get("$ref").Kind() == jsonv.String }

// deref follows references until it comes to something else.
func (fs *files) deref(n node) (_ node, err error) {
	const maxChain = 100
	start := n.get("$ref")
	for hops := 0; isReference(n); hops++ {
		if hops == maxChain {
			return n, start.errorf("$ref %q leads only to other references, without end", start.Str())
		}
		if n, err = fs.target(n.get("$ref")); err != nil {
			return n, err
		}
	}
	return n, nil
}

// target returns what the text of a reference names.
func (fs *files) target(ref node) (found node, err error) {
	key := reference{ref.file, ref.Str()}
	found, known := fs.targets[key]
	if !known && fs.sealed {
		return found, ref.errorf("$ref %q was not followed", ref.Str())
	}
	if !known {
		if found, err = fs.find(ref); err != nil {
			return found, err
		}
		fs.targets[key] = found
	}
	return found, nil
}

func (fs *files) find(ref node) (node, error) {
	path, fragment, _ := strings.Cut(ref.Str(), "#")
	in := ref
	switch {
	case path == "":
		in.Value = ref.file.value
	case !ref.file.schemaNamed(path).IsZero():
		in.Value = ref.file.schemaNamed(path)
	case strings.Contains(path, ":") || strings.HasPrefix(filepath.ToSlash(path), "/"):
		return in, ref.errorf("$ref %q is not a relative file, and nothing is fetched; bundle it into the document", withoutCredentials(ref.Str()))
	case ref.file.info == nil:
		return in, ref.errorf("$ref %q is outside the document that the app serves, and nothing is fetched; name the document's file instead", ref.Str())
	default:
		f, err := fs.open(filepath.Join(filepath.Dir(ref.file.name), filepath.FromSlash(unescaped(path))))
		if err != nil {
			return in, ref.errorf("$ref %q: %w", ref.Str(), err)
		}
		in = node{f.value, f}
	}
	if fragment != "" && fragment[0] != '/' {
		in.Value = in.file.schemaNamed("#" + fragment)
		fragment = ""
	}
	var hint string
	in.Value, hint = follow(in.Value, fragment)
	if in.IsZero() {
		return in, ref.errorf("$ref %q leads to nothing%s", ref.Str(), hint)
	}
	return in, nil
}

// follow returns what the JSON pointer in a URL's fragment names, or else undefined and perhaps a hint.
func follow(v jsonv.Value, fragment string) (found jsonv.Value, hint string) {
	for _, key := range strings.Split(unescaped(fragment), "/")[1:] {
		key = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
		next := v.Get(key)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(v.Items()) {
			next = v.Items()[i]
		}
		if next.IsZero() {
			return next, wording.Hint(key, keysOf(v))
		}
		v = next
	}
	return v, ""
}

func withoutCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "***"
	}
	parsed.User = nil
	parsed.RawQuery = ""
	return parsed.String()
}

// unescaped puts up with a percent sign that stands for itself.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func keysOf(object jsonv.Value) (keys []string) {
	for _, m := range object.Members() {
		keys = append(keys, m.Key)
	}
	return keys
}

func (f *file) schemaNamed(name string) jsonv.Value {
	if f.named == nil {
		f.named = map[string]jsonv.Value{}
		f.noteNames(f.value)
	}
	return f.named[name]
}

func (f *file) noteNames(v jsonv.Value) {
	for _, item := range v.Items() {
		f.noteNames(item)
	}
	for _, m := range v.Members() {
		switch name := m.Value.Str(); {
		case m.Key == "$id" && name != "":
			f.named[name] = v
		case m.Key == "$anchor" && name != "":
			f.named["#"+name] = v
		default:
			f.noteNames(m.Value)
		}
	}
}
