package exporter

import (
	"embed"
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/rules"
)

// The files hold documented functions with a blank line between them and none within.
//
//go:embed js/*.js
var library embed.FS

var (
	functionName   = regexp.MustCompile(`(?m)^(?:async )?function (\w+)`)
	stringsOrNotes = regexp.MustCompile(`'(?:[^'\\\n]|\\.)*'|(?m:^\s*//.*)`)
	// A property, before or after its value, is matched with its dot or colon, so it names no function.
	reference = regexp.MustCompile(`\.{3}|[.\w]\w*:?`)
)

func withoutStrings(code string) string { return stringsOrNotes.ReplaceAllString(code, "") }

// helpersFor returns the functions that code uses, directly or not.
func helpersFor(code string, format Format, by rules.Page) string {
	names := []string{"ruleSet"}
	sources := map[string]string{"ruleSet": ruleSetHelper(by)}
	for _, file := range []string{string(format), "actions", "gestures", "checks", "run", "query"} {
		data, _ := library.ReadFile("js/" + file + ".js") // embedded, so it is there
		for source := range strings.SplitSeq(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n\n") {
			name := functionName.FindStringSubmatch(source)[1]
			names, sources[name] = append(names, name), strings.TrimSpace(source)
		}
	}
	used := map[string]bool{}
	for queue := []string{code}; len(queue) > 0; queue = queue[1:] {
		for _, name := range reference.FindAllString(withoutStrings(queue[0]), -1) {
			if source, ok := sources[name]; ok && !used[name] {
				used[name], queue = true, append(queue, source)
			}
		}
	}
	var out strings.Builder
	for _, name := range names {
		if used[name] {
			out.WriteString("\n" + sources[name] + "\n")
		}
	}
	return out.String()
}
