package schema

import (
	_ "embed" // the reference's opening
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

//go:embed reference.md
var referenceOpening string

// Reference returns the manual of the table's steps, in Markdown.
func Reference(table *step.Table) string {
	var contents []string
	var body strings.Builder
	for _, tool := range table.Tools() {
		defs := slices.DeleteFunc(allowed(tool), func(def *step.Def) bool { return def.Class == step.NoOp })
		if len(defs) == 0 {
			continue
		}
		contents = append(contents, fmt.Sprintf("[%s](#%s)", tool.Name, strings.ToLower(tool.Name)))
		fmt.Fprintf(&body, "\n## %s\n", tool.Name)
		for _, def := range defs {
			if def.Action != "" {
				fmt.Fprintf(&body, "\n### %s\n", def.Name())
			}
			fmt.Fprintf(&body, "\n%s\n", markdown(def.Doc))
			if len(def.Params) > 0 {
				body.WriteString("\n| Param | Type | Default | Meaning |\n|---|---|---|---|\n")
				writeParams(&body, "", def.Params)
			}
		}
	}
	body.WriteString("\n## Ignored steps\n\nThese pass without doing anything, and reports show them as ignored.\n")
	writeClass(&body, table, step.NoOp)
	body.WriteString("\n## Refused steps\n\nA file that holds one of these does not load.\n")
	writeClass(&body, table, step.Refused)
	return referenceOpening + "\nTools: " + strings.Join(contents, ", ") + ".\n" + body.String()
}

func writeParams(out *strings.Builder, prefix string, params []param.Param) {
	for i := range params {
		p := &params[i]
		given, doc := "", markdown(p.Doc)
		if p.Required {
			given = "required"
		} else if !p.Default.IsZero() {
			given = "`" + p.Default.Text() + "`"
		}
		if p.Literal {
			doc += " Literal."
		}
		fmt.Fprintf(out, "| `%s` | %s | %s | %s |\n", prefix+p.Name, typeText(p), given, doc)
		writeParams(out, prefix+p.Name+".", p.Fields)
		if p.Element != nil {
			writeParams(out, prefix+p.Name+"[].", p.Element.Fields)
		}
	}
}

func typeText(p *param.Param) string {
	switch name := p.TypeName(); {
	case p.Enum != nil:
		return "`" + strings.Join(p.Enum, "`, `") + "`"
	case p.Element != nil && len(p.Element.Kinds) > 0:
		return name + " of " + typeText(p.Element)
	case p.Min != nil && p.Max != nil:
		return fmt.Sprintf("%s, %.10g to %.10g", name, *p.Min, *p.Max)
	case p.Min != nil:
		return fmt.Sprintf("%s, from %.10g", name, *p.Min)
	case p.Max != nil:
		return fmt.Sprintf("%s, up to %.10g", name, *p.Max)
	default:
		return name
	}
}

// writeClass lists the steps of a class, with a row for each reason.
func writeClass(out *strings.Builder, table *step.Table, class step.Class) {
	var reasons []string
	names := map[string][]string{}
	for _, tool := range table.Tools() {
		for _, def := range tool.Defs {
			if def.Class != class {
				continue
			}
			if names[def.Doc] == nil {
				reasons = append(reasons, def.Doc)
			}
			name := "`" + def.Name() + "`"
			if def.Action == step.OtherActions {
				name = "any other action of `" + def.Tool + "`"
			}
			names[def.Doc] = append(names[def.Doc], name)
		}
	}
	out.WriteString("\n| Steps | Why |\n|---|---|\n")
	for _, reason := range reasons {
		fmt.Fprintf(out, "| %s | %s |\n", strings.Join(names[reason], ", "), markdown(reason))
	}
}

// markdown keeps a doc line's text from being read as markup.
func markdown(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "<", `\<`, "\n", " ").Replace(text)
}
