package mcp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/schema"
)

// An agent pays for the tool list on every turn, so the list leaves out what it
// can do without. A call is judged by the whole rules, and a refusal tells them.

var (
	// paramDoc splits a description into the actions that take the parameter, its text and its default.
	paramDoc = regexp.MustCompile(`(?s)^(?:((?:[a-z]\w*, )*[a-z]\w*): )?(.*?)(?: (Default \S+))?$`)
	// plainText is text that a parameter's name makes needless, such as "The element.".
	plainText = regexp.MustCompile(`^(The|Its|An?|See) [\w']+( \w+)?\.$`)
	clauseEnd = regexp.MustCompile(`(; |\. ).*`)
)

// compact drops limits, parameters that are accepted and ignored, and descriptions that say nothing.
func compact(object jsonv.Value) jsonv.Value {
	properties := object.Get("properties")
	for _, m := range properties.Members() {
		p := m.Value.Without("minimum").Without("maximum")
		if !p.Get("properties").IsZero() {
			p = compact(p)
		}
		switch text := paramDoc.FindStringSubmatch(p.Get("description").Str())[2]; {
		case strings.HasPrefix(text, "Ignored"):
			properties = properties.Without(m.Key)
			continue
		case m.Key == step.ConnectionParam: // the instructions explain it once
			p = p.Without("description")
		case plainText.MatchString(text):
			p = withoutText(p)
		}
		if doc := p.Get("description").Str(); doc != "" {
			p = p.With("description", jsonv.NewString(strings.TrimSuffix(doc, ".")))
		}
		properties = properties.With(m.Key, p)
	}
	return object.With("properties", properties)
}

// withoutText keeps, of a parameter's description, its actions and its default.
func withoutText(p jsonv.Value) jsonv.Value {
	parts := paramDoc.FindStringSubmatch(p.Get("description").Str())
	if left := strings.Trim(parts[1]+": "+parts[3], ": "); left != "" {
		return p.With("description", jsonv.NewString(left))
	}
	return p.Without("description")
}

// describeSteps lists a step tool. An action, and a parameter of only one action, get
// the first clause of their line; such a switch or choice, and the debugger's parameters, get none.
func describeSteps(t *step.Tool, live []*step.Def) (doc string, input jsonv.Value) {
	core := map[string]int{}
	brief := slices.Clone(live)
	for i, def := range live {
		if def.Action != "" {
			brief[i] = &step.Def{Action: def.Action, Doc: clauseEnd.ReplaceAllString(def.Doc, ".")}
		}
		for _, p := range def.Params {
			if def.Class == step.Core {
				core[p.Name]++
			}
		}
	}
	input = schema.ForTool(t)
	properties := input.Get("properties")
	for _, m := range properties.Members() {
		parts := paramDoc.FindStringSubmatch(m.Value.Get("description").Str())
		switch rare := core[m.Key] == 1 && parts[1] != ""; {
		case core[m.Key] == 0:
			properties = properties.With(m.Key, m.Value.Without("description"))
		case rare && (m.Value.Get("type").Str() == "boolean" || !m.Value.Get("enum").IsZero()):
			properties = properties.With(m.Key, withoutText(m.Value))
		case rare:
			text := parts[1] + ": " + clauseEnd.ReplaceAllString(parts[2], ".") + " " + parts[3]
			properties = properties.With(m.Key, m.Value.With("description", jsonv.NewString(strings.TrimSpace(text))))
		}
	}
	return describeActions(brief), compact(input.With("properties", properties))
}
