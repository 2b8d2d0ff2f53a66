package exporter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

type puppeteer struct{}

func (puppeteer) frame(g *generator, body []string) string {
	e := g.seq.Emulate
	emulation := options{}.word("device", e.Device)
	if e.Device == "" || e.Width > 0 {
		emulation = emulation.code("viewport", viewport(g))
	}
	emulation = emulation.word("locale", cmp.Or(e.Locale, "en-US")).word("timezone", cmp.Or(e.Timezone, "UTC")).
		word("colorScheme", cmp.Or(e.ColorScheme, "light")).word("reducedMotion", e.ReducedMotion)
	emulation = permitted(g, emulation)
	head := []string{
		"const { default: puppeteer } = await import('puppeteer');",
		"// Chromium refuses to run as root with its sandbox on.",
		"const browser = await puppeteer.launch({ args: process.getuid?.() === 0 ? ['--no-sandbox'] : [] });",
		"t.after(() => browser.close());",
		"const emulation = " + emulation.String() + ";",
	}
	if p := g.pages[""]; p != nil && p.open {
		head = append(head, "const page = await openPage(browser, emulation);")
	}
	start := fmt.Sprintf("import('node:test').then(({ test }) => test(%s, %s, async (t) => {",
		quote(g.seq.Name), options{}.number("timeout", 300000).word("skip", g.seq.Skip))
	return g.header("node --test") + "// It uses import() so that it runs both as CommonJS and as an ES module.\n" +
		strings.Join(block(start, append(head, body...), "}));"), "\n") + "\n"
}

func (puppeteer) newPage() string { return "await openPage(browser, emulation)" }

func (puppeteer) matches(g *generator, page string, sel selector.Selector) string {
	args := []string{page}
	for _, part := range sel {
		args = append(args, partLiteral(g, part))
		if len(part.Filters) > 0 {
			args = append(args, filtersLiteral(g, part.Filters))
		}
	}
	return call("locate", args...)
}

func (puppeteer) element(_ *generator, matches string, n needs) string {
	o := options{}.flag("hidden", n.hidden).flag("disabled", n.disabled).flag("pointer", n.pointer).
		flag("single", n.single).code("position", point(n.position)).millis("timeout", n.timeoutMs)
	return "(await " + call("target", matches, o.String()) + ")"
}

func (puppeteer) clickOptions(p builtin.Click) options {
	return options{}.word("button", p.Button).number("count", p.ClickCount)
}

func (d puppeteer) pointAt(page, element, verb string, p builtin.Click) string {
	o := d.clickOptions(p).String()
	if p.Position == nil {
		return call(element+"."+verb, o)
	}
	if verb == "hover" {
		verb = "move"
	}
	return call(page+".mouse."+verb, "...await "+call("pointIn", argument(element), point(p.Position)), o)
}

func (puppeteer) waitUntil(_ *generator, state string) string { return state }

func (puppeteer) wheel(dx, dy float64) string {
	return fmt.Sprintf("{ deltaX: %v, deltaY: %v }", dx, dy)
}
