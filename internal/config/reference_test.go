package config_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
)

const (
	referenceFile = "../../docs/options.md"
	referenceMark = "<!-- The rest is generated: make generate -->\n"
)

func TestReferenceIsCurrent(t *testing.T) {
	committed, err := os.ReadFile(referenceFile)
	require.NoError(t, err)
	head, _, found := strings.Cut(string(committed), referenceMark)
	require.True(t, found)
	current := head + referenceMark + reference()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		require.NoError(t, atomicfile.Write(referenceFile, []byte(current)))
		return
	}
	assert.Equal(t, current, string(committed), "run make generate")
}

func reference() string {
	var b strings.Builder
	for _, group := range [][2]string{
		{"select", "Selection"}, {"run", "Each sequence"}, {"suite", "The suite"}, {"report", "Reports"}, {"engine", "Folders, browser and steps"},
	} {
		fmt.Fprintf(&b, "\n## %s\n\n| Flag | Variable | `Options` | `seqtest.json` | Meaning |\n|---|---|---|---|---|\n", group[1])
		for _, o := range config.Table() {
			if o.Group != group[0] {
				continue
			}
			key := ""
			if o.InFile {
				key = o.Name
			}
			fmt.Fprintf(&b, "| %s | %s | %s | %s | %s |\n", code("--"+o.Flag+" "+o.Value), code(o.Variable), code(o.Field), code(key), meaning(o.Param))
		}
	}
	b.WriteString("\n## Only in seqtest.json\n\n| Key | Type | Meaning |\n|---|---|---|\n")
	for _, o := range config.Table() {
		if o.Flag == "" {
			fmt.Fprintf(&b, "| %s | %s | %s |\n", code(o.Name), o.TypeName(), o.Doc)
			for _, field := range o.Fields {
				fmt.Fprintf(&b, "| %s | %s | %s |\n", code(o.Name+"."+field.Name), field.TypeName(), meaning(field))
			}
		}
	}
	return b.String()
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.TrimSpace(text) + "`"
}

func meaning(p param.Param) string {
	text := p.Doc
	if p.Enum != nil {
		text += " One of `" + strings.Join(p.Enum, "`, `") + "`."
	}
	if p.Required {
		text += " Required."
	}
	if !p.Default.IsZero() {
		text += " The default is " + code(p.Default.Text()) + "."
	}
	return text
}
