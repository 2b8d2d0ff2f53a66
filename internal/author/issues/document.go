package issues

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/seqtest/seqtest/internal/sys/textfile"
)

// A document is an issue's file in a form that can be changed in one place and
// written back with the rest as it was.
type document struct {
	front   string    // as written, with the opening fence; "" once changed
	root    yaml.Node // front, parsed
	text    string    // the body and the comments
	newline string
}

var (
	openingFence = regexp.MustCompile(`^\s*---[ \t]*\n`)
	closingFence = regexp.MustCompile(`(?m)^---[ \t]*$\n?`)
)

func newDocument() *document {
	return &document{root: yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}, newline: "\n"}
}

func parseDocument(data []byte) (*document, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	d := &document{newline: "\n"}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)

	opening := openingFence.FindString(text)
	if opening == "" {
		return nil, errors.New(`line 1: an issue starts with "---" and its front matter`)
	}
	rest := text[len(opening):]
	closing := closingFence.FindStringIndex(rest)
	if closing == nil {
		return nil, errors.New(`the front matter has no closing "---"`)
	}
	d.front, d.text = opening+rest[:closing[0]], rest[closing[1]:]

	// Blank lines in place of the fence keep YAML's line numbers those of the file.
	padding := strings.Repeat("\n", strings.Count(opening, "\n"))
	if err := yaml.Unmarshal([]byte(padding+rest[:closing[0]]), &d.root); err != nil {
		return nil, err
	}
	if len(d.root.Content) == 0 || d.root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New(`the front matter must be lines of "key: value"`)
	}
	return d, nil
}

// indexOf returns where the mapping holds key, which its value follows, or -1.
func (d *document) indexOf(key string) int {
	pairs := d.root.Content[0].Content
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i].Value == key {
			return i
		}
	}
	return -1
}

// set gives key a value, in its place if it has one.
func (d *document) set(key string, value *yaml.Node) {
	d.front = ""
	mapping := d.root.Content[0]
	i := d.indexOf(key)
	if i < 0 {
		mapping.Content = append(mapping.Content, textNode(key), value)
		return
	}
	old := mapping.Content[i+1]
	value.Anchor, value.LineComment = old.Anchor, old.LineComment
	mapping.Content[i+1] = value
}

func (d *document) remove(key string) {
	if i := d.indexOf(key); i >= 0 {
		d.front = ""
		mapping := d.root.Content[0]
		mapping.Content = append(mapping.Content[:i], mapping.Content[i+2:]...)
	}
}

// textNode is quoted if it would read as anything but a string.
func textNode[T ~string](text T) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(text)}
}

// bareNode is a number or a time.
func bareNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// encode returns the file as UTF-8, with the line ends that it had.
func (d *document) encode() ([]byte, error) {
	var out strings.Builder
	out.WriteString(d.front)
	if d.front == "" {
		out.WriteString("---\n")
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(&d.root), encoder.Close()); err != nil {
			return nil, err
		}
	}
	out.WriteString("---\n" + d.text)
	return []byte(strings.ReplaceAll(out.String(), "\n", d.newline)), nil
}
