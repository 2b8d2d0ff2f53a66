package exporter

import (
	"fmt"

	"github.com/seqtest/seqtest/internal/step/builtin"
)

// act writes an action, and the wait for the work that it starts.
func (g *generator) act(page, action string, o options) {
	g.emit("await %s;", call("act", page, thunk(action), o.String()))
}

func (g *generator) navigate(page string) error {
	p := read[builtin.Reload](g)
	switch p.WaitUntil {
	case "", "load", "domcontentloaded", "networkidle0", "networkidle2":
	default:
		return fmt.Errorf("waitUntil %q is unknown", p.WaitUntil)
	}
	o := options{}.word("waitUntil", g.dialect.waitUntil(g, p.WaitUntil)).millis("timeout", p.Timeout).String()
	switch g.action() {
	case "goto":
		address := read[builtin.Goto](g).URL
		if address == "" {
			return missing("url")
		}
		g.act(page, call(page+".goto", g.address(address), o), options{}.code("expectStatus", g.tokens.literal(g.params.Get("expectStatus"))))
	case "reload":
		if p.IgnoreCache {
			g.emit("await (await devtools(%s)).send('Network.clearBrowserCache');", page)
		}
		g.act(page, call(page+".reload", o), nil)
	case "back":
		g.act(page, call("travel", page, "'goBack'"), nil)
	case "forward":
		g.act(page, call("travel", page, "'goForward'"), nil)
	default:
		return errNoEquivalent
	}
	return nil
}
