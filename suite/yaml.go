package suite

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/sys/textfile"
)

func isYAMLName(name string) bool {
	ext := path.Ext(name)
	return strings.EqualFold(ext, ".yaml") || strings.EqualFold(ext, ".yml")
}

// refuseYAML fails a file that was meant as a sequence, which would otherwise never run. It returns nil for any other.
func refuseYAML(fsys fs.FS, name string) *Sequence {
	text, err := textfile.Read(fsys, name)
	if err != nil {
		return nil // nothing shows that it is ours
	}
	sections := yamlSections(text)
	foreign := false
	for _, s := range sections {
		foreign = foreign || param.Find(fileKeys(), s.key) == nil && !isAnnotation(s.key)
	}
	for _, s := range sections {
		if s.listsSteps() || s.key == toolScript && !foreign && !s.isList() {
			message := "this looks like a sequence, but YAML is not read; write it as .json or .jsonc, which may have comments"
			return unloadable(name, "", Problem{s.line, message})
		}
	}
	return nil
}

// A yamlSection is a top-level key, with the text of its value less the lines of comment.
type yamlSection struct {
	key, text string
	line      int
}

var (
	yamlKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']?([\w$.-]+)["']?[ \t]*:(?:[ \t]+#.*)?`) })
	// yamlStep finds the key that every step has, under "commands" or "steps".
	yamlStep = sync.OnceValue(func() *regexp.Regexp {
		types := strings.Join(param.Find(param.Find(fileKeys(), "steps").Element.Fields, "type").Enum, "|")
		return regexp.MustCompile(`(?m)(?:^[\s-]*|[{,]\s*)["']?(?:tool["']?\s*:|type["']?\s*:\s*["']?(?:` + types + `)["']?\s*(?:$|[,}#]))`)
	})
)

// yamlSections goes by lines, and does not parse: a sequence with a mistake in its YAML must be found too.
func yamlSections(text string) (sections []yamlSection) {
	for _, m := range jsonv.Salvage(text).Members() { // JSON is YAML
		sections = append(sections, yamlSection{m.Key, m.Value.String(), m.Value.Line()})
	}
	if sections != nil {
		return sections
	}
	var body strings.Builder
	for i, line := range strings.Split(text, "\n") {
		if len(line) > 0 && line[0] != ' ' {
			if key := yamlKey().FindStringSubmatch(line); key != nil {
				sections = append(sections, yamlSection{key: key[1], line: i + 1})
				body.Reset()
				line = line[len(key[0]):]
			}
		}
		if sections != nil && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			body.WriteString(line + "\n")
			sections[len(sections)-1].text = body.String()
		}
	}
	return sections
}

func (s yamlSection) isList() bool {
	text := strings.TrimSpace(s.text)
	return strings.HasPrefix(text, "-") || strings.HasPrefix(text, "[")
}

func (s yamlSection) listsSteps() bool {
	return (s.key == "commands" || s.key == "steps") && s.isList() && yamlStep().MatchString(s.text)
}
