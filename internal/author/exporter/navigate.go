package exporter

import "fmt"

// act writes an action, and the wait for the work that it starts.
func (g *generator) act(page, action string, o options) {
	g.emit("await %s;", call("act", page, thunk(action), o.String()))
}

func (g *generator) navigate(page string, p params) error {
	switch p.WaitUntil {
	case "", "load", "domcontentloaded", "networkidle0", "networkidle2":
	default:
		return fmt.Errorf("waitUntil %q is unknown", p.WaitUntil)
	}
	o := options{}.word("waitUntil", g.dialect.waitUntil(g, p.WaitUntil)).number("timeout", p.Timeout).String()
	switch p.Action {
	case "goto":
		if p.URL == "" {
			return missing("url")
		}
		g.act(page, call(page+".goto", g.address(p.URL), o), nil)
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
