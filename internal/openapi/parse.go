package openapi

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

// parseFile reads JSON or YAML. Its errors start with the name and the line.
func parseFile(name string, data []byte) (*file, error) {
	text, err := textfile.Decode(data)
	if e, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, e.Line, e.Cause)
	}
	var value jsonv.Value
	ext := strings.ToLower(filepath.Ext(name))
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, fmt.Errorf("%s:1: it is empty", name)
	case start[0] == '<':
		return nil, fmt.Errorf("%s:1: it is HTML or XML, not JSON or YAML", name)
	case ext == ".json" || start[0] == '{' && ext != ".yaml" && ext != ".yml":
		value, err = jsonv.Parse(text)
	default:
		value, err = parseYAML(text)
	}
	if e, ok := errors.AsType[*jsonv.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, e.Line, e.Cause)
	}
	return &file{name: name, value: value}, err
}

func syntaxError(line int, format string, args ...any) error {
	return &jsonv.SyntaxError{Line: line, Cause: fmt.Sprintf(format, args...)}
}

func parseYAML(text string) (jsonv.Value, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return jsonv.Value{}, syntaxError(1, "it is empty")
	} else if err != nil {
		return jsonv.Value{}, placeYAMLError(err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
		return jsonv.Value{}, syntaxError(second.Line, "a second YAML document starts here")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return jsonv.Value{}, placeYAMLError(err)
	}
	return new(yamlReader).value(first.Content[0], 0)
}

// placeYAMLError reads the line from the message, which is the only place where the library gives it.
func placeYAMLError(err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	return syntaxError(max(line, 1), "invalid YAML: %s", parts[2])
}

// maxValues bounds what aliases expand to, since a few lines of them can stand for billions.
const maxValues = 2_000_000

type yamlReader struct{ values int }

func (r *yamlReader) value(n *yaml.Node, depth int) (v jsonv.Value, err error) {
	r.values++
	switch {
	case r.values > maxValues:
		return v, syntaxError(n.Line, "the document has more than %d values, with its aliases expanded", maxValues)
	case depth > jsonv.MaxDepth:
		return v, syntaxError(n.Line, "values nest more than %d deep", jsonv.MaxDepth)
	case n.Kind == yaml.AliasNode:
		return r.value(n.Alias, depth+1)
	case n.Kind == yaml.MappingNode:
		v, err = r.mapping(n, depth)
	case n.Kind == yaml.SequenceNode:
		items := make([]jsonv.Value, len(n.Content))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = r.value(n.Content[i], depth+1)
		}
		v = jsonv.NewArray(items...)
	default:
		v = scalar(n)
	}
	return v.At(n.Line, n.Column), err
}

// mapping gives each value its key's line. Of a repeated key the last counts, as in JSON, and a merged one counts least.
func (r *yamlReader) mapping(n *yaml.Node, depth int) (jsonv.Value, error) {
	var members []jsonv.Member
	index := map[string]int{}
	add := func(m jsonv.Member, replace bool) {
		if i, repeated := index[m.Key]; !repeated {
			index[m.Key] = len(members)
			members = append(members, m)
		} else if replace {
			members[i] = m
		}
	}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		value, err := r.value(n.Content[i+1], depth+1)
		if err != nil {
			return value, err
		}
		if key.Value == "$ref" && value.Kind() == jsonv.Null && n.Content[i+1].Value == "" {
			return value, syntaxError(key.Line, `"$ref" has no value; one that starts with # needs quotes, or it is a comment`)
		}
		if key.ShortTag() != "!!merge" {
			add(jsonv.Member{Key: key.Value, Value: value.At(key.Line, key.Column+1)}, true) // a mapping starts where its first key does
			continue
		}
		for _, merged := range append([]jsonv.Value{value}, value.Items()...) {
			for _, m := range merged.Members() {
				add(m, false)
			}
		}
	}
	return jsonv.NewObject(members...), nil
}

// scalar leaves a date as the text that it is in JSON.
func scalar(n *yaml.Node) jsonv.Value {
	switch n.ShortTag() {
	case "!!null":
		return jsonv.NewNull()
	case "!!bool":
		return jsonv.NewBool(strings.EqualFold(n.Value, "true"))
	case "!!int", "!!float":
		if exact, err := jsonv.Parse(n.Value); err == nil {
			return exact
		}
		var number float64
		if n.Decode(&number) == nil {
			return jsonv.NewNumber(number)
		}
	}
	return jsonv.NewString(n.Value)
}
