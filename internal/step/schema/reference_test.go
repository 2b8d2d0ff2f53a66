package schema

import (
	_ "embed" // the pages' openings
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/step"
)

var (
	//go:embed reference.md
	referenceOpening string
	//go:embed debugsteps.md
	debugOpening string
)

// Reference returns, in Markdown, the manual of the steps that tests are made of.
func Reference(table *step.Table) string {
	var page strings.Builder
	page.WriteString(referenceOpening + "\n## Everyday steps\n")
	for _, tool := range table.Tools() {
		for _, def := range tool.Defs {
			if def.Everyday {
				fmt.Fprintf(&page, "\n%s: %s\n%s", link(def.Name()), markdown(def.Doc), exampleBlock(def))
			}
		}
	}
	page.WriteString("\n## All steps\n")
	writeTools(&page, table, step.Core, step.Flow)
	return page.String()
}

// DebugReference returns the manual of the rest.
func DebugReference(table *step.Table) string {
	var page strings.Builder
	page.WriteString(debugOpening)
	writeTools(&page, table, step.Debug)
	page.WriteString("\n## Ignored steps\n\nThese pass without doing anything, and reports show them as ignored.\n")
	writeClass(&page, table, step.NoOp)
	page.WriteString("\n## Refused steps\n\nA file that holds one of these does not load.\n")
	writeClass(&page, table, step.Refused)
	return page.String()
}

// AsStep returns a step's example as a file would hold it.
func AsStep(def *step.Def) string {
	var members []string
	if def.Action != "" {
		members = append(members, fmt.Sprintf(`"action": %q`, def.Action))
	}
	if def.Example != "" {
		members = append(members, def.Example)
	}
	return fmt.Sprintf(`{"tool": %q, "params": {%s}}`, def.Tool, strings.Join(members, ", "))
}

func exampleBlock(def *step.Def) string { return "\n```json\n" + AsStep(def) + "\n```\n" }

// link leads to the heading of a tool or a step.
func link(name string) string {
	return fmt.Sprintf("[%s](#%s)", name, strings.ToLower(strings.ReplaceAll(name, " ", "-")))
}

// writeTools describes the steps of these classes, after a list of their tools.
func writeTools(out *strings.Builder, table *step.Table, classes ...step.Class) {
	var contents []string
	var body strings.Builder
	for _, tool := range table.Tools() {
		defs := slices.DeleteFunc(slices.Clone(tool.Defs), func(def *step.Def) bool { return !slices.Contains(classes, def.Class) })
		if len(defs) == 0 {
			continue
		}
		contents = append(contents, link(tool.Name))
		fmt.Fprintf(&body, "\n## %s\n", tool.Name)
		for _, def := range defs {
			writeStep(&body, def)
		}
	}
	out.WriteString("\nTools: " + strings.Join(contents, ", ") + ".\n" + body.String())
}

func writeStep(out *strings.Builder, def *step.Def) {
	if def.Action != "" {
		fmt.Fprintf(out, "\n### %s\n", def.Name())
	}
	fmt.Fprintf(out, "\n%s\n", markdown(def.Doc))
	if def.Example != "" {
		out.WriteString(exampleBlock(def))
	}
	if len(def.Params) > 0 {
		out.WriteString("\n| Param | Type | Default | Meaning |\n|---|---|---|---|\n")
		writeParams(out, "", def.Params)
	}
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
