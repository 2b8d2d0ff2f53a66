package exporter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/step/builtin"
)

type playwright struct{}

func (playwright) frame(g *generator, body []string) string {
	e := g.seq.Emulate
	imports, use := "test", options{}
	if e.Device != "" {
		imports, use = "test, devices", options{"..." + call("device", quote(e.Device))}
	}
	if e.Device == "" || e.Width > 0 {
		use = use.code("viewport", viewport(g))
	}
	use = use.word("locale", cmp.Or(e.Locale, "en-US")).word("timezoneId", cmp.Or(e.Timezone, "UTC")).
		word("colorScheme", cmp.Or(e.ColorScheme, "light")).flag("hasTouch", g.touch).number("actionTimeout", 5000)

	lines := []string{call("test.use", use.String()) + ";"}
	if strings.Contains(withoutStrings(strings.Join(body, "\n")), "byText(") {
		imports += ", selectors"
		lines = append(lines, "test.beforeAll(registerEngine);")
	}
	fixtures := "page"
	if len(g.variables) > 0 {
		fixtures = "page, browser"
		lines = append(lines, "test.afterEach(({ browser, context }) => Promise.all(browser.contexts().filter((c) => c !== context).map((c) => c.close())));")
	}
	head := []string{"test.setTimeout(300000);"}
	if g.seq.Skip != "" {
		head = append(head, call("test.skip", "true", quote(g.seq.Skip))+";")
	}
	lines = append(append(lines, ""), block(fmt.Sprintf("test(%s, async ({ %s }) => {", quote(g.seq.Name), fixtures), append(head, body...), "});")...)
	return "// @ts-nocheck\n" + g.header("npx playwright test") +
		"import { " + imports + " } from '@playwright/test';\n\n" + strings.Join(lines, "\n") + "\n"
}

func viewport(g *generator) string {
	return options{}.number("width", cmp.Or(g.seq.Emulate.Width, 1280)).number("height", cmp.Or(g.seq.Emulate.Height, 720)).String()
}

func (playwright) newPage() string { return "await (await browser.newContext()).newPage()" }

func (playwright) matches(g *generator, page string, sel selector.Selector) string {
	code := page
	for i, part := range sel {
		if i > 0 {
			code = "(await inside(" + code + "))"
		}
		var text string
		var exact options
		if part.Text != nil {
			text, exact = g.tokens.text(part.Text.Value), exact.flag("exact", part.Text.Exact)
		}
		switch {
		case part.Engine == selector.EngineRole:
			o := append(options{}.code("name", text), exact...).flag("includeHidden", true)
			code = call(code+".getByRole", quote(part.Value), o.String())
		case part.Engine == selector.EngineLabel:
			code = call(code+".getByLabel", text, exact.String())
		case part.Engine == selector.EngineText:
			code = call(code+".getByText", text, exact.String())
		case part.Engine == selector.EngineTestID:
			code = call(code+".getByTestId", g.tokens.text(part.Value))
		case part.Engine == selector.EngineXPath:
			code = call(code+".locator", g.tokens.text("xpath="+part.Value))
		case part.List == nil:
			code = call(code+".locator", g.tokens.text(part.Value))
		default:
			code = call(code+".locator", call("byText", listLiteral(g, part.List)))
		}
	}
	return code
}

// element leaves the rest of the waiting to Playwright's actions.
func (playwright) element(matches string, n needs) string {
	if lazy := thunk(matches); n.hidden || !n.pointer && n.timeoutMs > 0 || strings.HasPrefix(lazy, "async") {
		return "(await " + call("target", lazy, options{}.flag("hidden", n.hidden).millis("timeout", n.timeoutMs).String()) + ")"
	}
	return matches + ".filter({ visible: true }).first()"
}

func (playwright) clickOptions(p builtin.Click) options {
	return options{}.word("button", p.Button).number("clickCount", p.ClickCount).flag("force", p.Force).millis("timeout", p.TimeoutMs)
}

func (playwright) waitUntil(g *generator, state string) string {
	switch state {
	case "networkidle0":
		return "networkidle"
	case "networkidle2":
		g.warnf("%s: Playwright has no networkidle2; the step waits for load", g.place)
		return ""
	}
	return state
}

func (playwright) wheel(dx, dy float64) string { return fmt.Sprintf("%v, %v", dx, dy) }
