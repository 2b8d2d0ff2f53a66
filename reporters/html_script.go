package reporters

import (
	"embed"
	"regexp"
	"strings"
)

//go:embed page/*.js
var pageModules embed.FS

var importLine = regexp.MustCompile(`(?m)^import .* from '\./(\w+\.js)';\n`)

// pageScript joins page/main.js and what it imports into one module, since the page may load no file.
func pageScript() (string, error) {
	var script strings.Builder
	added := map[string]bool{}
	var add func(name string) error
	add = func(name string) error {
		if added[name] {
			return nil
		}
		added[name] = true
		data, err := pageModules.ReadFile("page/" + name)
		if err != nil {
			return err
		}
		// A browser hashes the script after it has turned CRLF into LF.
		source := strings.ReplaceAll(string(data), "\r\n", "\n")
		for _, imported := range importLine.FindAllStringSubmatch(source, -1) {
			if err := add(imported[1]); err != nil {
				return err
			}
		}
		script.WriteString(importLine.ReplaceAllString(source, ""))
		return nil
	}
	err := add("main.js")
	return script.String(), err
}
