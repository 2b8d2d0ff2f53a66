package exporter

import (
	"strings"

	"github.com/seqtest/seqtest/internal/lang/selector"
)

// partLiteral writes one part of a selector as js/query.js reads it.
func partLiteral(g *generator, part selector.Part) string {
	var o options
	switch {
	case part.List != nil:
		return listLiteral(g, part.List)
	case part.Engine == selector.EngineCSS:
		return g.tokens.text(part.Value)
	case part.Value == "":
		o = o.code(part.Engine, g.tokens.text(part.Text.Value))
	default:
		if o = o.code(part.Engine, g.tokens.text(part.Value)); part.Text != nil {
			o = o.code("name", g.tokens.text(part.Text.Value))
		}
	}
	return o.flag("exact", part.Text != nil && part.Text.Exact).String()
}

// listLiteral writes CSS with text filters: alternatives, each a chain of compounds.
func listLiteral(g *generator, list [][]selector.Compound) string {
	var chains []string
	for _, chain := range list {
		var compounds []string
		for _, c := range chain {
			var filters []string
			for _, f := range c.Filters {
				switch f.Kind {
				case selector.FilterHasText:
					filters = append(filters, options{}.code("hasText", g.tokens.text(f.Text)).String())
				case selector.FilterText:
					filters = append(filters, options{}.code("text", g.tokens.text(f.Text)).String())
				default:
					filters = append(filters, options{}.code(f.Kind, listLiteral(g, f.List)).String())
				}
			}
			o := options{}.word("by", strings.TrimSpace(c.Combinator)).code("css", g.tokens.text(c.CSS))
			if filters != nil {
				o = o.code("filters", array(filters))
			}
			compounds = append(compounds, o.String())
		}
		chains = append(chains, array(compounds))
	}
	return array(chains)
}
