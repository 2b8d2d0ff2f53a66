package mcpserver

import (
	"regexp"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
)

var (
	ignoredDoc = regexp.MustCompile(`^([\w, ]+: )?Ignored\b`)
	// plainDoc is a description that a parameter's name and type make needless, such as "The element.".
	plainDoc = regexp.MustCompile(`^([\w, ]+: )?(?:The|Its|A|An|See) [\w']+(?: \w+)?\.( Default .*)?$`)
)

// compact drops from a schema what an agent can do without, since it pays for the
// list on every turn: parameters that are accepted and ignored, limits that a
// refusal would tell it, and descriptions that say nothing.
func compact(schema jsonv.Value) jsonv.Value {
	schema = schema.Without("minimum").Without("maximum")
	if doc := schema.Get("description").Str(); doc != "" {
		doc = strings.Trim(plainDoc.ReplaceAllString(doc, "$1$2"), ": ")
		if schema = schema.With("description", jsonv.NewString(strings.ReplaceAll(doc, ":  ", ": "))); doc == "" {
			schema = schema.Without("description")
		}
	}
	if items, ok := schema.Lookup("items"); ok {
		schema = schema.With("items", compact(items))
	}
	properties, ok := schema.Lookup("properties")
	if !ok {
		return schema
	}
	for _, m := range properties.Members() {
		switch {
		case ignoredDoc.MatchString(m.Value.Get("description").Str()):
			properties = properties.Without(m.Key)
		case m.Key == step.ConnectionParam: // the instructions explain it once
			properties = properties.With(m.Key, m.Value.Without("description"))
		default:
			properties = properties.With(m.Key, compact(m.Value))
		}
	}
	return schema.With("properties", properties)
}
